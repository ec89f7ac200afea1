//! The standing of a match: its score, Elo, and how each side behaved.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use shakmaty::Color;

use super::claims::SideCounts;
use super::plan::{Clock, side_of};
use super::record::Record;
use super::referee::Cause;
use super::statistics::{EloModel, Pentanomial, Sprt, SprtState};
use plywire_io::interval::Elo;
use plywire_io::output::{grouped, percent, ratio, table};

/// How many forfeits the text lists; the JSON lists all.
const FORFEITS_SHOWN: usize = 10;

/// What is known of a match before its first game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MatchHeading {
    pub fingerprint: String,
    /// The version that began the match.
    pub version: String,
    pub clock: Clock,
    pub seed: u64,
    pub names: [String; 2],
    pub limits: [String; 2],
    /// Which sides are machines, and so have chips.
    pub machines: [bool; 2],
    pub games: u32,
}

/// One side's part of a report.
#[derive(Clone, Debug, Default, Serialize)]
pub struct SideReport {
    pub name: String,
    pub limits: String,
    #[serde(flatten)]
    pub conduct: SideCounts,
    pub mean_depth: f64,
    /// The chips' share of the positions, for a machine.
    pub chip_share: Option<f64>,
    pub forfeits: BTreeMap<Cause, u32>,
}

/// A game that a side forfeited.
#[derive(Clone, Debug, Serialize)]
pub struct Forfeited {
    pub game: u32,
    pub side: &'static str,
    pub cause: Cause,
    pub reason: String,
}

/// The result of a match, from the first side's view.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Report {
    pub version: String,
    pub clock: Clock,
    pub seed: u64,
    pub games: u32,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
    /// The share of the points, from 0 to 1.
    pub score: f64,
    #[serde(flatten)]
    pub elo: Elo,
    /// Normalised Elo, and half the width of its interval.
    pub nelo: Option<f64>,
    pub nelo_error: Option<f64>,
    pub pentanomial: Pentanomial,
    pub sprt: Option<SprtState>,
    pub first: SideReport,
    pub second: SideReport,
    pub endings: BTreeMap<Cause, u32>,
    pub forfeits: Vec<Forfeited>,
    /// The first side's half points in the first game of a pair whose second has not been counted.
    #[serde(skip)]
    open_pair: Option<usize>,
}

impl Report {
    pub(super) fn new(heading: &MatchHeading, sprt: Option<Sprt>) -> Report {
        let side = |index: usize| SideReport {
            name: heading.names[index].clone(),
            limits: heading.limits[index].clone(),
            chip_share: heading.machines[index].then_some(0.0),
            forfeits: Cause::FORFEITS.map(|cause| (cause, 0)).into(),
            ..SideReport::default()
        };
        let pentanomial = Pentanomial::default();
        Report {
            version: heading.version.clone(),
            clock: heading.clock,
            seed: heading.seed,
            elo: pentanomial.elo(),
            sprt: sprt.map(|test| test.state(pentanomial)),
            first: side(0),
            second: side(1),
            ..Report::default()
        }
    }

    /// Counts a game. The two games of a pair must come one after the other.
    pub(super) fn add(&mut self, record: &Record) -> Result<()> {
        Color::ALL.into_iter().try_for_each(|color| self.add_conduct(record, color))?;
        let winner = record.ending.outcome.winner();
        let (count, half_points) = match winner.map(|color| side_of(record.round, color)) {
            Some(0) => (&mut self.wins, 2),
            Some(_) => (&mut self.losses, 0),
            None => (&mut self.draws, 1),
        };
        *count += 1;
        self.games += 1;
        match self.open_pair.take() {
            Some(earlier) => self.pentanomial.0[earlier + half_points] += 1,
            None => self.open_pair = Some(half_points),
        }
        let points = f64::from(self.wins) + f64::from(self.draws) / 2.0;
        self.score = points / f64::from(self.games);
        self.elo = self.pentanomial.elo_of(points, self.games.into());
        (self.nelo, self.nelo_error) = self.pentanomial.normalised_elo().unzip();
        self.sprt = self.sprt.map(|state| state.test.state(self.pentanomial));
        *self.endings.entry(record.ending.cause).or_default() += 1;
        Ok(())
    }

    fn add_conduct(&mut self, record: &Record, color: Color) -> Result<()> {
        let (side, name) = match side_of(record.round, color) {
            0 => (&mut self.first, "first"),
            _ => (&mut self.second, "second"),
        };
        record.conduct[color].engine.iter().try_for_each(|name| side.conduct.check_engine(name))?;
        side.conduct += &record.conduct[color];
        let SideCounts { moves, depths, positions, chip_positions, .. } = side.conduct;
        side.mean_depth = ratio(depths as f64, moves as f64);
        side.chip_share = side.chip_share.map(|_| ratio(chip_positions as f64, positions as f64));
        let Record { round, ending, .. } = record;
        if let Some(count) = side.forfeits.get_mut(&ending.cause)
            && ending.forfeiter == Some(color)
        {
            *count += 1;
            let reason = ending.reason.clone().unwrap_or_default();
            self.forfeits.push(Forfeited { game: *round, side: name, cause: ending.cause, reason });
        }
        Ok(())
    }

    /// Whether a sequential test has ended the match.
    pub fn is_decided(&self) -> bool {
        self.sprt.is_some_and(|state| state.accepted.is_some())
    }

    /// The score in one line.
    pub fn standing(&self) -> String {
        let Report { wins, draws, losses, elo, .. } = self;
        let test = self.sprt.map(|state| format!(", LLR {:.2}", state.llr)).unwrap_or_default();
        format!("+{wins} ={draws} -{losses}, Elo {}{test}", elo.interval())
    }

    fn sides_table(&self) -> String {
        let row = |label: &str, cell: &dyn Fn(&SideReport) -> String| {
            [label.to_owned(), cell(&self.first), cell(&self.second)]
        };
        let among = |faults: u64, all: u64| format!("{faults} of {}", grouped(all as f64));
        let mut rows = vec![
            row("limits", &|side| side.limits.clone()),
            row("mean depth", &|side| format!("{:.1}", side.mean_depth)),
            row("positions a move", &|side| {
                grouped(ratio(side.conduct.positions as f64, side.conduct.moves as f64))
            }),
            row("chips' share", &|side| side.chip_share.map_or("-".into(), percent)),
            row("illegal lines", &|side| among(side.conduct.illegal_lines, side.conduct.lines)),
            row("mates without a mating line", &|side| {
                among(side.conduct.unproven_mates, side.conduct.announced_mates)
            }),
        ];
        for cause in Cause::FORFEITS {
            rows.push(row(&format!("forfeits: {}", cause.words()), &|side| {
                side.forfeits[&cause].to_string()
            }));
        }
        table(["", "first", "second"], rows, 1)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Report { first, second, games, clock, .. } = self;
        writeln!(f, "{} against {}: {games} games, {} clock", first.name, second.name, clock.name())?;
        let normalised =
            self.nelo.zip(self.nelo_error).map(|(nelo, error)| format!(", nElo {nelo:+.0} +/- {error:.0}"));
        writeln!(f, "{}{}, at 95%", self.standing(), normalised.unwrap_or_default())?;
        writeln!(f, "score {}, pairs {:?}", percent(self.score), self.pentanomial.0)?;
        if let Some(SprtState { test, lower_bound, upper_bound, accepted, .. }) = self.sprt {
            let Sprt { elo0, elo1, model, .. } = test;
            let accepted = accepted.map(|name| if name == "elo0" { elo0 } else { elo1 });
            let verdict = accepted.map_or("undecided".into(), |elo| format!("{elo} accepted"));
            let unit = if model == EloModel::Normalized { "nElo" } else { "Elo" };
            let bounds = format!("bounds {lower_bound:.2} and {upper_bound:.2}");
            writeln!(f, "SPRT of {elo1} against {elo0} {unit}, {bounds}: {verdict}")?;
        }
        let endings: Vec<_> =
            self.endings.iter().map(|(cause, count)| format!("{} {count}", cause.words())).collect();
        writeln!(f, "endings: {}\n\n{}", endings.join(", "), self.sides_table())?;
        for (name, side) in [("first", first), ("second", second)] {
            if let Some(fault) = &side.conduct.first_fault {
                writeln!(f, "the {name} side reported {fault}")?;
            }
        }
        for Forfeited { game, side, cause, reason } in self.forfeits.iter().take(FORFEITS_SHOWN) {
            writeln!(f, "game {game}: the {side} side forfeits ({}): it {reason}", cause.words())?;
        }
        Ok(())
    }
}
