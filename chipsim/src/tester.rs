//! The generator without its search engine, as it sat on its tester in 1986: it holds the host's line, and
//! gives one legal move for each request.

use crate::array::Array;
use crate::clock::Clock;
use crate::generator::{Captures, Quiets, Reach, first_victim, recall};
use crate::moves::Move;
use crate::probe::Probe;
use crate::{Board, Frame, FrameError, MAX_PLY, Masking, MoveCode, Reason, Request, State};

#[derive(Default)]
pub(crate) struct Tester {
    line: Vec<Board>,
}

impl Tester {
    pub fn holding(board: Board) -> Tester {
        Tester { line: vec![board] }
    }

    /// Obeys a frame that has been read, and returns the answer if its kind has one.
    pub fn obey<A: Array>(
        &mut self,
        request: Request,
        masking: Masking,
        clock: &mut Clock<impl Probe>,
    ) -> Result<Option<Frame>, FrameError> {
        match request {
            Request::SetPosition { board, is_root } => {
                if is_root {
                    self.line.clear();
                }
                self.push::<A>(board, clock)?;
            }
            Request::Make(code) => {
                let mut board = *self.line.last().ok_or(FrameError::Sequence)?;
                clock.enter(State::Recall);
                board.make(recall::<A>(&board, code).ok_or(FrameError::Sequence)?);
                clock.enter(State::Make);
                self.push::<A>(board, clock)?;
            }
            Request::Unmake => {
                self.line.pop().ok_or(FrameError::Sequence)?;
                clock.enter(State::Unmake);
            }
            Request::NextMove { after, captures_only } => {
                let code = self.next_move::<A>(after, captures_only, masking, clock)?;
                clock.enter(State::Word);
                clock.probe.name(code);
                return Ok(Some(Frame::of_move(code, clock.ledger.total())));
            }
            _ => return Err(FrameError::Kind),
        }
        Ok(None)
    }

    /// The king flag tests the board.
    fn push<A: Array>(&mut self, board: Board, clock: &mut Clock<impl Probe>) -> Result<(), FrameError> {
        clock.enter(State::FindVictim);
        if self.line.len() > MAX_PLY || A::king_flag(&board) {
            return Err(FrameError::Sequence);
        }
        self.line.push(board);
        Ok(())
    }

    /// Each candidate is made, tested by the king flag, and unmade, so that the host sees only legal moves.
    fn next_move<A: Array>(
        &self,
        after: MoveCode,
        captures_only: bool,
        masking: Masking,
        clock: &mut Clock<impl Probe>,
    ) -> Result<MoveCode, FrameError> {
        let board = self.line.last().ok_or(FrameError::Sequence)?;
        let reach = Reach::all::<A>(board);
        let mut captures = Some(Captures::new(board, reach, masking, !captures_only));
        let mut quiets = (!captures_only).then(|| Quiets::new::<A>(board, reach, masking));
        if after == MoveCode::NONE {
            clock.enter(State::FindVictim);
            clock
                .probe
                .look(|| reach.look_up::<A>(board, u64::MAX, if captures_only { 0 } else { u64::MAX }));
        } else {
            clock.enter(State::Recall);
            clock.probe.name(after);
            let last = recall::<A>(board, after).ok_or(FrameError::Sequence)?;
            if last.is_quiet() {
                captures = None;
                quiets.iter_mut().for_each(|quiets| quiets.resume_after::<A>(board, last));
            } else {
                captures.iter_mut().for_each(|captures| captures.resume_after::<A>(board, last));
            }
        }
        while let Some(m) = captures.as_mut().and_then(|captures| captures.next::<A>(board, clock)) {
            if is_legal::<A>(board, m, clock) {
                return Ok(m.code());
            }
        }
        while let Some(m) = quiets.as_mut().and_then(|quiets| quiets.next::<A>(board, clock)) {
            if is_legal::<A>(board, m, clock) {
                return Ok(m.code());
            }
        }
        Ok(MoveCode::NONE)
    }
}

fn is_legal<A: Array>(board: &Board, m: Move, clock: &mut Clock<impl Probe>) -> bool {
    let mut after = *board;
    after.make(m);
    clock.probe.show(|signals| signals.board = Some(after));
    clock.enter(State::Make);
    clock.probe.name(m.code());
    first_victim::<A>(&after, clock);
    clock.probe.show(|signals| signals.board = Some(*board));
    clock.enter(State::Unmake);
    clock.probe.name(m.code());
    let is_flagged = A::king_flag(&after);
    if is_flagged {
        clock.probe.explain(Reason::Illegal);
    }
    !is_flagged
}
