//! The positions of any EPD or PGN file, each with its history and a name.

use std::path::Path;

use anyhow::{Result, bail};
use search::Game;
use shakmaty::Position;

use super::detect::{self, Kind};
use super::{Skipping, epd, pgn, text};

/// A position to search.
#[derive(Clone, Debug)]
pub struct Named {
    /// The EPD `id`, or else where the position stands in its file.
    pub id: String,
    pub game: Game,
}

/// Which positions a PGN game gives. An EPD line always gives its one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plies {
    /// The position after the last move.
    Last,
    /// The position after this many plies, or the last one of a shorter game.
    After(usize),
    /// Every position in which a move was played; of a game without moves, its start.
    Every,
}

/// All positions of a file, of which there is at least one. `-` is standard input.
pub fn read(path: &Path, plies: Plies) -> Result<Vec<Named>> {
    open(path, plies)?.collect()
}

/// As [`read`], one position at a time. Records that cannot be read get a warning.
pub fn open(path: &Path, plies: Plies) -> Result<Box<dyn Iterator<Item = Result<Named>> + Send>> {
    let mut lines = text::open(path)?;
    let name = lines.name().to_owned();
    Ok(match detect::kind(&mut lines)? {
        Kind::Epd => Box::new(Skipping::new(name, epd::read(lines)).map(|record| Ok(of_record(&record?)))),
        Kind::Pgn => Box::new(Skipping::new(name, pgn::Reader::new(lines)).flat_map(move |game| {
            let (game, error) = game.map_or_else(|error| (None, Some(Err(error))), |game| (Some(game), None));
            game.into_iter().flat_map(move |game| of_game(game, plies)).map(Ok).chain(error)
        })),
        Kind::ScoredGames => bail!("{name} holds scored games, which only the tuners read"),
        Kind::Machine => bail!("{name} looks like a machine file, not like EPD or PGN"),
    })
}

/// The position of an EPD line.
pub fn of_record(record: &epd::Record) -> Named {
    let id = record.id().unwrap_or_else(|| format!("line {}", record.line));
    Named { id, game: Game::new(record.position.clone()) }
}

fn of_game(record: pgn::Game, plies: Plies) -> impl Iterator<Item = Named> {
    let length = record.moves.len();
    let wanted = match plies {
        Plies::Last => length..=length,
        Plies::After(plies) => plies.min(length)..=plies.min(length),
        Plies::Every => 0..=length.saturating_sub(1),
    };
    let title = match (record.tag("White"), record.tag("Black")) {
        (Some(white), Some(black)) if white != "?" => format!("{white} - {black} (line {})", record.line),
        _ => format!("line {}", record.line),
    };
    let mut game = Game::new(record.start);
    wanted.map(move |ply| {
        record.moves[game.moves().len()..ply].iter().for_each(|&played| game.play(played));
        let id = format!("{title}, move {} for {}", game.position().fullmoves(), game.position().turn());
        Named { id, game: game.clone() }
    })
}
