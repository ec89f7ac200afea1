//! Counting legal lines with the engine's own generator, make and unmake.

use super::{Engine, Origin, Searched};
use crate::array::Array;
use crate::chess::{Depth, Move};
use crate::clock::{Probe, State};
use crate::generator::{Captures, Quiets};
use crate::settings::Fittings;

impl<A: Array, P: Probe, F: Fittings> Engine<'_, A, P, F> {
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
        let (reach, origin) = (self.begin_ply(in_check), &self.origin());
        let mut lines = 0;
        let mut captures = Captures::new(&origin.board, reach, self.masking, true);
        while let Some(m) = captures.next::<A>(&origin.board, &mut self.clock) {
            lines += self.lines_after(origin, m, in_check, depth)?;
        }
        let mut quiets = Quiets::new::<A>(&origin.board, reach, self.masking);
        while let Some(m) = quiets.next::<A>(&origin.board, &mut self.clock) {
            lines += self.lines_after(origin, m, in_check, depth)?;
        }
        Ok(lines)
    }

    #[inline(always)]
    fn lines_after(&mut self, origin: &Origin, m: Move, evades: bool, depth: Depth) -> Searched<u64> {
        if !self.make_if_legal(origin, m, evades)? {
            return Ok(0);
        }
        let lines = self.lines(depth - 1)?;
        self.take_back(origin, m);
        Ok(lines)
    }
}
