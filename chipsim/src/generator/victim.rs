//! Find victim: the squares that the mover reaches, dearest piece first and empty squares last.

use super::aggressor::{Aggressors, quiet_answers, tactical_answers};
use super::mask::victims_after;
use crate::array::Array;
use crate::chess::{BACK_RANKS, Board, Move, Role, Square, squares};
use crate::clock::{Clock, LookUp, Probe, Reason, State};
use crate::settings::Masking;

/// The squares that find-victim can choose from.
#[derive(Clone, Copy)]
pub(crate) struct Reach {
    squares: u64,
    remedies: u64,
}

impl Reach {
    #[inline(always)]
    pub fn all<A: Array>(board: &Board) -> Reach {
        Reach { squares: A::radiate(board), remedies: u64::MAX }
    }

    /// Enough for [`Captures`] alone.
    #[inline(always)]
    pub fn tactics<A: Array>(board: &Board) -> Reach {
        Reach { squares: A::radiate_tactics(board), remedies: u64::MAX }
    }

    /// Check evasion. The check test has lit the lines from the king to its attackers, and only the king
    /// may move anywhere else.
    #[inline(always)]
    pub fn evasions<A: Array>(board: &Board) -> Reach {
        let lines = A::check_lines(board);
        let remedies = lines | (!board.turn).advance(lines) & board.passing;
        Reach::within::<A>(board, remedies)
    }

    #[inline(always)]
    fn within<A: Array>(board: &Board, remedies: u64) -> Reach {
        Reach { squares: A::radiate(board) & remedies | A::radiate_role(board, Role::King), remedies }
    }

    /// For a probe: the find-victim in which so many of the captures and of the quiet moves are enabled. The
    /// model puts off work whose result may not be needed, but the array does it all in its one cycle.
    pub fn look_up<A: Array>(self, board: &Board, captures: u64, quiets: u64) -> LookUp {
        let king = self.squares & board.theirs & board.plane(Role::King);
        let captures = captures & Captures::new(board, self, Masking::Stack, false).reach;
        let quiets = quiets & Quiets::new::<A>(board, self, Masking::Stack).reach;
        let choice = match (king, captures, quiets) {
            (0, 0, 0) => None,
            (0, 0, _) => Some(A::first(quiets)),
            (0, _, _) => Some(A::dearest(board, captures).0),
            _ => Some(Square::lowest(king)),
        };
        LookUp::for_victim::<A>(board, king | captures | quiets, choice)
    }
}

/// A position's first find-victim, whose king flag is the test of legality.
#[inline(always)]
pub(crate) fn first_victim<A: Array>(board: &Board, clock: &mut Clock<impl Probe>) {
    clock.enter(State::FindVictim);
    clock.probe.amend(|signals| {
        signals.look_up = Some(Reach::all::<A>(board).look_up::<A>(board, u64::MAX, u64::MAX));
        signals.reason = Some(if A::king_flag(board) { Reason::KingFlag } else { Reason::FirstVictim });
    });
}

/// Captures, then promotions on empty squares.
pub(crate) type Captures = Victims<true>;
/// All other moves.
pub(crate) type Quiets = Victims<false>;

pub(crate) struct Victims<const TACTICAL: bool> {
    /// The array reaches the same squares at every look-up, so the model asks it once.
    reach: u64,
    /// The stack's word: the squares not yet picked.
    enabled: u64,
    /// The squares that are open to other pieces than the king.
    remedies: u64,
    masking: Masking,
    underpromotes: bool,
    aggressors: Option<Aggressors>,
}

fn promotion_squares(board: &Board) -> u64 {
    board.turn.advance(board.plane(Role::Pawn) & board.mine) & BACK_RANKS & !board.occupied()
}

impl Captures {
    pub fn new(
        board: &Board,
        Reach { squares: reach, remedies }: Reach,
        masking: Masking,
        underpromotes: bool,
    ) -> Captures {
        // The host never sends a position in which a king can be taken, but a frame could hold one.
        let victims = board.theirs & !board.plane(Role::King) | promotion_squares(board) & remedies;
        Victims {
            reach: reach & victims,
            enabled: u64::MAX,
            remedies,
            masking,
            underpromotes,
            aggressors: None,
        }
    }
}

impl Quiets {
    #[inline(always)]
    pub fn new<A: Array>(
        board: &Board,
        Reach { squares: mut reach, remedies }: Reach,
        masking: Masking,
    ) -> Quiets {
        // A square that only a promotion reaches is a victim among the captures.
        for square in squares(promotion_squares(board)) {
            if quiet_answers::<A>(board, square) == 0 {
                reach &= !square.bit();
            }
        }
        Victims {
            reach: reach & !board.occupied(),
            enabled: u64::MAX,
            remedies,
            masking,
            underpromotes: false,
            aggressors: None,
        }
    }
}

impl<const TACTICAL: bool> Victims<TACTICAL> {
    pub fn masks(&self) -> (Masking, u64) {
        (self.masking, self.remedies)
    }

    pub fn is_empty(&self) -> bool {
        self.reach == 0
    }

    pub fn untried(&self) -> u64 {
        self.enabled
    }

    /// Goes on as if `last` had just been given.
    #[inline(always)]
    pub fn resume_after<A: Array>(&mut self, board: &Board, last: Move) {
        let answers = match TACTICAL {
            true => tactical_answers::<A>(board, (last.victim, last.captured)),
            false => quiet_answers::<A>(board, last.victim),
        };
        self.aggressors = Some(Aggressors::after(board, answers, last));
        self.enabled = victims_after(board, last);
    }

    #[inline(always)]
    pub fn next<A: Array>(&mut self, board: &Board, clock: &mut Clock<impl Probe>) -> Option<Move> {
        let mut is_paid_for = true;
        if let Some(aggressors) = &mut self.aggressors {
            if TACTICAL
                && self.underpromotes
                && let Some(lesser) = aggressors.last.next_promotion()
            {
                clock.enter(State::FindAggressor);
                clock.probe.explain(Reason::LesserPromotion);
                clock.probe.name(lesser.code());
                clock.probe.look(|| LookUp::for_aggressor::<A>(board, lesser.victim, lesser.from.bit()));
                aggressors.last = lesser;
                return Some(lesser);
            }
            if let Some(m) = aggressors.next::<A, TACTICAL>(board, self.masking, clock) {
                return Some(m);
            }
            if self.masking.rebuilds::<A>() {
                self.enabled = victims_after(board, aggressors.last);
            }
            is_paid_for = false;
        }
        let (reach, left) = (self.reach, self.reach & self.enabled);
        clock.probe.show(|signals| signals.mask = reach & !left);
        if left == 0 {
            if !is_paid_for {
                self.find_victim::<A>(board, left, clock);
            }
            return None;
        }
        let victim = if TACTICAL { A::dearest(board, left) } else { (A::first(left), None) };
        self.enabled &= !victim.0.bit();
        let answers =
            if TACTICAL { tactical_answers::<A>(board, victim) } else { quiet_answers::<A>(board, victim.0) };
        let answers =
            if self.remedies & victim.0.bit() != 0 { answers } else { answers & board.plane(Role::King) };

        clock.probe.show(|signals| signals.victim = victim.0);
        if !is_paid_for {
            self.find_victim::<A>(board, left, clock);
        }
        Some(self.aggressors.insert(Aggressors::first::<A, TACTICAL>(board, victim, answers, clock)).last)
    }

    #[inline(always)]
    fn find_victim<A: Array>(&self, board: &Board, left: u64, clock: &mut Clock<impl Probe>) {
        clock.enter(State::FindVictim);
        clock.probe.explain(if TACTICAL && left == 0 { Reason::NoCaptureLeft } else { Reason::NextVictim });
        clock.probe.look(|| {
            // Only a ply at full width underpromotes, and only there do quiet moves follow.
            let following = if self.underpromotes { u64::MAX } else { 0 };
            let (captures, quiets) = if TACTICAL { (left, following) } else { (0, left) };
            Reach::within::<A>(board, self.remedies).look_up::<A>(board, captures, quiets)
        });
    }
}
