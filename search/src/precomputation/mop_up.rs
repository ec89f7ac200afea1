//! Mop-up: tables that drive a king without pawns to a corner, and bring the other king after it.

use chipsim::evaluation::{Table, Tables};
use shakmaty::{Board, Color, Role, Square};

use super::squares::king;
use super::{add, entries};
use crate::EvaluationKeys;
use crate::translate::chip_role;

/// The least lead in pieces with which a side hunts, in centipawns: a queen against a rook.
const HUNTING_LEAD: i32 = 400;
/// What each step of the hunted king from the centre is worth, and each of the hunter's towards it.
const OFF_CENTRE: i32 = 24;
const CLOSER: i32 = 12;

/// Whether White hunts Black's king.
pub(super) fn is_hunting(view: &Board) -> bool {
    let pieces = |color: Color| -> i32 {
        let worth = |role: Role| chip_role(role).worth() * view.by_piece(role.of(color)).count() as i32;
        [Role::Knight, Role::Bishop, Role::Rook, Role::Queen].map(worth).iter().sum()
    };
    (view.pawns() & view.black()).is_empty() && pieces(Color::White) - pieces(Color::Black) >= HUNTING_LEAD
}

pub(super) fn tables(weights: &Tables, views: &[Board; 2], keys: &EvaluationKeys) -> Tables {
    let mut tables = weights.clone();
    // A piece that clings to its best square does not help to mate.
    for role in [Role::Knight, Role::Bishop, Role::Rook, Role::Queen, Role::King] {
        let squares = entries(&mut tables, role);
        squares.fill(squares[Square::C3 as usize]);
    }
    if keys.pawn_structure {
        // This unit measures both distances at every position.
        let hunt = [[CLOSER as i16; 2], [OFF_CENTRE as i16; 2]];
        tables.entries_mut()[Table::KING_HUNT.first..][..hunt.len()].copy_from_slice(&hunt);
    } else {
        add(&mut tables, views, Role::King, |view, square| {
            [king_worth(view, square) - king_worth(view, king(view, Color::White)); 2]
        });
    }
    tables
}

fn king_worth(view: &Board, square: Square) -> i32 {
    let hunted = king(view, Color::Black);
    if is_hunting(view) {
        let steps = square.file().distance(hunted.file()) + square.rank().distance(hunted.rank());
        -CLOSER * steps.max(2) as i32
    } else {
        -OFF_CENTRE * ((2 * square.file() as i32 - 7).abs() / 2 + (2 * square.rank() as i32 - 7).abs() / 2)
    }
}
