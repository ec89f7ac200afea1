//! The nodes that the host keeps for itself. Their children are asked again.

use chipsim::Depth;
use shakmaty::{CastlingSide, Color, Position};

use crate::alphabeta::{Shared, knowledge};
use crate::endings;
use crate::machine::KeepFromChip;
use crate::rules::{Node, Path};
use crate::trace::Kept;

/// The fewest plies in which a position can recur.
const SHORTEST_CYCLE: usize = 4;

/// Why the host keeps a node with a null window, if it does: it knows better, or the chip is likely to miss one of the
/// rules that the key names.
#[inline]
pub(super) fn cause(
    shared: &Shared,
    key: KeepFromChip,
    path: &mut Path,
    node: &Node,
    depth: Depth,
) -> Option<Kept> {
    let plies = depth.0.max(0) as usize;
    if knowledge::is_known_ending(shared, node) && endings::needs_judging(&node.position) {
        Some(Kept::Ending)
    } else if knowledge::expects_castling_check(shared, node) {
        Some(Kept::CastlingCheck)
    } else if matches!(key, KeepFromChip::Castling | KeepFromChip::Both) && may_castle(node, plies) {
        Some(Kept::Castling)
    } else {
        let keeps =
            matches!(key, KeepFromChip::Repetition | KeepFromChip::Both) && may_repeat(path, node, plies);
        keeps.then_some(Kept::Repetition)
    }
}

/// Any quiet line could repeat if both sides wished. The host looks only where one side can bring it about:
/// by its next move, or by checks.
fn may_repeat(path: &mut Path, node: &Node, plies: usize) -> bool {
    // A check is answered even beyond the last ply.
    if node.reversible_plies == 0 || node.reversible_plies + plies + 1 < SHORTEST_CYCLE {
        return false;
    }
    if node.in_check || plies == 0 {
        return node.in_check;
    }
    node.position.legal_moves().into_iter().filter(|m| !m.is_zeroing()).any(|m| {
        let child = node.after(m, |_| {});
        path.push(Some(m), child.key);
        let repeats = path.repeats(child.reversible_plies);
        path.pop();
        repeats || child.in_check && node.reversible_plies + 2 >= SHORTEST_CYCLE
    })
}

/// Whether a side has the right to castle, and within so many plies the moves to clear the way and do it.
fn may_castle(node: &Node, plies: usize) -> bool {
    let (position, castles) = (&node.position, node.position.castles());
    Color::ALL.into_iter().any(|color| {
        let moves = if color == position.turn() { plies.div_ceil(2) } else { plies / 2 };
        CastlingSide::ALL.into_iter().any(|side| {
            castles.has(color, side)
                && (castles.path(color, side) & position.board().occupied()).count() < moves
        })
    })
}
