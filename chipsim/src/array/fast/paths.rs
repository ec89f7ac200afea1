//! The lines that meet at a king, on an empty board. Kings seldom move, so few rows of these tables are in use.

use super::rays::walk;
use crate::array::{DIAGONAL_STEPS, KNIGHT_STEPS, STRAIGHT_STEPS};
use crate::chess::{Color, Role, Square, beside};

/// The line from a king through another square. Both parts are empty if there is no such line.
#[derive(Clone, Copy)]
pub(super) struct Path {
    pub between: u64,
    pub beyond: u64,
}

static PATHS: [[Path; 64]; 64] = {
    let mut table = [[Path { between: 0, beyond: 0 }; 64]; 64];
    let mut case = 0;
    while case < 64 * 8 {
        let (king, line) = (Square::new(case / 8), case % 8);
        let step = if line < 4 { STRAIGHT_STEPS[line] } else { DIAGONAL_STEPS[line - 4] };
        let (mut square, mut between) = (king, 0);
        while let Some(next) = square.offset(step) {
            table[king.index()][next.index()] = Path { between, beyond: walk(next, &[step], 7, 0) };
            (square, between) = (next, between | next.bit());
        }
        case += 1;
    }
    table
};

/// By the king's colour and square, and the attacker's role. A row is padded to a cache line.
static AIMED: [[[u64; 8]; 64]; 2] = {
    let mut table = [[[0; 8]; 64]; 2];
    let mut case = 0;
    while case < 2 * 64 {
        let (color, king) = (case / 64, Square::new(case));
        let pawn =
            if color == Color::White as usize { beside(king.bit()) << 8 } else { beside(king.bit()) >> 8 };
        let (bishop, rook) = (walk(king, &DIAGONAL_STEPS, 7, 0), walk(king, &STRAIGHT_STEPS, 7, 0));
        table[color][king.index()] =
            [pawn, walk(king, &KNIGHT_STEPS, 1, 0), bishop, rook, bishop | rook, 0, 0, 0];
        case += 1;
    }
    table
};

pub(super) fn from(king: Square, through: Square) -> Path {
    PATHS[king.index()][through.index()]
}

/// The squares from which an enemy of this role checks the king, unless something stands between.
pub(super) fn aimed_at(king: Square, color: Color, role: Role) -> u64 {
    AIMED[color as usize][king.index()][role as usize]
}
