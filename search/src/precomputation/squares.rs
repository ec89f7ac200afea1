//! What a square is worth to a white piece, given the root's pawns and kings. All the values are assumed. A term
//! that one of the chip's units counts at every position is left to that unit.

use shakmaty::{Bitboard, Board, Color, File, Rank, Role, Square, attacks};

use super::Pair;
use crate::EvaluationKeys;

/// By rank.
const PASSED: [Pair; 8] = [[0, 0], [0, 10], [5, 15], [10, 30], [20, 50], [35, 80], [50, 110], [0, 0]];
const ISOLATED: Pair = [-10, -12];
const DOUBLED: Pair = [-10, -15];
const SUPPORTED: Pair = [6, 6];
const CENTRE_PAWN: Pair = [18, 0];
/// A pawn one rank ahead of its king counts twice, and one two ranks ahead once.
const SHELTER: Pair = [8, 0];
const OUTPOST: Pair = [20, 10];
/// Each square that a bishop reaches among the pawns, beyond the usual number.
const DIAGONAL: Pair = [2, 2];
const USUAL_DIAGONALS: i32 = 7;
/// A file without a pawn of the rook's side counts once, and one without any twice.
const OPEN_FILE: Pair = [11, 5];
/// Each step by which a knight or a queen is nearer to the enemy king than usual.
const KING_TROPISM: Pair = [3, 0];
const USUAL_DISTANCE: i32 = 5;
/// Each step by which a king comes nearer to the pawns.
const NEAR_PAWNS: Pair = [0, 10];
/// For a king, a passed pawn counts as so many others.
const PASSED_WEIGHT: i32 = 3;

pub(super) fn worth(view: &Board, role: Role, square: Square, keys: &EvaluationKeys) -> Pair {
    let (own, enemy) = (view.pawns() & view.white(), view.pawns() & view.black());
    let tropism = || USUAL_DISTANCE - square.distance(king(view, Color::Black)) as i32;
    let file = Bitboard::from_file(square.file());
    match role {
        Role::Pawn => pawn(view, square, keys),
        Role::Knight => {
            let is_safe = (enemy & neighbours(square) & ahead(square, Color::White)).is_empty();
            let is_outpost = square.rank() >= Rank::Fourth && is_safe && is_supported(own, square);
            sum([(OUTPOST, is_outpost.into()), (KING_TROPISM, tropism())])
        }
        Role::Bishop => {
            let reached = attacks::bishop_attacks(square, view.pawns()) & !own;
            sum([(DIAGONAL, reached.count() as i32 - USUAL_DIAGONALS)])
        }
        Role::Rook if keys.files || (own & file).any() => [0; 2],
        Role::Rook => sum([(OPEN_FILE, 1 + i32::from((enemy & file).is_empty()))]),
        Role::Queen => sum([(KING_TROPISM, tropism())]),
        Role::King => {
            // The kings share a table, so each one's values are counted from where it stands.
            let home = king(view, Color::White);
            let cover = |king| own.into_iter().map(|pawn| shelter(king, pawn)).sum::<i32>();
            let gained_cover = if keys.pawn_structure { 0 } else { cover(square) - cover(home) };
            let [middlegame, endgame] = sum([(SHELTER, gained_cover)]);
            [middlegame, endgame + nearness_to_pawns(view, square) - nearness_to_pawns(view, home)]
        }
    }
}

fn pawn(view: &Board, square: Square, keys: &EvaluationKeys) -> Pair {
    let own = view.pawns() & view.white();
    let in_front = Bitboard::from_file(square.file()) & ahead(square, Color::White);
    let is_central = matches!(square, Square::D4 | Square::E4 | Square::D5 | Square::E5);
    // A king that is still in the middle will most likely castle short.
    let home = Some(king(view, Color::White)).filter(|king| !matches!(king.file(), File::D | File::E));
    sum([
        (CENTRE_PAWN, is_central.into()),
        (
            PASSED[square.rank() as usize],
            (!keys.passed_pawns && is_passed(view, square, Color::White)).into(),
        ),
        (ISOLATED, (!keys.files && (own & neighbours(square)).is_empty()).into()),
        (DOUBLED, (!keys.files && (own & in_front).any()).into()),
        (SUPPORTED, (!keys.pawn_structure && is_supported(own, square)).into()),
        (SHELTER, if keys.pawn_structure { 0 } else { shelter(home.unwrap_or(Square::G1), square) }),
    ])
}

fn sum<const N: usize>(terms: [(Pair, i32); N]) -> Pair {
    [0, 1].map(|phase| terms.iter().map(|(pair, count)| pair[phase] * count).sum())
}

pub(super) fn king(view: &Board, color: Color) -> Square {
    view.king_of(color).expect("a legal position has both kings")
}

/// The files either side of a square's.
fn neighbours(square: Square) -> Bitboard {
    let files = [-1, 1].into_iter().filter_map(|step| square.file().offset(step));
    files.fold(Bitboard::EMPTY, |squares, file| squares | Bitboard::from_file(file))
}

/// The ranks ahead of a square's.
fn ahead(square: Square, color: Color) -> Bitboard {
    let below = 8 * square.rank() as u32;
    Bitboard(color.fold_wb(!0xff << below, !(u64::MAX << below)))
}

fn is_supported(own: Bitboard, square: Square) -> bool {
    (attacks::pawn_attacks(Color::Black, square) & own).any()
}

fn is_passed(view: &Board, pawn: Square, color: Color) -> bool {
    let way = (neighbours(pawn) | Bitboard::from_file(pawn.file())) & ahead(pawn, color);
    (view.pawns() & view.by_color(!color) & way).is_empty()
}

fn shelter(king: Square, pawn: Square) -> i32 {
    match pawn.rank() as i32 - king.rank() as i32 {
        ranks @ 1..=2 if pawn.file().distance(king.file()) <= 1 => 3 - ranks,
        _ => 0,
    }
}

/// The endgame value of a king's mean distance from the pawns of both sides.
fn nearness_to_pawns(view: &Board, king: Square) -> i32 {
    let (mut steps, mut weights) = (0, 0);
    for pawn in view.pawns() {
        let color = Color::from_white(view.white().contains(pawn));
        let weight = if is_passed(view, pawn, color) { PASSED_WEIGHT } else { 1 };
        (steps, weights) = (steps + weight * king.distance(pawn) as i32, weights + weight);
    }
    -NEAR_PAWNS[1] * steps / weights.max(1)
}
