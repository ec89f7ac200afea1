//! The host's pruning: futility, the null move, late moves and losing exchanges.
//!
//! Most positions in a tree are lopsided, and a look at the evaluation settles them. The margins are the
//! chip's, from `[search.margins]`.

use chipsim::{Depth, Score, exchange_gains};
use shakmaty::{Move, Position};

use super::moves::{NodeContext, Tally};
use super::ordering::Picker;
use super::{Node, SearchTarget, Searched, Strand};
use crate::EvaluationKind;
use crate::table::Entry;
use crate::translate::{is_quiet, move_code};

/// A side with no more pieces than this, beside king and pawns, has its null moves verified.
const FEW_PIECES: usize = 2;

/// The evaluation of a node that may prune.
#[derive(Clone, Copy)]
pub(super) struct StaticEvaluation {
    pub evaluation: Score,
    /// Whether it is above the mover's evaluation two plies ago.
    pub improving: bool,
}

impl Strand<'_> {
    /// Evaluates an inner node, on a machine that has a use for it.
    pub(super) fn evaluate_inner_node(
        &mut self,
        node: &Node,
        entry: Option<Entry>,
    ) -> Option<StaticEvaluation> {
        let keys = &self.host.machine.search;
        if node.in_check
            || !(keys.futility || keys.null_move || keys.late_move_pruning || keys.lmr_improving)
            || self.host.distrusts_evaluation(node)
        {
            return None;
        }
        let evaluation = self.evaluation(node, entry);
        self.path.set_evaluation(evaluation);
        Some(StaticEvaluation { evaluation, improving: evaluation > self.path.evaluation(2) })
    }

    /// A stored evaluation holds only if the weights are the same in every search.
    pub(super) fn evaluation(&mut self, node: &Node, entry: Option<Entry>) -> Score {
        let keys = &self.host.machine.evaluation;
        let stored = entry
            .and_then(|entry| entry.evaluation)
            .filter(|_| keys.taper || keys.kind == EvaluationKind::Net);
        stored.unwrap_or_else(|| self.evaluate(node))
    }

    /// A score that ends the node before any move is made.
    pub(super) fn cut_early(&mut self, context: &NodeContext) -> Searched<Option<Score>> {
        let (keys, SearchTarget { depth, window, .. }) = (&self.host.machine.search, context.target);
        let Some(StaticEvaluation { evaluation, improving }) = context.static_evaluation else {
            return Ok(None);
        };
        // What a shallower search found is a better guess than the evaluation.
        let estimate = match context.entry {
            Some(entry)
                if !entry.score.is_decisive()
                    && (entry.reaches(evaluation) || entry.stays_within(evaluation)) =>
            {
                entry.score
            }
            _ => evaluation,
        };
        if window.is_open() || window.beta.is_decisive() || estimate < window.beta {
            return Ok(None);
        }
        let margins = &self.host.machine.margins;
        if keys.futility && margins.is_safely_above(estimate, window.beta, depth, improving) {
            return Ok(Some(estimate));
        }
        if keys.null_move && depth >= Depth(margins.null_move_depth) {
            self.try_null_move(context, estimate)
        } else {
            Ok(None)
        }
    }

    /// If a pass keeps the score above beta, a move surely would. With only pawns to move that is untrue.
    fn try_null_move(&mut self, context: &NodeContext, estimate: Score) -> Searched<Option<Score>> {
        let (position, SearchTarget { depth, window, .. }) = (&context.node.position, context.target);
        let pieces = position.us() & !position.board().pawns() & !position.board().kings();
        if pieces.is_empty() || self.path.played(0).is_none() {
            return Ok(None);
        }
        let Some(child) = context.node.after_pass() else { return Ok(None) };
        self.count_position()?;
        self.enter(None, &child)?;
        let depth = self.host.machine.margins.depth_after_null_move(depth, estimate, window.beta);
        let score = -self.search(&child, SearchTarget { depth, window: -window, expects_cutoff: false })?;
        self.leave()?;
        if score < window.beta {
            return Ok(None);
        }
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
        Ok(Some(if score.is_win() { window.beta } else { score }))
    }

    /// Whether to pass over a move without making it. It may also call off all further quiet moves.
    pub(super) fn skips(&self, m: Move, context: &NodeContext, tally: &Tally, picker: &mut Picker) -> bool {
        let (keys, depth) = (&self.host.machine.search, context.target.depth);
        // Until a move has escaped mate, none is skipped: so a mate that the host finds is forced.
        if context.only.is_some() || tally.best.is_loss() {
            return false;
        }
        let margins = &self.host.machine.margins;
        if is_quiet(m) && !picker.skips_quiets {
            picker.skips_quiets = match context.static_evaluation {
                Some(StaticEvaluation { evaluation, improving }) => {
                    keys.futility && margins.quiet_is_futile(evaluation, tally.window.alpha, depth)
                        || keys.late_move_pruning
                            && margins.quiet_is_too_late(tally.moves_begun, depth, improving)
                }
                // In the capture search, one escape from check is enough.
                None => keys.late_move_pruning && depth == Depth::ZERO,
            };
        }
        if picker.is_pruned_quiet(context, m) {
            return true;
        }
        keys.exchange_pruning
            && depth <= Depth(margins.pruning_depth)
            && !self.host.knows_ending(context.node)
            && !exchange_gains(&context.node.board, move_code(m), margins.least_exchange(depth, is_quiet(m)))
    }
}
