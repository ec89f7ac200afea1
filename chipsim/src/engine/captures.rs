//! The capture search, or quiescence search: past the last full ply, the mover may stand pat, capture, or promote to a queen.

use super::{Engine, Node, Searched};
use crate::array::Array;
use crate::fittings::Fittings;
use crate::generator::{Captures, Reach};
use crate::probe::Probe;
use crate::{CaptureTrail, Depth, Reason, Score, Window};

impl<A: Array, P: Probe, F: Fittings> Engine<'_, A, P, F> {
    /// Searches a position that is not in check, and whose evaluation is below beta.
    #[inline(always)]
    pub(super) fn captures(&mut self, mut window: Window, standing: Score) -> Searched<Score> {
        let mut best = standing;
        window.alpha = window.alpha.max(standing);
        let mut captures = Captures::new(&self.board, Reach::tactics::<A>(&self.board), self.masking, false);
        if captures.is_empty() {
            self.clock.probe.show(|signals| signals.mask = 0);
            return Ok(best);
        }
        let origin = &self.origin();
        while let Some(m) = captures.next::<A>(&origin.board, &mut self.clock) {
            if self.switches().futility
                && !m.is_promotion()
                && let Some(captured) = m.captured
            {
                self.select(Reason::CaptureMargin, m.code());
                let hope = self.margins().best_after_capture(standing, captured);
                if hope <= window.alpha {
                    self.clock.probe.conclude(Reason::Pruned);
                    best = best.max(hope);
                    continue;
                }
            }
            if self.switches().exchange_pruning && !self.exchange_gains(m, 0) {
                continue;
            }
            if !self.try_move(origin, m, false)? {
                continue;
            }
            let in_check = self.check_test_after(origin, m);
            let child = Node {
                depth: Depth::ZERO,
                window: -window,
                in_check,
                may_pass: false,
                trail: CaptureTrail::default(),
            };
            let score = -self.search(child)?;
            self.take_back(origin, m);
            if self.decide(m, score, &mut best, &mut window) {
                break;
            }
        }
        Ok(best)
    }
}
