//! The frame by which a chip refuses one.

use super::field::Field;
use super::{Frame, FrameError, Kind};
use crate::chess::BoardError;

const CAUSE: Field = Field::new(0, 4, 4);

/// Every cause, by its number in the frame.
const CAUSES: [FrameError; 12] = [
    FrameError::Kind,
    FrameError::Sequence,
    FrameError::Field("passing file"),
    FrameError::Board(BoardError::Planes),
    FrameError::Board(BoardError::Kings),
    FrameError::Board(BoardError::PawnOnBackRank),
    FrameError::Board(BoardError::EnPassant),
    FrameError::Field("ply"),
    FrameError::Field("window"),
    FrameError::Field("first entry"),
    FrameError::Field("width"),
    FrameError::Field("first value"),
];

impl Frame {
    /// The answer to a frame that a chip cannot obey.
    pub fn of_refusal(error: FrameError) -> Frame {
        let mut frame = Frame::new(Kind::Refusal);
        CAUSE.write(&mut frame, CAUSES.iter().position(|&cause| cause == error).unwrap_or(0) as u64);
        frame
    }

    /// Why a chip refused a frame, if this is a refusal.
    #[inline]
    pub fn refusal(&self) -> Option<FrameError> {
        let cause = || CAUSES.get(CAUSE.read(self) as usize).copied().unwrap_or(FrameError::Field("cause"));
        matches!(self.layout(), Ok((Kind::Refusal, _))).then(cause)
    }
}
