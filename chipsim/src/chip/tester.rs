//! The generator without its search engine, as it sat on its tester in 1986: it holds the host's line, and
//! gives one legal move for each request.

use crate::array::Array;
use crate::chess::{Board, MAX_PLY, Move, MoveCode};
use crate::clock::{Clock, Probe, Reason, State};
use crate::frame::{FrameError, Request};
use crate::generator::{Captures, Quiets, Reach, first_victim, recall};
use crate::settings::Masking;

#[derive(Default)]
pub(crate) struct Tester {
    /// The first `length` hold the host's line. The others are kept for their room.
    plies: Vec<Ply>,
    length: usize,
}

struct Ply {
    board: Board,
    /// The last move given, with the request's flag. The generators stand just after it.
    given: Option<(Move, bool)>,
    captures: Option<Captures>,
    quiets: Option<Quiets>,
}

impl Tester {
    pub fn holding(board: Board) -> Tester {
        Tester { plies: vec![Ply::new(board)], length: 1 }
    }

    /// Obeys a frame that has been read, and returns the move that answers it if its kind has one.
    #[inline(always)]
    pub fn obey<A: Array>(
        &mut self,
        request: Request,
        masking: Masking,
        clock: &mut Clock<impl Probe>,
    ) -> Result<Option<MoveCode>, FrameError> {
        match request {
            Request::SetPosition { board, is_root } => {
                if is_root {
                    self.length = 0;
                }
                self.push(board, A::king_flag(&board), clock)?;
            }
            Request::Make(code) => {
                let top = self.top()?;
                clock.enter(State::Recall);
                let given = top.given.map(|(m, _)| m).filter(|m| A::REMEMBERS && m.code() == code);
                let m = given.or_else(|| recall::<A>(&top.board, code)).ok_or(FrameError::Sequence)?;
                let board = top.board.after::<A>(m);
                clock.enter(State::Make);
                self.push(board, given.is_none() && A::king_flag(&board), clock)?;
            }
            Request::Unmake => {
                self.length = self.length.checked_sub(1).ok_or(FrameError::Sequence)?;
                clock.enter(State::Unmake);
            }
            Request::NextMove { after, captures_only } => {
                let code = self.top()?.next_move::<A>(after, captures_only, masking, clock)?;
                clock.enter(State::Word);
                clock.probe.name(code);
                return Ok(Some(code));
            }
            _ => return Err(FrameError::Kind),
        }
        Ok(None)
    }

    #[inline(always)]
    fn top(&mut self) -> Result<&mut Ply, FrameError> {
        self.plies[..self.length].last_mut().ok_or(FrameError::Sequence)
    }

    /// The king flag tests the board.
    #[inline(always)]
    fn push(
        &mut self,
        board: Board,
        is_flagged: bool,
        clock: &mut Clock<impl Probe>,
    ) -> Result<(), FrameError> {
        clock.enter(State::FindVictim);
        if self.length > MAX_PLY || is_flagged {
            return Err(FrameError::Sequence);
        }
        match self.plies.get_mut(self.length) {
            Some(ply) => (ply.board, ply.given) = (board, None),
            None => self.plies.push(Ply::new(board)),
        }
        self.length += 1;
        Ok(())
    }
}

impl Ply {
    fn new(board: Board) -> Ply {
        Ply { board, given: None, captures: None, quiets: None }
    }

    /// Each candidate is made, tested by the king flag, and unmade, so that the host sees only legal moves.
    #[inline(always)]
    fn next_move<A: Array>(
        &mut self,
        after: MoveCode,
        captures_only: bool,
        masking: Masking,
        clock: &mut Clock<impl Probe>,
    ) -> Result<MoveCode, FrameError> {
        clock.enter(if after == MoveCode::NONE { State::FindVictim } else { State::Recall });
        let goes_on = |(m, flag): (Move, bool)| A::REMEMBERS && m.code() == after && flag == captures_only;
        if !self.given.take().is_some_and(goes_on) {
            self.start_after::<A>(after, captures_only, masking, clock)?;
        }
        loop {
            let m = match (&mut self.captures, &mut self.quiets) {
                (Some(captures), _) => captures.next::<A>(&self.board, clock),
                (None, Some(quiets)) => quiets.next::<A>(&self.board, clock),
                (None, None) => None,
            };
            match m {
                Some(m) if is_legal::<A>(&self.board, m, clock) => {
                    self.given = Some((m, captures_only));
                    return Ok(m.code());
                }
                None if self.captures.take().is_none() => return Ok(MoveCode::NONE),
                _ => {}
            }
        }
    }

    /// Sets the generators as they stand after a move, or before the first.
    #[inline(always)]
    fn start_after<A: Array>(
        &mut self,
        after: MoveCode,
        captures_only: bool,
        masking: Masking,
        clock: &mut Clock<impl Probe>,
    ) -> Result<(), FrameError> {
        let (board, reach) = (&self.board, Reach::all::<A>(&self.board));
        let captures = self.captures.insert(Captures::new(board, reach, masking, !captures_only));
        self.quiets = if captures_only { None } else { Some(Quiets::new::<A>(board, reach, masking)) };
        if after == MoveCode::NONE {
            clock
                .probe
                .look(|| reach.look_up::<A>(board, u64::MAX, if captures_only { 0 } else { u64::MAX }));
            return Ok(());
        }
        clock.probe.name(after);
        let last = recall::<A>(board, after).ok_or(FrameError::Sequence)?;
        if last.is_quiet() {
            self.captures = None;
            self.quiets.iter_mut().for_each(|quiets| quiets.resume_after::<A>(board, last));
        } else {
            captures.resume_after::<A>(board, last);
        }
        Ok(())
    }
}

#[inline(always)]
fn is_legal<A: Array>(board: &Board, m: Move, clock: &mut Clock<impl Probe>) -> bool {
    let after = board.after::<A>(m);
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
