//! The quality of a move, as a deeper search judges it, and the Elo that such quality predicts.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Context, Result};
use chipsim::Simulator;
use chipsim::rtl::cache_folder;
use parking_lot::Mutex;
use search::{Game, Limits, Machine, Searcher};
use shakmaty::Move;

use crate::run::uci_line;
use plywire_io::formats::{fen, moves};
use plywire_io::{VERSION, machine, weights};

/// The centipawns that make a side's odds e to 1.
const CENTIPAWNS: f64 = 200.0;
/// A loss counts as at most this. Rare blunders would otherwise be most of the noise.
const LARGEST_LOSS: f64 = 0.04;
/// Fitted to matches, as `docs/sweep.md` tells.
pub const ELO_PER_LOSS: f64 = 125_000.0;
/// Nearer than this to the judge's own moves, it can hardly tell better ones apart.
const LEAST_ELO_BELOW_JUDGE: f64 = 250.0;

/// The judge's scores of its own move and of a machine's. Both are 0 where those are one move.
pub type Verdict = [i32; 2];

/// The share of a point that a move gives away. It is negative where the judge had missed the better move.
pub fn loss(verdict: Verdict) -> f64 {
    let [ideal, played] = verdict.map(|score| 1.0 / (1.0 + (-f64::from(score) / CENTIPAWNS).exp()));
    (ideal - played).clamp(-LARGEST_LOSS, LARGEST_LOSS)
}

pub fn is_outgrown(mean_loss: f64) -> bool {
    ELO_PER_LOSS * mean_loss < LEAST_ELO_BELOW_JUDGE
}

/// The default machine with a budget of positions. Its answers are cached, a line of JSON each.
pub struct Judge {
    machine: Machine,
    positions: u64,
    cache: PathBuf,
    /// The move and the score, by question.
    answers: Mutex<HashMap<String, (String, i32)>>,
}

impl Judge {
    pub fn new(positions: u64) -> Result<Judge> {
        let machine = machine::load(machine::BASELINE, &["host.hash_mb=4".into()])?;
        let fingerprint = machine::fingerprint(&machine, &weights::load(&machine.evaluation)?);
        let folder = cache_folder().join("judge");
        let cache = folder.join(format!("{VERSION}-{fingerprint}-{positions}.jsonl"));
        // A cache that is absent, damaged or cannot be written only costs time.
        let _ = fs::create_dir_all(&folder);
        let text = fs::read_to_string(&cache).unwrap_or_default();
        let answers = text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        Ok(Judge { machine, positions, cache, answers: Mutex::new(answers) })
    }

    /// What a thread needs for [`Judge::verdict`].
    pub fn searcher(&self) -> Result<Searcher> {
        machine::searcher(&self.machine, Simulator::default())
    }

    /// Both moves are scored by searches of their own, since the score that made a move the best is biased.
    pub fn verdict(&self, searcher: &mut Searcher, game: &Game, played: Move) -> Result<Verdict> {
        let choice = moves::parse(game.position(), &self.answer(searcher, game, None)?.0)?;
        if choice == played {
            return Ok([0, 0]);
        }
        Ok([self.answer(searcher, game, Some(choice))?.1, self.answer(searcher, game, Some(played))?.1])
    }

    fn answer(&self, searcher: &mut Searcher, game: &Game, only: Option<Move>) -> Result<(String, i32)> {
        let name = |played| moves::uci(game.position(), played);
        let history = uci_line(game.start(), game.moves()).join(" ");
        let question =
            format!("{}; {history}; {}", fen::write(game.start()), only.map(name).unwrap_or_default());
        if let Some(answer) = self.answers.lock().get(&question) {
            return Ok(answer.clone());
        }
        let mut limits = Limits {
            positions: Some(if only.is_some() { self.positions.div_ceil(2) } else { self.positions }),
            ..Limits::default()
        };
        limits.root_moves.extend(only);
        searcher.clear();
        let outcome = searcher.search(game, &limits, &mut |_| ControlFlow::Continue(()))?;
        let answer = (name(outcome.best_move().context("the judge found no move")?), outcome.best().score.0);
        let line = format!("{}\n", serde_json::to_string(&(&question, &answer))?);
        let file = File::options().create(true).append(true).open(&self.cache);
        let _ = file.and_then(|mut file| file.write_all(line.as_bytes()));
        self.answers.lock().insert(question, answer.clone());
        Ok(answer)
    }
}
