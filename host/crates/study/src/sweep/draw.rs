//! The built-in positions of a sweep: any number, drawn by a seed from Plywire's own games.

use std::io;
use std::ops::Range;

use anyhow::{Context, Result};
use flate2::read::GzDecoder;
use rand::SeedableRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;
use search::Game;
use shakmaty::Position;

use plywire_io::formats::pgn;
use plywire_io::formats::positions::Named;
use plywire_io::formats::text::Lines;

/// `docs/sweep.md` has the command that made them.
const GAMES: &[u8] = include_bytes!("games.pgn.gz");
const GAME_START: &str = "[Event ";
/// Earlier plies are a book's, and later ones would let long endings outweigh all else.
const PLIES: Range<usize> = 10..120;

pub struct Draw {
    seed: u64,
    /// The text of each game, shuffled. No game gives a second position before all have given one.
    games: Vec<String>,
}

impl Draw {
    pub fn new(seed: u64) -> Result<Draw> {
        let text = io::read_to_string(GzDecoder::new(GAMES))?;
        let mut games: Vec<_> =
            text.split(GAME_START).skip(1).map(|game| format!("{GAME_START}{game}")).collect();
        games.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        Ok(Draw { seed, games })
    }

    pub fn positions(&self, places: Range<usize>) -> Result<Vec<Named>> {
        places.map(|place| self.position(place).context("a built-in game is damaged")).collect()
    }

    fn position(&self, place: usize) -> Option<Named> {
        let text = Lines::from_text("built-in games", &self.games[place % self.games.len()]);
        let record = pgn::Reader::new(text).next()?.ok()?.ok()?;
        let plies: Vec<_> = record.plies().take(PLIES.end).collect();
        let first = PLIES.start.min(plies.len() / 2);
        let choices: Vec<_> =
            (first..plies.len()).filter(|&ply| plies[ply].0.legal_moves().len() > 1).collect();
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        random.set_stream(place as u64 + 1);
        let ply = *choices.choose(&mut random)?;

        // Nothing before the last capture or pawn move can come again.
        let history = &plies[ply - plies[ply].0.halfmoves() as usize..=ply];
        let mut game = Game::new(history[0].0.clone());
        history[..history.len() - 1].iter().for_each(|&(_, played)| game.play(played));
        Some(Named { id: format!("game {}, ply {ply}", record.tag("Round")?), game })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use plywire_io::formats::fen;

    #[test]
    fn every_game_gives_a_position_with_its_history() {
        let drawn = Draw::new(1).unwrap().positions(0..512).unwrap();
        let boards: HashSet<_> = drawn.iter().map(|named| fen::write(named.game.position())).collect();
        assert_eq!(boards.len(), 512);
        assert!(
            drawn.iter().all(|named| named.game.moves().len() == named.game.position().halfmoves() as usize)
        );
        let endings = drawn.iter().filter(|named| named.game.position().board().occupied().count() <= 14);
        assert!((50..256).contains(&endings.count()));
        assert_ne!(Draw::new(2).unwrap().positions(0..1).unwrap()[0].id, drawn[0].id);
    }
}
