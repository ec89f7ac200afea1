//! The host's capture search: the mover may stand pat, capture, or promote to a queen. The host makes it
//! where it has no chip for the purpose, keeps an open window, or splits a job.

use chipsim::selective::best_after_capture;
use chipsim::{Depth, Score, Window, exchange_gains};

use super::moves::{Tally, Visit};
use super::ordering::Picker;
use super::pruning::Outlook;
use super::{Aim, Node, Searched, Strand};
use crate::table::Entry;
use crate::translate::{chip_role, move_code};

impl Strand<'_> {
    pub(super) fn search_captures(
        &mut self,
        node: &Node,
        window: Window,
        entry: Option<Entry>,
    ) -> Searched<Score> {
        let standing = self.evaluation(node, entry);
        if standing >= window.beta {
            return Ok(standing);
        }
        let keys = &self.host.machine.search;
        let aim = Aim { depth: Depth::ZERO, window, expects_cutoff: false };
        let visit = Visit::new(node, aim, entry, Some(Outlook { evaluation: standing, improving: false }));
        let mut tally = Tally::new(Window { alpha: window.alpha.max(standing), ..window });
        tally.best = standing;
        let mut picker = Picker::new(&visit, true, self.host);
        while !tally.is_cut_off()
            && let Some(m) = picker.next(self, &visit)?
        {
            if keys.futility
                && !m.is_promotion()
                && let Some(captured) = m.capture()
            {
                let hope = best_after_capture(standing, chip_role(captured));
                if hope <= tally.window.alpha {
                    tally.best = tally.best.max(hope);
                    continue;
                }
            }
            if keys.exchange_pruning && !exchange_gains(&node.board, move_code(m), 0) {
                continue;
            }
            let child = self.make(node, m)?;
            self.enter(Some(m), &child)?;
            let score = -self.search(&child, Aim { window: -tally.window, ..aim })?;
            self.leave()?;
            self.record(&visit, &mut tally, m, score);
        }
        Ok(self.conclude(&visit, tally))
    }
}
