//! Self-play as moves and scores, one game to a line: a few bytes for each position that it stands for.

use anyhow::{Context, Result, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use chipsim::Score;
use shakmaty::{Chess, KnownOutcome, MoveList, Position};

use super::labelled::Labelled;
use super::{game_id, scores};
use plywire_io::formats::text::{Lines, excerpt};
use plywire_io::formats::{Skipped, Skipping, digest, fen, pgn};

/// The first line of a file.
pub const HEADER: &str = "# plywire scored games, format 1";

/// A move is stored as its place in this list, whose order is part of the format.
fn sorted_moves(position: &Chess) -> MoveList {
    let mut moves = position.legal_moves();
    moves.sort_unstable_by_key(|m| (m.from(), m.to(), m.promotion()));
    moves
}

/// The line of a finished game, given the scores of its last moves.
pub fn line(game: &pgn::Game, scores: &[Score]) -> Option<String> {
    let (unsearched, mut bytes) = (game.moves.len() - scores.len(), Vec::new());
    for (ply, (position, played)) in game.plies().enumerate() {
        bytes.push(sorted_moves(&position).iter().position(|&m| m == played)? as u8);
        bytes.extend(
            ply.checked_sub(unsearched).into_iter().flat_map(|ply| (scores[ply].0 as i16).to_le_bytes()),
        );
    }
    let start = if fen::write(&game.start) == fen::write(&Chess::default()) {
        String::new()
    } else {
        format!(" {}", fen::write(&game.start))
    };
    let positions = scores::quiet_positions(game, scores).count();
    Some(format!("{} {positions} {unsearched} {}{start}\n", game.outcome?, STANDARD_NO_PAD.encode(bytes)))
}

/// How many positions a line says that it stands for.
pub fn positions_in(line: &str) -> usize {
    line.split(' ').nth(1).and_then(|count| count.parse().ok()).unwrap_or(0)
}

fn parse(line: &str, foresight: f32) -> Result<Vec<Labelled>> {
    let mut fields = line.split_whitespace();
    let mut field = |name| fields.next().with_context(|| format!("the game lacks its {name}"));
    let (result, positions, unsearched, moves) =
        (field("result")?, field("count")?, field("opening's length")?, field("moves")?);
    let outcome: KnownOutcome =
        result.parse().ok().with_context(|| format!("`{}` is no result", excerpt(result)))?;
    let number =
        |text: &str| text.parse::<usize>().ok().with_context(|| format!("`{}` is no count", excerpt(text)));
    let (positions, unsearched) = (number(positions)?, number(unsearched)?);
    let bytes = STANDARD_NO_PAD.decode(moves).ok().context("its moves are not Base64")?;
    let (opening, searched) = bytes.split_at_checked(unsearched).context("it is cut short")?;
    let (searched, rest) = searched.as_chunks::<3>();
    let start = fields.collect::<Vec<_>>().join(" ");
    let start = if start.is_empty() { Chess::default() } else { fen::parse(&start)? };
    let mut game = pgn::Game { end: start.clone(), start, outcome: Some(outcome), ..pgn::Game::default() };
    for &place in opening.iter().chain(searched.iter().map(|[place, ..]| place)) {
        let played =
            *sorted_moves(&game.end).get(usize::from(place)).context("one of its moves is not legal")?;
        game.end.play_unchecked(played);
        game.moves.push(played);
    }
    let mut scores: Vec<_> =
        searched.iter().map(|&[_, low, high]| Score(i16::from_le_bytes([low, high]).into())).collect();
    scores::foresee(&game, &mut scores, foresight);
    // The same games are held out as from labelled lines, whose reader digests the number's text.
    let id = digest(format!("{:016x}", game_id(&game)).bytes());
    let found: Vec<_> =
        scores::quiet_positions(&game, &scores).map(|found| Labelled { game: id, ..found }).collect();
    ensure!(rest.is_empty() && found.len() == positions, "it is cut short or damaged");
    Ok(found)
}

/// Calls `each` with every position, and returns how many games were skipped.
pub fn read(lines: Lines, foresight: f32, mut each: impl FnMut(Labelled) -> Result<()>) -> Result<usize> {
    let name = lines.name().to_owned();
    let entries = lines.filter_map(|line| match line {
        Ok(line) if line.text.trim().is_empty() || line.text.trim_start().starts_with('#') => None,
        Ok(line) => Some(Ok(parse(&line.text, foresight)
            .map_err(|error| Skipped { line: line.number, reason: format!("{error:#}") }))),
        Err(error) => Some(Err(error)),
    });
    let mut games = Skipping::new(name, entries);
    for positions in &mut games {
        positions?.into_iter().try_for_each(&mut each)?;
    }
    Ok(games.skipped())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn format_1_holds_each_moves_place_and_score() {
        // 1. Na3 from the opening, then a5 at -2 and Rb1 at 300.
        let line = format!("0-1 2 1 {}", STANDARD_NO_PAD.encode([0, 0, 0xfe, 0xff, 0, 0x2c, 1]));
        let found = parse(&line, 0.0).unwrap();
        assert_eq!(
            fen::write(&found[1].position),
            "rnbqkbnr/1ppppppp/8/p7/8/N7/PPPPPPPP/R1BQKBNR w KQkq - 0 2"
        );
        assert_eq!((found[0].score, found[1].score, found[1].result), (Some(-2), Some(300), 0.0));
    }

    #[test]
    fn each_fault_is_named() {
        let faults = [
            ("1-0 1 0", "lacks its moves"),
            ("2-0 1 0 AAAA", "no result"),
            ("1-0 x 0 AAAA", "no count"),
            ("1-0 1 0 A*AA", "Base64"),
            ("1-0 1 9 AAAA", "cut short"),
            ("1-0 2 0 AAAA", "cut short"),
            ("1-0 1 0 /wAA", "not legal"),
        ];
        assert_eq!(parse("1-0 1 0 AAAA", 0.0).unwrap().len(), 1);
        for (line, fault) in faults {
            let error = parse(line, 0.0).err().unwrap().to_string();
            assert!(error.contains(fault), "{line}: {error}");
        }
    }
}
