//! A finished game, and its stored form: PGN whose tags hold all that the report needs.

use anyhow::{Context, Result, ensure};
use search::Game;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use shakmaty::{ByColor, Color, Position};

use super::claims::SideCounts;
use super::plan::{MAX_GAMES, side_of};
use super::referee::{Cause, Ending};
use super::report::MatchHeading;
use plywire_io::files::Stamp;
use plywire_io::formats::pgn;
use plywire_io::formats::text::{Lines, excerpt};

/// How the `Event` of every game starts. The match's fingerprint follows.
pub const EVENT: &str = "Plywire match ";
/// The formats that are read, and the last is written. In format 1 a mate in a comment counts moves, and not plies.
const FORMATS: [&str; 2] = ["1", "2"];

/// What a game adds to the report.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub round: u32,
    pub ending: Ending,
    pub conduct: ByColor<SideCounts>,
}

/// A game with its moves.
pub struct Played {
    pub record: Record,
    pub game: Game,
    pub comments: Vec<String>,
}

/// What a match is known by. The sides come as their names and limits.
pub fn stamp(version: &str, fingerprint: &str, clock: &str, sides: [[&str; 2]; 2]) -> Stamp {
    let [first, second] = sides.map(|[name, limits]| format!("{name} at {limits}"));
    Stamp::new(version, fingerprint, &format!("{first} against {second}, on the {clock} clock"))
}

impl Played {
    pub fn to_pgn(&self, heading: &MatchHeading) -> String {
        let Record { round, ending, conduct } = &self.record;
        let mut tags = vec![
            ("Event", format!("{EVENT}{}", heading.fingerprint)),
            ("Site", "?".into()),
            // Without a date, a match that repeats gives the same file.
            ("Date", "????.??.??".into()),
            ("Round", round.to_string()),
            ("Result", ending.outcome.to_string()),
            ("Termination", ending.cause.termination().into()),
            ("PlywireFormat", FORMATS[FORMATS.len() - 1].into()),
            ("PlywireVersion", plywire_io::VERSION.into()),
            ("Clock", heading.clock.name().into()),
            ("Ending", ending.cause.words().replace(' ', "_")),
        ];
        tags.extend(ending.reason.clone().map(|reason| ("Forfeit", reason)));
        let mut tags: Vec<_> = tags.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
        for color in Color::ALL {
            let (side, conduct) = (side_of(*round, color), &conduct[color]);
            let own = [
                ("", Some(heading.names[side].clone())),
                ("Limits", Some(heading.limits[side].clone())),
                ("Counts", Some(write_counts(conduct))),
                ("Fault", conduct.first_fault.clone()),
                ("Engine", conduct.engine.clone()),
            ];
            tags.extend(own.into_iter().filter_map(|(name, value)| Some((side_tag(color, name), value?))));
        }
        let game = pgn::Game {
            tags,
            start: self.game.start().clone(),
            moves: self.game.moves().to_vec(),
            outcome: Some(ending.outcome),
            ..pgn::Game::default()
        };
        pgn::write(&game, &self.comments)
    }
}

impl Record {
    /// Reads a stored game, with the stamp of its match.
    pub fn from_pgn(text: &str) -> Result<(Record, Stamp)> {
        let game =
            pgn::Reader::new(Lines::from_text("the game", text)).next().context("there is no game")???;
        let tag = |name: &str| game.tag(name).with_context(|| format!("the game has no {name} tag"));
        let fingerprint = game.tag("Event").and_then(|event| event.strip_prefix(EVENT));
        let fingerprint = fingerprint.context("the game is not of a Plywire match")?;
        let format = tag("PlywireFormat")?;
        ensure!(FORMATS.contains(&format), "the game has a format that this version cannot read");
        let round = tag("Round")?.parse().ok().filter(|round| (1..=MAX_GAMES).contains(round));
        let round = round.context("the game's round is not a number")?;
        let outcome = game.outcome.context("the game has no result")?;
        let cause = from_value(json!(tag("Ending")?))?;
        // A forfeit that is a draw is that of the side whose move it was.
        let at_fault = outcome.winner().map_or(game.end.turn(), |winner| !winner);
        let forfeiter = Cause::FORFEITS.contains(&cause).then_some(at_fault);
        let ending = Ending { outcome, cause, forfeiter, reason: game.tag("Forfeit").map(String::from) };
        let (mut conduct, mut sides) = (ByColor::<SideCounts>::default(), [[""; 2]; 2]);
        for color in Color::ALL {
            let own = |name| tag(&side_tag(color, name));
            let [first_fault, engine] = ["Fault", "Engine"].map(|name| own(name).ok().map(String::from));
            conduct[color] = SideCounts { first_fault, engine, ..read_counts(own("Counts")?)? };
            sides[side_of(round, color)] = [own("")?, own("Limits")?];
        }
        // The earliest games name no version.
        let version = excerpt(game.tag("PlywireVersion").unwrap_or("0.1.0"));
        let stamp = stamp(&version, fingerprint, tag("Clock")?, sides);
        Ok((Record { round, ending, conduct }, stamp))
    }
}

fn side_tag(color: Color, name: &str) -> String {
    format!("{}{name}", color.fold_wb("White", "Black"))
}

fn from_value<T: DeserializeOwned>(value: Value) -> Result<T> {
    serde_json::from_value(value).context("a tag has been changed")
}

/// `name=count` for each count that is not zero.
fn write_counts(conduct: &SideCounts) -> String {
    let fields = json!(conduct);
    let counts = fields.as_object().into_iter().flatten().filter(|(_, count)| count.as_u64() > Some(0));
    counts.map(|(name, count)| format!("{name}={count}")).collect::<Vec<_>>().join(" ")
}

fn read_counts(text: &str) -> Result<SideCounts> {
    let counts = text.split_whitespace().map(|pair| {
        let (name, count) = pair.split_once('=').unwrap_or((pair, ""));
        (name, count.parse::<u64>().ok())
    });
    from_value(counts.collect())
}
