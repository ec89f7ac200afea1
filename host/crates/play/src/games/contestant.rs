//! A side at the board: a machine or another program, behind one interface.

use std::time::Duration;

use anyhow::Result;
use search::Game;
use shakmaty::{ByColor, Move};

use super::claims::{ReportedScore, SideCounts};
use super::referee::Cause;
use crate::player::GameClock;

/// A side's move, and what it thought of it.
pub struct Reply {
    pub played: Move,
    pub score: Option<ReportedScore>,
    pub depth: u32,
    /// On the match's clock.
    pub spent: Duration,
}

/// A side loses the game, and the match goes on. Any other error ends the match.
#[derive(Debug, thiserror::Error)]
#[error("{reason}")]
pub struct Forfeit {
    pub cause: Cause,
    pub reason: String,
}

pub trait Contestant {
    /// Forgets earlier games.
    fn new_game(&mut self, opening: &Game) -> Result<()>;

    /// Chooses a legal move, and enters its work and its lines in `conduct`.
    fn think(
        &mut self,
        game: &Game,
        clocks: ByColor<Option<GameClock>>,
        conduct: &mut SideCounts,
    ) -> Result<Reply>;
}
