//! Precomputation: before each search the host fits the placement tables to the root position.
//!
//! The placement unit sees one piece at a time. But pawns and kings move slowly, so the host can work out what each
//! square is worth while they stand as they do at the root, and the chip then knows it at no cost in cycles.
//!
//! The chip has one table for both colours, which each reads from its own end of the board. So each entry is the
//! mean of what the two sides wish for, weighted by how soon each could have a piece there.

mod mop_up;
mod squares;

use chipsim::evaluation::{Table, Tables};
use shakmaty::{Bitboard, Board, Chess, Color, Position, Role, Square, attacks};

use crate::{EvaluationKeys, EvaluationKind};

/// The host's time for it, in evaluations: one for each entry of the placement tables.
pub(crate) const EVALUATIONS: u64 = Table::PIECE_SQUARE.len as u64;

/// A middlegame and an endgame value, in centipawns.
type Pair = [i32; 2];

/// The tables for a search of `root`, if they are not the weights' own.
pub(crate) fn tables_for(tables: &Tables, root: &Chess, keys: &EvaluationKeys) -> Option<Tables> {
    let views = views(root);
    if mops_up(root, keys) {
        return Some(mop_up::tables(tables, &views, keys));
    }
    keys.precompute.then(|| {
        let mut tables = tables.clone();
        for role in Role::ALL {
            add(&mut tables, &views, role, |view, square| squares::worth(view, role, square, keys));
        }
        tables
    })
}

/// Whether the tables for a search of `root` drive a king to a corner.
pub(crate) fn mops_up(root: &Chess, keys: &EvaluationKeys) -> bool {
    keys.mop_up && keys.kind == EvaluationKind::Linear && views(root).iter().any(mop_up::is_hunting)
}

/// In each view the side in question is White.
fn views(root: &Chess) -> [Board; 2] {
    [root.board().clone(), root.board().clone().into_mirrored()]
}

fn entries(tables: &mut Tables, role: Role) -> &mut [[i16; 2]] {
    &mut tables.entries_mut()[Table::PIECE_SQUARE.first + 64 * (role as usize - 1)..][..64]
}

/// Adds both sides' wishes to the table of one role.
fn add(tables: &mut Tables, views: &[Board; 2], role: Role, wish: impl Fn(&Board, Square) -> Pair) {
    let reaches = views.each_ref().map(|view| reach(view, role));
    for (square, entry) in Square::ALL.into_iter().zip(entries(tables, role)) {
        let (mut sum, mut weights) = ([0; 2], 0);
        for (view, reach) in views.iter().zip(&reaches) {
            // Each move that a piece needs to get there leaves a quarter of its side's say.
            let moves = reach.iter().position(|squares| squares.contains(square));
            let Some(weight) = moves.map(|moves| 1 << (2 * (reach.len() - moves))) else { continue };
            let [middlegame, endgame] = wish(view, square);
            (sum, weights) = ([sum[0] + weight * middlegame, sum[1] + weight * endgame], weights + weight);
        }
        for (value, sum) in entry.iter_mut().zip(sum) {
            *value = value.saturating_add((sum / weights.max(1)) as i16);
        }
    }
}

/// The squares that White's pieces of a role reach in no move, in one, and so on. Only pawns stand in their way.
fn reach(view: &Board, role: Role) -> [Bitboard; 8] {
    let piece = role.of(Color::White);
    let mut reached = view.by_piece(piece);
    std::array::from_fn(|_| {
        let before = reached;
        for from in before {
            reached |= match role {
                Role::Pawn => {
                    Bitboard::from(from).shift(8) | attacks::pawn_attacks(Color::White, from) & view.black()
                }
                _ => attacks::attacks(from, piece, view.pawns()),
            };
        }
        before
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::position;

    fn made(fen: &str, keys: &EvaluationKeys) -> Option<Tables> {
        tables_for(&Tables::material(), &position(fen), keys)
    }

    fn endgame_value(tables: &mut Tables, role: Role, square: Square) -> i16 {
        entries(tables, role)[square as usize][1]
    }

    #[test]
    fn a_passed_pawn_and_an_open_file_are_worth_more_unless_a_unit_counts_them() {
        let fen = "r5k1/5ppp/8/1P6/8/8/5PPP/3R2K1 w - -";
        let mut keys = EvaluationKeys { precompute: true, ..EvaluationKeys::default() };
        let gains = |keys: &EvaluationKeys| {
            let mut tables = made(fen, keys).unwrap();
            [(Role::Pawn, Square::B6, Square::B5), (Role::Rook, Square::D1, Square::F1)].map(
                |(role, good, bad)| {
                    endgame_value(&mut tables, role, good) > endgame_value(&mut tables, role, bad)
                },
            )
        };
        assert_eq!(gains(&keys), [true; 2]);
        (keys.passed_pawns, keys.files) = (true, true);
        assert_eq!(gains(&keys), [false; 2]);
    }

    #[test]
    fn both_colours_get_the_same_tables() {
        let keys = EvaluationKeys { precompute: true, mop_up: true, ..EvaluationKeys::default() };
        assert_eq!(
            made("r5k1/5ppp/8/1P6/8/8/5PPP/3R2K1 w - -", &keys),
            made("3r2k1/5ppp/8/8/1p6/8/5PPP/R5K1 b - -", &keys)
        );
        assert_eq!(made("8/8/2k5/8/8/8/8/3R2K1 w - -", &keys), made("3r2k1/8/8/8/8/2K5/8/8 b - -", &keys));
    }

    #[test]
    fn mop_up_gives_nothing_for_the_move_and_leads_the_king_to_a_knights_move_from_the_corner() {
        let (mut weights, keys) =
            (Tables::material(), EvaluationKeys { mop_up: true, ..EvaluationKeys::default() });
        weights.entries_mut()[Table::TEMPO.first] = [17; 2];
        let mut tables = tables_for(&weights, &position("8/8/8/8/2BB1K2/8/8/6k1 b - -"), &keys).unwrap();
        assert_eq!(tables.entries()[Table::TEMPO.first], [0; 2]);
        let [post, as_near] =
            [Square::G3, Square::E1].map(|square| endgame_value(&mut tables, Role::King, square));
        assert!(post > as_near);
    }

    #[test]
    fn mop_up_alone_leaves_other_positions_as_they_were() {
        let keys = EvaluationKeys { mop_up: true, ..EvaluationKeys::default() };
        assert!(made("8/7p/2k5/8/8/8/8/3R2K1 w - -", &keys).is_none());
        assert!(made("8/8/2k5/8/8/8/8/3R2K1 w - -", &keys).is_some());
    }
}
