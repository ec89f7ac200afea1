//! What the pawns and kings decide, remembered because most moves leave them alone. The cache only speeds
//! the simulation up: it compares whole planes, so it never changes a score.

use super::sink::{Packed, Sink, Sum};
use super::tables::Tables;
use super::view::{View, files_of};
use super::{Units, files, passed_pawns, pawn_structure};
use crate::array::Array;
use crate::chess::{Board, Color, Role};

const ENTRIES: usize = 1 << 14;

/// What the other terms need to know about the pawns, as one side sees it.
#[derive(Clone, Copy)]
pub(super) struct PawnFacts {
    pub passed: u64,
    pub own_files: u8,
    pub enemy_files: u8,
}

/// The same for both sides.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pawns {
    passed: u64,
    files: [u8; 2],
}

impl Pawns {
    /// Puts the terms that depend on pawns alone into `sink`.
    #[inline(always)]
    pub fn survey(board: &Board, units: Units, sink: &mut impl Sink) -> Pawns {
        let (white, black) = View::both(board);
        for view in [white, black] {
            if units.pawn_structure {
                pawn_structure::pawns(view, sink);
            }
            if units.passed_pawns {
                passed_pawns::pawns(view, sink);
            }
            if units.files {
                files::pawns(view, sink);
            }
        }
        Pawns {
            passed: passed_pawns::find(white) | passed_pawns::find(black).swap_bytes(),
            files: [files_of(white.own(Role::Pawn)), files_of(black.own(Role::Pawn))],
        }
    }

    /// Puts the terms that depend on pawns and kings into `sink`.
    #[inline(always)]
    pub fn meet_kings(self, board: &Board, units: Units, sink: &mut impl Sink) {
        let (white, black) = View::both(board);
        let (white_facts, black_facts) = self.facts(white, black);
        if units.pawn_structure {
            pawn_structure::king_cover(white, sink);
            pawn_structure::king_cover(black, sink);
        }
        if units.passed_pawns && self.has_passed() {
            passed_pawns::kings(white, white_facts.passed, sink);
            passed_pawns::kings(black, black_facts.passed, sink);
        }
        if units.files {
            files::king(white, white_facts, sink);
            files::king(black, black_facts, sink);
        }
    }

    pub fn has_passed(self) -> bool {
        self.passed != 0
    }

    /// White's facts and Black's.
    pub fn facts(self, white: View, black: View) -> (PawnFacts, PawnFacts) {
        let of = |view: View, own_files, enemy_files| PawnFacts {
            passed: view.facing(self.passed) & view.own_side(),
            own_files,
            enemy_files,
        };
        (of(white, self.files[0], self.files[1]), of(black, self.files[1], self.files[0]))
    }
}

/// The default is the right entry for a board without pawns.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct Entry {
    /// All pawns, and White's.
    planes: [u64; 2],
    total: Packed,
    pawns: Pawns,
    /// The kings that last met these pawns, likewise.
    kings: [u64; 2],
    kings_total: Packed,
}

/// What an entry is compared by: the planes of the pawns, and those of the kings.
#[inline(always)]
fn keys(board: &Board, white: u64) -> ([u64; 2], [u64; 2]) {
    let planes_of = |role| [board.plane(role), board.plane(role) & white];
    (planes_of(Role::Pawn), planes_of(Role::King))
}

impl Entry {
    #[inline(always)]
    fn renew(&mut self, board: &Board, units: Units, values: &[Packed; Tables::LEN]) {
        let (planes, kings) = keys(board, board.side(Color::White));
        if self.planes != planes {
            let mut sum = Sum { values, total: 0 };
            self.pawns = Pawns::survey(board, units, &mut sum);
            (self.planes, self.total) = (planes, sum.total);
        }
        let mut sum = Sum { values, total: 0 };
        self.pawns.meet_kings(board, units, &mut sum);
        (self.kings, self.kings_total) = (kings, sum.total);
    }
}

#[derive(Clone, Debug)]
pub(super) struct PawnCache {
    entries: Box<[Entry]>,
    /// Tables arrive in dozens of frames, and only the first needs to clear anything.
    is_used: bool,
}

impl PawnCache {
    pub fn new() -> PawnCache {
        PawnCache { entries: Box::new([Entry::default()]), is_used: false }
    }

    /// The cache gets its room only now, since an evaluator with a network never needs it.
    pub fn clear(&mut self) {
        if self.entries.len() < ENTRIES {
            self.entries = vec![Entry::default(); ENTRIES].into();
        } else if self.is_used {
            self.entries.fill(Entry::default());
        }
        self.is_used = false;
    }

    /// Does what [`Pawns::survey`] and [`Pawns::meet_kings`] do.
    #[inline(always)]
    pub fn survey<A: Array>(&mut self, board: &Board, white: u64, units: Units, sum: &mut Sum) -> Pawns {
        let (planes, kings) = keys(board, white);
        let hash = (planes[0] ^ planes[1].rotate_left(29)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        let slot = (hash * self.entries.len() as u64) >> 32;
        let entry = &mut self.entries[slot as usize];
        let differ = |[a, b]: [u64; 2], [c, d]: [u64; 2]| a ^ c | b ^ d;
        if differ(entry.planes, planes) | differ(entry.kings, kings) != 0 {
            let values = sum.values;
            A::call(
                #[inline(always)]
                || entry.renew(board, units, values),
            );
            self.is_used = true;
        }
        sum.total += entry.total + entry.kings_total;
        entry.pawns
    }
}
