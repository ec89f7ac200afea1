//! Blunder's choice of the positions in a game that are worth learning from.

use chipsim::evaluation::{Tables, Units};
use rand::seq::SliceRandom;
use shakmaty::{Chess, Position};

use super::labelled::{self, Labelled};
use super::{game_id, plies_before, random_stream};
use crate::probe::Probe;
use plywire_io::files::Fingerprint;
use plywire_io::formats::pgn;

/// The filters. The defaults are Blunder's.
#[derive(Clone, Copy, Debug, clap::Args)]
#[command(next_help_heading = "Selection of positions")]
pub struct Selection {
    /// Take at most this many positions from a game
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..))]
    per_game: u16,
    /// Pass over games of this many plies or fewer
    #[arg(long, value_name = "PLIES", default_value_t = 40)]
    short_game: usize,
    /// Take no position before this ply
    #[arg(long, value_name = "PLY", default_value_t = 10)]
    first_ply: usize,
    /// Take no position after this ply
    #[arg(long, value_name = "PLY", default_value_t = 200)]
    last_ply: usize,
    /// Take no position this close to the end of its game
    #[arg(long, value_name = "PLIES", default_value_t = 10)]
    end_plies: usize,
}

/// Why a game gives no positions.
pub enum Unfit {
    Unfinished,
    Forfeited,
    Short,
}

/// A [`Selection`] at work.
pub struct Selector {
    selection: Selection,
    seed: u64,
    probe: Probe,
}

impl Selector {
    /// The capture search counts material alone, so that the positions favour no weights.
    pub fn new(selection: Selection, seed: u64) -> Selector {
        Selector { selection, seed, probe: Probe::new(Units::default(), &Tables::material()) }
    }

    /// The labelled lines that a game gives, each at the end of its capture search's line.
    pub fn lines(&mut self, game: &pgn::Game) -> Result<Vec<String>, Unfit> {
        game.outcome.ok_or(Unfit::Unfinished)?;
        let result = labelled::for_white(game.earned_outcome().ok_or(Unfit::Forfeited)?);
        if game.moves.len() <= self.selection.short_game {
            return Err(Unfit::Short);
        }
        let (id, mut eligible) = (game_id(game), self.selection.eligible(game));
        let (drawn, _) =
            eligible.partial_shuffle(&mut random_stream(self.seed, id), self.selection.per_game.into());
        let leaves = drawn.iter().filter_map(|position| self.probe.quiet_leaf(position));
        Ok(leaves
            .filter(|leaf| !leaf.is_check())
            .map(|position| Labelled { position, result, score: None, game: id }.line())
            .collect())
    }
}

impl Selection {
    /// Adds the filters to the other settings of some work.
    pub fn add_to(self, settings: Fingerprint) -> Fingerprint {
        settings
            .with("per_game", self.per_game)
            .with("short_game", self.short_game)
            .with("first_ply", self.first_ply)
            .with("last_ply", self.last_ply)
            .with("end_plies", self.end_plies)
    }

    fn eligible(self, game: &pgn::Game) -> Vec<Chess> {
        let plies =
            (plies_before(game)..).zip(game.plies()).take(game.moves.len().saturating_sub(self.end_plies));
        let in_range = plies.filter(|(ply, _)| (self.first_ply..=self.last_ply).contains(ply));
        in_range.map(|(_, (position, _))| position).filter(|position| !position.is_check()).collect()
    }
}
