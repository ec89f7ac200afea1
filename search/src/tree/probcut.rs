//! ProbCut: a capture that a shallow search finds far above beta will all but surely cut off in a deep one.

use chipsim::{Bound, Depth, Score, Window, see};

use super::moves::NodeContext;
use super::ordering::Picker;
use super::{SearchTarget, Searched, Strand};
use crate::table::Entry;
use crate::translate::move_code;

/// How much less deep than the node a capture is searched.
const REDUCTION: i32 = 4;

impl Strand<'_> {
    pub(super) fn try_probcut(&mut self, context: &NodeContext) -> Searched<Option<Score>> {
        let (NodeContext { node, entry, .. }, SearchTarget { depth, window, expects_cutoff }) =
            (*context, context.target);
        let margin = self.host.machine.search.probcut_margin as i32;
        let (bar, shallow) = (window.beta + margin, depth - REDUCTION);
        let Some(standing) = context.static_evaluation else { return Ok(None) };
        if margin == 0
            || shallow == Depth::ZERO
            || window.is_open()
            || window.beta.is_decisive()
            || bar.is_decisive()
            || entry.is_some_and(|entry| entry.depth > shallow && entry.score < bar)
        {
            return Ok(None);
        }
        let mut picker = Picker::new(context, true, self.host);
        while let Some(m) = picker.next(self, context)? {
            if !see(&node.board, move_code(m), (bar.0 - standing.evaluation.0).max(0)) {
                continue;
            }
            self.count_move(m)?;
            let child = self.make(node, m);
            self.enter(Some(m), &child)?;
            let window = -Window::above(bar - 1);
            let mut search =
                |depth| self.search(&child, SearchTarget { depth, window, expects_cutoff: !expects_cutoff });
            // The capture search turns most captures down cheaply.
            let first = -search(Depth::ZERO)?;
            let score = if first >= bar { -search(shallow)? } else { first };
            self.leave()?;
            if score >= bar {
                let (best, depth) = (move_code(m), shallow + 1);
                self.store(
                    node,
                    Entry {
                        best,
                        score,
                        bound: Bound::Lower,
                        depth,
                        evaluation: Some(standing.uncorrected),
                        was_principal: context.was_principal(),
                    },
                );
                return Ok(Some(if score.is_decisive() { score } else { score - margin }));
            }
        }
        Ok(None)
    }
}
