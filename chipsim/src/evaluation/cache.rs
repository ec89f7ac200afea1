//! What the pawns alone decide, remembered because most moves leave them alone. The cache only speeds the
//! simulation up: it compares whole planes, so it never changes a score.

use super::sink::{Packed, Sink, Sum};
use super::tables::Tables;
use super::view::{View, files_of};
use super::{Units, files, passed_pawns, pawn_structure};
use crate::{Board, Color, Role};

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

    /// White's facts and Black's.
    #[inline(always)]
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
struct Entry {
    planes: [u64; 2],
    total: Packed,
    pawns: Pawns,
}

#[derive(Clone, Debug)]
pub(super) struct PawnCache {
    entries: Box<[Entry]>,
    /// Tables arrive in dozens of frames, and only the first needs to clear anything.
    is_used: bool,
}

impl PawnCache {
    pub fn new(bytes: usize) -> PawnCache {
        PawnCache {
            entries: vec![Entry::default(); (bytes / size_of::<Entry>()).max(1)].into(),
            is_used: false,
        }
    }

    pub fn clear(&mut self) {
        if std::mem::take(&mut self.is_used) {
            self.entries.fill(Entry::default());
        }
    }

    /// Does what [`Pawns::survey`] does.
    #[inline(always)]
    pub fn survey(&mut self, board: &Board, units: Units, sum: &mut Sum) -> Pawns {
        let pawns = board.plane(Role::Pawn);
        let planes = [pawns, pawns & board.side(Color::White)];
        let hash = (planes[0] ^ planes[1].rotate_left(29)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        let slot = (hash * self.entries.len() as u64) >> 32;
        let entry = &mut self.entries[slot as usize];
        if (entry.planes[0] != planes[0]) | (entry.planes[1] != planes[1]) {
            *entry = miss(board, planes, units, sum.values);
            self.is_used = true;
        }
        sum.total += entry.total;
        entry.pawns
    }
}

#[inline(never)]
fn miss(board: &Board, planes: [u64; 2], units: Units, values: &[Packed; Tables::LEN]) -> Entry {
    let mut sum = Sum { values, total: 0 };
    let pawns = Pawns::survey(board, units, &mut sum);
    Entry { planes, total: sum.total, pawns }
}
