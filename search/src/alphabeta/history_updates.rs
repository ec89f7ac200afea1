//! History updates: from the host's cutoffs, those of chips and transposition table, nodes that fail low, and
//! the evaluation. Most nodes are a chip's, so a host that learnt only from its own would learn little.

use chipsim::{Depth, MoveCode, Score, with_best_instructions};
use shakmaty::{Bitboard, Chess, File, Move, Position, attacks};

use super::{NodeContext, Shared};
use crate::rules::{Node, Path, is_quiet, legal_move, move_code};

/// What an ordinary move loses by handing the turn over, in centipawns.
const TEMPO: i32 = 30;
/// A move that changes the evaluation by more centipawns than this teaches no more.
const LARGEST_GAIN: i32 = 100;

/// The squares that the mover's opponent attacks.
#[inline(always)]
fn threats(position: &Chess) -> Bitboard {
    let (board, them) = (position.board(), position.them());
    let [west, east] = [File::A, File::H].map(|edge| (board.pawns() & them).without(edge).0);
    let mut attacked = Bitboard(position.turn().fold_wb(west >> 9 | east >> 7, west << 7 | east << 9));
    (board.knights() & them).for_each(|from| attacked |= attacks::knight_attacks(from));
    (board.kings() & them).for_each(|from| attacked |= attacks::king_attacks(from));
    (board.bishops_and_queens() & them)
        .for_each(|from| attacked |= attacks::bishop_attacks(from, board.occupied()));
    (board.rooks_and_queens() & them)
        .for_each(|from| attacked |= attacks::rook_attacks(from, board.occupied()));
    attacked
}

/// Must come before a node's history is read or changed.
#[inline]
pub(super) fn note_threats(shared: &Shared, path: &mut Path, node: &Node) {
    if shared.parameters.learning.threats {
        path.set_threats(with_best_instructions(
            #[inline(always)]
            || threats(&node.position),
        ));
    }
}

#[inline]
fn bonus(shared: &Shared, depth: Depth, percent: i32) -> i32 {
    let keys = &shared.parameters.search;
    (keys.history_bonus * depth.0).min(keys.history_largest_bonus) * percent / 100
}

/// Credits a move that has cut off, and blames those that failed before it. A capture says nothing of the
/// quiet moves.
pub(super) fn on_cutoff(shared: &Shared, path: &Path, context: &NodeContext, cutoff: Move, failed: &[Move]) {
    let (history, depth) = (&shared.memory.history, context.target.depth);
    if depth == Depth::ZERO {
        return;
    }
    if shared.parameters.search.killers && is_quiet(cutoff) {
        history.add_killer(path.ply(), move_code(cutoff));
    }
    let (rows, bonus) = (history.rows(path, 0, context.node.position.turn()), bonus(shared, depth, 100));
    failed.iter().filter(|&&m| is_quiet(cutoff) || !is_quiet(m)).for_each(|&m| rows.change(m, -bonus));
    rows.change(cutoff, bonus);
}

/// Credits the quiet move by which a chip or the transposition table has cut off.
#[inline]
pub(crate) fn on_other_cutoff(shared: &Shared, path: &mut Path, node: &Node, depth: Depth, cutoff: MoveCode) {
    let bonus = bonus(shared, depth, shared.parameters.learning.other_cutoffs);
    if bonus > 0
        && let Some(m) = legal_move(&node.position, cutoff).filter(|&m| is_quiet(m))
    {
        note_threats(shared, path, node);
        shared.memory.history.rows(path, 0, node.position.turn()).change(m, bonus);
    }
}

/// Credits the quiet move to which a node has found no answer.
#[inline]
pub(super) fn on_fail_low(shared: &Shared, path: &Path, node: &Node, depth: Depth) {
    let bonus = bonus(shared, depth, shared.parameters.learning.fail_lows);
    if let Some(m) = path.played(0).filter(|&m| bonus > 0 && is_quiet(m)) {
        shared.memory.history.rows(path, 1, !node.position.turn()).change(m, bonus);
    }
}

/// Credits or blames the quiet move that has led to an evaluation.
#[inline]
pub(super) fn on_evaluation(shared: &Shared, path: &Path, node: &Node, evaluation: Score) {
    let points = shared.parameters.learning.evaluation_gain;
    if let Some(m) = path.played(0).filter(|&m| points > 0 && is_quiet(m))
        && let Some(before) = path.parents_evaluation()
    {
        let gain = (TEMPO - evaluation.0 - before.0).clamp(-LARGEST_GAIN, LARGEST_GAIN);
        shared.memory.history.rows(path, 1, !node.position.turn()).change_plain(m, points * gain);
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::Square;

    use super::*;
    use crate::rules::position;

    #[test]
    fn threats_are_the_squares_that_the_opponent_attacks() {
        for turn in ["w", "b"] {
            let position =
                position(&format!("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R {turn} - - 0 1"));
            let board = position.board();
            let is_attacked =
                |&square: &Square| board.attacks_to(square, !position.turn(), board.occupied()).any();
            assert_eq!(threats(&position), Square::ALL.into_iter().filter(is_attacked).collect());
        }
    }
}
