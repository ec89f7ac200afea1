//! Counting legal lines with the engine's own generator, make and unmake.

use super::{Engine, Searched};
use crate::array::Array;

use crate::probe::Probe;
use crate::{Depth, State};

impl<A: Array, P: Probe> Engine<'_, A, P> {
    pub fn perft(mut self, depth: Depth) -> u64 {
        self.clock.enter(State::FindVictim);
        // With no budget and no limit, nothing ends the count early.
        let lines = self.lines(depth).unwrap_or(0);
        self.parts.counters.ledger += &self.clock.ledger;
        lines
    }

    #[inline(always)]
    fn lines(&mut self, depth: Depth) -> Searched<u64> {
        if depth <= Depth::ZERO {
            Ok(1)
        } else {
            A::call(
                #[inline(always)]
                || self.lines_of_each_move(depth),
            )
        }
    }

    #[inline(always)]
    fn lines_of_each_move(&mut self, depth: Depth) -> Searched<u64> {
        let in_check = self.check_test();
        let mut generator = self.generator(in_check);
        let mut lines = 0;
        while let Some(m) = generator.next::<A>(&self.board, &self.parts.memory, &mut self.clock) {
            if let Some(undo) = self.try_move(m)? {
                lines += self.lines(depth - 1)?;
                self.take_back(m, undo);
            }
        }
        Ok(lines)
    }
}
