//! Making evaluation weights and a search's margins: the data, and the tuners that learn from it.

pub mod chances;
pub mod climb;
pub mod data;
mod destination;
mod fit;
pub mod keys;
pub mod masters;
pub mod net;
pub mod outcomes;
mod parallel;
mod probe;
#[cfg(test)]
mod recovery_tests;
pub mod report;
pub mod values;

use std::ops::ControlFlow;

use anyhow::Result;
use chipsim::evaluation::{Evaluation, Units};
use chipsim::{Depth, Simulator};
use search::{Game, Limits, Line, Machine, Searcher};
use shakmaty::Chess;

pub use destination::Destination;

use plywire_io::weights::Weights;

/// What every tuner is given.
pub struct Setup {
    /// Its units are the ones tuned, and it makes any real search.
    pub machine: Machine,
    pub simulator: Simulator,
    pub start: Weights,
    pub rounds: usize,
    /// The share of the games that the tuner does not learn from.
    pub hold_out: f64,
    pub seed: u64,
    pub concurrency: usize,
}

impl Setup {
    fn units(&self) -> Units {
        self.machine.chip_settings().units
    }

    /// The machine for many short searches. Its hash table is small, since each of them clears it.
    fn searcher(&self, evaluation: &Evaluation) -> Result<Searcher> {
        let mut machine = self.machine.clone();
        machine.host.hash_mb = 1;
        Ok(Searcher::new(machine, evaluation.clone(), self.simulator)?)
    }
}

/// The best line of a search that owes nothing to earlier ones.
fn search_afresh(searcher: &mut Searcher, position: &Chess, depth: Depth) -> Result<Line> {
    searcher.clear();
    let (game, limits) = (Game::new(position.clone()), Limits::depth(depth));
    Ok(searcher.search(&game, &limits, &mut |_| ControlFlow::Continue(()))?.best().clone())
}
