//! Files of positions labelled with White's result: `FEN [1.0]` or `FEN c9 "1-0";`, one to a line.
//!
//! Ours start with a comment that gives their format, and end each line with `game ID;`. A search's
//! score for the mover may stand before that, as `ce 35;`. Other trainers put White's after the result.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use shakmaty::{Chess, Color, KnownOutcome, Position};

use super::{GameId, scores};
use plywire_io::formats::detect::{self, Kind};
use plywire_io::formats::text::{self, excerpt};
use plywire_io::formats::{Skipping, digest, epd, fen, scored_games};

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
/// Only these allow `foresight`, for which see [`scores::foresee`].
pub fn read(path: &Path, foresight: f32, mut each: impl FnMut(Labelled) -> Result<()>) -> Result<usize> {
    let mut lines = text::open(path)?;
    let name = lines.name().to_owned();
    lines.check_format(HEADER)?;
    let kind = detect::kind(&mut lines)?;
    if kind == Kind::ScoredGames {
        let mut games = Skipping::new(name, scored_games::read(lines)?);
        for game in &mut games {
            let (game, mut scores) = game?;
            scores::foresee(&game, &mut scores, foresight);
            for found in scores::quiet_positions(&game, &scores) {
                // The same games are held out as from labelled lines, whose reader digests the number's text.
                each(Labelled { game: digest(format!("{:016x}", found.game).bytes()), ..found })?;
            }
        }
        return Ok(games.skipped());
    }
    ensure!(kind != Kind::Pgn, "{name} holds games, from which `extract` makes labelled positions");
    ensure!(
        foresight == 0.0,
        "--foresight needs the whole games of `selfplay --write moves`, which {name} lacks"
    );
    let entries = epd::read_as(lines, |record| Ok((labels(&record)?, record)));
    let (mut records, mut run) = (Skipping::new(name, entries), 0);
    for (number, record) in (&mut records).enumerate() {
        let ((result, score), record) = record?;
        if number % LINES_PER_GAME == 0 {
            run = key(&fen::write(&record.position)) ^ number as u64;
        }
        let game = record.operands("game").map_or(run, |words| digest(words.concat().bytes()));
        each(Labelled { position: record.position, result, score, game })?;
    }
    Ok(records.skipped())
}

/// White's result and the mover's score.
fn labels(record: &epd::Record) -> Result<(f64, Option<i32>)> {
    let words = record.operations.iter().flat_map(|each| [&each.opcode].into_iter().chain(&each.operands));
    let words: Vec<&str> = words.map(String::as_str).collect();
    let after = |opcode| words.iter().position(|&word| word == opcode).map(|place| &words[place + 1..]);
    let bracketed =
        record.operations.iter().map(|each| each.opcode.as_str()).find(|word| word.starts_with('['));
    let stated = bracketed.and_then(|label| Some((label, after(label)?)));
    let (label, rest) = stated
        .or_else(|| after("c9")?.split_first().map(|(&label, rest)| (label, rest)))
        .context("the position has no result, such as `[1.0]` or `c9 \"1-0\";`")?;
    let result = match label.trim_matches(['[', ']', ' ']) {
        "1-0" => Some(1.0),
        "0-1" => Some(0.0),
        "1/2-1/2" | "1/2" | "½-½" => Some(0.5),
        number => number.parse().ok().filter(|result| (0.0..=1.0).contains(result)),
    };
    let result = result.with_context(|| {
        format!("`{}` is no result: that is 1-0, 1/2-1/2, 0-1 or a number from 0 to 1", excerpt(label))
    })?;
    let mut bare = rest.iter().map(|word| word.trim_matches(['[', ']', '|'])).filter(|word| !word.is_empty());
    let score = match (after("ce").and_then(<[&str]>::first), bare.next()) {
        (Some(movers), _) => epd::centipawns(movers)?,
        (None, Some(whites)) if !whites.starts_with(char::is_alphabetic) => {
            epd::centipawns(whites)?.saturating_mul(record.position.turn().fold_wb(1, -1))
        }
        _ => return Ok((result, None)),
    };
    Ok((result, Some(score)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_text(text: &str) -> Result<(Vec<Labelled>, usize)> {
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(&file, text)?;
        let mut found = Vec::new();
        let skipped = read(file.path(), 0.0, |labelled| {
            found.push(labelled);
            Ok(())
        })?;
        Ok((found, skipped))
    }

    #[test]
    fn each_kind_of_label_is_read_and_bad_ones_skipped() {
        let good = [
            ("0 1 [1.0]", (1.0, None)),
            ("[0.25] +30", (0.25, Some(-30))),
            ("[0-1]; -30;", (0.0, Some(30))),
            ("[0.5] ce 30;", (0.5, Some(30))),
            ("c9 \"1/2-1/2\";", (0.5, None)),
            ("3 40 c9 \"1-0\"; ce 30;", (1.0, Some(30))),
        ];
        let labels = good.iter().map(|&(label, _)| label).chain(["[2]", "[NaN]", "c9 \"*\";", "", "[1] 0.3"]);
        let text: String = labels.map(|label| format!("4k3/8/8/8/8/8/4P3/4K3 b - - {label}\n")).collect();
        let (found, skipped) = read_text(&text).unwrap();
        let found: Vec<_> = found.iter().map(|found| (found.result, found.score)).collect();
        assert_eq!((found, skipped), (good.map(|(_, labels)| labels).into(), 5));
    }

    #[test]
    fn written_lines_keep_their_games_apart() {
        let text = [7, 8, 7]
            .map(|game| Labelled { position: Chess::default(), result: 0.5, score: None, game }.line())
            .concat();
        let (found, _) = read_text(&format!("{HEADER}\n{text}")).unwrap();
        assert!(found[0].game == found[2].game && found[0].game != found[1].game);
    }

    #[test]
    fn a_later_format_is_refused() {
        assert!(read_text(&HEADER.replace('1', "2")).err().unwrap().to_string().contains("has format 2"));
    }
}
