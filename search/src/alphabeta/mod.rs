//! The host's tree search: principal variation search with all the rules of chess.
//!
//! [`node`] and [`moves`] are the recursion, and each technique is a module of functions that they call. The search
//! knows nothing of jobs or of other tasks. It asks its [`Runtime`] at the places where those come in.
//!
//! The search of a node, its loop over moves, the quiescence search and the move picker are each compiled for the
//! processor's best instructions. Only what is inlined into them gains, which is why so much here is `inline(always)`.

pub(crate) mod correction;
pub(crate) mod evaluation;
mod extensions;
mod history;
pub(crate) mod history_updates;
pub(crate) mod knowledge;
mod moves;
mod node;
mod ordering;
pub(crate) mod pruning;
mod quiescence;
pub(crate) mod recording;
mod reductions;
pub(crate) mod root;
mod runtime;
mod shared;

pub(crate) use moves::{MadeMove, Tally};
pub(crate) use node::{NodeContext, SearchTarget};
pub(crate) use ordering::MovePicker;
use recording::Recording;
pub(crate) use runtime::{Runtime, Step};
pub(crate) use shared::{Iteration, Memory, Shared};

use crate::rules::{Move, Node, Path};
use crate::time::SimTime;
use crate::timing::Searched;

/// The search of one line. A parallel search has many.
pub(crate) struct Search<'a, R> {
    pub shared: &'a Shared,
    pub runtime: R,
    pub path: Path,
    /// Host time that has been used, and not yet spent on a processor.
    pub work: SimTime,
    /// The best line of the principal node last searched, last move first.
    pub variation: Vec<Move>,
    pub recording: Recording,
}

impl<'a, R: Runtime> Search<'a, R> {
    /// A search from the end of `path`.
    pub fn new(shared: &'a Shared, runtime: R, path: Path) -> Search<'a, R> {
        let recording = Recording::default();
        Search { shared, runtime, path, work: SimTime::ZERO, variation: Vec::new(), recording }
    }

    /// The best line of the principal node last searched.
    pub fn line(&self) -> Vec<shakmaty::Move> {
        self.variation.iter().rev().map(|&m| m.into()).collect()
    }

    /// Lets simulated time pass for the work that has been done.
    #[inline(always)]
    pub fn spend_work(&mut self) -> Searched<()> {
        match std::mem::take(&mut self.work) {
            SimTime::ZERO => Ok(()),
            work => self.runtime.spend(work),
        }
    }

    /// Pays for evaluations, or for other work that is reckoned in them.
    #[inline(always)]
    pub fn count_evaluations(&mut self, count: u64) {
        self.work += self.shared.parameters.costs.evaluation * count;
        self.runtime.hardware().meter.statistics.host_evaluations += count;
    }

    /// Pays for a move or a null move that is about to be made, if the limits leave room for it.
    #[inline(always)]
    fn count_position(&mut self, played: Option<Move>) -> Searched<()> {
        let parameters = &self.shared.parameters;
        let (work, meter) = (self.work + parameters.costs.position, &mut self.runtime.hardware().meter);
        meter.count_position(self.path.ply() + 1, work)?;
        self.work = work;
        if played.is_some_and(|m| parameters.generates_moves || m.is_castle()) {
            self.work += parameters.costs.generation;
            meter.statistics.host_generations += 1;
        }
        if let Some(watcher) = &self.shared.watcher {
            watcher.positions(meter.positions);
        }
        Ok(())
    }

    /// Steps down to a child, by a move or a null move.
    #[inline(always)]
    pub fn enter(&mut self, played: Option<Move>, child: &Node) -> Searched<()> {
        self.path.push(played, child.key);
        R::follow(self, Step::Down(played, child))
    }

    #[inline(always)]
    pub fn leave(&mut self) -> Searched<()> {
        self.path.pop();
        R::follow(self, Step::Up)
    }
}
