//! The named features. Each has a middlegame and an endgame weight, and a shape that spreads them over a
//! table of the chip.

use chipsim::Role::{self, Bishop, King, Knight, Pawn, Queen, Rook};
use chipsim::evaluation::{Table, Units};
use shakmaty::{Bitboard, Square, attacks};

/// How much of a feature's weight each entry of a table gets.
#[derive(Clone, Copy)]
enum Shape {
    /// One role's squares, by file and rank.
    Squares(Role, fn(i32, i32) -> f64),
    /// One entry.
    Entry(Table, usize),
    /// A run of entries from the given one on.
    Run(Table, usize, &'static [f64]),
    /// Every entry, by its index.
    Each(Table, fn(usize) -> f64),
}
use Shape::{Each, Entry, Run, Squares};

/// Something on a board that has a worth.
#[derive(Clone, Copy)]
pub struct Feature {
    /// As a weights file spells it.
    pub name: &'static str,
    /// The index of its unit in [`Units::NAMES`].
    pub unit: usize,
    shape: Shape,
}

impl Feature {
    /// The entries of the chip's tables that the weight goes to, each with its factor.
    pub fn spread(&self) -> Vec<(usize, f64)> {
        let mut spread: Vec<_> = match self.shape {
            Squares(role, factor) => {
                let first = Table::PIECE_SQUARE.first + 64 * role as usize;
                (0..64).map(|square| (first + square as usize, factor(square % 8, square / 8))).collect()
            }
            Entry(table, index) => vec![(table.first + index, 1.0)],
            Run(table, index, factors) => (table.first + index..).zip(factors.iter().copied()).collect(),
            Each(table, factor) => (0..table.len).map(|index| (table.first + index, factor(index))).collect(),
        };
        spread.retain(|&(_, factor)| factor != 0.0);
        spread
    }
}

/// The first features are the material of pawn, knight, bishop, rook and queen.
pub const MATERIAL: usize = 5;

/// Every feature, unit by unit.
pub fn all() -> impl Iterator<Item = Feature> {
    let units: [_; Units::NAMES.len()] = [PLACEMENT, PAWN_STRUCTURE, PASSED_PAWNS, FILES, MOBILITY];
    let of_unit = |(unit, shapes): (usize, &'static [(&'static str, Shape)])| {
        shapes.iter().map(move |&(name, shape)| Feature { name, unit, shape })
    };
    units.into_iter().enumerate().flat_map(of_unit)
}

const PLACEMENT: &[(&str, Shape)] = &[
    ("pawn", Squares(Pawn, |_, _| 1.0)),
    ("knight", Squares(Knight, |_, _| 1.0)),
    ("bishop", Squares(Bishop, |_, _| 1.0)),
    ("rook", Squares(Rook, |_, _| 1.0)),
    ("queen", Squares(Queen, |_, _| 1.0)),
    ("bishop_pair", Entry(Table::BISHOP_PAIR, 0)),
    ("tempo", Entry(Table::TEMPO, 0)),
    ("pawn_advance", Squares(Pawn, |_, rank| ADVANCE[rank as usize])),
    ("pawn_central_file", Squares(Pawn, |file, _| inward(file))),
    ("pawn_centre", Squares(Pawn, |file, rank| f64::from(inward(file) > 1.0 && inward(rank) > 1.0))),
    ("pawn_centre_unmoved", Squares(Pawn, |file, rank| f64::from(inward(file) > 1.0 && rank == 1))),
    ("knight_centre", Squares(Knight, centrality)),
    ("knight_reach", Squares(Knight, |file, rank| reach(attacks::knight_attacks(at(file, rank))) - 6.0)),
    ("knight_advance", Squares(Knight, |_, rank| f64::from(rank.min(5) - 2))),
    ("knight_home", Squares(Knight, |_, rank| f64::from(rank == 0))),
    ("bishop_centre", Squares(Bishop, centrality)),
    ("bishop_reach", Squares(Bishop, |file, rank| reach(diagonals(file, rank)) - 9.0)),
    ("bishop_home", Squares(Bishop, |_, rank| f64::from(rank == 0))),
    ("bishop_fianchetto", Squares(Bishop, |file, rank| f64::from(rank == 1 && matches!(file, 1 | 6)))),
    ("rook_central_file", Squares(Rook, |file, _| inward(file))),
    ("rook_seventh", Squares(Rook, |_, rank| f64::from(rank == 6))),
    ("rook_advance", Squares(Rook, |_, rank| f64::from(rank.min(5) - 1))),
    ("queen_centre", Squares(Queen, centrality)),
    ("queen_advance", Squares(Queen, |_, rank| f64::from(rank.min(5) - 1))),
    ("king_centre", Squares(King, centrality)),
    ("king_advance", Squares(King, |_, rank| f64::from(rank.min(4)))),
    ("king_wing", Squares(King, |file, rank| if rank < 2 { KING_WING[file as usize] } else { 0.0 })),
];

const PAWN_STRUCTURE: &[(&str, Shape)] = &[
    ("supported", Each(Table::SUPPORTED, |_| 1.0)),
    ("supported_advance", Run(Table::SUPPORTED, 0, &ADVANCE)),
    ("phalanx", Each(Table::PHALANX, |_| 1.0)),
    ("phalanx_advance", Run(Table::PHALANX, 0, &ADVANCE)),
    ("backward", Entry(Table::BACKWARD, 0)),
    ("backward_open", Entry(Table::BACKWARD, 1)),
    ("rammed_advance", Run(Table::RAMMED, 0, &ADVANCE)),
    ("centre_control", Entry(Table::CENTRE_CONTROL, 0)),
    ("cover_near", Each(Table::KING_COVER, |pattern| (pattern & 0o7).count_ones().into())),
    ("cover_far", Each(Table::KING_COVER, |pattern| (pattern >> 3 & !pattern & 0o7).count_ones().into())),
    ("cover_middle", Each(Table::KING_COVER, |pattern| f64::from(pattern & 0o22 != 0))),
    ("storm", Run(Table::KING_STORM, 1, &[1.0, 0.5])),
    ("pawnless_exchange", Entry(Table::PAWNLESS_LEAD, 0)),
    ("pawnless_minor", Entry(Table::PAWNLESS_LEAD, 1)),
    ("lone_minor", Entry(Table::PAWNLESS_LEAD, 2)),
    ("hunt_closeness", Entry(Table::KING_HUNT, 0)),
    ("hunt_edge", Entry(Table::KING_HUNT, 1)),
    ("opposite_bishops", Entry(Table::OPPOSITE_BISHOPS, 0)),
];

const PASSED_PAWNS: &[(&str, Shape)] = &[
    ("passed", Each(Table::PASSED, |_| 1.0)),
    ("passed_advance", Run(Table::PASSED, 0, &ADVANCE)),
    ("passed_connected", Run(Table::PASSED_CONNECTED, 0, &URGENCY)),
    ("candidate", Run(Table::CANDIDATE, 1, &[0.5, 0.5, 1.0, 2.0, 3.0])),
    ("passed_blocked", Run(Table::PASSED_BLOCKED, 0, &URGENCY)),
    ("passed_own_king", Run(Table::PASSED_OWN_KING, 0, &URGENCY)),
    ("passed_enemy_king", Run(Table::PASSED_ENEMY_KING, 0, &URGENCY)),
    ("unstoppable", Entry(Table::UNSTOPPABLE, 0)),
];

const FILES: &[(&str, Shape)] = &[
    ("doubled", Each(Table::DOUBLED, |_| 1.0)),
    ("isolated", Entry(Table::ISOLATED, 0)),
    ("isolated_open", Entry(Table::ISOLATED, 1)),
    ("rook_half_open", Entry(Table::ROOK_FILE, 0)),
    ("rook_open", Entry(Table::ROOK_FILE, 1)),
    ("rooks_doubled", Entry(Table::ROOKS_DOUBLED, 0)),
    ("rook_behind_passer", Entry(Table::ROOK_BEHIND_PASSER, 0)),
    ("king_bare_file", Run(Table::KING_FILE, 0, &[1.0, 0.0, 1.0])),
    ("king_exposed_file", Run(Table::KING_FILE, 1, &[1.0, 1.0])),
];

const MOBILITY: &[(&str, Shape)] = &[
    ("knight_mobility", Each(Table::KNIGHT_MOBILITY, |squares| freedom(squares, 4.0))),
    ("bishop_mobility", Each(Table::BISHOP_MOBILITY, |squares| freedom(squares, 6.0))),
    ("rook_mobility", Each(Table::ROOK_MOBILITY, |squares| freedom(squares, 7.0))),
    ("queen_mobility", Each(Table::QUEEN_MOBILITY, |squares| freedom(squares, 12.0))),
    ("knight_outpost", Entry(Table::OUTPOST, 0)),
    ("bishop_outpost", Entry(Table::OUTPOST, 1)),
    ("minor_behind_pawn", Entry(Table::MINOR_BEHIND_PAWN, 0)),
    ("bishop_own_colour", Entry(Table::BISHOP_PAWNS, 0)),
    ("bishop_blocked_pawns", Entry(Table::BISHOP_PAWNS, 1)),
    ("knight_pawns", Entry(Table::PIECE_PAWNS, 0)),
    ("bishop_pawns", Entry(Table::PIECE_PAWNS, 1)),
    ("rook_pawns", Entry(Table::PIECE_PAWNS, 2)),
    ("queen_pawns", Entry(Table::PIECE_PAWNS, 3)),
    ("space", Entry(Table::SPACE, 0)),
    ("knight_zone", Entry(Table::ZONE_ATTACK, 0)),
    ("bishop_zone", Entry(Table::ZONE_ATTACK, 1)),
    ("rook_zone", Entry(Table::ZONE_ATTACK, 2)),
    ("queen_zone", Entry(Table::ZONE_ATTACK, 3)),
    ("attackers", Run(Table::ZONE_ATTACKERS, 2, &CROWD)),
    ("attackers_with_queen", Run(Table::ZONE_ATTACKERS, 8, &CROWD)),
    ("weak_square", Entry(Table::ZONE_WEAK, 0)),
    ("weak_square_with_queen", Entry(Table::ZONE_WEAK, 1)),
    ("knight_check", Entry(Table::SAFE_CHECK, 0)),
    ("bishop_check", Entry(Table::SAFE_CHECK, 1)),
    ("rook_check", Entry(Table::SAFE_CHECK, 2)),
    ("queen_check", Entry(Table::SAFE_CHECK, 3)),
    ("pawn_threat", Each(Table::PAWN_THREAT, |_| 1.0)),
    ("minor_on_pawn", Each(Table::MINOR_THREAT, |target| f64::from(target % 5 == 0))),
    ("minor_on_minor", Each(Table::MINOR_THREAT, |target| f64::from(matches!(target % 5, 1 | 2)))),
    ("minor_on_major", Each(Table::MINOR_THREAT, |target| f64::from(target % 5 > 2))),
    ("rook_on_pawn", Each(Table::ROOK_THREAT, |target| f64::from(target % 5 == 0))),
    ("rook_on_minor", Each(Table::ROOK_THREAT, |target| f64::from(matches!(target % 5, 1 | 2)))),
    ("rook_on_queen", Each(Table::ROOK_THREAT, |target| f64::from(target % 5 == 4))),
    ("hanging_pawn", Run(Table::HANGING, 0, &[1.0, 0.0, 1.0])),
    ("hanging_piece", Run(Table::HANGING, 1, &[1.0, 0.0, 1.0])),
    ("push_threat", Entry(Table::PUSH_THREAT, 0)),
    ("passed_safe_step", Run(Table::PASSED_SAFE_STEP, 0, &URGENCY)),
    ("passed_safe_path", Run(Table::PASSED_SAFE_PATH, 0, &URGENCY)),
];

/// By rank: a pawn's steps count for more the further it has come.
const ADVANCE: [f64; 8] = [0.0, 0.0, 0.25, 1.0, 2.25, 4.5, 8.0, 0.0];
/// By rank: how much it matters what helps or hinders a passed pawn.
const URGENCY: [f64; 8] = [0.0, 0.0, 0.0, 1.0, 2.0, 3.0, 4.0, 0.0];
/// By file.
const KING_WING: [f64; 8] = [0.6, 1.0, 0.6, 0.0, 0.0, 0.2, 1.0, 0.6];
/// From two attackers on: together they are worth more than apart.
const CROWD: [f64; 4] = [1.0, 3.0, 6.0, 9.0];

/// From -1.5 at the edge to 1.5 in the middle.
fn inward(line: i32) -> f64 {
    f64::from(line.min(7 - line)) - 1.5
}

fn centrality(file: i32, rank: i32) -> f64 {
    inward(file) + inward(rank)
}

fn at(file: i32, rank: i32) -> Square {
    Square::new((8 * rank + file) as u32)
}

fn diagonals(file: i32, rank: i32) -> Bitboard {
    attacks::bishop_attacks(at(file, rank), Bitboard::EMPTY)
}

fn reach(squares: Bitboard) -> f64 {
    squares.count() as f64
}

/// Zero at the usual number of squares and rising by one a square there, but steeper for a shut-in piece.
fn freedom(squares: usize, usual: f64) -> f64 {
    (usual + 2.0) * ((squares as f64 + 2.0) / (usual + 2.0)).ln()
}
