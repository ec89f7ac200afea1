//! Move ordering that the chip learns: a quiet move that refuted one line often refutes its neighbours.

use arrayvec::ArrayVec;

use super::Engine;
use crate::array::Array;
use crate::chess::{Depth, Move, MoveCode};
use crate::clock::{Probe, Reason, State};
use crate::generator::Ordering;
use crate::settings::Fittings;

/// The quiet moves that have failed to cut off at this ply.
pub(super) type TriedQuiets = ArrayVec<Move, 8>;

impl<A: Array, P: Probe, F: Fittings> Engine<'_, A, P, F> {
    /// The job's hint takes the place of the transposition table's move.
    pub(super) fn ordering(&self, table_move: MoveCode) -> Ordering {
        let has_hint = self.switches().hint && self.ply == self.job.ply && self.job.hint != MoveCode::NONE;
        Ordering {
            hint: if has_hint { self.job.hint } else { table_move },
            killers: if self.switches().killers {
                self.parts.memory.ordering().killers(self.ply)
            } else {
                [MoveCode::NONE; 2]
            },
            by_history: self.switches().history,
        }
    }

    #[inline(always)]
    pub(super) fn learn(&mut self, cutoff: Move, depth: Depth, tried: &TriedQuiets) {
        if !(self.switches().killers | self.switches().history) || !cutoff.is_quiet() || depth == Depth::ZERO
        {
            return;
        }
        if self.switches().killers && self.clock.completes(State::Learn) {
            self.clock.probe.name(cutoff.code());
            self.clock.probe.explain(Reason::Killer);
            self.parts.memory.ordering_mut().add_killer(self.ply, cutoff.code());
        }
        if self.switches().history {
            for &m in tried.iter().chain([&cutoff]) {
                self.clock.enter(State::Fetch);
                self.clock.probe.name(m.code());
                if self.clock.completes(State::Learn) {
                    self.clock.probe.name(m.code());
                    self.clock.probe.explain(if m == cutoff { Reason::Rewarded } else { Reason::Punished });
                    self.parts.memory.ordering_mut().update_history(self.board.turn, m, depth, m == cutoff);
                }
            }
        }
    }
}
