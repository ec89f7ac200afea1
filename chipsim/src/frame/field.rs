//! Fields at fixed offsets, and the board as four planes.

use bitvec::index::{BitEnd, BitIdx};
use bitvec::order::{BitOrder, Lsb0};

use super::{Frame, FrameError};
use crate::chess::{Board, Color, MoveCode, Score};

/// Some bits of one word of a frame.
#[derive(Clone, Copy)]
pub(super) struct Field {
    word: usize,
    first_bit: usize,
    width: usize,
}

pub(super) const KIND: Field = Field::new(0, 0, 4);
const TURN: Field = Field::new(0, 4, 1);
const PASSING_FILE: Field = Field::new(0, 5, 4);
/// The board's planes follow the first word.
const PLANES: std::ops::Range<usize> = 1..5;

impl Field {
    pub const fn new(word: usize, first_bit: usize, width: usize) -> Field {
        Field { word, first_bit, width }
    }

    #[inline(always)]
    pub fn write(self, frame: &mut Frame, value: impl Into<u64>) {
        let word = &mut frame.0[self.word];
        *word = *word & !self.mask() | value.into() << self.first_bit & self.mask();
    }

    #[inline(always)]
    pub fn read(self, frame: &Frame) -> u64 {
        (frame.0[self.word] & self.mask()) >> self.first_bit
    }

    /// A mask folds to a constant. `BitField`'s loads and stores do not, and took 8% of a selective search.
    #[inline(always)]
    fn mask(self) -> u64 {
        let (first, end) =
            (BitIdx::<u64>::new(self.first_bit as u8).ok(), BitEnd::new((self.first_bit + self.width) as u8));
        Lsb0::mask(first, end).into_inner()
    }

    /// Zero stands for nothing, and any other value is stored plus one.
    #[inline(always)]
    pub fn write_optional(self, frame: &mut Frame, value: Option<u64>) {
        self.write(frame, value.map_or(0, |value| value.saturating_add(1)));
    }

    #[inline(always)]
    pub fn read_optional(self, frame: &Frame) -> Option<u64> {
        self.read(frame).checked_sub(1)
    }

    #[inline(always)]
    pub fn write_score(self, frame: &mut Frame, score: Score) {
        self.write(frame, score.0 as u16);
    }

    #[inline(always)]
    pub fn read_score(self, frame: &Frame) -> Score {
        Score((self.read(frame) as i16).into())
    }

    #[inline(always)]
    pub fn read_move(self, frame: &Frame) -> MoveCode {
        MoveCode(self.read(frame) as u16)
    }
}

#[inline(always)]
pub(super) fn write_board(frame: &mut Frame, board: &Board) {
    TURN.write(frame, board.turn == Color::Black);
    PASSING_FILE.write_optional(frame, board.passing_file().map(|file| file as u64));
    frame.0[PLANES].copy_from_slice(&board.packed());
}

#[inline(always)]
pub(super) fn read_board(frame: &Frame) -> Result<Board, FrameError> {
    let [_, black, ones, twos, fours, ..] = frame.0;
    let passing_file = PASSING_FILE.read_optional(frame).map(|file| file as usize);
    if passing_file > Some(7) {
        return Err(FrameError::Field("passing file"));
    }
    // The unused number 7 lands in several planes, and is refused as an overlap.
    let roles = [
        ones & !twos & !fours,
        twos & !ones & !fours,
        ones & twos,
        fours & !ones & !twos,
        ones & fours,
        twos & fours,
    ];
    let turn = if TURN.read(frame) == 0 { Color::White } else { Color::Black };
    Ok(Board::new(roles, black, turn, passing_file)?)
}
