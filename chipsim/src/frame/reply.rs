//! The frames that a chip sends.

use super::field::Field;
use super::{Frame, FrameError, Kind};
use crate::chess::{Bound, MoveCode, Score};
use crate::clock::Cycles;

const ENDING: Field = Field::new(0, 4, 2);
const BOUND: Field = Field::new(0, 6, 2);
const SCORE: Field = Field::new(0, 16, 16);
const MOVE: Field = Field::new(0, 32, 16);
const TAG: Field = Field::new(0, 48, 16);
const POSITIONS: Field = Field::new(1, 0, 64);
const CYCLES: Field = Field::new(2, 0, 64);
const MOVE_CYCLES: Field = Field::new(0, 4, 28);

/// How a job ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It was searched to the end. Only then do score, bound and move mean anything.
    Searched,
    /// It spent its budget of positions.
    OverBudget,
    /// It was stopped from outside, or at its cycle limit.
    Cancelled,
}

/// A chip's answer to a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reply {
    /// The job's tag.
    pub tag: u16,
    /// How the job ended.
    pub ending: Ending,
    /// The score, for the job's mover.
    pub score: Score,
    /// Where the score lies against the job's window.
    pub bound: Bound,
    /// The move that raised alpha last, if any did.
    pub best: MoveCode,
    /// The positions that the chip made.
    pub positions: u64,
    /// The cycles that the job took.
    pub cycles: Cycles,
}

impl Reply {
    /// The answer to a job that was cancelled after so many cycles.
    pub fn cancelled(tag: u16, cycles: Cycles) -> Reply {
        let (score, bound, best) = (Score::DRAW, Bound::Upper, MoveCode::NONE);
        Reply { tag, ending: Ending::Cancelled, score, bound, best, positions: 0, cycles }
    }

    /// Packs the reply.
    #[inline]
    pub fn encode(&self) -> Frame {
        let mut frame = Frame::new(Kind::Reply);
        ENDING.write(&mut frame, self.ending as u64);
        BOUND.write(&mut frame, self.bound as u64);
        SCORE.write_score(&mut frame, self.score);
        MOVE.write(&mut frame, self.best.0);
        TAG.write(&mut frame, self.tag);
        POSITIONS.write(&mut frame, self.positions);
        CYCLES.write(&mut frame, self.cycles.0);
        frame
    }

    /// Unpacks a reply.
    ///
    /// # Errors
    /// If the frame is of another kind, or a field is out of range.
    #[inline]
    pub fn decode(frame: &Frame) -> Result<Reply, FrameError> {
        const ENDINGS: [Ending; 3] = [Ending::Searched, Ending::OverBudget, Ending::Cancelled];
        if frame.layout()?.0 != Kind::Reply {
            return Err(FrameError::Kind);
        }
        Ok(Reply {
            tag: TAG.read(frame) as u16,
            ending: *ENDINGS.get(ENDING.read(frame) as usize).ok_or(FrameError::Field("ending"))?,
            score: SCORE.read_score(frame),
            bound: *Bound::ALL.get(BOUND.read(frame) as usize).ok_or(FrameError::Field("bound"))?,
            best: MOVE.read_move(frame),
            positions: POSITIONS.read(frame),
            cycles: Cycles(CYCLES.read(frame)),
        })
    }
}

impl Frame {
    /// Packs the answer to a request for the next move.
    #[inline(always)]
    pub fn of_move(code: MoveCode, cycles: Cycles) -> Frame {
        let mut frame = Frame::new(Kind::Move);
        MOVE.write(&mut frame, code.0);
        MOVE_CYCLES.write(&mut frame, cycles.0);
        frame
    }

    /// Unpacks the answer to a request for the next move: the move, or [`MoveCode::NONE`] if there is no
    /// other, and the cycles that finding it took.
    ///
    /// # Errors
    /// If the frame is of another kind.
    #[inline]
    pub fn to_move(&self) -> Result<(MoveCode, Cycles), FrameError> {
        match self.layout()?.0 {
            Kind::Move => Ok((MOVE.read_move(self), Cycles(MOVE_CYCLES.read(self)))),
            _ => Err(FrameError::Kind),
        }
    }
}
