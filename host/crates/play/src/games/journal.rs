//! The match's PGN file, which is also the record from which it resumes.

use anyhow::{Context, Result};
use memchr::memmem;

use super::record::{self, Record};
use plywire_io::formats::pgn;
use plywire_io::formats::text::{self, Lines};

/// Hands each stored game to `take`, and gives the version of Plywire that the first names.
pub fn replay(
    lines: Lines,
    fingerprints: &[&str],
    mut take: impl FnMut(Record) -> Result<()>,
) -> Result<Option<String>> {
    let mut version = None;
    for entry in pgn::Reader::new(lines) {
        let game = entry??;
        let taken = Record::from_pgn(&game, fingerprints).and_then(&mut take);
        taken.with_context(|| format!("line {}", game.line))?;
        version = version.or_else(|| game.tag(record::VERSION_TAG).map(text::excerpt));
    }
    Ok(version)
}

/// The text of each game that has been replayed.
pub fn texts(lines: Lines) -> Result<Vec<String>> {
    let mut games: Vec<String> = Vec::new();
    for line in lines {
        let line = line?.text + "\n";
        match games.last_mut() {
            Some(game) if !line.starts_with("[Event ") => *game += &line,
            _ => games.push(line),
        }
    }
    Ok(games)
}

/// The length of the unfinished game of this match with which a file ends, if it does.
pub fn torn(end: &[u8], fingerprints: &[&str]) -> usize {
    let results = ["1-0\n\n", "0-1\n\n", "1/2-1/2\n\n"]
        .map(|result| Some(memmem::rfind(end, result.as_bytes())? + result.len()));
    let rest = &end[results.into_iter().flatten().max().unwrap_or(0)..];
    let is_ours = fingerprints.iter().any(|fingerprint| {
        let event = format!("[Event \"{}\"]\n", record::event(fingerprint));
        event.bytes().zip(rest).all(|(ours, &theirs)| ours == theirs)
    });
    if is_ours && memmem::find(rest, b"\n[Event ").is_none() { rest.len() } else { 0 }
}
