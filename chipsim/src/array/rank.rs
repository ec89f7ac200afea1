//! The fixed rank of the squares, which breaks the arbiter's ties: ring by ring from the centre, and
//! within a ring from a1 towards h8.

use crate::chess::Square;

/// The central 2x2, 4x4 and 6x6 squares.
pub(crate) const CENTRES: [u64; 3] = [0x0000_0018_1800_0000, 0x0000_3c3c_3c3c_0000, 0x007e_7e7e_7e7e_7e00];

/// Lower is earlier.
pub(crate) const fn place(square: Square) -> usize {
    const fn from_centre(line: usize) -> usize {
        if line < 4 { 3 - line } else { line - 4 }
    }
    let (across, along) = (from_centre(square.file()), from_centre(square.rank()));
    let ring = if across > along { across } else { along };
    ring * 64 + square.index()
}

/// The squares that come after one.
pub(crate) fn after(square: Square) -> u64 {
    static AFTER: [u64; 64] = {
        let mut table = [0; 64];
        let mut pair = 0;
        while pair < 64 * 64 {
            let (square, other) = (Square::new(pair / 64), Square::new(pair % 64));
            if place(other) > place(square) {
                table[square.index()] |= other.bit();
            }
            pair += 1;
        }
        table
    };
    AFTER[square.index()]
}
