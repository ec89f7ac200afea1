//! A side at the board: a machine or another program, behind one interface.

use std::time::Duration;

use anyhow::Result;
use search::Game;
use shakmaty::{ByColor, Move};

use super::claims::{ReportedScore, SideCounts};
use crate::player::GameClock;

/// The clocks of the sides that have one.
pub type Clocks = ByColor<Option<GameClock>>;

/// A side's move, and what it thought of it.
pub struct Reply {
    pub played: Move,
    pub score: Option<ReportedScore>,
    pub depth: u32,
    /// On the match's clock.
    pub spent: Duration,
}

pub trait Contestant {
    /// Forgets earlier games.
    fn new_game(&mut self, opening: &Game) -> Result<()>;

    /// Chooses a legal move, and enters its work and its lines in `conduct`.
    fn think(&mut self, game: &Game, clocks: Clocks, conduct: &mut SideCounts) -> Result<Reply>;
}
