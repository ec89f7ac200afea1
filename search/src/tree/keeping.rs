//! The nodes in which the host knows better than a chip, and so keeps for itself: endings, and positions in which
//! castling may give check.

use shakmaty::{Bitboard, CastlingSide, Chess, Color, Move, Position, Rank, attacks};

use super::{Host, Node, Strand};
use crate::endings::{self, STEP_LAYOUTS};
use crate::{Game, Ranking};

/// With so few men, one move turns a draw into a win, and no margin holds.
const MOST_UNPRUNED_MEN: usize = 4;
/// The analysis visits so many layouts for each position of the search. So a short search stays short, and has a
/// fair move to play if its time runs out first.
const LAYOUTS_PER_POSITION: u64 = 64;

impl Host {
    #[inline]
    pub(super) fn knows_ending(&self, node: &Node) -> bool {
        self.machine.search.endings && endings::is_ending(node.position.board())
    }

    #[inline]
    fn expects_castling_check(&self, node: &Node) -> bool {
        self.machine.search.castling_checks
            && node.position.castles().any()
            && Color::ALL.into_iter().any(|color| may_check_by_castling(&node.position, color))
    }

    /// Whether no chip may have a node.
    #[inline]
    pub(super) fn keeps(&self, node: &Node) -> bool {
        self.knows_ending(node) && endings::needs_judging(&node.position) || self.expects_castling_check(node)
    }

    /// Whether a node's evaluation is no ground for pruning.
    #[inline]
    pub(super) fn distrusts_evaluation(&self, node: &Node) -> bool {
        self.machine.search.endings && node.position.board().occupied().count() <= MOST_UNPRUNED_MEN
            || self.expects_castling_check(node)
    }
}

impl Strand<'_> {
    /// Takes the analysis of the root's ending further, in return for so many positions searched, and ranks the
    /// root's moves for `count` lines once it can. The host pays for each layout as for a position. What is left
    /// undone goes on in the next search.
    pub fn analyse_ending(
        &mut self,
        game: &Game,
        moves: &[Move],
        count: usize,
        positions: u64,
    ) -> Option<Ranking> {
        let host = self.host;
        let (meter, cost) = (&host.hardware.borrow().meter, host.costs.position + host.costs.generation);
        let mut layouts = 0;
        host.memory.retrograde.borrow_mut().rank(game, moves, count, |visited| {
            (layouts, self.work) = (layouts + visited as u64, self.work + cost * visited as u64);
            layouts < positions.saturating_mul(LAYOUTS_PER_POSITION)
                && meter.deadline.is_none_or(|end| meter.now + self.work + cost * STEP_LAYOUTS as u64 <= end)
                && !meter.interrupt.is_due()
        })
    }
}

/// Whether a side's way to castle is clear, and the rook would then strike the enemy king. For a king that has
/// left home, and so can be driven, a square beside it is enough.
#[inline]
fn may_check_by_castling(position: &Chess, color: Color) -> bool {
    let (board, castles) = (position.board(), position.castles());
    let Some(target) = board.king_of(!color) else { return false };
    let is_abroad = color.relative_rank(target.rank()) < Rank::Seventh;
    let zone = if is_abroad { attacks::king_attacks(target).with(target) } else { Bitboard::from(target) };
    let blockers = board.occupied() & !board.kings();
    CastlingSide::ALL.into_iter().any(|side| {
        castles.has(color, side)
            && (castles.path(color, side) & blockers).is_empty()
            && (attacks::rook_attacks(side.rook_to(color), blockers) & zone).any()
    })
}
