//! The moves that masters chose: the winner's, after the opening.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use rand::Rng;
use shakmaty::{Chess, Move, Position};

use super::{Split, game_id, plies_before, random_stream};
use crate::Setup;
use plywire_io::formats::pgn;

/// A position in which there was a choice, and the move played.
pub struct Choice {
    pub position: Chess,
    pub played: Move,
}

/// The choices of at most `games` games, drawn at random from all the files. Moves before `first_ply` come from
/// memory and not from judgement.
pub fn read(files: &[PathBuf], games: usize, first_ply: usize, setup: &Setup) -> Result<Split<Choice>> {
    let mut drawn = BTreeMap::new();
    let counts = pgn::for_each(files, |_, game| {
        if choices(&game, first_ply).next().is_some() {
            drawn.insert(random_stream(setup.seed, game_id(&game)).next_u64(), game);
        }
        if drawn.len() > games {
            drawn.pop_last();
        }
        Ok(())
    })?;
    ensure!(
        !drawn.is_empty(),
        "the data set is empty: no game has a winner, other than by forfeit, and moves after ply {first_ply}"
    );
    let of_game = |game| {
        let id = game_id(game);
        choices(game, first_ply).map(move |choice| (id, choice))
    };
    Split::new(drawn.values().flat_map(of_game).collect(), counts.skipped, setup)
}

fn choices(game: &pgn::Game, first_ply: usize) -> impl Iterator<Item = Choice> {
    let winner = game.earned_outcome().and_then(|outcome| outcome.winner());
    let later = game.plies().skip(first_ply.saturating_sub(plies_before(game)));
    let chosen = later
        .filter(move |(position, _)| Some(position.turn()) == winner && position.legal_moves().len() > 1);
    chosen.map(|(position, played)| Choice { position, played })
}
