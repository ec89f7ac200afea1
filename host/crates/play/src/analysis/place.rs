//! A position named by its place in a PGN file: a game and a move number.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail};
use search::Game;
use shakmaty::{Chess, Color, Move, Position};

use plywire_io::formats::{pgn, text};

/// One side's turn, written `14` or `14w` for White's, and `14...` or `14b` for Black's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MoveNumber(u32, Color);

impl MoveNumber {
    fn of(position: &Chess) -> MoveNumber {
        MoveNumber(position.fullmoves().get(), position.turn())
    }
}

impl FromStr for MoveNumber {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "a move's number is 14 for White's, and 14... or 14b for Black's";
        let (number, side) =
            text.split_at(text.find(|sign: char| !sign.is_ascii_digit()).unwrap_or(text.len()));
        let colour = match side.trim().to_lowercase().as_str() {
            "" | "." | "w" => Color::White,
            ".." | "..." | "…" | "b" => Color::Black,
            _ => return Err(FORM),
        };
        Ok(MoveNumber(number.parse().map_err(|_| FORM)?, colour))
    }
}

impl fmt::Display for MoveNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.0, self.1.fold_wb("", "b"))
    }
}

/// A game up to some move.
pub struct Place {
    pub game: Game,
    /// The move that was played there, unless the game ends.
    pub played: Option<Move>,
}

impl Place {
    /// The position before a move of a file's game, or else at its end. Games count from 1, readable or not.
    pub fn find(path: &Path, number: usize, before: Option<MoveNumber>) -> Result<Place> {
        let lines = text::open(path)?;
        let name = lines.name().to_owned();
        let mut games = pgn::Reader::new(lines);
        let mut next = |count| {
            games.next().with_context(|| format!("{name} has no game {number}, since it holds {count}"))?
        };
        for count in 0..number - 1 {
            let _passed_over = next(count)?;
        }
        let stored =
            next(number - 1)?.map_err(|fault| anyhow!("{name}, line {}: {}", fault.line, fault.reason))?;
        let (mut game, mut moves) = (Game::new(stored.start), stored.moves.into_iter());
        loop {
            let played = moves.next();
            let here = MoveNumber::of(game.position());
            match (played, before) {
                (_, Some(wanted)) if wanted == here => return Ok(Place { game, played }),
                (Some(played), _) => game.play(played),
                (None, None) => return Ok(Place { game, played }),
                (None, Some(wanted)) => {
                    let first = MoveNumber::of(game.start());
                    bail!(
                        "game {number} of {name} has no move {wanted}, since it runs from {first} to {here}"
                    )
                }
            }
        }
    }
}
