//! The fast model of the array, on plain `u64` bitboards.

mod arbiter;
#[cfg(target_arch = "x86_64")]
pub(crate) mod avx2;
mod paths;
pub(crate) mod rays;

use std::marker::PhantomData;

use super::{Array, Priorities};
use crate::evaluation::{Arithmetic, ScalarArithmetic};
use crate::moves::Move;
use crate::square::{FILE_A, FILE_H, beside, squares};
use crate::{Board, Color, Role, Square};

/// The ranks that a double step crosses, by colour.
const CROSSED_RANK: [u64; 2] = [0xff << 16, 0xff << 40];

/// The processor instructions that a build of the fast model may use.
pub(crate) trait Instructions {
    type Arithmetic: Arithmetic;

    /// All squares attacked by some pieces that slide diagonally and some that slide straight.
    fn slide(diagonal: u64, straight: u64, occupied: u64) -> u64;

    /// See [`Array::call`].
    fn call<T>(work: impl FnOnce() -> T) -> T;
}

/// What every processor has.
pub(crate) struct Scalar;

impl Instructions for Scalar {
    type Arithmetic = ScalarArithmetic;

    #[inline(always)]
    fn slide(diagonal: u64, straight: u64, occupied: u64) -> u64 {
        let diagonals = squares(diagonal).fold(0, |all, from| all | rays::bishop(from, occupied));
        squares(straight).fold(diagonals, |all, from| all | rays::rook(from, occupied))
    }

    #[inline(never)]
    fn call<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
}

pub(crate) struct Fast<I>(PhantomData<I>);
pub(crate) type Portable = Fast<Scalar>;

#[inline(always)]
fn pawn_reach(board: &Board) -> u64 {
    let (pawns, empty) = (board.plane(Role::Pawn) & board.mine, !board.occupied());
    let steps = board.turn.advance(pawns) & empty;
    let double_steps = board.turn.advance(steps & CROSSED_RANK[board.turn as usize]) & empty;
    let flanks = beside(pawns);
    steps | double_steps | board.turn.advance(flanks) & board.theirs | flanks & board.passing
}

#[inline(always)]
fn knight_reach(knights: u64) -> u64 {
    let one_file = beside(knights);
    let two_files = (knights & !(FILE_A | FILE_A << 1)) >> 2 | (knights & !(FILE_H | FILE_H >> 1)) << 2;
    one_file << 16 | one_file >> 16 | two_files << 8 | two_files >> 8
}

#[inline(always)]
fn king_of(board: &Board, side: u64) -> Square {
    Square::lowest(board.plane(Role::King) & side)
}

/// The pieces of both sides, other than pawns, that attack a square.
#[inline(always)]
fn piece_attackers(board: &Board, square: Square, occupied: u64) -> u64 {
    rays::knight(square) & board.plane(Role::Knight)
        | rays::king(square) & board.plane(Role::King)
        | rays::bishop(square, occupied) & board.diagonal_sliders()
        | rays::rook(square, occupied) & board.straight_sliders()
}

#[inline(always)]
fn king_is_attacked(board: &Board, color: Color, own: u64, enemies: u64) -> bool {
    let king = king_of(board, own);
    let pawns = rays::pawn(king, color) & board.plane(Role::Pawn);
    (pawns | piece_attackers(board, king, own | enemies)) & enemies != 0
}

/// False if no piece of `enemies` sees the king through a square that the last move has emptied.
#[inline(always)]
fn may_uncover(board: &Board, king: Square, enemies: u64, m: Move) -> bool {
    let path = paths::from(king, m.from);
    let sliders = (board.diagonal_sliders() | board.plane(Role::Rook)) & enemies;
    (path.between & board.occupied() == 0) & (path.beyond & sliders != 0) | (m.victim != m.to)
}

impl<I: Instructions> Array for Fast<I> {
    type Arithmetic = I::Arithmetic;

    #[inline(always)]
    fn radiate_role(board: &Board, role: Role) -> u64 {
        let pieces = board.plane(role) & board.mine;
        !board.mine
            & match role {
                Role::Pawn => pawn_reach(board),
                Role::Knight => knight_reach(pieces),
                Role::Bishop => I::slide(pieces, 0, board.occupied()),
                Role::Rook => I::slide(0, pieces, board.occupied()),
                Role::Queen => I::slide(pieces, pieces, board.occupied()),
                Role::King => rays::king(Square::lowest(pieces)),
            }
    }

    #[inline(always)]
    fn radiate(board: &Board) -> u64 {
        let mine = board.mine;
        let sliders =
            I::slide(board.diagonal_sliders() & mine, board.straight_sliders() & mine, board.occupied());
        let leapers = knight_reach(board.plane(Role::Knight) & mine) | rays::king(king_of(board, mine));
        (sliders | leapers) & !mine | pawn_reach(board)
    }

    #[inline(always)]
    fn attackers(board: &Board, square: Square, occupied: u64) -> u64 {
        let pawns =
            rays::pawn(square, !board.turn) & board.mine | rays::pawn(square, board.turn) & board.theirs;
        pawns & board.plane(Role::Pawn) | piece_attackers(board, square, occupied)
    }

    #[inline(always)]
    fn capturers(board: &Board, victim: Square) -> u64 {
        let pawns = rays::pawn(victim, !board.turn) | beside(victim.bit() & board.passing);
        (pawns & board.plane(Role::Pawn) | piece_attackers(board, victim, board.occupied())) & board.mine
    }

    #[inline(always)]
    fn movers(board: &Board, square: Square) -> u64 {
        let (back, occupied) = (!board.turn, board.occupied());
        // From the mover's first rank this wraps round to the last, where no pawn stands.
        let behind = back.advance(square.bit());
        let pawns = behind | back.advance(behind & !occupied & CROSSED_RANK[board.turn as usize]);
        (pawns & board.plane(Role::Pawn) | piece_attackers(board, square, occupied)) & board.mine
    }

    #[inline(always)]
    fn king_flag(board: &Board) -> bool {
        king_is_attacked(board, !board.turn, board.theirs, board.mine)
    }

    #[inline(always)]
    fn king_flag_after(board: &Board, m: Move) -> bool {
        let may_expose = may_uncover(board, king_of(board, board.theirs), board.mine, m);
        (may_expose | (m.mover == Role::King)) && Self::king_flag(board)
    }

    #[inline(always)]
    fn in_check_after(board: &Board, m: Move) -> bool {
        let king = king_of(board, board.mine);
        if may_uncover(board, king, board.theirs, m) {
            return Self::in_check(board);
        }
        let is_aimed = paths::aimed_at(king, board.turn, m.lands) & m.to.bit() != 0;
        is_aimed & (paths::from(king, m.to).between & board.occupied() == 0)
    }

    #[inline(always)]
    fn in_check(board: &Board) -> bool {
        king_is_attacked(board, board.turn, board.mine, board.theirs)
    }

    #[inline(always)]
    fn check_lines(board: &Board) -> u64 {
        let (king, occupied) = (king_of(board, board.mine), board.occupied());
        let checkers = Self::attackers(board, king, occupied) & board.theirs;
        let (diagonal, straight) = (rays::bishop(king, occupied), rays::rook(king, occupied));
        let mut lines = checkers;
        for checker in squares(checkers & diagonal) {
            lines |= diagonal & rays::bishop(checker, occupied);
        }
        for checker in squares(checkers & straight) {
            lines |= straight & rays::rook(checker, occupied);
        }
        lines
    }

    #[inline(always)]
    fn checking_squares(board: &Board) -> [u64; 6] {
        let (king, occupied) = (king_of(board, board.theirs), board.occupied());
        let (diagonal, straight) = (rays::bishop(king, occupied), rays::rook(king, occupied));
        [rays::pawn(king, !board.turn), rays::knight(king), diagonal, straight, diagonal | straight, 0]
    }

    #[inline(always)]
    fn first(requests: u64) -> Square {
        arbiter::first(requests)
    }

    #[inline(always)]
    fn dearest(board: &Board, requests: u64) -> (Square, Option<Role>) {
        arbiter::dearest(board, requests)
    }

    #[inline(always)]
    fn cheapest(board: &Board, requests: u64) -> (Square, Role) {
        arbiter::cheapest(board, requests)
    }

    #[inline(always)]
    fn highest(requests: &[u64; 6], priorities: &Priorities) -> (Square, Role) {
        arbiter::highest(requests, priorities)
    }

    #[inline(always)]
    fn call<T>(work: impl FnOnce() -> T) -> T {
        I::call(work)
    }
}
