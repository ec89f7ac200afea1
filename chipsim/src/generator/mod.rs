//! The move generator. It gives one move at a time and never a list.
//!
//! A *find victim* picks the best square that the mover reaches, and a *find aggressor* the cheapest
//! piece that gets there. When no aggressor is left, the victim is masked and the next one is found.
//!
//! A ply's first *find victim* is paid for when the position is entered, since its king flag is the test
//! of legality. In check it is made again under the mask of evasions. The one that finds no capture left is also the one that finds the first empty square.

mod aggressor;
mod mask;
mod ranked;
mod victim;

pub(crate) use aggressor::recall;
use arrayvec::ArrayVec;
use ranked::RankedQuiets;
pub(crate) use victim::{Captures, Quiets, Reach, first_victim};

use crate::array::Array;
use crate::chess::{Board, Move, MoveCode};
use crate::clock::{Clock, Probe, Reason, State};
use crate::memory::Memory;
use crate::settings::{Fittings, Masking};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Hint,
    Captures,
    Killer(usize),
    Quiets,
    RankedQuiets,
    LosingCaptures,
}

/// What is tried out of turn. A move that the chip recalls is skipped when the array comes to it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Ordering {
    pub hint: MoveCode,
    pub killers: [MoveCode; 2],
    pub by_history: bool,
}

/// All moves of one position: the hint, captures and promotions, killers, the other quiet moves, and the captures
/// that were put off.
pub(crate) struct Generator {
    stage: Stage,
    ordering: Ordering,
    has_recalled: bool,
    skip_quiets: bool,
    only_checks: bool,
    captures: Captures,
    quiets: Quiets,
    ranked: Option<RankedQuiets>,
    /// The array cannot go back to a victim, so these wait in registers.
    losing: ArrayVec<Move, 4>,
}

impl Generator {
    #[inline(always)]
    pub fn new<A: Array>(board: &Board, reach: Reach, masking: Masking, ordering: Ordering) -> Generator {
        Generator {
            stage: if ordering.hint == MoveCode::NONE { Stage::Captures } else { Stage::Hint },
            ordering,
            has_recalled: false,
            skip_quiets: false,
            only_checks: false,
            captures: Captures::new(board, reach, masking, true),
            quiets: Quiets::new::<A>(board, reach, masking),
            ranked: None,
            losing: ArrayVec::new(),
        }
    }

    /// Whether the last move given is a capture in the array's own order, for which a register is free.
    pub fn may_put_off(&self, m: Move) -> bool {
        self.stage == Stage::Captures
            && m.captured.is_some()
            && m.code() != self.ordering.hint
            && !self.losing.is_full()
    }

    /// Gives a capture again after the quiet moves.
    pub fn put_off(&mut self, capture: Move) {
        self.losing.push(capture);
    }

    /// Gives no more quiet moves.
    pub fn skip_quiets(&mut self) {
        self.skip_quiets = true;
    }

    /// Gives no more quiet moves but those that go to one of their role's `checking` squares.
    #[inline(always)]
    pub fn keep_only_checks<A: Array>(&mut self, board: &Board, memory: &Memory, checking: [u64; 6]) {
        if !self.is_ranked() {
            // The killers that have not been tried must not be taken for tried ones.
            if let Stage::Killer(slot) = self.stage {
                self.ordering.killers[slot..].fill(MoveCode::NONE);
            }
            self.rank_quiets::<A>(board, memory);
        }
        let untried = self.quiets.untried();
        self.ranked.iter_mut().for_each(|ranked| ranked.restrict(checking.map(|squares| squares & untried)));
        self.only_checks = true;
    }

    pub fn is_ranked(&self) -> bool {
        self.stage == Stage::RankedQuiets
    }

    pub fn gives_only_checks(&self) -> bool {
        self.only_checks
    }

    #[inline(always)]
    fn rank_quiets<A: Array>(&mut self, board: &Board, memory: &Memory) {
        self.ranked = Some(RankedQuiets::new::<A>(
            board,
            memory.ordering().priorities(board.turn),
            self.quiets.masks(),
        ));
        self.stage = Stage::RankedQuiets;
    }

    /// Whether the last move given came from the array's own order of quiet moves.
    pub fn is_past_killers(&self) -> bool {
        matches!(self.stage, Stage::Quiets | Stage::RankedQuiets)
    }

    #[inline(always)]
    pub fn next<A: Array, F: Fittings>(
        &mut self,
        board: &Board,
        memory: &Memory,
        clock: &mut Clock<impl Probe>,
    ) -> Option<Move> {
        let found = self.next_in_turn::<A, F>(board, memory, clock);
        if !F::HAS_ALL || found.is_some() {
            return found;
        }
        self.stage = Stage::LosingCaptures;
        let capture = self.losing.pop_at(0)?;
        clock.enter(State::Recall);
        clock.probe.name(capture.code());
        clock.probe.explain(Reason::LosingCapture);
        Some(capture)
    }

    #[inline(always)]
    fn next_in_turn<A: Array, F: Fittings>(
        &mut self,
        board: &Board,
        memory: &Memory,
        clock: &mut Clock<impl Probe>,
    ) -> Option<Move> {
        if !F::RECALLS {
            if self.stage == Stage::Captures {
                if let Some(m) = self.captures.next::<A>(board, clock) {
                    return Some(m);
                }
                self.stage = Stage::Quiets;
            }
            return self.quiets.next::<A>(board, clock);
        }
        loop {
            let found = match self.stage {
                Stage::Captures => match self.captures.next::<A>(board, clock) {
                    Some(m) => m,
                    None => {
                        self.stage = Stage::Killer(0);
                        continue;
                    }
                },
                Stage::LosingCaptures => return None,
                _ if F::HAS_ALL && self.skip_quiets => return None,
                Stage::Quiets => self.quiets.next::<A>(board, clock)?,
                Stage::RankedQuiets => {
                    self.ranked.as_mut().filter(|_| F::HAS_ALL)?.next::<A>(board, clock)?
                }
                Stage::Hint | Stage::Killer(_) => match self.next_recalled::<A>(board, memory, clock) {
                    Some(m) => return Some(m),
                    None => continue,
                },
            };
            if !self.has_recalled || !self.was_recalled(found) {
                return Some(found);
            }
            clock.probe.conclude(Reason::AlreadyTried);
        }
    }

    fn was_recalled(&self, m: Move) -> bool {
        let Ordering { hint, killers: [first, second], .. } = self.ordering;
        let code = m.code();
        (code == hint) | m.is_quiet() & ((code == first) | (code == second))
    }

    /// Tries the hint or one killer, and steps to the next stage.
    #[inline(always)]
    fn next_recalled<A: Array>(
        &mut self,
        board: &Board,
        memory: &Memory,
        clock: &mut Clock<impl Probe>,
    ) -> Option<Move> {
        let Ordering { hint, killers, by_history } = self.ordering;
        let (code, must_be_quiet) = match self.stage {
            Stage::Hint => {
                self.stage = Stage::Captures;
                (hint, false)
            }
            Stage::Killer(slot) if slot < killers.len() && killers[slot] != MoveCode::NONE => {
                self.stage = Stage::Killer(slot + 1);
                (Some(killers[slot]).filter(|&killer| killer != hint)?, true)
            }
            _ if by_history => {
                self.rank_quiets::<A>(board, memory);
                return None;
            }
            _ => {
                self.stage = Stage::Quiets;
                return None;
            }
        };
        clock.enter(State::Recall);
        clock.probe.name(code);
        clock.probe.explain(if must_be_quiet { Reason::Killer } else { Reason::Hint });
        let Some(found) = recall::<A>(board, code).filter(|m| m.is_quiet() || !must_be_quiet) else {
            clock.probe.conclude(Reason::Unplayable);
            return None;
        };
        self.has_recalled = true;
        Some(found)
    }
}
