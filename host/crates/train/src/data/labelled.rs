//! Files of positions labelled with White's result: `FEN [1.0]` or `FEN c9 "1-0";`, one to a line.
//!
//! Ours start with a comment that gives their format, and end each line with `game ID;`. A search's
//! score for the mover may stand before that, as `ce 35;`.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use shakmaty::{Chess, Color, KnownOutcome};

use super::{GameId, scored_games};
use plywire_io::formats::digest;
use plywire_io::formats::text::{self, excerpt};
use plywire_io::formats::{Skipped, Skipping, epd, fen};

/// The first line of the files that we write.
pub const HEADER: &str = "# plywire labelled positions, format 1";
/// Lines that name no game are taken for one game in runs of this length, since neighbours often share one.
const LINES_PER_GAME: usize = 16;

pub struct Labelled {
    pub position: Chess,
    /// White's, from 0 to 1.
    pub result: f64,
    /// The mover's, in centipawns.
    pub score: Option<i32>,
    pub game: GameId,
}

impl Labelled {
    pub fn line(&self) -> String {
        let score = self.score.map(|score| format!(" ce {score};")).unwrap_or_default();
        format!("{} [{:.1}];{score} game {:016x};\n", fen::write(&self.position), self.result, self.game)
    }
}

pub fn for_white(outcome: KnownOutcome) -> f64 {
    outcome.winner().map_or(0.5, |winner| f64::from(winner == Color::White))
}

/// What the duplicate filter knows a line by: the pieces and the side to move.
pub fn key(line: &str) -> u64 {
    digest(line.split(' ').take(2).flat_map(str::bytes))
}

/// Calls `each` with every position, and returns how many lines were skipped. The file may also hold scored games.
pub fn read(path: &Path, each: impl FnMut(Labelled) -> Result<()>) -> Result<usize> {
    read_with_foresight(path, 0.0, each)
}

/// See [`super::scores::foresee`].
pub fn read_with_foresight(
    path: &Path,
    foresight: f32,
    mut each: impl FnMut(Labelled) -> Result<()>,
) -> Result<usize> {
    let mut lines = text::open(path)?;
    let name = lines.name().to_owned();
    if let Some(first) = lines.next().transpose()? {
        let header = first.text.trim();
        for known in [HEADER, scored_games::HEADER] {
            let stem = known.trim_end_matches(|sign: char| sign.is_ascii_digit());
            if let Some(format) = header.strip_prefix(stem).filter(|_| header != known) {
                bail!("{name} has format {}, which this version cannot read", excerpt(format));
            }
        }
        if header == scored_games::HEADER {
            return scored_games::read(lines, foresight, each);
        }
        lines.put_back(first);
    }
    ensure!(
        foresight == 0.0,
        "--foresight needs the whole games of `selfplay --write moves`, which {name} lacks"
    );
    let entries = epd::Reader::new(lines).map(|entry| {
        Ok(entry?.and_then(|record| match result(&record).and_then(|result| Ok((result, score(&record)?))) {
            Ok(labels) => Ok((record, labels)),
            Err(error) => Err(Skipped { line: record.line, reason: error.to_string() }),
        }))
    });
    let (mut records, mut run) = (Skipping::new(name, entries), 0);
    for (number, record) in (&mut records).enumerate() {
        let (record, (result, score)) = record?;
        if number % LINES_PER_GAME == 0 {
            run = key(&fen::write(&record.position)) ^ number as u64;
        }
        let game = record.operands("game").map_or(run, |words| digest(words.concat().bytes()));
        each(Labelled { position: record.position, result, score, game })?;
    }
    Ok(records.skipped())
}

fn score(record: &epd::Record) -> Result<Option<i32>> {
    let parse = |text: &String| {
        text.parse().ok().with_context(|| format!("ce: `{}` is no score in centipawns", excerpt(text)))
    };
    record.operands("ce").and_then(<[String]>::first).map(parse).transpose()
}

fn result(record: &epd::Record) -> Result<f64> {
    let bracketed =
        record.operations.iter().find_map(|each| each.opcode.strip_prefix('[')?.strip_suffix(']'));
    let label = bracketed.or_else(|| Some(record.operands("c9")?.first()?));
    let label = label.context("the position has no result, such as `[1.0]` or `c9 \"1-0\";`")?;
    let result = match label.trim() {
        "1-0" => Some(1.0),
        "0-1" => Some(0.0),
        "1/2-1/2" | "1/2" | "½-½" => Some(0.5),
        number => number.parse().ok().filter(|result| (0.0..=1.0).contains(result)),
    };
    result.with_context(|| {
        format!("`{}` is no result: that is 1-0, 1/2-1/2, 0-1 or a number from 0 to 1", excerpt(label))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_text(text: &str) -> Result<(Vec<(f64, GameId)>, usize)> {
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(&file, text)?;
        let mut found = Vec::new();
        let skipped = read(file.path(), |labelled| {
            found.push((labelled.result, labelled.game));
            Ok(())
        })?;
        Ok((found, skipped))
    }

    #[test]
    fn both_kinds_of_label_are_read_and_bad_ones_skipped() {
        let labels = [
            "0 1 [1.0]",
            "[0.25]",
            "[0-1]",
            "c9 \"1/2-1/2\";",
            "3 40 c9 \"1-0\";",
            "[2]",
            "[NaN]",
            "c9 \"*\";",
            "",
        ];
        let text = labels.map(|label| format!("4k3/8/8/8/8/8/4P3/4K3 b - - {label}\n")).concat();
        let (found, skipped) = read_text(&text).unwrap();
        assert_eq!(found.iter().map(|&(result, _)| result).collect::<Vec<_>>(), [1.0, 0.25, 0.0, 0.5, 1.0]);
        assert_eq!(skipped, 4);
    }

    #[test]
    fn written_lines_keep_their_games_apart() {
        let text = [7, 8, 7]
            .map(|game| Labelled { position: Chess::default(), result: 0.5, score: None, game }.line())
            .concat();
        let (found, _) = read_text(&format!("{HEADER}\n{text}")).unwrap();
        assert!(found[0] == found[2] && found[0] != found[1]);
    }

    #[test]
    fn a_later_format_is_refused() {
        assert!(read_text(&HEADER.replace('1', "2")).unwrap_err().to_string().contains("has format 2"));
    }
}
