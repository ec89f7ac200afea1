//! What a search found.

use chipsim::{Bound, Depth, LinkError, Score};
use shakmaty::Move;

use crate::{KeyError, Statistics};

/// A line of legal moves and its score. A mate score comes only with a line that mates.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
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
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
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

/// Why a machine could not be built, or a search finished.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SearchError {
    /// A key of the machine is out of range.
    #[error(transparent)]
    Machine(#[from] KeyError),
    /// The computer refused memory.
    #[error("not enough memory for {0}")]
    Memory(String),
    /// With `handoff = "moves"`, the chip's moves were not those of the rules.
    #[error("the chip {fault} in the position {fen}")]
    #[non_exhaustive]
    ChipMoves {
        /// The move that it gave or left out.
        fault: String,
        /// The position.
        fen: String,
    },
    /// A chip or its thread failed.
    #[error(transparent)]
    Link(#[from] LinkError),
}
