//! Singular extensions.
//!
//! A move that is far better than all its brothers is forced, and the node's score hangs on it alone. It
//! gets another ply, so that forcing lines are followed past the horizon whatever kind of move they are.

use chipsim::{Bound, Depth, MoveCode, Score, Window};

use super::moves::{NodeContext, Tally};
use super::{SearchTarget, Searched, Strand};
use crate::translate::move_code;
use crate::{Branch, Singular};

impl Strand<'_> {
    /// Today's form: before the hash move is searched, test it at half depth against its stored score. If
    /// another move reaches beta too, the node is all but sure to fail high, and that score is returned.
    pub(super) fn test_hash_move(&mut self, context: &mut NodeContext) -> Searched<Option<Score>> {
        let depth = context.target.depth;
        let Some(entry) = context.entry.filter(|_| self.may_test(context, Singular::HashMove)) else {
            return Ok(None);
        };
        if entry.best == MoveCode::NONE
            || entry.bound == Bound::Upper
            || entry.depth < depth - self.host.machine.search.singular_stale_plies as i32
            || entry.score.is_decisive()
        {
            return Ok(None);
        }
        let (keys, SearchTarget { window, expects_cutoff, .. }) = (&self.host.machine.search, context.target);
        let bar = entry.score - self.margin();
        let others = self.best_of_others(context, entry.best, bar, Depth(depth.0 / 2))?;
        if others >= bar && bar >= window.beta && !window.is_open() {
            return Ok(Some(bar));
        }
        let far_below = bar - keys.singular_double_margin as i32;
        let plies = if others < bar {
            1 + i32::from(others < far_below && far_below < bar && !window.is_open())
        } else if entry.score >= window.beta || expects_cutoff {
            -(keys.singular_reduction as i32).min(depth.0 - 2)
        } else {
            0
        };
        context.singular = (entry.best, plies);
        Ok(None)
    }

    /// Deep Thought's form: after the node has been searched, test its best move, and if that is singular
    /// search the node again with the move a ply deeper.
    pub(super) fn test_best_move(&mut self, context: &mut NodeContext, tally: Tally) -> Searched<Tally> {
        let Some(best) = tally.best_move.filter(|_| self.may_test(context, Singular::DeepThought)) else {
            return Ok(tally);
        };
        let depth = if tally.is_cut_off() {
            context.target.depth - self.host.machine.search.singular_fail_high_plies as i32
        } else {
            context.target.depth
        };
        // Past beta, only how the others compare with beta can change what the node returns.
        let bar = tally.best.min(context.target.window.beta) - self.margin();
        if tally.best.is_decisive()
            || bar.is_decisive()
            || self.best_of_others(context, move_code(best), bar, depth.max(Depth(1)))? >= bar
        {
            return Ok(tally);
        }
        (context.hash_move, context.singular) = (move_code(best), (move_code(best), 1));
        self.search_moves(context)
    }

    /// A line gains at most half the iteration's depth this way, or forced lines would never end.
    fn may_test(&self, context: &NodeContext, form: Singular) -> bool {
        let keys = &self.host.machine.search;
        keys.singular == form
            && context.target.depth >= Depth(keys.singular_depth as i32)
            && 2 * context.node.singular_plies < self.host.iteration.get().horizon
    }

    fn margin(&self) -> i32 {
        self.host.machine.search.singular_margin as i32
    }

    /// A bound on the score of all moves but one, which shows whether any reaches the bar.
    fn best_of_others(
        &mut self,
        context: &NodeContext,
        excluded: MoveCode,
        bar: Score,
        depth: Depth,
    ) -> Searched<Score> {
        let target = SearchTarget {
            depth,
            window: Window::above(bar - 1),
            expects_cutoff: context.target.expects_cutoff,
        };
        let others = NodeContext { target, excluded, entry: None, ..*context };
        let search = |strand: &mut Self| Ok(strand.search_moves(&others)?.best);
        self.visit(context.node, target, |_| Branch::Without(excluded), search)
    }
}
