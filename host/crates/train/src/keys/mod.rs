//! Tunes a machine's keys by games: simultaneous perturbation (SPSA).
//!
//! For each pair of games every key is moved a step up for one side and a step down for the other, at random. All keys
//! then move towards the winner's. What a key is worth adds up over the pairs, while the other keys' noise cancels.
//! For the same reason one run can measure many ideas, each as precisely as a match of its own would.

mod idea;
mod knob;
mod progress;

use std::collections::HashSet;
use std::fmt;
use std::path::Path;

use anyhow::{Result, ensure};
use chipsim::Simulator;
pub use idea::Idea;
pub use knob::Knob;
use progress::Progress;
use rand::RngExt;
use search::{Machine, Trial};
use serde::Serialize;

use super::data::random_stream;
use play::games::{self, Control, Match, Openings, Pentanomial, Side};
use plywire_io::files::{Fingerprint, OutputFile};
use plywire_io::interval::Elo;
use plywire_io::machine::{self, Description};
use plywire_io::{output, weights, workers};

/// The pairs that are played before the keys move. It is fixed, so that no result depends on the threads.
const ROUND: usize = 8;

/// All that decides the tuned machine, beside the number of games.
pub struct Method {
    pub start: Description,
    pub knobs: Vec<Knob>,
    pub ideas: Vec<Idea>,
    /// On the simulated clock.
    pub control: Control,
    /// The share of its step by which a key moves after a pair that one side has won twice.
    pub rate: f64,
    pub seed: u64,
}

#[derive(Serialize)]
pub struct Report {
    games: usize,
    resumed_games: usize,
    keys: Vec<Tuned>,
    ideas: Vec<Compared>,
}

#[derive(Serialize)]
struct Compared {
    against: String,
    #[serde(flatten)]
    elo: Elo,
}

/// How a pair of games went.
struct Pair {
    /// The first side's, from 0 to 4.
    half_points: usize,
    /// For each knob whether the first side had it higher, and then for each idea whether that side had it.
    first_had: Vec<bool>,
}

#[derive(Serialize)]
struct Tuned {
    key: String,
    before: i64,
    after: i64,
}

/// Plays whole rounds until there are `games` games, and writes the machine to `out` after each.
pub fn tune(
    method: &Method,
    games: usize,
    out: &Path,
    simulator: Simulator,
    threads: usize,
) -> Result<Report> {
    let mut seen = HashSet::new();
    for key in method.varied_keys() {
        ensure!(seen.insert(key), "`{key}` is varied twice");
    }
    let file = OutputFile::claim(out)?;
    let mut progress = Progress::resume(&file, method, games)?;
    let resumed_games = progress.games;
    match method.check_keys() {
        // A finished tuning is still shown.
        Err(fault) if resumed_games >= games => output::note(format_args!("warning: {fault}")),
        checked => checked?,
    }
    let bar = output::progress(games.saturating_sub(resumed_games).div_ceil(2) as u64, "pairs");
    while progress.games < games {
        let (first, centre) = (progress.games / 2, progress.values.clone());
        let play = |(): &mut (), pair| method.play_pair(pair, &centre, simulator);
        workers::share(
            (&bar, threads),
            first..first + ROUND,
            || Ok(()),
            play,
            |pair| {
                method.learn(&mut progress, &pair);
                Ok(())
            },
        )?;
        progress.games += 2 * ROUND;
        if file.real_path().is_some() || progress.games >= games {
            progress.save(&file, method)?;
        }
    }
    let tuned = |(knob, value): (&Knob, &f64)| Tuned {
        key: knob.key.clone(),
        before: knob.start,
        after: knob.setting(*value),
    };
    let compared = |(idea, pairs): (&Idea, &Pentanomial)| Compared { against: idea.name(), elo: pairs.elo() };
    Ok(Report {
        games: progress.games,
        resumed_games,
        keys: method.knobs.iter().zip(&progress.values).map(tuned).collect(),
        ideas: method.ideas.iter().zip(&progress.pairs).map(compared).collect(),
    })
}

impl Method {
    fn varied_keys(&self) -> impl Iterator<Item = &str> {
        let compared = self.ideas.iter().flat_map(|idea| &idea.keys);
        self.knobs.iter().map(|knob| &knob.key).chain(compared).map(String::as_str)
    }

    /// Refuses to vary what cannot change the games. A key may act only where an idea is taken away, or a knob turned up.
    fn check_keys(&self) -> Result<()> {
        let start = &self.start.machine;
        let mut changed = self.machine_at(self.knobs.iter().map(|knob| knob.start as f64 + knob.step))?;
        let mut variants = vec![start.clone(), changed.clone()];
        for idea in &self.ideas {
            let mut without = start.clone();
            idea.take_from(&mut without)?;
            ensure!(
                without != *start,
                "`{}` is the machine's own setting, so both sides would be the same",
                idea.name()
            );
            idea.take_from(&mut changed)?;
            variants.extend([without, changed.clone()]);
        }
        let has_time_control = self.control.time_control.is_some();
        let sees_time = has_time_control || self.control.move_time.is_some();
        let trial = Trial { sees_time, has_time_control, sees_area: false, leaves_choices: false };
        self.start.warn(Trial::SEARCH, variants.clone());
        machine::refuse_idle(self.varied_keys(), variants, trial)
    }

    fn fingerprint(&self) -> Result<Fingerprint> {
        let start = &self.start.machine;
        Ok(Fingerprint::default()
            .with("machine", machine::fingerprint(start, &weights::load(&start.evaluation)?))
            .with_each("vary", self.knobs.iter().map(|knob| format!("{}={}", knob.key, knob.step)))
            .with_each("compare", self.ideas.iter().map(Idea::name))
            .with("limits", self.control)
            .with("rate", self.rate)
            .with("seed", self.seed))
    }

    fn machine_at(&self, values: impl IntoIterator<Item = f64>) -> Result<Machine> {
        let mut machine = self.start.machine.clone();
        self.knobs.iter().zip(values).try_for_each(|(knob, value)| knob.turn(&mut machine, value))?;
        Ok(machine)
    }

    fn play_pair(&self, pair: usize, centre: &[f64], simulator: Simulator) -> Result<Pair> {
        let mut random = random_stream(self.seed, pair as u64);
        let first_had: Vec<bool> = (0..centre.len() + self.ideas.len()).map(|_| random.random()).collect();
        let side = |is_first: bool| {
            let mut has = first_had.iter().map(|&first_had| first_had == is_first);
            let steps =
                self.knobs.iter().zip(&mut has).map(|(knob, up)| if up { knob.step } else { -knob.step });
            let mut machine = self.machine_at(steps.zip(centre).map(|(step, value)| value + step))?;
            for (idea, _) in self.ideas.iter().zip(has).filter(|(_, has)| !has) {
                idea.take_from(&mut machine)?;
            }
            anyhow::Ok(Side::machine("a variant", machine, self.control))
        };
        let usual = Match::new(side(true)?, side(false)?, 2);
        let plan = Match { openings: Openings::Unbalanced, seed: random.random(), simulator, ..usual };
        Ok(Pair { half_points: (4.0 * games::play(&plan)?.score).round() as usize, first_had })
    }

    fn learn(&self, progress: &mut Progress, pair: &Pair) {
        let mut half_points =
            pair.first_had.iter().map(|&had| if had { pair.half_points } else { 4 - pair.half_points });
        for ((value, knob), half_points) in progress.values.iter_mut().zip(&self.knobs).zip(&mut half_points)
        {
            let lead = half_points as f64 / 2.0 - 1.0;
            *value = knob.within_range(*value + self.rate * lead * knob.step);
        }
        progress.pairs.iter_mut().zip(half_points).for_each(|(pairs, half_points)| pairs.0[half_points] += 1);
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.keys.is_empty() {
            let row = |tuned: &Tuned| [tuned.key.clone(), tuned.before.to_string(), tuned.after.to_string()];
            writeln!(f, "{}\n", output::table(["key", "before", "after"], self.keys.iter().map(row), 1))?;
            writeln!(f, "Only a match can show that the new values gain.\n")?;
        }
        if !self.ideas.is_empty() {
            let row = |idea: &Compared| [idea.against.clone(), idea.elo.interval().to_string()];
            writeln!(f, "{}\n", output::table(["against", "Elo"], self.ideas.iter().map(row), 1))?;
        }
        write!(f, "{} games, {} of them played before", self.games, self.resumed_games)
    }
}
