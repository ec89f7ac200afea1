//! Making a Polyglot book from games.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::Serialize;
use shakmaty::{Chess, Color, Position};

use super::{Entry, encode, key};
use plywire_io::files::OutputFile;
use plywire_io::formats::WARNINGS;
use plywire_io::formats::pgn;
use plywire_io::{in_use, output};

/// What a game adds to the weight of a move, by its result for the mover. A variation counts as drawn, and so does
/// a game with no result or a forfeit.
const WON: u64 = 3;
const DRAWN: u64 = 2;
const LOST: u64 = 1;

/// Which moves go into a book.
#[derive(Clone, Copy, clap::Args)]
pub struct Scope {
    /// Take this many plies from the start of each game
    #[arg(long, value_name = "N", default_value_t = 24, value_parser = clap::value_parser!(u16).range(1..))]
    plies: u16,
    /// Keep a move only if it was played in this many games
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    min_games: u64,
    /// Leave out the games' variations
    #[arg(long)]
    main_lines: bool,
}

/// What went into a book.
#[derive(Serialize)]
pub struct Tally {
    #[serde(flatten)]
    pub read: pgn::Counts,
    pub entries: usize,
}

#[derive(Default)]
struct Record {
    games: u64,
    points: u64,
}

/// By the position's key and the move's code.
type Records = HashMap<(u64, u16), Record>;

/// Writes the book of some PGN files to `out`.
pub fn make(files: &[PathBuf], scope: Scope, out: &Path) -> Result<Tally> {
    in_use::read_all(files)?;
    let out = OutputFile::claim(out)?;
    let (mut records, mut faults) = (Records::new(), 0);
    let read = pgn::for_each(files, |path, game| {
        for fault in enter(&game, scope, &mut records) {
            faults += 1;
            if faults <= WARNINGS {
                let (file, line) = (path.display(), game.line);
                output::note(format_args!("warning: {file}, game at line {line}: {fault:#}"));
            }
        }
        Ok(())
    })?;
    if faults > WARNINGS {
        output::note(format_args!("warning: {faults} variations were cut short in all"));
    }
    let entries = entries(records, scope);
    let (least, games) = (scope.min_games, read.games);
    ensure!(!entries.is_empty(), "no move was played in {least} or more of the {games} games");
    out.write(entries.iter().flat_map(Entry::to_bytes).collect::<Vec<u8>>())?;
    Ok(Tally { read, entries: entries.len() })
}

/// Returns why variations were cut short.
fn enter(game: &pgn::Game, scope: Scope, records: &mut Records) -> Vec<anyhow::Error> {
    let (winner, mut seen) = (game.earned_outcome().and_then(|outcome| outcome.winner()), HashSet::new());
    let mut add = |position: Chess, played, winner: Option<Color>| {
        let choice = (key(&position), encode(played));
        // A game that repeats itself still counts once.
        if seen.insert(choice) {
            let record = records.entry(choice).or_default();
            record.games += 1;
            record.points +=
                winner.map_or(DRAWN, |winner| if winner == position.turn() { WON } else { LOST });
        }
    };
    game.plies().take(scope.plies.into()).for_each(|(position, played)| add(position, played, winner));
    let mut faults = Vec::new();
    for step in if scope.main_lines { Vec::new() } else { game.variations() } {
        match step {
            Ok((plies, position, played)) if plies < scope.plies.into() => add(position, played, None),
            other => faults.extend(other.err()),
        }
    }
    faults
}

/// In order of key, and each position's heaviest move first. Its weights are scaled down together until they fit.
fn entries(records: Records, scope: Scope) -> Vec<Entry> {
    let kept = records.into_iter().filter(|(_, record)| record.games >= scope.min_games);
    let mut moves: Vec<_> = kept.map(|((key, code), record)| (key, Reverse(record.points), code)).collect();
    moves.sort_unstable();
    let mut entries = Vec::new();
    for position in moves.chunk_by(|one, other| one.0 == other.0) {
        let divisor = position[0].1.0.div_ceil(u16::MAX.into());
        for &(key, Reverse(points), code) in position {
            entries.push(Entry { key, code, weight: points.div_ceil(divisor) as u16 });
        }
    }
    entries
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_too_large_for_the_format_keep_their_proportions() {
        let moves = [((1, 1), 100_000), ((1, 2), 200_000), ((1, 3), 1), ((2, 1), 7)];
        let records = moves.map(|(choice, points)| (choice, Record { games: 1, points })).into();
        let scope = Scope { plies: 1, min_games: 1, main_lines: false };
        let weights: Vec<u16> = entries(records, scope).iter().map(|entry| entry.weight).collect();
        assert_eq!(weights, [50_000, 25_000, 1, 7]);
    }
}
