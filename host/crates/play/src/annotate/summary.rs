//! Each player's accuracy and errors. They wait in a temporary file, since the games may be millions.

use std::fs::File;
use std::io::{self, BufReader, Seek, Write};

use anyhow::{Context, Result};
use plywire_io::formats::pgn;
use plywire_io::formats::text::excerpt;
use serde::ser::{Error, SerializeSeq};
use serde::{Deserialize, Serialize, Serializer};
use shakmaty::{Color, Position};

use super::analysis::Verdict;
use super::marks::{self, Mark};

#[derive(Serialize)]
pub struct Summary {
    games: Spool,
    /// The games that were passed through.
    pub(super) unread: usize,
    pub interrupted: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Sides {
    white: Side,
    black: Side,
}

#[derive(Serialize, Deserialize)]
struct Side {
    name: String,
    /// Absent for a player without a move.
    accuracy: Option<f64>,
    inaccuracies: usize,
    mistakes: usize,
    blunders: usize,
}

impl Side {
    fn new(game: &pgn::Game, verdicts: &[Verdict], side: Color) -> Side {
        let own = verdicts.iter().skip(usize::from(side != game.start.turn())).step_by(2);
        let losses: Vec<f64> = own.map(|verdict| verdict.loss).collect();
        let count = |mark| losses.iter().filter(|&&loss| Mark::of(loss) == Some(mark)).count();
        Side {
            name: game.tag(side.fold_wb("White", "Black")).unwrap_or("?").to_owned(),
            accuracy: marks::accuracy(&losses),
            inaccuracies: count(Mark::Inaccuracy),
            mistakes: count(Mark::Mistake),
            blunders: count(Mark::Blunder),
        }
    }

    fn row(&self, game: &str, side: Color) -> String {
        let Side { name, accuracy, inaccuracies, mistakes, blunders } = self;
        let accuracy = accuracy.map_or("-".into(), |accuracy| format!("{accuracy:.1}%"));
        format!(
            "{game:>4}  {accuracy:>8} {inaccuracies:>3} {mistakes:>3} {blunders:>3}  {side}  {}",
            excerpt(name)
        )
    }
}

impl Summary {
    pub(super) fn new() -> Result<Summary> {
        let file = tempfile::tempfile().context("cannot make a temporary file")?;
        Ok(Summary { games: Spool { file, count: 0 }, unread: 0, interrupted: false })
    }

    pub fn games_so_far(&self) -> usize {
        self.games.count
    }

    pub(super) fn add(&mut self, game: &pgn::Game, verdicts: &[Verdict]) -> Result<Sides> {
        let [white, black] = [Color::White, Color::Black].map(|side| Side::new(game, verdicts, side));
        let sides = Sides { white, black };
        self.games.file.write_all(&serde_json::to_vec(&sides)?).context("cannot write a temporary file")?;
        self.games.count += 1;
        Ok(sides)
    }

    /// Hands `print` the table, a few lines at a time.
    pub fn print(&self, print: impl Fn(String) -> Result<()>) -> Result<()> {
        print("game  accuracy  ?!   ?  ??  side   player".into())?;
        for (number, sides) in (1_u64..).zip(self.games.read()?) {
            let Sides { white, black } = sides?;
            print(format!(
                "{}\n{}",
                white.row(&number.to_string(), Color::White),
                black.row("", Color::Black)
            ))?;
        }
        match self.unread {
            0 => Ok(()),
            unread => print(format!("{unread} more could not be read, and stayed unchanged")),
        }
    }
}

struct Spool {
    file: File,
    count: usize,
}

impl Spool {
    fn read(&self) -> io::Result<impl Iterator<Item = serde_json::Result<Sides>>> {
        (&self.file).rewind()?;
        Ok(serde_json::Deserializer::from_reader(BufReader::new(&self.file)).into_iter())
    }
}

impl Serialize for Spool {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut games = serializer.serialize_seq(Some(self.count))?;
        for sides in self.read().map_err(S::Error::custom)? {
            games.serialize_element(&sides.map_err(S::Error::custom)?)?;
        }
        games.end()
    }
}
