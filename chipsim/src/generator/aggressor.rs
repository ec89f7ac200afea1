//! Find aggressor: the pieces that answer one victim, cheapest first.

use super::mask::aggressors_after;
use crate::array::Array;
use crate::chess::{BACK_RANKS, Board, Move, MoveCode, Role, Square};
use crate::clock::{Clock, LookUp, Probe, State};
use crate::settings::Masking;

/// The look-ups for one victim.
#[derive(Clone, Copy)]
pub(super) struct Aggressors {
    /// The array gives the same answers at every look-up, so the model asks it once.
    answers: u64,
    /// The stack's word: the squares not yet picked.
    enabled: u64,
    pub last: Move,
}

impl Aggressors {
    /// The first look-up. A square that was reached always has an answer.
    #[inline(always)]
    pub fn first<A: Array, const TACTICAL: bool>(
        board: &Board,
        victim: (Square, Option<Role>),
        answers: u64,
        clock: &mut Clock<impl Probe>,
    ) -> Aggressors {
        let last = cheapest_move::<A, TACTICAL>(board, answers, victim);
        clock.probe.show(|signals| (signals.aggressor, signals.mask) = (last.from, 0));
        clock.enter(State::FindAggressor);
        clock.probe.name(last.code());
        clock.probe.look(|| LookUp::for_aggressor::<A>(board, last.victim, answers));
        Aggressors { answers, enabled: !last.from.bit(), last }
    }

    /// The state after `last`, known from that move alone.
    pub fn after(board: &Board, answers: u64, last: Move) -> Aggressors {
        Aggressors { answers, enabled: aggressors_after(board, last), last }
    }

    #[inline(always)]
    pub fn next<A: Array, const TACTICAL: bool>(
        &mut self,
        board: &Board,
        masking: Masking,
        clock: &mut Clock<impl Probe>,
    ) -> Option<Move> {
        let enabled = if masking.rebuilds::<A>() { aggressors_after(board, self.last) } else { self.enabled };
        let (answers, left) = (self.answers, self.answers & enabled);
        clock.probe.show(|signals| signals.mask = answers & !left);
        if left == 0 {
            clock.enter(State::FindAggressor);
            clock.probe.look(|| LookUp::for_aggressor::<A>(board, self.last.victim, left));
            return None;
        }
        self.last = cheapest_move::<A, TACTICAL>(board, left, (self.last.victim, self.last.captured));
        self.enabled &= !self.last.from.bit();
        let from = self.last.from;
        clock.probe.show(|signals| signals.aggressor = from);
        clock.enter(State::FindAggressor);
        clock.probe.name(self.last.code());
        clock.probe.look(|| LookUp::for_aggressor::<A>(board, self.last.victim, left));
        Some(self.last)
    }
}

#[inline(always)]
fn cheapest_move<A: Array, const TACTICAL: bool>(
    board: &Board,
    answers: u64,
    victim: (Square, Option<Role>),
) -> Move {
    let aggressor = A::cheapest(board, answers);
    if TACTICAL { Move::join(board, aggressor, victim) } else { Move::quiet(aggressor, victim.0) }
}

/// The pieces that capture on a square, or the pawn that promotes there.
#[inline(always)]
pub(super) fn tactical_answers<A: Array>(board: &Board, (victim, captured): (Square, Option<Role>)) -> u64 {
    match captured {
        Some(_) => A::capturers(board, victim),
        None => A::movers(board, victim) & board.plane(Role::Pawn),
    }
}

/// The pieces that go to an empty square without promoting.
#[inline(always)]
pub(super) fn quiet_answers<A: Array>(board: &Board, square: Square) -> u64 {
    let promoting = if square.bit() & BACK_RANKS != 0 { board.plane(Role::Pawn) } else { 0 };
    A::movers(board, square) & !promoting
}

/// The move that a code stands for, if the array would give it on this board.
#[inline(always)]
pub(crate) fn recall<A: Array>(board: &Board, code: MoveCode) -> Option<Move> {
    let (from, to) = (code.from(), code.to());
    if board.mine & from.bit() == 0 || (board.mine | board.plane(Role::King)) & to.bit() != 0 {
        return None;
    }
    let (_, mover) = A::cheapest(board, from.bit());
    let in_passing = mover == Role::Pawn && board.turn.advance(board.passing) == to.bit();
    let victim = if in_passing { Square::lowest(board.passing) } else { to };
    let (answers, captured) = if board.theirs & victim.bit() != 0 {
        (A::capturers(board, victim), board.role_at(victim))
    } else {
        (A::movers(board, victim), None)
    };
    let mut found = Move::join(board, (from, mover), (victim, captured));
    if found.is_promotion() {
        found.lands = code.promotion()?;
    }
    (answers & from.bit() != 0 && found.code() == code).then_some(found)
}
