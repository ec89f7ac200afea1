//! Self-play as moves and scores, one game to a line: a few bytes for each position that it stands for.

use anyhow::{Context, Result, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use chipsim::Score;
use shakmaty::{Chess, KnownOutcome, MoveList, Position};

use super::text::{Lines, excerpt};
use super::{Entry, fen, pgn};

/// The first line of a file.
pub const HEADER: &str = "# plywire scored games, format 1";

/// A finished game, and the mover's scores for its last moves.
pub type ScoredGame = (pgn::Game, Vec<Score>);

/// The positions that are learnt from: all whose score an evaluation could see.
pub fn quiet_positions(game: &pgn::Game, scores: &[Score]) -> impl Iterator<Item = (Chess, Score)> {
    let searched = game.plies().skip(game.moves.len() - scores.len()).zip(scores);
    searched.filter_map(|((position, played), &score)| {
        let is_quiet = !(position.is_check() || played.is_capture() || played.is_promotion());
        (is_quiet && score.0.abs() < Score::EVALUATION_LIMIT.0).then_some((position, score))
    })
}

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
    let start = Some(fen::write(&game.start)).filter(|start| *start != fen::write(&Chess::default()));
    let start = start.map(|start| format!(" {start}")).unwrap_or_default();
    let positions = quiet_positions(game, scores).count();
    Some(format!("{} {positions} {unsearched} {}{start}\n", game.outcome?, STANDARD_NO_PAD.encode(bytes)))
}

/// How many positions a line says that it stands for.
pub fn positions_in(line: &str) -> usize {
    line.split(' ').nth(1).and_then(|count| count.parse().ok()).unwrap_or(0)
}

/// Whether a line is the header, or a game of a file that has lost its header to `shuf` or `split`.
pub(super) fn is_ours(text: &str) -> bool {
    text.starts_with(HEADER.trim_end_matches('1')) || parse(text, 0).is_ok()
}

/// The games of a file, one at a time. An outer error ends the file; an inner one skips a game.
pub fn read(mut lines: Lines) -> Result<impl Iterator<Item = Result<Entry<ScoredGame>>>> {
    lines.check_format(HEADER)?;
    Ok(lines.records(|line, _| parse(&line.text, line.number)))
}

fn parse(text: &str, line: usize) -> Result<ScoredGame> {
    let mut fields = text.split_whitespace();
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
    let mut game = pgn::Game { line, outcome: Some(outcome), ..pgn::Game::from(start) };
    for &place in opening.iter().chain(searched.iter().map(|[place, ..]| place)) {
        let played =
            *sorted_moves(&game.end).get(usize::from(place)).context("one of its moves is not legal")?;
        game.end.play_unchecked(played);
        game.moves.push(played);
    }
    let scores: Vec<_> =
        searched.iter().map(|&[_, low, high]| Score(i16::from_le_bytes([low, high]).into())).collect();
    let is_whole = rest.is_empty() && quiet_positions(&game, &scores).count() == positions;
    ensure!(is_whole, "it is cut short or damaged");
    Ok((game, scores))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn format_1_holds_each_moves_place_and_score() {
        // 1. Na3 from the opening, then a5 at -2 and Rb1 at 300.
        let line = format!("0-1 2 1 {}", STANDARD_NO_PAD.encode([0, 0, 0xfe, 0xff, 0, 0x2c, 1]));
        let (game, scores) = parse(&line, 1).unwrap();
        assert_eq!(fen::write(&game.end), "rnbqkbnr/1ppppppp/8/p7/8/N7/PPPPPPPP/1RBQKBNR b Kkq - 1 2");
        assert_eq!(scores, [Score(-2), Score(300)]);
        assert_eq!(super::line(&game, &scores), Some(line + "\n"));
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
        assert_eq!(parse("1-0 1 0 AAAA", 1).unwrap().1.len(), 1);
        for (line, fault) in faults {
            let error = parse(line, 1).err().unwrap().to_string();
            assert!(error.contains(fault), "{line}: {error}");
        }
    }
}
