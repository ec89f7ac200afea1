//! The file that self-play writes, which is also its record of how far it has come.
//!
//! A comment line follows each game, with the number of games so far and a hash of the settings.

use std::collections::HashSet;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::labelled;
use crate::formats::atomic::Appender;
use crate::formats::epd;

/// What a self-play file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Contents {
    /// Whole games
    Pgn,
    /// Labelled positions, selected as `extract` does
    Positions,
    /// Every quiet position, with its score and the result, for `tune net`
    Scores,
}

pub struct Journal {
    path: PathBuf,
    appender: Appender,
    contents: Contents,
    /// What every marker starts with.
    marker: String,
    /// What follows the last marker: the start of a game whose writing was cut off.
    torn: Vec<u8>,
    seen: HashSet<u64>,
    /// How many labelled positions the file holds.
    pub positions: usize,
    pub games: usize,
}

impl Journal {
    /// Opens a new file, or one that was begun with the same `settings`.
    pub fn open(path: &Path, contents: Contents, settings: u64) -> Result<Journal> {
        let comment = if contents == Contents::Pgn { '%' } else { '#' };
        let marker = format!("{comment} plywire selfplay, format 1, settings {settings:016x}, games ");
        let (appender, torn, seen) = (Appender::open(path)?, Vec::new(), HashSet::new());
        let mut journal =
            Journal { path: path.to_owned(), appender, contents, marker, torn, seen, positions: 0, games: 0 };
        if path.is_file() {
            journal.catch_up().with_context(|| format!("cannot resume {}", path.display()))?;
        }
        Ok(journal)
    }

    fn catch_up(&mut self) -> Result<()> {
        /// No game's record is this long.
        const LONGEST: usize = 1 << 20;
        let mut input = BufReader::new(File::open(&self.path)?);
        let mut line_start = 0;
        while input.read_until(b'\n', &mut self.torn)? > 0 {
            ensure!(self.torn.len() < LONGEST, FOREIGN);
            if self.torn[line_start..] == *format!("{}{}\n", self.marker, self.games + 1).as_bytes() {
                let record = String::from_utf8_lossy(&self.torn);
                for line in record.lines().filter(|line| epd::starts_with_board(line)) {
                    self.positions += 1;
                    self.seen.extend((self.contents == Contents::Positions).then(|| labelled::key(line)));
                }
                self.games += 1;
                self.torn.clear();
            }
            line_start = self.torn.len();
        }
        Ok(())
    }

    /// Adds the next game: its PGN, or its labelled lines. A selection leaves out those that the file has.
    pub fn add(&mut self, mut parts: Vec<String>) -> Result<()> {
        if self.contents == Contents::Positions {
            parts.retain(|line| self.seen.insert(labelled::key(line)));
        }
        if self.contents != Contents::Pgn {
            self.positions += parts.len();
            if self.games == 0 {
                parts.insert(0, format!("{}\n", labelled::HEADER));
            }
        }
        let record = format!("{}{}{}\n", parts.concat(), self.marker, self.games + 1);
        // Games are repeatable, so a torn one is finished and nothing is ever cut from the file.
        let torn = std::mem::take(&mut self.torn);
        let rest = record.get(torn.len()..).filter(|_| record.as_bytes().starts_with(&torn));
        self.appender
            .append(rest.with_context(|| format!("cannot resume {}: {FOREIGN}", self.path.display()))?)?;
        self.games += 1;
        Ok(())
    }
}

const FOREIGN: &str = "it holds something else than self-play with these settings; choose another file";
