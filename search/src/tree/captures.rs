//! The host's capture search: the mover may stand pat, capture, or promote to a queen. The host makes it
//! where it has no chip for the purpose, keeps an open window, or splits a job.

use chipsim::pruning::Idea;
use chipsim::{Depth, Score, Window, see};

use super::moves::{NodeContext, Tally};
use super::ordering::Picker;
use super::{Node, SearchTarget, Searched, Strand};
use crate::table::Entry;
use crate::translate::{chip_role, move_code};

impl Strand<'_> {
    pub(super) fn search_captures(
        &mut self,
        node: &Node,
        window: Window,
        entry: Option<Entry>,
    ) -> Searched<Score> {
        let static_evaluation = self.evaluation(node, entry);
        let standing = static_evaluation.evaluation;
        if standing >= window.beta {
            return Ok(standing);
        }
        let pruning = &self.host.machine.pruning;
        // In an ending a capture can gain far more than its victim, and a sacrifice can force a draw.
        let is_ending = self.host.knows_ending(node);
        let target = SearchTarget { depth: Depth::ZERO, window, expects_cutoff: false };
        let context = NodeContext::new(node, target, entry, Some(static_evaluation));
        let mut tally = Tally::new(Window { alpha: window.alpha.max(standing), ..window });
        tally.best = standing;
        let mut picker = Picker::new(&context, true, self.host);
        while !tally.is_cut_off()
            && let Some(m) = picker.next(self, &context)?
        {
            if !is_ending
                && !m.is_promotion()
                && let Some(captured) = m.capture()
                && let Some(hope) = pruning.delta(standing, chip_role(captured), tally.window.alpha)
            {
                tally.best = tally.best.max(hope);
                continue;
            }
            if pruning.on[Idea::SeePruning] && !is_ending && !see(&node.board, move_code(m), 0) {
                continue;
            }
            self.count_move(m)?;
            let child = self.make(node, m);
            self.enter(Some(m), &child)?;
            let score = -self.search(&child, SearchTarget { window: -tally.window, ..target })?;
            self.leave()?;
            self.record(&context, &mut tally, m, score);
        }
        Ok(self.store_result(&context, tally))
    }
}
