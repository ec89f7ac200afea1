//! The chance in a player's book moves and errors.

use std::hash::{BuildHasher, RandomState};

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use search::Game;
use shakmaty::Position;

use super::book;

/// The largest seed, which any GUI's number field can hold.
pub const LARGEST_SEED: u32 = i32::MAX as u32;

/// One seed for each game. Every position has its own stream of it, so pondering and taking back change nothing.
#[derive(Default)]
pub struct Dice {
    /// The user's seed, for all games.
    fixed: Option<u32>,
    drawn: Option<u32>,
    /// Whether the last move asked for was White's first.
    has_opened: bool,
}

impl Dice {
    /// With a seed of 0, each game draws its own.
    pub fn new(seed: u32) -> Dice {
        Dice { fixed: (seed != 0).then_some(seed), ..Dice::default() }
    }

    pub fn new_game(&mut self) {
        self.drawn = None;
    }

    /// Draws a seed if the game has none, and returns it. Not every GUI announces a game, so its first move counts too.
    pub fn begin_move(&mut self, game: &Game) -> Option<u32> {
        let (is_move_one, is_white) =
            (game.position().fullmoves().get() == 1, game.position().turn().is_white());
        let is_first_move = is_move_one && (is_white || !self.has_opened);
        self.has_opened = is_move_one && is_white;
        if self.fixed.is_some() || self.drawn.is_some() && !is_first_move {
            return None;
        }
        self.drawn = Some(RandomState::new().hash_one(()) as u32 % LARGEST_SEED + 1);
        self.drawn
    }

    pub fn roll(&self, game: &Game) -> ChaCha8Rng {
        let mut random = ChaCha8Rng::seed_from_u64(self.fixed.or(self.drawn).unwrap_or_default().into());
        random.set_stream(book::key(game.position()) ^ u64::from(game.position().fullmoves().get()));
        random
    }
}
