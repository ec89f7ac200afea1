//! A position in the tree, as host and chip each see it.

use chipsim::{Board, CaptureTrail};
use shakmaty::{Chess, Move, Position};

use super::translate::{chip_board, chip_square, hash_key, play};

#[derive(Clone)]
pub(crate) struct Node {
    pub position: Chess,
    pub board: Board,
    pub key: u64,
    pub in_check: bool,
    /// The plies since the last capture, pawn move or null move.
    pub reversible_plies: usize,
    pub trail: CaptureTrail,
    /// The singular extensions on the way here.
    pub singular_plies: usize,
}

impl Node {
    pub fn new(position: Chess) -> Node {
        Node {
            board: chip_board(&position),
            key: hash_key(&position),
            in_check: position.is_check(),
            reversible_plies: position.halfmoves() as usize,
            trail: CaptureTrail::default(),
            singular_plies: 0,
            position,
        }
    }

    /// `on_key` is told the new key as early as it is known.
    #[inline(always)]
    pub fn after(&self, m: Move, on_key: impl FnOnce(u64)) -> Node {
        let (position, key) = play(&self.position, self.key, m);
        on_key(key);
        Node {
            board: chip_board(&position),
            in_check: position.is_check(),
            reversible_plies: if m.is_zeroing() { 0 } else { self.reversible_plies + 1 },
            trail: self.trail.then(m.is_capture().then(|| chip_square(m.to()))),
            singular_plies: self.singular_plies,
            position,
            key,
        }
    }

    pub fn after_null_move(&self) -> Option<Node> {
        let position = self.position.clone().swap_turn().ok()?;
        Some(Node { reversible_plies: 0, singular_plies: self.singular_plies, ..Node::new(position) })
    }
}
