//! Tunes a machine's keys by games: simultaneous perturbation (SPSA).
//!
//! For each pair of games every key is moved a step up for one side and a step down for the other, at random. All keys
//! then move towards the winner's. What a key is worth adds up over the pairs, while the other keys' noise cancels.
//! For the same reason one run can measure many ideas, each as precisely as a match of its own would.

mod idea;
mod knob;
mod method;
mod progress;

use std::collections::HashSet;
use std::fmt;
use std::path::Path;

use anyhow::{Result, ensure};
use chipsim::Simulator;
pub use idea::Idea;
pub use knob::Knob;
pub use method::Method;
use progress::Progress;
use serde::Serialize;

use play::games::Pentanomial;
use plywire_io::files::OutputFile;
use plywire_io::interval::Elo;
use plywire_io::{output, workers};

/// The pairs that are played before the keys move. It is fixed, so that no result depends on the threads.
const ROUND: usize = 8;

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
        let learn = |pair| {
            progress.learn(method, &pair);
            Ok(())
        };
        workers::share((&bar, threads), first..first + ROUND, || Ok(()), play, learn)?;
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
