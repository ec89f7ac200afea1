//! The file that self-play writes, which is also its record of how far it has come.
//!
//! A marker follows each game: a comment with the version, the settings' fingerprint, a digest of the game's opening
//! and the games so far.

use std::collections::HashSet;

use anyhow::{Context, Result, bail};

use super::labelled;
use plywire_io::VERSION;
use plywire_io::files::journal::{Records, begins, begins_game};
use plywire_io::files::{Stamp, Work};
use plywire_io::formats::{epd, scored_games, text};

/// The `Event` of every game.
pub const EVENT: &str = "Plywire self-play";
/// What follows the comment sign in every marker.
const MARKER: &str = " plywire selfplay, ";

/// What a self-play file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Contents {
    /// Whole games
    Pgn,
    /// Labelled positions, selected as `extract` does
    Positions,
    /// Every quiet position, with its score and the result, for `tune net`
    Scores,
    /// The same as moves and scores, at a twelfth of the size
    Moves,
}

impl Contents {
    pub fn has_scores(self) -> bool {
        matches!(self, Contents::Scores | Contents::Moves)
    }

    fn first_line(self) -> String {
        match self {
            Contents::Pgn => format!("[Event \"{EVENT}\"]"),
            Contents::Moves => scored_games::HEADER.into(),
            _ => labelled::HEADER.into(),
        }
    }
}

/// A game, as its PGN, its moves or its labelled lines.
pub struct Played {
    /// A digest of the position from which it was searched.
    pub opening: u32,
    pub parts: Vec<String>,
}

/// The count of what the file holds.
pub struct Account {
    contents: Contents,
    fingerprint: String,
    wanted: usize,
    seen: HashSet<u64>,
    pub openings: HashSet<u32>,
    /// How many labelled positions the file holds.
    pub positions: usize,
    pub games: usize,
}

impl Account {
    pub fn new(contents: Contents, fingerprint: String, wanted: usize) -> Account {
        let (seen, openings) = Default::default();
        Account { contents, fingerprint, wanted, seen, openings, positions: 0, games: 0 }
    }

    pub fn work(&self) -> Work {
        let stamp = Stamp::new(VERSION, &self.fingerprint, &self.contents.first_line());
        Work { noun: "self-play", units: "games", stamp }
    }

    /// Counts the next game, and gives its record. A selection leaves out the lines that the file has.
    pub fn record(&mut self, Played { opening, mut parts }: Played, player: &str) -> Result<String> {
        if self.contents == Contents::Positions {
            parts.retain(|line| self.seen.insert(labelled::key(line)));
        }
        let header = match self.contents {
            Contents::Moves if self.games == 0 => {
                format!("{}\n# plywire {VERSION} played, {player}\n", self.contents.first_line())
            }
            Contents::Positions | Contents::Scores if self.games == 0 => self.contents.first_line() + "\n",
            _ => String::new(),
        };
        let comment = if self.contents == Contents::Pgn { '%' } else { '#' };
        let (body, settings, games) = (parts.concat(), &self.fingerprint, self.games + 1);
        let record = format!(
            "{header}{body}{comment}{MARKER}format 3, version {VERSION}, settings {settings}, opening {opening:08x}, games {games}\n"
        );
        self.count(&record).map(|_| record)
    }
}

impl Records for Account {
    const GAP: &'static str = "\n";

    fn is_last(&self, line: &str) -> bool {
        line.get(1..).is_some_and(|rest| rest.starts_with(MARKER))
            && line.ends_with(&format!(", games {}", self.games + 1))
    }

    fn count(&mut self, record: &str) -> Result<Stamp> {
        let (body, marker) = record.split_once(MARKER).context("it has no marker")?;
        let field = |name| marker.split(", ").find_map(|field| field.strip_prefix(name));
        let version = match (field("format "), field("version ")) {
            (Some("1"), _) => "0.1.0",
            (Some("2" | "3"), Some(version)) => version,
            _ => bail!("it has a format that this version cannot read"),
        };
        for line in body.lines() {
            if self.contents == Contents::Moves {
                self.positions += scored_games::positions_in(line);
            } else if epd::starts_with_board(line) {
                self.positions += 1;
                self.seen.extend((self.contents == Contents::Positions).then(|| labelled::key(line)));
            }
        }
        self.openings.extend(field("opening ").and_then(|digest| u32::from_str_radix(digest, 16).ok()));
        self.games += 1;
        let first_line = body.lines().next().unwrap_or_default();
        Ok(Stamp::new(&text::excerpt(version), field("settings ").unwrap_or_default(), first_line))
    }

    fn is_torn(&self, end: &str) -> bool {
        let mut lines = end.lines().filter(|line| !begins(line, "# plywire "));
        let is_begun = self.games > 0 || begins(end, &self.contents.first_line());
        match self.contents {
            Contents::Pgn => begins_game(end, EVENT),
            Contents::Moves => {
                let is_game = |line| ["1-0 ", "0-1 ", "1/2-1/2 "].iter().any(|result| begins(line, result));
                is_begun && lines.next().is_none_or(is_game) && lines.next().is_none()
            }
            Contents::Positions | Contents::Scores => {
                let is_board =
                    |word: &str| word.chars().all(|letter| "12345678/pnbrqkPNBRQK".contains(letter));
                let games: HashSet<_> = end
                    .lines()
                    .filter_map(|line| Some(line.strip_suffix(';')?.split_once(" game ")?.1))
                    .collect();
                // Whole lines without any marker may be a file that `extract` or the user made.
                let is_cut = self.games > 0 || !end.ends_with('\n');
                is_begun
                    && is_cut
                    && games.len() <= 1
                    && lines.all(|line| line.split(' ').take(1).all(is_board))
            }
        }
    }

    fn left(&self) -> usize {
        self.wanted.saturating_sub(self.games)
    }
}
