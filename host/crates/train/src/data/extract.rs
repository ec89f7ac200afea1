//! From games to a shuffled file of labelled positions. Memory does not grow with the games.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::selection::{Selection, Selector, Unfit};
use super::shuffle::{MEMORY_BYTES, ShuffleFile};
use super::{labelled, random_stream};
use plywire_io::files::OutputFile;
use plywire_io::formats::pgn;
use plywire_io::in_use;

const NO_ROOM: &str = "cannot keep the positions in a temporary file";

/// What became of the games.
#[derive(Debug, Default, Serialize)]
pub struct Tally {
    #[serde(flatten)]
    read: pgn::Counts,
    unfinished_games: usize,
    forfeited_games: usize,
    short_games: usize,
    duplicates: usize,
    positions: usize,
}

pub fn extract(files: &[PathBuf], selection: Selection, seed: u64, out: &Path) -> Result<Tally> {
    in_use::read_all(files)?;
    let out = OutputFile::claim(out)?;
    let (mut tally, mut selected) = (Tally::default(), 0);
    let (mut selector, mut pile) = (Selector::new(selection, seed), ShuffleFile::new().context(NO_ROOM)?);
    tally.read = pgn::for_each(files, |_, game| {
        match selector.lines(&game) {
            Err(Unfit::Unfinished) => tally.unfinished_games += 1,
            Err(Unfit::Forfeited) => tally.forfeited_games += 1,
            Err(Unfit::Short) => tally.short_games += 1,
            Ok(lines) => {
                selected += lines.len();
                pile.push(&lines.concat()).context(NO_ROOM)?;
            }
        }
        Ok(())
    })?;
    ensure!(selected > 0, "no position passed the filters: {tally}");
    tally.positions = out.write_with(|output| {
        // The next program in a pipe may know no comments.
        if !out.is_stdout() {
            writeln!(output, "{}", labelled::HEADER)?;
        }
        Ok(pile.shuffle_into(output, MEMORY_BYTES, labelled::key, &mut random_stream(seed, 0))?)
    })?;
    tally.duplicates = selected - tally.positions;
    Ok(tally)
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Tally { read, unfinished_games, forfeited_games, short_games, duplicates, positions } = self;
        let pgn::Counts { games, skipped } = read;
        write!(f, "{positions} positions from {games} games, after dropping {duplicates} duplicates; ")?;
        write!(f, "{short_games} of the games were short, {unfinished_games} had no result, ")?;
        write!(f, "{forfeited_games} ended in a forfeit, and {skipped} more could not be read")
    }
}
