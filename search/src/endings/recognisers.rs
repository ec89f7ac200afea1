//! The textbook's rules on which endings can be won.

use shakmaty::{Bitboard, File, Square};

use super::force::{Force, MINOR, QUEEN, ROOK};
use super::king_and_pawn;

/// A lead in pieces that wins against a side without pawns: a queen against a rook is the least.
const WINNING_LEAD: i32 = QUEEN - ROOK;
/// The moves that the rook's king must have to spare in its race with a pawn, since the other king shoulders it.
const SPARE_MOVES: i32 = 2;

/// What a side can hope for.
#[derive(Clone, Copy)]
pub(super) enum Prospect {
    Won,
    /// No rule applies.
    Open,
    /// An advantage is worth less than it looks.
    Hard,
    /// It wins only where the search can show how.
    Drawish,
    Drawn,
}

pub(super) fn prospect(attacker: &Force, defender: &Force) -> Prospect {
    let lead = attacker.pieces - defender.pieces;
    match attacker.foremost_pawn() {
        _ if defender.pawns.is_empty() && lead >= WINNING_LEAD && attacker.can_force_mate() => Prospect::Won,
        None => without_pawns(attacker, defender),
        Some(pawn) if has_wrong_corner(attacker, pawn) => with_rooks_pawns(attacker, defender, pawn),
        Some(pawn) if defender.is_bare() => against_bare_king(attacker, defender, pawn),
        Some(pawn) => with_pawns(attacker, defender, pawn),
    }
}

fn without_pawns(attacker: &Force, defender: &Force) -> Prospect {
    let lone_pawn = defender.pawns.single_square().filter(|_| defender.pieces == 0);
    let is_queen_against_minors = attacker.queens.any() && (defender.rooks | defender.queens).is_empty();
    match lone_pawn {
        _ if attacker.pieces <= MINOR => Prospect::Drawn,
        _ if !attacker.can_force_mate() && defender.is_bare() => Prospect::Drawn,
        _ if !attacker.can_force_mate() => Prospect::Drawish,
        Some(pawn) if attacker.queens.any() => queen_against_pawn(attacker, defender, pawn),
        Some(pawn) if attacker.pieces == ROOK => rook_against_pawn(attacker, defender, pawn),
        _ if attacker.pieces - defender.pieces <= MINOR && !is_queen_against_minors => Prospect::Drawish,
        _ => Prospect::Open,
    }
}

/// A rook's or bishop's pawn on the seventh rank holds by stalemate, unless the queen gets in front of it.
fn queen_against_pawn(attacker: &Force, defender: &Force, pawn: Square) -> Prospect {
    let holds = matches!(pawn.file(), File::A | File::C | File::F | File::H)
        && defender.steps_to_queen(pawn) == 1
        && defender.king.distance(pawn) <= 2
        && !attacker.queens.contains(defender.queening_square(pawn))
        && attacker.pieces == QUEEN;
    if holds { Prospect::Drawish } else { Prospect::Won }
}

/// The rook wins if its king is back before the pawn and its escort have arrived.
fn rook_against_pawn(attacker: &Force, defender: &Force, pawn: Square) -> Prospect {
    let goal = defender.queening_square(pawn);
    let way_back = attacker.king.distance(goal) as i32 - i32::from(attacker.is_on_move);
    let way_on = defender.steps_to_queen(pawn) + defender.king.distance(goal) as i32 - 1;
    let wins = defender.is_ahead(pawn, attacker.king, 0) || way_back + SPARE_MOVES <= way_on;
    if wins { Prospect::Won } else { Prospect::Drawish }
}

/// Whether all the pawns are on one rook's file, and no piece can drive a king from their queening square.
fn has_wrong_corner(attacker: &Force, pawn: Square) -> bool {
    let is_light = attacker.queening_square(pawn).is_light();
    let corner_colour = if is_light { Bitboard::LIGHT_SQUARES } else { Bitboard::DARK_SQUARES };
    matches!(pawn.file(), File::A | File::H)
        && attacker.pawns.is_subset(Bitboard::from_file(pawn.file()))
        && (attacker.knights | attacker.rooks | attacker.queens | attacker.bishops & corner_colour).is_empty()
}

fn with_rooks_pawns(attacker: &Force, defender: &Force, pawn: Square) -> Prospect {
    let is_in_corner = defender.king.distance(attacker.queening_square(pawn)) <= 1;
    match (defender.is_bare(), is_in_corner) {
        (true, _) if king_and_pawn::wins(attacker, pawn, defender.king) => Prospect::Won,
        (true, _) if is_in_corner || attacker.material() == 1 => Prospect::Drawn,
        (true, _) | (false, true) => Prospect::Drawish,
        (false, false) => with_pawns(attacker, defender, pawn),
    }
}

fn against_bare_king(attacker: &Force, defender: &Force, pawn: Square) -> Prospect {
    // A knight cannot both guard a rook's pawn on the seventh rank and lift the stalemate.
    let is_stuck = attacker.knights.any()
        && attacker.material() == MINOR + 1
        && matches!(pawn.file(), File::A | File::H)
        && attacker.steps_to_queen(pawn) == 1
        && defender.king.distance(attacker.queening_square(pawn)) <= 1;
    match attacker.material() {
        1 if !king_and_pawn::wins(attacker, pawn, defender.king) => Prospect::Drawn,
        _ if is_stuck => Prospect::Drawish,
        _ => Prospect::Won,
    }
}

fn with_pawns(attacker: &Force, defender: &Force, pawn: Square) -> Prospect {
    let bishops = attacker.bishops | defender.bishops;
    let has_unlike_bishops = (attacker.pieces, defender.pieces) == (MINOR, MINOR)
        && (bishops & Bitboard::DARK_SQUARES).any()
        && (bishops & Bitboard::LIGHT_SQUARES).any();
    if attacker.pawns.more_than_one() {
        return if has_unlike_bishops { Prospect::Hard } else { Prospect::Open };
    }
    // The king in front of the last pawn holds against equal pieces, as in Philidor's defence.
    let is_blockaded = attacker.pieces <= defender.pieces && attacker.is_ahead(pawn, defender.king, 1);
    // A lone pawn is a matter of single moves, which only a search can count.
    if attacker.pieces == 0 || is_blockaded || has_unlike_bishops {
        Prospect::Drawish
    } else {
        Prospect::Open
    }
}
