//! The match's PGN file, which is also the record from which it resumes.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context, Result};

use super::record::{self, Record};
use crate::formats::atomic::Appender;
use crate::formats::pgn;
use crate::formats::text::{self, Lines};

/// A torn game is looked for in this many bytes at the end of the file.
const TAIL_BYTES: u64 = 1 << 20;

/// Opens the file for more games, after handing those that it holds to `take`.
///
/// A file that holds anything else is refused and left as it is.
pub fn resume(path: &Path, fingerprint: &str, take: impl FnMut(Record) -> Result<()>) -> Result<Appender> {
    if path.is_file() {
        let resumed =
            drop_torn_game(path, fingerprint).and_then(|()| replay(text::open(path)?, fingerprint, take));
        resumed.with_context(|| format!("cannot resume from {}; give --pgn a new file", path.display()))?;
    }
    Appender::open(path)
}

/// The version of Plywire that began a file which has been resumed, and which holds a game.
pub fn version(path: &Path) -> Result<String> {
    let game = pgn::Reader::new(text::open(path)?).next().context("the file has been emptied")???;
    let version = game.tag(record::VERSION_TAG).map(text::excerpt);
    version
        .with_context(|| format!("the first game of {} has no {} tag", path.display(), record::VERSION_TAG))
}

/// Hands each stored game to `take`.
pub fn replay(lines: Lines, fingerprint: &str, mut take: impl FnMut(Record) -> Result<()>) -> Result<()> {
    for entry in pgn::Reader::new(lines) {
        let game = entry??;
        let taken = Record::from_pgn(&game, fingerprint).and_then(&mut take);
        taken.with_context(|| format!("line {}", game.line))?;
    }
    Ok(())
}

/// The text of each game in a file that has been resumed.
pub fn texts(path: &Path) -> Result<Vec<String>> {
    let mut games: Vec<String> = Vec::new();
    for line in text::open(path)? {
        let line = line?.text + "\n";
        match games.last_mut() {
            Some(game) if !line.starts_with("[Event ") => *game += &line,
            _ => games.push(line),
        }
    }
    Ok(games)
}

/// A power cut can leave the start of a game at the end of the file. That game is played again.
fn drop_torn_game(path: &Path, fingerprint: &str) -> Result<()> {
    let mut file = File::open(path)?;
    let length = file.metadata()?.len();
    file.seek(SeekFrom::Start(length.saturating_sub(TAIL_BYTES)))?;
    let mut tail = Vec::new();
    file.read_to_end(&mut tail)?;
    let ends = ["1-0\n\n", "0-1\n\n", "1/2-1/2\n\n"]
        .map(|end| Some(memchr::memmem::rfind(&tail, end.as_bytes())? + end.len()));
    let rest = &tail[ends.into_iter().flatten().max().unwrap_or(0)..];
    let opening = format!("[Event \"{}\"]\n", record::event(fingerprint));
    let is_ours = rest.starts_with(opening.as_bytes()) || opening.as_bytes().starts_with(rest);
    if !rest.is_empty() && is_ours && memchr::memmem::find(rest, b"\n[Event ").is_none() {
        File::options().write(true).open(path)?.set_len(length - rest.len() as u64)?;
    }
    Ok(())
}
