//! Endgame tables, as the host's search sees them. The chip never does.

use chipsim::{MAX_PLY, Score};
use shakmaty::Chess;

/// A position's result with best play, for the side to move, under the fifty-move rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Verdict {
    Loss,
    Draw,
    Win,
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
