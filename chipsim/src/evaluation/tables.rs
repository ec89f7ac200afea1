//! The chip's evaluation memory, and the layout of the tables in it.

use crate::chess::{Board, Role};

/// The phase of a board that has all its pieces. A board with kings and pawns alone has phase 0.
pub const FULL_PHASE: i32 = 24;
pub(super) const PHASE_OF_ROLE: [i32; 6] = [0, 1, 1, 2, 4, 0];

/// How much of the middlegame is left on a board, from 0 to [`FULL_PHASE`].
pub fn phase(board: &Board) -> i32 {
    let of_role = |role| board.plane(role).count_ones() as i32 * PHASE_OF_ROLE[role as usize];
    Role::ALL.into_iter().map(of_role).sum::<i32>().min(FULL_PHASE)
}

/// Rounds towards zero, so that both colours get the same score.
pub(super) fn blend(middlegame: i64, endgame: i64, phase: i64) -> i32 {
    let full = i64::from(FULL_PHASE);
    ((middlegame * phase + endgame * (full - phase)) / full) as i32
}

/// A named run of entries in [`Tables`]. Squares and ranks count from the owner's side of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Table {
    /// The name that weights files use.
    pub name: &'static str,
    /// The number of the first entry.
    pub first: usize,
    /// How many entries it has.
    pub len: usize,
}

macro_rules! layout {
    ($($constant:ident $name:literal $len:literal $meaning:literal,)*) => {
        impl Table {
            layout!(@from 0; $($constant $name $len $meaning,)*);
            /// Every table, in the order of the memory.
            pub const ALL: &[Table] = &[$(Table::$constant),*];
        }
    };
    (@from $first:expr;) => { const END: usize = $first; };
    (@from $first:expr; $constant:ident $name:literal $len:literal $meaning:literal, $($rest:tt)*) => {
        #[doc = $meaning]
        pub const $constant: Table = Table { name: $name, first: $first, len: $len };
        layout!(@from Table::$constant.first + $len; $($rest)*);
    };
}

layout! {
    PIECE_SQUARE "piece_square" 384 "A piece, by role and square. It includes the piece's material.",
    BISHOP_PAIR "bishop_pair" 1 "Two bishops or more.",
    TEMPO "tempo" 1 "Being the side to move.",

    SUPPORTED "supported" 8 "A pawn that a pawn guards, by rank.",
    PHALANX "phalanx" 8 "A pawn beside a pawn, by rank.",
    BACKWARD "backward" 2 "A pawn left behind whose step is guarded: with an enemy pawn ahead, without.",
    RAMMED "rammed" 8 "A pawn that an enemy pawn stops, by rank.",
    CENTRE_CONTROL "centre_control" 1 "Each of the four centre squares that pawns attack.",
    KING_COVER "king_cover" 128 "By wing, and the pattern of own pawns on three files and two ranks ahead.",
    KING_STORM "king_storm" 3 "An enemy pawn on the king's three files, by ranks ahead.",
    PAWNLESS_LEAD "pawnless_lead" 3 "Without pawns: up an exchange, up a minor piece, only a minor piece.",
    KING_HUNT "king_hunt" 2 "A rook up, against no pawns: the kings' closeness, the loser's way from the centre.",
    OPPOSITE_BISHOPS "opposite_bishops" 1 "Each pawn, when the only pieces are bishops of unlike colours.",

    PASSED "passed" 8 "A passed pawn, by rank.",
    PASSED_CONNECTED "passed_connected" 8 "A passed pawn beside or guarded by a pawn, by rank.",
    CANDIDATE "candidate" 8 "A pawn with a free file and as many helpers as sentries, by rank.",
    PASSED_BLOCKED "passed_blocked" 8 "A passed pawn with a piece on its next square, by rank.",
    PASSED_OWN_KING "passed_own_king" 8 "Each step from its own king to that square, by rank.",
    PASSED_ENEMY_KING "passed_enemy_king" 8 "Each step from the enemy king to that square, by rank.",
    UNSTOPPABLE "unstoppable" 1 "Having a pawn that outruns an enemy who has no pieces.",

    DOUBLED "doubled" 4 "A pawn behind another, by files from the edge.",
    ISOLATED "isolated" 2 "A pawn with none on the next files: with an enemy pawn ahead, without.",
    ROOK_FILE "rook_file" 2 "A rook on a file without own pawns: half open, open.",
    ROOKS_DOUBLED "rooks_doubled" 1 "Two rooks on such a file.",
    ROOK_BEHIND_PASSER "rook_behind_passer" 1 "A rook behind a passed pawn of its own.",
    KING_FILE "king_file" 3 "Each of the king's three files without own, enemy or any pawns.",

    KNIGHT_MOBILITY "knight_mobility" 9 "A knight, by the safe squares that it reaches.",
    BISHOP_MOBILITY "bishop_mobility" 14 "A bishop, likewise.",
    ROOK_MOBILITY "rook_mobility" 15 "A rook, likewise.",
    QUEEN_MOBILITY "queen_mobility" 28 "A queen, likewise.",
    OUTPOST "outpost" 2 "A knight or a bishop on a guarded forward square that no pawn can attack.",
    MINOR_BEHIND_PAWN "minor_behind_pawn" 1 "A knight or bishop just behind a pawn.",
    BISHOP_PAWNS "bishop_pawns" 2 "Each own pawn on a bishop's colour, and each that is also blocked.",
    PIECE_PAWNS "piece_pawns" 4 "A knight, bishop, rook or queen, for each own pawn beyond five.",
    SPACE "space" 1 "Each safe square of the middle files behind own pawns.",
    ZONE_ATTACK "zone_attack" 4 "Each square near the enemy king that a knight, bishop, rook or queen attacks.",
    ZONE_ATTACKERS "zone_attackers" 12 "By having a queen, and how many pieces attack such squares, up to five.",
    ZONE_WEAK "zone_weak" 2 "Each attacked square that only the enemy king guards: without a queen, with.",
    SAFE_CHECK "safe_check" 4 "A knight, bishop, rook or queen can give check on an unguarded square.",
    PAWN_THREAT "pawn_threat" 2 "A piece that a pawn attacks: waiting, on the move.",
    MINOR_THREAT "minor_threat" 10 "What a knight or bishop attacks, by being on the move and its role.",
    ROOK_THREAT "rook_threat" 10 "What a rook attacks, likewise.",
    HANGING "hanging" 4 "By being on the move: an attacked pawn or piece that nothing guards.",
    PUSH_THREAT "push_threat" 1 "A piece that a safe pawn step would attack.",
    PASSED_SAFE_STEP "passed_safe_step" 8 "A passed pawn whose next square is empty and not attacked, by rank.",
    PASSED_SAFE_PATH "passed_safe_path" 8 "A passed pawn whose whole way is so, by rank.",
}

/// What the host loads into a chip: a middlegame and an endgame value, in centipawns, for every entry of
/// every [`Table`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tables(Box<[[i16; 2]; Tables::LEN]>);

impl Tables {
    /// The number of entries.
    pub const LEN: usize = Table::END;

    /// Tables that score every position 0.
    pub fn zero() -> Tables {
        Tables(Box::new([[0; 2]; Tables::LEN]))
    }

    /// Tables that count [`Role::worth`] and nothing else.
    pub fn material() -> Tables {
        let mut tables = Tables::zero();
        for role in Role::ALL {
            tables.0[Table::PIECE_SQUARE.first + 64 * role as usize..][..64].fill([role.worth() as i16; 2]);
        }
        tables
    }

    /// Every entry, as middlegame and endgame value.
    pub fn entries(&self) -> &[[i16; 2]] {
        &self.0[..]
    }

    /// Every entry, to be changed.
    pub fn entries_mut(&mut self) -> &mut [[i16; 2]] {
        &mut self.0[..]
    }

    /// The tables of a chip that knows no phase: both values of each entry are its blend for this board.
    pub fn fixed_at(&self, board: &Board) -> Tables {
        let phase = phase(board).into();
        let fix =
            |[middlegame, endgame]: [i16; 2]| [blend(middlegame.into(), endgame.into(), phase) as i16; 2];
        Tables(Box::new(self.0.map(fix)))
    }
}
