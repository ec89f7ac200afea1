//! The states in which the network's accumulators follow the search. On a chip without one they do nothing.

use super::Engine;
use crate::array::Array;
use crate::chess::Move;
use crate::clock::{Probe, State};
use crate::evaluation::Pieces;
use crate::settings::Fittings;

impl<A: Array, P: Probe, F: Fittings> Engine<'_, A, P, F> {
    /// The plies below the job's root.
    pub(super) fn level(&self) -> usize {
        self.ply - self.job.ply
    }

    /// Lifts the pieces that only the last job had, and puts down those that only this one has.
    #[inline(always)]
    pub(super) fn accumulate_root(&mut self) {
        let Some(network) = &mut self.parts.evaluator.network else { return };
        network.set_root::<A::Arithmetic>(&self.board);
        let new = Pieces::of(&self.board);
        let old = std::mem::replace(&mut self.parts.memory.pieces, new);
        for _ in 0..old.without(new).count_ones() + new.without(old).count_ones() {
            self.clock.enter(State::Accumulate);
        }
    }

    /// Follows a move that has been found legal.
    #[inline(always)]
    pub(super) fn accumulate_move(&mut self, m: Move) {
        let level = self.level();
        let Some(network) = &mut self.parts.evaluator.network else { return };
        network.make::<A::Arithmetic>(level, !self.board.turn, m);
        self.clock.enter(State::Accumulate);
        self.clock.enter(State::Accumulate);
        if m.captured.is_some() {
            self.clock.enter(State::Accumulate);
        }
    }

    /// The chip stays on its level. The simulator copies it, so that levels follow plies.
    #[inline(always)]
    pub(super) fn accumulate_null_move(&mut self) {
        let level = self.level();
        if let Some(network) = &mut self.parts.evaluator.network {
            network.pass(level);
        }
    }
}
