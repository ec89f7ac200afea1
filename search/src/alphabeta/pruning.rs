//! The host's pruning: futility, the null move, late moves and losing exchanges.
//!
//! Most positions in a tree are lopsided, and a look at the evaluation settles them. The tests are the
//! chip's too, from [`chipsim::pruning`].

use chipsim::pruning::{null_move_cutoff, see_bound};
use chipsim::{Depth, Score, see};
use shakmaty::{Bitboard, Chess, Move, Position};

use super::{MovePicker, NodeContext, Runtime, Search, SearchTarget, Shared, Tally, knowledge, reductions};
use crate::machine::Parameters;
use crate::rules::{Path, is_quiet, move_code};
use crate::timing::Searched;

/// A side with no more pieces than this, beside king and pawns, has its null moves verified.
const FEW_PIECES: usize = 2;

/// The mover's pieces, beside king and pawns.
fn pieces(position: &Chess) -> Bitboard {
    position.us() & !position.board().pawns() & !position.board().kings()
}

/// A score that ends the node before any move is made.
#[inline]
pub(super) fn cut_early(search: &mut Search<impl Runtime>, context: &NodeContext) -> Searched<Option<Score>> {
    if let Some(score) = reverse_futility(search.shared, context) {
        return Ok(Some(score));
    }
    null_move(search, context)
}

/// The score of a node that is too far above beta to fall below it.
#[inline]
pub(crate) fn reverse_futility(shared: &Shared, context: &NodeContext) -> Option<Score> {
    let estimate = context.static_evaluation?.estimate(context.entry);
    shared.parameters.pruning.reverse_futility(estimate, context.target.window, context.target.depth)
}

/// If a null move keeps the score above beta, a move surely would. With only pawns to move that is untrue.
#[inline]
fn null_move(search: &mut Search<impl Runtime>, context: &NodeContext) -> Searched<Option<Score>> {
    let (parameters, SearchTarget { depth, window, .. }) = (&search.shared.parameters, context.target);
    let pieces = pieces(&context.node.position);
    if let Some(evaluation) = context.static_evaluation
        && let Some(depth) =
            parameters.pruning.null_move(evaluation.estimate(context.entry).score, window, depth)
        && pieces.any()
        && search.path.played(0).is_some()
        && let Some(child) = context.node.after_null_move()
    {
        search.count_position(None)?;
        search.enter(None, &child)?;
        let score = -search.search(&child, SearchTarget { depth, window: -window, expects_cutoff: false })?;
        search.leave()?;
        let cutoff = null_move_cutoff(score, window.beta);
        // With few pieces the mover may be in zugzwang, so a real move must do as well at the same depth.
        let is_doubted =
            parameters.search.null_move_verification && depth > Depth::ZERO && pieces.count() <= FEW_PIECES;
        let verification = NodeContext { target: SearchTarget { depth, ..context.target }, ..*context };
        if cutoff.is_some() && (!is_doubted || search.search_moves(&verification)?.is_cut_off()) {
            return Ok(cutoff);
        }
    }
    Ok(None)
}

/// Whether to pass over a move without making it. It may also call off all further quiet moves, and raise the
/// tally's best score to what the skipped moves might bring.
pub(super) fn skips(
    shared: &Shared,
    path: &Path,
    m: Move,
    context: &NodeContext,
    tally: &mut Tally,
    picker: &mut MovePicker,
) -> bool {
    let Parameters { search: keys, pruning, grades, .. } = &shared.parameters;
    let (NodeContext { node, target, static_evaluation, .. }, mut depth) = (context, context.target.depth);
    let may_skip_first =
        || move_code(m) != context.hash_move && static_evaluation.is_some() && pieces(&node.position).any();
    if context.root.is_some() || !pruning.may_skip(tally.best, target.window, may_skip_first) {
        return false;
    }
    // Hash move and killers come before their history would bring them, so it must not end the quiet moves.
    let is_late_quiet = is_quiet(m) && tally.moves_begun > 0 && !picker.is_killer(m);
    if is_late_quiet && (keys.prune_by_reduced_depth || keys.history_pruning > 0) {
        let history = shared.memory.history.rows(path, 0, node.position.turn()).of_quiet(m);
        picker.skips_quiets |= keys.history_pruning > 0
            && static_evaluation.is_some()
            && !tally.best.is_loss()
            && history < -keys.history_pruning * depth.0;
        if keys.prune_by_reduced_depth && depth > Depth::ZERO {
            depth = (depth - reductions::usual_plies(depth, tally.moves_begun + 1, history, grades))
                .max(Depth(1));
        }
    }
    if is_quiet(m) && !picker.skips_quiets {
        let (evaluation, alpha) =
            (static_evaluation.map(|evaluation| evaluation.estimate(None)), tally.window.alpha);
        picker.skips_quiets =
            pruning.ends_quiets(evaluation, alpha, (target.depth, depth), tally.moves_begun, &mut tally.best);
    }
    if picker.is_pruned_quiet(context, m) {
        return true;
    }
    let Some(threshold) = pruning.see_threshold(depth, is_quiet(m)) else { return false };
    let loses = depth <= Depth(pruning.margins.pruning_depth)
        && !knowledge::is_known_ending(shared, node)
        && !see(&node.board, move_code(m), threshold);
    if let Some(evaluation) = static_evaluation.filter(|_| loses && tally.best == -Score::INFINITE) {
        tally.best = see_bound(evaluation.score, threshold, tally.window.alpha);
    }
    loses
}
