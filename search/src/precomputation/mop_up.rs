//! Mop-up: tables that drive a king without pawns to a corner, and bring the other king after it.

use chipsim::evaluation::{Table, Tables};
use shakmaty::{Bitboard, Board, Color, Role, Square, attacks};

use super::squares::king;
use super::{add, entries};
use crate::EvaluationKeys;
use crate::rules::chip_role;

/// The least lead in pieces with which a side hunts, in centipawns: a queen against a rook.
const HUNTING_LEAD: i32 = 400;
/// What each step of the hunted king from the centre is worth, and each of the hunter's towards it or its corner.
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
    // A check is searched a ply deeper, so a bonus for the move would reward checks that lead nowhere.
    tables.entries_mut()[Table::TEMPO.first] = [0; 2];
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
    if !is_hunting(view) {
        return -OFF_CENTRE
            * ((2 * square.file() as i32 - 7).abs() / 2 + (2 * square.rank() as i32 - 7).abs() / 2);
    }
    let hunted = king(view, Color::Black);
    let nearest =
        |from, squares: Bitboard| squares.into_iter().min_by_key(|&to| steps(from, to)).unwrap_or(from);
    // Most mates need the king a knight's move from the corner.
    let post = nearest(square, attacks::knight_attacks(nearest(hunted, Bitboard::CORNERS)));
    -CLOSER * (steps(square, hunted).max(2) + steps(square, post))
}

fn steps(from: Square, to: Square) -> i32 {
    (from.file().distance(to.file()) + from.rank().distance(to.rank())) as i32
}
