//! What a player is asked for, and what it answers.

use std::time::Duration;

use chipsim::Depth;
use search::{Limits, Outcome};
use shakmaty::Move;

use super::GameClock;

/// The limits of one move. The first that is reached ends the search; the default has none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Request {
    /// The mover's clock.
    pub clock: Option<GameClock>,
    /// A fixed time for the move.
    pub move_time: Option<Duration>,
    pub depth: Option<u32>,
    pub positions: Option<u64>,
    /// Look for a mate in so many moves.
    pub mate: Option<u32>,
    /// Choose among these legal moves only. Empty means all.
    pub root_moves: Vec<Move>,
    /// How many best lines to find. Zero means one.
    pub lines: usize,
}

impl Request {
    /// Whether anything but a signal can end the search.
    pub fn has_limit(&self) -> bool {
        let is_timed = self.clock.is_some() || self.move_time.is_some();
        is_timed || self.depth.is_some() || self.positions.is_some() || self.mate.is_some()
    }

    /// The limits other than time.
    pub(super) fn limits(&self) -> Limits {
        Limits {
            depth: self.depth.map(|plies| Depth(plies.clamp(1, search::MAX_DEPTH.0 as u32) as i32)),
            positions: self.positions,
            mate: self.mate.map(|moves| moves.clamp(1, search::MAX_DEPTH.0 as u32 / 2)),
            root_moves: self.root_moves.clone(),
            lines: self.lines,
            ..Limits::default()
        }
    }

    /// Whether it asks for more than a move, so that a book cannot answer it.
    pub(super) fn is_analysis(&self) -> bool {
        self.mate.is_some() || !self.root_moves.is_empty() || self.lines > 1
    }
}

/// A search's state after an iteration, or at its end.
#[derive(Clone, Debug)]
pub struct SearchReport {
    /// The lines, and the statistics of the first copy of the machine.
    pub outcome: Outcome,
    /// The positions of all copies.
    pub positions: u64,
    /// How full the hash table is, in thousandths.
    pub hash_permille: usize,
    pub wall_time: Duration,
}

/// How a player came by its move.
#[derive(Debug)]
pub enum Decision {
    Book(Move),
    Search(Box<SearchReport>),
}
