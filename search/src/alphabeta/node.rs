//! The search of one node, as named steps.

use std::ops::ControlFlow;

use chipsim::{Bound, Depth, MoveCode, Score, Window, with_best_instructions};

use super::evaluation::{self, StaticEvaluation};
use super::root::Root;
use super::{
    Runtime, Search, Tally, correction, extensions, history_updates, knowledge, pruning, quiescence,
    recording,
};
use crate::rules::{FIFTY_MOVES, Move, Node};
use crate::timing::Searched;
use crate::trace::{Branch, Settled};
use crate::transposition::Entry;

/// Hash keys ignore the move counter, so scores are not taken from the table this near a fifty-move draw.
const FIFTY_MOVE_CAUTION: u32 = 10;

/// What a search of a node is asked.
#[derive(Clone, Copy)]
pub(crate) struct SearchTarget {
    pub depth: Depth,
    pub window: Window,
    /// Whether the node is expected to fail high, if the moves above it were well ordered.
    pub expects_cutoff: bool,
}

/// What is known of a node before its moves are searched.
#[derive(Clone, Copy)]
pub(crate) struct NodeContext<'a> {
    pub node: &'a Node,
    pub target: SearchTarget,
    pub entry: Option<Entry>,
    pub static_evaluation: Option<StaticEvaluation>,
    pub hash_move: MoveCode,
    /// Present at the root alone.
    pub root: Option<&'a Root<'a>>,
    /// A move to leave out, as in a test for singularity.
    pub excluded: MoveCode,
    /// The move that has been tested for being singular, and the plies that it gains or loses by the test.
    pub singular: (MoveCode, i32),
}

impl NodeContext<'_> {
    #[inline(always)]
    pub fn new(
        node: &Node,
        target: SearchTarget,
        entry: Option<Entry>,
        static_evaluation: Option<StaticEvaluation>,
    ) -> NodeContext<'_> {
        let hash_move = entry.map_or(MoveCode::NONE, |entry| entry.best);
        let (excluded, singular) = (MoveCode::NONE, (MoveCode::NONE, 0));
        NodeContext { node, target, entry, static_evaluation, hash_move, root: None, excluded, singular }
    }

    #[inline(always)]
    pub fn was_principal(&self) -> bool {
        self.target.window.is_open() || self.entry.is_some_and(|entry| entry.was_principal)
    }

    /// The table's entry for a result of this node.
    #[inline(always)]
    pub fn entry_for(&self, best: MoveCode, score: Score, bound: Bound) -> Entry {
        let evaluation = self.static_evaluation.map(|evaluation| evaluation.uncorrected);
        Entry {
            best,
            score,
            bound,
            depth: self.target.depth,
            evaluation,
            was_principal: self.was_principal(),
        }
    }
}

impl<R: Runtime> Search<'_, R> {
    /// Searches the node at the end of the path.
    pub fn search(&mut self, node: &Node, target: SearchTarget) -> Searched<Score> {
        if self.runtime.is_short_of_stack() {
            return R::on_large_stack(self, |search| search.search(node, target));
        }
        let branch =
            |search: &Self| search.path.played(0).map_or(Branch::NullMove, |m| Branch::Move(m.into()));
        with_best_instructions(
            #[inline(always)]
            || {
                recording::visit(
                    self,
                    target,
                    branch,
                    #[inline(always)]
                    |search| search.search_node(node, target),
                )
            },
        )
    }

    #[inline(always)]
    fn search_node(&mut self, node: &Node, mut target: SearchTarget) -> Searched<(Settled, Score)> {
        let entry = match self.look_up(node, &mut target) {
            ControlFlow::Break(result) => return Ok(result),
            ControlFlow::Continue(entry) => entry,
        };
        match R::offload(self, node, target, entry)? {
            Some(result) => Ok(result),
            None => self.search_on_host(node, target, entry),
        }
    }

    /// Settles a node by the rules or by the transposition table, or gives its entry.
    #[inline(always)]
    pub fn look_up(
        &mut self,
        node: &Node,
        target: &mut SearchTarget,
    ) -> ControlFlow<(Settled, Score), Option<Entry>> {
        self.variation.clear();
        if let Some(result) = knowledge::known_result(self, node, target.window) {
            return ControlFlow::Break(result);
        }
        let entry = self.shared.probe(node.key, self.path.ply());
        if let Some(entry) = entry.filter(|entry| self.is_table_cutoff(node, *target, entry)) {
            if entry.score >= target.window.beta {
                history_updates::on_other_cutoff(self.shared, &mut self.path, node, target.depth, entry.best);
            }
            return ControlFlow::Break((Settled::Table, entry.score));
        }
        let keys = &self.shared.parameters.search;
        if keys.internal_reduction
            && entry.is_none_or(|entry| entry.best == MoveCode::NONE)
            && target.depth >= keys.internal_reduction_depth
        {
            // A node that no earlier iteration found worth a best move is unlikely to matter now.
            target.depth = target.depth - 1;
        }
        ControlFlow::Continue(entry)
    }

    #[inline(always)]
    pub fn search_on_host(
        &mut self,
        node: &Node,
        target: SearchTarget,
        entry: Option<Entry>,
    ) -> Searched<(Settled, Score)> {
        if target.depth == Depth::ZERO && !node.in_check {
            return Ok((Settled::Quiescence, quiescence::search(self, node, target.window, entry)?));
        }
        let mut context = NodeContext::new(node, target, entry, evaluation::of_inner_node(self, node, entry));
        if let Some(score) = pruning::cut_early(self, &context)? {
            return Ok((Settled::Pruned, score));
        }
        if let Some(score) = extensions::test_hash_move(self, &mut context)? {
            return Ok((Settled::MultiCut, score));
        }
        let tally = self.search_moves(&context)?;
        let tally = extensions::test_best_move(self, &mut context, tally)?;
        Ok((Settled::Moves, self.store_result(&context, tally)))
    }

    #[inline(always)]
    pub(super) fn store_result(&mut self, context: &NodeContext, tally: Tally) -> Score {
        let best = tally.best_move.map_or(MoveCode::NONE, Move::code);
        self.conclude(context, context.entry_for(best, tally.best, context.target.window.bound(tally.best)));
        self.variation = tally.variation;
        tally.best
    }

    /// Stores what the host or a chip has found of a node, and learns from it.
    #[inline(always)]
    pub fn conclude(&self, context: &NodeContext, found: Entry) {
        let (shared, path, node) = (self.shared, &self.path, context.node);
        shared.store(node.key, path.ply(), found);
        if found.depth == Depth::ZERO {
            return;
        }
        if let Some(evaluation) = context.static_evaluation {
            correction::learn(shared, path, node, evaluation.score, &found);
        }
        if found.bound == Bound::Upper {
            history_updates::on_fail_low(shared, path, node, found.depth);
        }
    }

    /// Principal nodes are always searched, so that their lines are whole.
    #[inline(always)]
    fn is_table_cutoff(&self, node: &Node, target: SearchTarget, entry: &Entry) -> bool {
        let plies_to_mate =
            entry.score.mate_ply().map_or(0, |ply| ply.saturating_sub(self.path.ply()) as u32);
        let is_near_draw = node.halfmoves.saturating_add(plies_to_mate.max(FIFTY_MOVE_CAUTION)) > FIFTY_MOVES;
        let settles = entry.bound == Bound::Exact || entry.bound == target.window.bound(entry.score);
        let is_usable = self.shared.parameters.search.table_cutoffs && !target.window.is_open();
        is_usable && entry.depth >= target.depth && settles && !is_near_draw
    }
}
