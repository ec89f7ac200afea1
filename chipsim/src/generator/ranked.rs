//! Quiet moves under the history table, which programs the arbiter's priority for each piece and square.
//!
//! The array has one set of wires and one arbiter, so to rank it radiates from each kind of piece in turn.

use super::aggressor::Aggressors;
use super::mask::ranked_after;
use crate::array::{Array, Priorities};
use crate::chess::{BACK_RANKS, Board, Move, Role};
use crate::clock::{Clock, LookUp, Probe, State};
use crate::settings::Masking;

pub(super) struct RankedQuiets {
    /// Copied to the stack by the first ranking, since the search below this ply goes on changing the table.
    priorities: Priorities,
    reach: [u64; 6],
    /// The stack's words: for each role, the squares not yet picked.
    enabled: [u64; 6],
    masking: Masking,
    aggressors: Option<Aggressors>,
}

impl RankedQuiets {
    #[inline(always)]
    pub fn new<A: Array>(
        board: &Board,
        priorities: &Priorities,
        (masking, remedies): (Masking, u64),
    ) -> RankedQuiets {
        let empty = !board.occupied() & remedies;
        let reach = [
            A::radiate_role(board, Role::Pawn) & empty & !BACK_RANKS,
            A::radiate_role(board, Role::Knight) & empty,
            A::radiate_role(board, Role::Bishop) & empty,
            A::radiate_role(board, Role::Rook) & empty,
            A::radiate_role(board, Role::Queen) & empty,
            A::radiate_role(board, Role::King) & !board.occupied(),
        ];
        RankedQuiets { priorities: *priorities, reach, enabled: [u64::MAX; 6], masking, aggressors: None }
    }

    pub fn restrict(&mut self, squares: [u64; 6]) {
        self.reach = std::array::from_fn(|role| self.reach[role] & squares[role]);
    }

    #[inline(always)]
    pub fn next<A: Array>(&mut self, board: &Board, clock: &mut Clock<impl Probe>) -> Option<Move> {
        if let Some(aggressors) = &mut self.aggressors {
            if let Some(m) = aggressors.next::<A, false>(board, self.masking, clock) {
                return Some(m);
            }
            if self.masking.rebuilds::<A>() {
                self.enabled = Role::ALL.map(|role| ranked_after(&self.priorities, role, aggressors.last));
            }
        }
        clock.enter(State::Rank);
        let left: [u64; 6] = std::array::from_fn(|role| self.reach[role] & self.enabled[role]);
        let any = left.iter().fold(0, |any, plane| any | plane);
        clock.probe.look(|| {
            LookUp::for_victim::<A>(board, any, (any != 0).then(|| A::highest(&left, &self.priorities).0))
        });
        if any == 0 {
            return None;
        }
        let (square, role) = A::highest(&left, &self.priorities);
        self.enabled[role as usize] &= !square.bit();
        clock.probe.show(|signals| signals.victim = square);
        let answers = A::movers(board, square) & board.plane(role);
        Some(
            self.aggressors.insert(Aggressors::first::<A, false>(board, (square, None), answers, clock)).last,
        )
    }
}
