//! The host's pruning: futility, the null move, late moves and losing exchanges.
//!
//! Most positions in a tree are lopsided, and a look at the evaluation settles them. The tests are the
//! chip's too, from [`chipsim::pruning`].

use chipsim::pruning::{self, null_move_cutoff, see_bound};
use chipsim::{Depth, Score, see};
use shakmaty::{Bitboard, Chess, Move, Position};

use super::correction::corrected;
use super::grades::usual_reduction;
use super::moves::{NodeContext, Tally};
use super::ordering::Picker;
use super::{Node, SearchTarget, Searched, Strand};
use crate::table::Entry;
use crate::translate::{is_quiet, move_code};
use crate::{EvaluationKind, Machine};

/// A side with no more pieces than this, beside king and pawns, has its null moves verified.
const FEW_PIECES: usize = 2;

/// The evaluation of a node that may prune.
#[derive(Clone, Copy)]
pub(super) struct StaticEvaluation {
    pub evaluation: Score,
    /// As the hash table keeps it.
    pub uncorrected: Score,
    /// Whether it is above the mover's evaluation two plies ago.
    pub improving: bool,
}

impl StaticEvaluation {
    /// What a shallower search found is a better guess than the evaluation.
    #[inline]
    fn estimate(self, entry: Option<Entry>) -> Score {
        let knows_better = |entry: &Entry| {
            !entry.score.is_decisive()
                && (entry.reaches(self.evaluation) || entry.stays_within(self.evaluation))
        };
        entry.filter(knows_better).map_or(self.evaluation, |entry| entry.score)
    }
}

/// The mover's pieces, beside king and pawns.
fn pieces(position: &Chess) -> Bitboard {
    position.us() & !position.board().pawns() & !position.board().kings()
}

impl Strand<'_> {
    /// Evaluates an inner node, on a machine that has a use for it.
    pub(super) fn evaluate_inner_node(
        &mut self,
        node: &Node,
        entry: Option<Entry>,
    ) -> Option<StaticEvaluation> {
        if node.in_check || !self.host.needs_static_evaluation || self.host.distrusts_evaluation(node) {
            return None;
        }
        let standing = self.evaluation(node, entry);
        self.learn_from_evaluation(node, standing.evaluation);
        self.path.set_evaluation(standing.evaluation);
        Some(StaticEvaluation { improving: standing.evaluation > self.path.evaluation(2), ..standing })
    }

    /// A stored evaluation holds only if the weights are the same in every search.
    #[inline]
    pub(super) fn evaluation(&mut self, node: &Node, entry: Option<Entry>) -> StaticEvaluation {
        let keys = &self.host.machine.evaluation;
        let stored = entry
            .and_then(|entry| entry.evaluation)
            .filter(|_| keys.taper || keys.kind == EvaluationKind::Net);
        let uncorrected = stored.unwrap_or_else(|| self.evaluate(node));
        StaticEvaluation {
            evaluation: corrected(uncorrected, self.correction(node)),
            uncorrected,
            improving: false,
        }
    }

    /// The score of a node that is too far above beta to slip below it.
    #[inline]
    pub(super) fn reverse_futility(
        &self,
        SearchTarget { depth, window, .. }: SearchTarget,
        entry: Option<Entry>,
        standing: StaticEvaluation,
    ) -> Option<Score> {
        let estimate =
            pruning::StaticEvaluation { score: standing.estimate(entry), improving: standing.improving };
        self.host.machine.pruning.reverse_futility(estimate, window, depth)
    }

    /// A score that ends the node before any move is made.
    pub(super) fn cut_early(&mut self, context: &NodeContext) -> Searched<Option<Score>> {
        let target = context.target;
        let Some(standing) = context.static_evaluation else { return Ok(None) };
        if let Some(score) = self.reverse_futility(target, context.entry, standing) {
            return Ok(Some(score));
        }
        match self.host.machine.pruning.null_move(
            standing.estimate(context.entry),
            target.window,
            target.depth,
        ) {
            Some(depth) => self.try_null_move(context, depth),
            None => Ok(None),
        }
    }

    /// If a pass keeps the score above beta, a move surely would. With only pawns to move that is untrue.
    fn try_null_move(&mut self, context: &NodeContext, depth: Depth) -> Searched<Option<Score>> {
        let (pieces, window) = (pieces(&context.node.position), context.target.window);
        if pieces.is_empty() || self.path.played(0).is_none() {
            return Ok(None);
        }
        let Some(child) = context.node.after_pass() else { return Ok(None) };
        self.count_position()?;
        self.enter(None, &child)?;
        let score = -self.search(&child, SearchTarget { depth, window: -window, expects_cutoff: false })?;
        self.leave()?;
        let Some(score) = null_move_cutoff(score, window.beta) else { return Ok(None) };
        // With few pieces the mover may be in zugzwang, so a real move must do as well at the same depth.
        if self.host.machine.search.null_move_verification
            && depth > Depth::ZERO
            && pieces.count() <= FEW_PIECES
        {
            let target = SearchTarget { depth, ..context.target };
            if !self.search_moves(&NodeContext { target, ..*context })?.is_cut_off() {
                return Ok(None);
            }
        }
        Ok(Some(score))
    }

    #[inline]
    fn may_skip(&self, m: Move, context: &NodeContext, tally: &Tally) -> bool {
        let may_skip_first = || {
            move_code(m) != context.hash_move
                && context.static_evaluation.is_some()
                && pieces(&context.node.position).any()
        };
        context.only.is_none()
            && self.host.machine.pruning.may_skip(tally.best, context.target.window, may_skip_first)
    }

    /// Whether to pass over a move without making it. It may also call off all further quiet moves, and raise the
    /// tally's best score to what the skipped moves might bring.
    pub(super) fn skips(
        &self,
        m: Move,
        context: &NodeContext,
        tally: &mut Tally,
        picker: &mut Picker,
    ) -> bool {
        if !self.may_skip(m, context, tally) {
            return false;
        }
        let (machine @ Machine { search: keys, pruning, .. }, mut depth) =
            (&self.host.machine, context.target.depth);
        // Hash move and killers come before their history would bring them, so it must not end the quiet moves.
        let is_late_quiet = is_quiet(m) && tally.moves_begun > 0 && !picker.is_killer(m);
        if is_late_quiet && (keys.prune_by_reduced_depth || keys.history_pruning > 0) {
            let history = self.history_rows(0, context.node.position.turn()).of_quiet(m);
            picker.skips_quiets |= keys.history_pruning > 0
                && context.static_evaluation.is_some()
                && !tally.best.is_loss()
                && history < -(keys.history_pruning as i32) * depth.0;
            if keys.prune_by_reduced_depth && depth > Depth::ZERO {
                depth = (depth - usual_reduction(depth, tally.moves_begun + 1, history, &machine.grades))
                    .max(Depth(1));
            }
        }
        if is_quiet(m) && !picker.skips_quiets {
            let evaluation =
                context.static_evaluation.map(|StaticEvaluation { evaluation, improving, .. }| {
                    pruning::StaticEvaluation { score: evaluation, improving }
                });
            let depths = (context.target.depth, depth);
            picker.skips_quiets = pruning.ends_quiets(
                evaluation,
                tally.window.alpha,
                depths,
                tally.moves_begun,
                &mut tally.best,
            );
        }
        if picker.is_pruned_quiet(context, m) {
            return true;
        }
        let Some(threshold) = pruning.see_threshold(depth, is_quiet(m)) else { return false };
        let loses = depth <= Depth(pruning.margins.pruning_depth)
            && !self.host.knows_ending(context.node)
            && !see(&context.node.board, move_code(m), threshold);
        if let Some(standing) = context.static_evaluation.filter(|_| loses && tally.best == -Score::INFINITE)
        {
            tally.best = see_bound(standing.evaluation, threshold, tally.window.alpha);
        }
        loses
    }
}
