//! What a search found.

use chipsim::{Bound, Depth, Score};
use shakmaty::Move;

use crate::timing::Statistics;

/// A line of legal moves and its score. A mate score comes only with a line that mates.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// The moves from the root. There is at least one, unless the root has none.
    pub moves: Vec<Move>,
    /// The value to the side to move at the root.
    pub score: Score,
    /// Whether the score is exact. It is a bound if the search was stopped before it could widen its window.
    pub bound: Bound,
    /// The iteration that found it, or zero if the search was stopped before any move had been searched.
    pub depth: Depth,
}

impl Line {
    /// The moves to mate: positive if the side to move mates, negative or zero if it is mated.
    pub fn mate_in(&self) -> Option<i32> {
        self.score.mate_ply().map(|ply| self.score.0.signum() * ply.div_ceil(2) as i32)
    }
}

/// The state of a search after an iteration, or at its end.
///
/// ```
/// use std::ops::ControlFlow;
///
/// use search::shakmaty::CastlingMode::Standard;
/// use search::shakmaty::fen::Fen;
/// use search::{Game, Limits, Searcher};
///
/// let fen: Fen = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1".parse()?;
/// let game = Game::new(fen.into_position(Standard)?);
/// // Each finished iteration is an outcome too. This search ends with the first that sees a mate.
/// let outcome = Searcher::preset("chiptest")?.search(&game, &Limits::default(), &mut |so_far| {
///     so_far.best().mate_in().map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()))
/// })?;
/// assert_eq!(outcome.best().mate_in(), Some(2));
/// assert_eq!(outcome.best().moves[0].to_uci(Standard).to_string(), "a1a6");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// The best lines, best first. There is always at least one.
    pub lines: Vec<Line>,
    /// The work done so far.
    pub statistics: Statistics,
    /// The share of the positions, from 0 to 1, that the search of the best move has taken.
    pub best_move_share: f64,
}

impl Outcome {
    /// The best line.
    pub fn best(&self) -> &Line {
        &self.lines[0]
    }

    /// The move to play, unless the root is mate or stalemate.
    pub fn best_move(&self) -> Option<Move> {
        self.best().moves.first().copied()
    }
}
