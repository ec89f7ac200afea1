//! The file that self-play writes, which is also its record of how far it has come.
//!
//! A marker follows each game: a comment with the version, the settings' fingerprint and the games so far.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};
use memchr::memmem;

use super::{labelled, scored_games};
use plywire_io::VERSION;
use plywire_io::files::Journal;
use plywire_io::files::resume::{self, Stored};
use plywire_io::formats::{epd, text};

/// The `Event` of every game.
pub const EVENT: &str = "Plywire self-play";
/// What follows the comment sign in every marker.
const MARKER: &str = " plywire selfplay, format ";
/// No game has this many lines.
const MOST_LINES: usize = 1 << 14;
const FOREIGN: &str = "it holds something else than self-play with these settings";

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
    /// As `--write` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Contents::Pgn => "pgn",
            Contents::Positions => "positions",
            Contents::Scores => "scores",
            Contents::Moves => "moves",
        }
    }

    pub fn has_scores(self) -> bool {
        matches!(self, Contents::Scores | Contents::Moves)
    }

    fn header(self) -> &'static str {
        if self == Contents::Moves { scored_games::HEADER } else { labelled::HEADER }
    }
}

pub struct SelfPlayFile {
    journal: Journal,
    contents: Contents,
    fingerprint: String,
    seen: HashSet<u64>,
    /// How many labelled positions the file holds.
    pub positions: usize,
    pub games: usize,
}

impl SelfPlayFile {
    /// Takes up a new file, or one that was begun with the same settings, to bring it to `games` games.
    pub fn resume(journal: Journal, contents: Contents, fingerprint: String, games: usize) -> Result<Self> {
        let path = journal.path().to_owned();
        let mut file = Self { journal, contents, fingerprint, seen: HashSet::new(), positions: 0, games: 0 };
        resume::take_up(&path, "games", VERSION, || {
            let version = file.recall()?;
            Ok(Stored { version, done: file.games, left: games.saturating_sub(file.games) })
        })?;
        Ok(file)
    }

    /// Counts what the file holds, and gives the version that began it.
    fn recall(&mut self) -> Result<Option<String>> {
        self.journal.skip_torn(|end| torn(end, self.contents))?;
        let (mut first_version, mut unmarked) = (None, 0);
        for line in self.journal.lines()? {
            let line = line?.text;
            if let Some(marker) = line.get(1..).and_then(|rest| rest.strip_prefix(MARKER)) {
                let version = self.check(marker)?;
                first_version.get_or_insert_with(|| text::excerpt(version));
                (self.games, unmarked) = (self.games + 1, 0);
                continue;
            }
            unmarked += usize::from(!line.is_empty());
            ensure!(unmarked < MOST_LINES, FOREIGN);
            if self.contents == Contents::Moves {
                self.positions += scored_games::positions_in(&line);
            } else if epd::starts_with_board(&line) {
                self.positions += 1;
                self.seen.extend((self.contents == Contents::Positions).then(|| labelled::key(&line)));
            }
        }
        ensure!(unmarked == 0, FOREIGN);
        Ok(first_version)
    }

    /// The version in a marker, which must be the next game's.
    fn check<'a>(&self, marker: &'a str) -> Result<&'a str> {
        let start =
            marker.strip_suffix(&format!(", settings {}, games {}", self.fingerprint, self.games + 1));
        match start.context(FOREIGN)? {
            "1" => Ok("0.1.0"),
            start => {
                start.strip_prefix("2, version ").context("it has a format that this version cannot read")
            }
        }
    }

    /// Adds the next game: its PGN, its moves, or its labelled lines. A selection leaves out those that the file has.
    pub fn add(&mut self, mut parts: Vec<String>, player: &str) -> Result<()> {
        if self.contents == Contents::Positions {
            parts.retain(|line| self.seen.insert(labelled::key(line)));
        }
        if self.contents != Contents::Pgn {
            let is_game = self.contents == Contents::Moves;
            self.positions += parts
                .iter()
                .map(|line| if is_game { scored_games::positions_in(line) } else { 1 })
                .sum::<usize>();
            if self.games == 0 {
                let played_by =
                    if is_game { format!("# plywire {VERSION} played, {player}\n") } else { String::new() };
                parts.insert(0, format!("{}\n{played_by}", self.contents.header()));
            }
        }
        self.games += 1;
        let comment = if self.contents == Contents::Pgn { '%' } else { '#' };
        let (settings, games) = (&self.fingerprint, self.games);
        parts.push(format!("{comment}{MARKER}2, version {VERSION}, settings {settings}, games {games}\n"));
        self.journal.append(&parts.concat())
    }
}

/// The length of the unfinished game with which a file ends, if it does.
fn torn(end: &[u8], contents: Contents) -> usize {
    let line_end = |marker| Some(marker + memchr::memchr(b'\n', &end[marker..])? + 1);
    let marked = memmem::rfind_iter(end, MARKER).find_map(line_end);
    let Ok(rest) = str::from_utf8(&end[marked.unwrap_or(0)..]) else { return 0 };
    let begins = |text: &str, start: &str| text.bytes().zip(start.bytes()).all(|(one, other)| one == other);
    let is_one_game = if contents == Contents::Pgn {
        begins(rest, &format!("[Event \"{EVENT}\"]\n")) && !rest.contains("\n[Event ")
    } else if contents == Contents::Moves {
        let mut games = rest.lines().filter(|line| !begins(line, "# plywire "));
        let is_game = |line| ["1-0 ", "0-1 ", "1/2-1/2 "].iter().any(|result| begins(line, result));
        games.next().is_none_or(is_game)
            && games.next().is_none()
            && (marked.is_some() || begins(rest, contents.header()))
    } else {
        let is_board = |word: &str| word.chars().all(|letter| "12345678/pnbrqkPNBRQK".contains(letter));
        let is_ours = |line: &str| begins(line, "# plywire ") || line.split(' ').take(1).all(is_board);
        let games: HashSet<_> =
            rest.lines().filter_map(|line| Some(line.strip_suffix(';')?.split_once(" game ")?.1)).collect();
        rest.lines().all(is_ours) && games.len() <= 1 && (marked.is_some() || begins(rest, labelled::HEADER))
    };
    // Whole lines without any marker may be a file that `extract` or the user made.
    if is_one_game && (marked.is_some() || contents == Contents::Moves || !rest.ends_with('\n')) {
        rest.len()
    } else {
        0
    }
}
