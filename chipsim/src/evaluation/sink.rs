//! Where the units put what they find: into a sum when playing, into a vector when tuning.

use super::tables::{FULL_PHASE, Tables, blend};

// An endgame value, a middlegame value and a phase share one word, so that one addition sums all three.
// Each value has room for 4,096 entries of any size, and the phase for a board full of queens.
const MIDDLEGAME_SHIFT: u32 = 8;
const ENDGAME_SHIFT: u32 = 36;

pub(super) type Packed = i64;

pub(super) fn pack([middlegame, endgame]: [i16; 2]) -> Packed {
    (i64::from(endgame) << ENDGAME_SHIFT) + (i64::from(middlegame) << MIDDLEGAME_SHIFT)
}

pub(super) fn endgame(word: Packed) -> i64 {
    // A negative middlegame value has borrowed one from the endgame value.
    (word + (1 << (ENDGAME_SHIFT - 1))) >> ENDGAME_SHIFT
}

/// Whether an entry's two values differ.
pub(super) fn is_tapered(entry: Packed) -> bool {
    entry != pack([endgame(entry) as i16; 2])
}

/// Blends a word's two values by its own phase.
pub(super) fn centipawns(word: Packed) -> i32 {
    let middlegame = word << (64 - ENDGAME_SHIFT) >> (64 - ENDGAME_SHIFT + MIDDLEGAME_SHIFT);
    blend(middlegame, endgame(word), (word & ((1 << MIDDLEGAME_SHIFT) - 1)).min(FULL_PHASE.into()))
}

pub(super) trait Sink {
    /// Counts an entry for White, or for Black if `count` is negative.
    fn add(&mut self, entry: usize, count: i32);
}

pub(super) struct Sum<'a> {
    pub values: &'a [Packed; Tables::LEN],
    pub total: Packed,
}

impl Sink for Sum<'_> {
    fn add(&mut self, entry: usize, count: i32) {
        self.total += self.values[entry] * i64::from(count);
    }
}

impl Sink for [i32; Tables::LEN] {
    fn add(&mut self, entry: usize, count: i32) {
        self[entry] += count;
    }
}
