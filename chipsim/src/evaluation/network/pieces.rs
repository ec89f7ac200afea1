//! The pieces that some accumulators stand for, and how they differ from others.

use crate::chess::{Board, Color, Role, Square};

/// A piece on a square, as the input that it is to White and the one that it is to Black.
#[derive(Clone, Copy)]
pub(super) struct Input(pub [usize; 2]);

impl Input {
    pub fn new(color: Color, role: Role, square: Square) -> Input {
        Input::numbered(color as usize, role as usize, square.index())
    }

    fn numbered(color: usize, role: usize, square: usize) -> Input {
        Input([(6 * color + role) * 64 + square, (6 * (color ^ 1) + role) * 64 + (square ^ 56)])
    }
}

/// A board's pieces as a frame holds them. The default is an empty board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Pieces([u64; 4]);

impl Pieces {
    pub fn of(board: &Board) -> Pieces {
        Pieces(board.packed())
    }

    /// The squares of the pieces that `other` does not have.
    pub fn without(self, other: Pieces) -> u64 {
        let ([black, ones, twos, fours], other) = (self.0, other.0);
        (ones | twos | fours) & (black ^ other[0] | ones ^ other[1] | twos ^ other[2] | fours ^ other[3])
    }

    /// The numbers of the colour and the role on a square that is not empty.
    pub fn at(self, square: Square) -> (usize, usize) {
        let bit = |plane: usize| (self.0[plane] >> square.index() & 1) as usize;
        (bit(0), bit(1) + 2 * bit(2) + 4 * bit(3) - 1)
    }

    pub(super) fn input(self, square: Square) -> Input {
        let (color, role) = self.at(square);
        Input::numbered(color, role, square.index())
    }
}
