//! The nodes at which the chip is most likely to miss a rule, and which the host may keep for itself.

use chipsim::Depth;
use shakmaty::{CastlingSide, Color, Position};

use super::{Node, Strand};
use crate::KeepFromChip;

/// The fewest plies in which a position can recur.
const SHORTEST_CYCLE: usize = 4;

impl Strand<'_> {
    /// Whether `search.keep_from_chip` keeps this node on the host. Its children are asked again.
    #[inline]
    pub(super) fn keeps_from_chip(&mut self, node: &Node, depth: Depth) -> bool {
        let plies = depth.0.max(0) as usize;
        match self.host.machine.search.keep_from_chip {
            KeepFromChip::Nothing => false,
            KeepFromChip::Castling => may_castle(node, plies),
            KeepFromChip::Repetition => self.may_repeat(node, plies),
            KeepFromChip::Both => may_castle(node, plies) || self.may_repeat(node, plies),
        }
    }

    /// Any quiet line could repeat if both sides wished. The host looks only where one side can bring it about:
    /// by its next move, or by checks.
    fn may_repeat(&mut self, node: &Node, plies: usize) -> bool {
        // A check is answered even beyond the last ply.
        if node.reversible_plies == 0 || node.reversible_plies + plies + 1 < SHORTEST_CYCLE {
            return false;
        }
        if node.in_check || plies == 0 {
            return node.in_check;
        }
        node.position.legal_moves().into_iter().filter(|m| !m.is_zeroing()).any(|m| {
            let child = node.after(m, |_| {});
            self.path.push(Some(m), child.key);
            let repeats = self.path.repeats(child.reversible_plies);
            self.path.pop();
            repeats || child.in_check && node.reversible_plies + 2 >= SHORTEST_CYCLE
        })
    }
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
