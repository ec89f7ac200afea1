//! Counting legal lines with the engine's own generator, make and unmake.

use super::{Engine, Searched};
use crate::array::Array;

use crate::generator::{Captures, Quiets};
use crate::moves::Move;
use crate::probe::Probe;
use crate::{Depth, State};

impl<A: Array, P: Probe, const PLAIN: bool> Engine<'_, A, P, PLAIN> {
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
        let (reach, board) = self.begin_ply(in_check);
        let mut lines = 0;
        let mut captures = Captures::new(&board, reach, self.masking, true);
        while let Some(m) = captures.next::<A>(&board, &mut self.clock) {
            lines += self.lines_after(m, in_check, depth)?;
        }
        let mut quiets = Quiets::new::<A>(&board, reach, self.masking);
        while let Some(m) = quiets.next::<A>(&board, &mut self.clock) {
            lines += self.lines_after(m, in_check, depth)?;
        }
        Ok(lines)
    }

    #[inline(always)]
    fn lines_after(&mut self, m: Move, evades: bool, depth: Depth) -> Searched<u64> {
        let Some(passing) = self.make_if_legal(m, evades)? else { return Ok(0) };
        let lines = self.lines(depth - 1)?;
        self.unmake(m, passing);
        Ok(lines)
    }
}
