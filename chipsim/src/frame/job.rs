//! The job frame.

use super::field::{Field, read_board, write_board};
use super::{Frame, FrameError, Kind};
use crate::chess::{Board, Depth, MAX_PLY, MoveCode, Score, Square, Window};
use crate::clock::Cycles;
use crate::settings::CaptureTrail;

const DEPTH: Field = Field::new(0, 9, 5);
const EXHAUSTIVE: Field = Field::new(0, 14, 1);
const PLY: Field = Field::new(0, 16, 8);
const HORIZON: Field = Field::new(0, 24, 8);
const HINT: Field = Field::new(0, 32, 16);
const LAST_CAPTURE: Field = Field::new(0, 48, 7);
const ALPHA: Field = Field::new(5, 0, 16);
const BETA: Field = Field::new(5, 16, 16);
const ROOT_SCORE: Field = Field::new(5, 32, 16);
const TAG: Field = Field::new(5, 48, 16);
const BUDGET: Field = Field::new(6, 0, 32);
const EARLIER: [Field; 2] = [Field::new(6, 32, 16), Field::new(6, 48, 16)];
const CYCLE_LIMIT: Field = Field::new(7, 0, 64);

impl Frame {
    /// The ply of the position, if this is a job.
    #[inline]
    pub(crate) fn job_ply(&self) -> Option<usize> {
        matches!(self.layout(), Ok((Kind::Job, _))).then(|| PLY.read(self) as usize)
    }
}

/// A position for the chip to search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Job {
    /// The position. The side that has just moved must not be in check.
    pub board: Board,
    /// The plies to search at full width, 0 to 31.
    pub depth: Depth,
    /// The window.
    pub window: Window,
    /// The position's distance from the host's root, by which mates are counted.
    pub ply: usize,
    /// The host's number for the job, which the reply repeats.
    pub tag: u16,
    /// The most positions to search; 0 sets no budget.
    pub budget: u32,
    /// The last cycle of the search. Loading and one more cycle always run, and the reply follows.
    pub cycle_limit: Option<Cycles>,
    /// A move to try first.
    pub hint: MoveCode,
    /// Whether to prune and reduce nothing, whatever the chip's switches.
    pub exhaustive: bool,
    /// For the recapture extension: where the move before the job captured.
    pub last_capture: Option<Square>,
    /// For the recapture extension: the nominal depth of the host's search, as a ply.
    pub horizon: usize,
    /// For the recapture extension: the root's score, as this position's mover sees it.
    pub root_score: Score,
    /// For pruning: the evaluations two plies and one ply before, each for its own mover.
    pub earlier: [Score; 2],
}

impl Job {
    /// A job at ply 0, with no limits and no help from the host.
    #[inline]
    pub fn new(board: Board, depth: Depth, window: Window) -> Job {
        Job {
            board,
            depth,
            window,
            ply: 0,
            tag: 0,
            budget: 0,
            cycle_limit: None,
            hint: MoveCode::NONE,
            exhaustive: false,
            last_capture: None,
            horizon: 0,
            root_score: Score::DRAW,
            earlier: [-Score::INFINITE; 2],
        }
    }

    /// The job that a cancel frame in this cycle makes of it.
    pub fn stopped_at(self, cycle: Cycles) -> Job {
        Job { cycle_limit: Some(self.cycle_limit.map_or(cycle, |limit| limit.min(cycle))), ..self }
    }

    pub(crate) fn trail(&self) -> CaptureTrail {
        CaptureTrail::default().then(self.last_capture)
    }

    #[inline]
    pub(super) fn encode(&self) -> Frame {
        let mut frame = Frame::new(Kind::Job);
        write_board(&mut frame, &self.board);
        DEPTH.write(&mut frame, self.depth.0.clamp(0, 31) as u64);
        EXHAUSTIVE.write(&mut frame, self.exhaustive);
        PLY.write(&mut frame, self.ply.min(255) as u64);
        HORIZON.write(&mut frame, self.horizon.min(255) as u64);
        HINT.write(&mut frame, self.hint.0);
        LAST_CAPTURE.write_optional(&mut frame, self.last_capture.map(|square| square.index() as u64));
        ALPHA.write_score(&mut frame, self.window.alpha);
        BETA.write_score(&mut frame, self.window.beta);
        ROOT_SCORE.write_score(&mut frame, self.root_score);
        TAG.write(&mut frame, self.tag);
        BUDGET.write(&mut frame, self.budget);
        EARLIER[0].write_score(&mut frame, self.earlier[0]);
        EARLIER[1].write_score(&mut frame, self.earlier[1]);
        CYCLE_LIMIT.write_optional(&mut frame, self.cycle_limit.map(|cycles| cycles.0));
        frame
    }

    #[inline]
    pub(super) fn decode(frame: &Frame) -> Result<Job, FrameError> {
        let job = Job {
            board: read_board(frame)?,
            depth: Depth(DEPTH.read(frame) as i32),
            window: Window { alpha: ALPHA.read_score(frame), beta: BETA.read_score(frame) },
            ply: PLY.read(frame) as usize,
            tag: TAG.read(frame) as u16,
            budget: BUDGET.read(frame) as u32,
            cycle_limit: CYCLE_LIMIT.read_optional(frame).map(Cycles),
            hint: HINT.read_move(frame),
            exhaustive: EXHAUSTIVE.read(frame) == 1,
            last_capture: LAST_CAPTURE.read_optional(frame).map(|index| Square::new(index as usize)),
            horizon: HORIZON.read(frame) as usize,
            root_score: ROOT_SCORE.read_score(frame),
            earlier: [EARLIER[0].read_score(frame), EARLIER[1].read_score(frame)],
        };
        if job.ply >= MAX_PLY {
            return Err(FrameError::Field("ply"));
        }
        if job.window.alpha >= job.window.beta {
            return Err(FrameError::Field("window"));
        }
        Ok(job)
    }
}
