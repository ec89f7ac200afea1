//! Tunes a machine's keys by games: simultaneous perturbation (SPSA).
//!
//! For each pair of games every key is moved a step up for one side and a step down for the other, at random. All keys
//! then move towards the winner's. What a key is worth adds up over the pairs, while the other keys' noise cancels.

mod knob;
mod progress;

use std::fmt;
use std::path::Path;

use anyhow::{Result, ensure};
use chipsim::Simulator;
pub use knob::Knob;
use progress::Progress;
use rand::RngExt;
use search::Machine;
use serde::Serialize;

use super::data::random_stream;
use super::parallel;
use crate::files::{Fingerprint, OutputFile};
use crate::games::{self, Control, Match, Openings, Side};
use crate::machine::{self, Description};
use crate::{output, weights};

/// The pairs that are played before the keys move. It is fixed, so that no result depends on the threads.
const ROUND: usize = 8;

/// All that decides the tuned machine, beside the number of games.
pub struct Method {
    pub start: Description,
    pub knobs: Vec<Knob>,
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
    for (place, knob) in method.knobs.iter().enumerate() {
        ensure!(
            method.knobs[..place].iter().all(|other| other.key != knob.key),
            "`{}` is varied twice",
            knob.key
        );
    }
    let file = OutputFile::claim(out)?;
    let mut progress = Progress::resume(&file, method, games)?;
    let resumed_games = progress.games;
    let bar = output::progress(games.saturating_sub(resumed_games) as u64, "playing");
    while progress.games < games {
        let (first, centre) = (progress.games / 2, progress.values.clone());
        parallel::in_order_quietly(
            threads,
            first..first + ROUND,
            |pair| method.play_pair(pair, &centre, simulator),
            |leads| {
                method.climb(&mut progress.values, &leads);
                bar.inc(2);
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
    Ok(Report {
        games: progress.games,
        resumed_games,
        keys: method.knobs.iter().zip(&progress.values).map(tuned).collect(),
    })
}

impl Method {
    fn fingerprint(&self) -> Result<Fingerprint> {
        let start = &self.start.machine;
        Ok(Fingerprint::default()
            .with("machine", machine::fingerprint(start, &weights::load(&start.evaluation)?))
            .with_each("vary", self.knobs.iter().map(|knob| format!("{}={}", knob.key, knob.step)))
            .with("limits", self.control)
            .with("rate", self.rate)
            .with("seed", self.seed))
    }

    fn machine_at(&self, values: impl IntoIterator<Item = f64>) -> Result<Machine> {
        let mut machine = self.start.machine.clone();
        self.knobs.iter().zip(values).try_for_each(|(knob, value)| knob.turn(&mut machine, value))?;
        Ok(machine)
    }

    /// For each key, by how much the side that had it higher has won, from -1 to 1.
    fn play_pair(&self, pair: usize, centre: &[f64], simulator: Simulator) -> Result<Vec<f64>> {
        let mut random = random_stream(self.seed, pair as u64);
        let signs: Vec<f64> = centre.iter().map(|_| if random.random() { 1.0 } else { -1.0 }).collect();
        let side = |way: f64| {
            let steps = self.knobs.iter().zip(&signs).map(|(knob, sign)| way * sign * knob.step);
            let machine = self.machine_at(centre.iter().zip(steps).map(|(value, step)| value + step))?;
            anyhow::Ok(Side::machine("a variant", machine, self.control))
        };
        let usual = Match::new(side(1.0)?, side(-1.0)?, 2);
        let plan = Match { openings: Openings::Unbalanced, seed: random.random(), simulator, ..usual };
        let lead = 2.0 * games::play(&plan)?.score - 1.0;
        Ok(signs.into_iter().map(|sign| sign * lead).collect())
    }

    fn climb(&self, values: &mut [f64], leads: &[f64]) {
        for ((value, knob), lead) in values.iter_mut().zip(&self.knobs).zip(leads) {
            *value = knob.within_range(*value + self.rate * lead * knob.step);
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |tuned: &Tuned| [tuned.key.clone(), tuned.before.to_string(), tuned.after.to_string()];
        writeln!(f, "{}\n", output::table(["key", "before", "after"], self.keys.iter().map(row), 1))?;
        write!(
            f,
            "{} games, {} of them played before. Only a match can show a gain.",
            self.games, self.resumed_games
        )
    }
}
