//! What the tuners learn from: masters' choices, and positions labelled with their games' results.

pub mod choices;
pub mod extract;
mod journal;
pub mod labelled;
pub mod scores;
pub mod selection;
pub mod selfplay;
mod shuffle;

use std::collections::HashSet;

use anyhow::{Result, ensure};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use serde::Serialize;
use shakmaty::Position;

use super::Setup;
use plywire_io::formats::{digest, pgn};

/// Tells games apart. Two copies of one game have the same.
pub type GameId = u64;

/// Examples to learn from, and examples from other games to be judged on.
pub struct Split<T> {
    pub training: Vec<T>,
    pub held_out: Vec<T>,
    pub counts: DataCounts,
}

/// How much data there was.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct DataCounts {
    pub games: Counts,
    pub positions: Counts,
    /// Games or lines that could not be read.
    pub skipped: usize,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Counts {
    pub training: usize,
    pub held_out: usize,
}

impl Counts {
    pub fn add(&mut self, is_held_out: bool) {
        *if is_held_out { &mut self.held_out } else { &mut self.training } += 1;
    }
}

impl<T> Split<T> {
    /// Holds out whole games, since the positions of one game give each other away.
    pub fn new(examples: Vec<(GameId, T)>, skipped: usize, setup: &Setup) -> Result<Split<T>> {
        let mut games: Vec<GameId> = examples.iter().map(|&(game, _)| game).collect();
        games.sort_unstable();
        games.dedup();
        ensure!(
            games.len() > 1,
            "the data set is too small: it needs a game to learn from and one to hold out"
        );
        games.shuffle(&mut random_stream(setup.seed, 0));
        let wanted = (games.len() as f64 * setup.hold_out).round() as usize;
        let held: HashSet<_> = games.iter().take(wanted.clamp(1, games.len() - 1)).collect();
        let (mut training, mut held_out) = (Vec::new(), Vec::new());
        for (game, example) in examples {
            if held.contains(&game) { &mut held_out } else { &mut training }.push(example);
        }
        let games = Counts { training: games.len() - held.len(), held_out: held.len() };
        let positions = Counts { training: training.len(), held_out: held_out.len() };
        Ok(Split { training, held_out, counts: DataCounts { games, positions, skipped } })
    }
}

fn game_id(game: &pgn::Game) -> GameId {
    let squares = game.moves.iter().flat_map(|played| [played.from().unwrap_or(played.to()), played.to()]);
    digest(squares.map(u8::from))
}

/// The plies that were played before a game's first position.
fn plies_before(game: &pgn::Game) -> usize {
    2 * (game.start.fullmoves().get() as usize - 1) + usize::from(game.start.turn().is_black())
}

/// One of a seed's independent streams, so that a game's randomness does not depend on other games.
pub fn random_stream(seed: u64, stream: u64) -> ChaCha8Rng {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    random.set_stream(stream);
    random
}

#[cfg(test)]
mod tests {
    use super::*;
    use search::weights::Weights;

    #[test]
    fn no_game_is_on_both_sides() {
        let (machine, simulator, start) = (Default::default(), Default::default(), Weights::zero());
        let setup = Setup { machine, simulator, start, rounds: 1, hold_out: 0.25, seed: 1, concurrency: 1 };
        let split =
            Split::new((0..200).map(|example| (example % 20, example % 20)).collect(), 0, &setup).unwrap();
        assert_eq!((split.counts.games.held_out, split.held_out.len(), split.training.len()), (5, 50, 150));
        assert!(split.held_out.iter().all(|game| !split.training.contains(game)));
    }
}
