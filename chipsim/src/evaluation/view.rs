//! The board as one side sees it, so that every term is written once, for pawns that move up.

use std::hint::select_unpredictable;

use super::sink::Sink;
use super::tables::Table;
use crate::chess::{Board, Color, FILE_A, Role, Square, beside, squares};

#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    board: &'a Board,
    color: Color,
    own: u64,
    enemy: u64,
}

impl<'a> View<'a> {
    /// White's view and Black's.
    pub fn both(board: &'a Board) -> (View<'a>, View<'a>) {
        let white = select_unpredictable(board.turn == Color::White, board.mine, board.theirs);
        let black = board.mine ^ board.theirs ^ white;
        (
            View { board, color: Color::White, own: white, enemy: black },
            View { board, color: Color::Black, own: black, enemy: white },
        )
    }

    /// Turns one of the board's planes to face this side.
    pub fn facing(self, plane: u64) -> u64 {
        if self.color == Color::White { plane } else { plane.swap_bytes() }
    }

    pub fn own_side(self) -> u64 {
        self.facing(self.own)
    }

    pub fn enemy_side(self) -> u64 {
        self.facing(self.enemy)
    }

    pub fn own(self, role: Role) -> u64 {
        self.facing(self.board.plane(role) & self.own)
    }

    pub fn enemy(self, role: Role) -> u64 {
        self.facing(self.board.plane(role) & self.enemy)
    }

    /// The enemy's knights, bishops, rooks and queens.
    pub fn enemy_pieces(self) -> u64 {
        self.enemy_side() ^ self.enemy(Role::Pawn) ^ self.enemy(Role::King)
    }

    pub fn occupied(self) -> u64 {
        self.facing(self.own | self.enemy)
    }

    pub fn own_king(self) -> Square {
        Square::lowest(self.own(Role::King))
    }

    pub fn enemy_king(self) -> Square {
        Square::lowest(self.enemy(Role::King))
    }

    pub fn is_on_move(self) -> bool {
        self.board.turn == self.color
    }

    /// Counts one entry of a table for this side.
    #[inline(always)]
    pub fn add(self, sink: &mut impl Sink, table: Table, index: usize, count: impl Into<i64>) {
        debug_assert!(index < table.len);
        let count = count.into() as i32;
        sink.add(table.first + index, if self.color == Color::White { count } else { -count });
    }

    /// Counts each square of a plane in the entry of its rank.
    #[inline(always)]
    pub fn add_by_rank(self, sink: &mut impl Sink, table: Table, plane: u64) {
        for square in squares(plane) {
            self.add(sink, table, square.rank(), 1);
        }
    }
}

/// Every square in front of those in a plane.
pub(super) const fn ahead(plane: u64) -> u64 {
    let near = plane << 8 | plane << 16;
    let half = near | near << 16;
    half | half << 32
}

/// Every square behind those in a plane.
pub(super) const fn behind(plane: u64) -> u64 {
    let near = plane >> 8 | plane >> 16;
    let half = near | near >> 16;
    half | half >> 32
}

/// The files that a plane touches, one bit each.
pub(super) const fn files_of(plane: u64) -> u8 {
    (plane | behind(plane)) as u8
}

pub(super) const fn whole_files(files: u8) -> u64 {
    files as u64 * FILE_A
}

pub(super) const fn own_pawn_attacks(pawns: u64) -> u64 {
    beside(pawns) << 8
}

pub(super) const fn enemy_pawn_attacks(pawns: u64) -> u64 {
    beside(pawns) >> 8
}

pub(super) const fn is_several(plane: u64) -> bool {
    plane & plane.wrapping_sub(1) != 0
}

/// The first of the three files that matter to a king.
pub(super) fn first_king_file(king: Square) -> usize {
    [0, 0, 1, 2, 3, 4, 5, 5][king.file()]
}

pub(super) const DARK_SQUARES: u64 = 0xaa55_aa55_aa55_aa55;
