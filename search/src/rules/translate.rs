//! From the host's positions and moves to the chip's, and back.

use chipsim::{Board, MoveCode};
use shakmaty::zobrist::Zobrist64;
use shakmaty::{Chess, Color, EnPassantMode, Move, Position, Role, Square};

/// A position as the chip sees it: without castling rights, counters or history.
#[inline(always)]
pub fn chip_board(position: &Chess) -> Board {
    let board = position.board();
    let roles = Role::ALL.map(|role| board.by_role(role).0);
    let turn = if position.turn() == Color::White { chipsim::Color::White } else { chipsim::Color::Black };
    let passing_file = position.maybe_ep_square().map(|square| square.file() as usize);
    Board::of_legal_position(roles, board.black().0, turn, passing_file)
}

/// An en passant square counts only if the capture is legal, or it would hide a repetition.
pub(crate) fn hash_key(position: &Chess) -> u64 {
    position.zobrist_hash::<Zobrist64>(EnPassantMode::Legal).0
}

/// The position after a legal move, with its key.
#[inline(always)]
pub(crate) fn play(position: &Chess, key: u64, m: Move) -> (Chess, u64) {
    let updated = position.update_zobrist_hash(Zobrist64(key), m, EnPassantMode::Legal);
    let mut after = position.clone();
    after.play_unchecked(m);
    let key = updated.map_or_else(|| hash_key(&after), |key| key.0);
    debug_assert_eq!(key, hash_key(&after));
    (after, key)
}

#[inline(always)]
pub(crate) fn chip_square(square: Square) -> chipsim::Square {
    chipsim::Square::new(square as usize)
}

#[inline(always)]
pub(crate) fn chip_role(role: Role) -> chipsim::Role {
    chipsim::Role::ALL[role as usize - 1]
}

/// Castling is coded as the king taking its rook, which the chip does not accept as a move.
#[inline(always)]
pub(crate) fn move_code(m: Move) -> MoveCode {
    MoveCode::new(chip_square(m.from().unwrap_or(m.to())), chip_square(m.to()), m.promotion().map(chip_role))
}

#[inline(always)]
pub(crate) fn is_quiet(m: Move) -> bool {
    !m.is_capture() && !m.is_promotion()
}
