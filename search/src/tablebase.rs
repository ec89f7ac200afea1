//! Endgame tables, as the host's search sees them. The chip never does.

use std::ops::Neg;

use chipsim::{MAX_PLY, Score};
use shakmaty::Chess;

/// A position's result with best play, for the side to move, under the fifty-move rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Verdict {
    Loss = -1,
    Draw,
    Win,
}

impl Neg for Verdict {
    type Output = Verdict;

    fn neg(self) -> Verdict {
        [Verdict::Win, Verdict::Draw, Verdict::Loss][(self as i32 + 1) as usize]
    }
}

/// A position's result and how far off it is, whatever the game's history and counter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Distance {
    /// For the side to move.
    pub verdict: Verdict,
    /// The plies to the next capture, pawn move or mate, with best play.
    pub plies: u32,
}

impl Distance {
    /// That of every drawn position.
    pub const DRAW: Distance = Distance { verdict: Verdict::Draw, plies: 0 };
}

impl Verdict {
    /// Wins lie above every evaluation and below every mate, and a nearer one is better.
    pub(crate) fn score(self, ply: usize) -> Score {
        let win = Score::EVALUATION_LIMIT + (2 * MAX_PLY - ply) as i32;
        match self {
            Verdict::Loss => -win,
            Verdict::Draw => Score::DRAW,
            Verdict::Win => win,
        }
    }
}

/// A source of endgame results.
pub trait Tablebase: Send + Sync {
    /// The most men, kings included, of any position that it knows.
    fn max_pieces(&self) -> usize;

    /// The result of a position just after a capture or pawn move, if it is known.
    fn probe(&self, position: &Chess) -> Option<Verdict>;
}
