//! The offline page: its sources in one file, and a record of each game for its script to show.

use std::io::Write;

use anyhow::{Context, Result};
use chipsim::Score;
use plywire_io::formats::pgn::{self, Token};
use serde_json::{Value, json};
use shakmaty::san::SanPlus;
use shakmaty::uci::UciMove;
use shakmaty::{Chess, Move, Outcome, Position};

use super::analysis::Verdict;
use super::marks::{chances, eval_text};
use super::notes::MoveNotes;
use super::summary::Sides;

const MARKUP: &str = include_str!("../../page/page.html");
const STYLE: &str = include_str!("../../page/page.css");
const SCRIPT: &str = include_str!("../../page/page.js");

/// Writes the page around the games that `fill` adds.
pub fn write<T>(file: &mut dyn Write, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let markup =
        MARKUP.replace(r#"<link rel="stylesheet" href="page.css">"#, &format!("<style>\n{STYLE}</style>"));
    let (start, end) = markup
        .split_once(r#"<script type="module" src="page.js"></script>"#)
        .context("the page has no script")?;
    write!(file, "{start}")?;
    let filled = fill(file)?;
    write!(file, "<script type=\"module\">\n{SCRIPT}</script>{end}")?;
    Ok(filled)
}

/// Adds a game, as `Game` in `page.js` describes it.
pub fn add(
    file: &mut dyn Write,
    game: &pgn::Game,
    verdicts: &[Verdict],
    sides: &Sides,
    compared: &str,
) -> Result<()> {
    let notes = MoveNotes::of(game);
    let mut plies = vec![json!({
        "board": game.start.board().to_string(),
        "score": verdicts.first().map(|first| score(first.before, &game.start)),
        "notes": as_text(&notes[0]),
    })];
    for (((before, played), verdict), notes) in game.plies().zip(verdicts).zip(&notes[1..]) {
        let mut after = before.clone();
        let mut ply = play(&mut after, played);
        ply["score"] = score(verdict.after, &after);
        ply["notes"] = as_text(notes).into();
        ply["compared"] = verdict.compared.map(|other| play(&mut before.clone(), other)).into();
        if let Some((mark, line)) = &verdict.error {
            let mut position = before;
            let line: Vec<_> = line.iter().map(|&better| play(&mut position, better)).collect();
            ply["error"] = json!({ "sign": mark.sign(), "name": mark.name(), "line": line });
        }
        plies.push(ply);
    }
    let known = ["Event", "Date"].into_iter().filter_map(|name| game.tag(name));
    let about: Vec<_> = known.filter(|value| value.contains(char::is_alphanumeric)).collect();
    let result = Outcome::from_known(game.outcome).to_string();
    let record =
        json!({ "about": about, "result": result, "sides": sides, "compared": compared, "plies": plies });
    // With no `<` in it, no text of the user's can end the element.
    let record = record.to_string().replace('<', "\\u003c");
    Ok(writeln!(file, r#"<script type="application/json" class="game">{record}</script>"#)?)
}

/// Makes a move, and describes it with the board that it leaves.
fn play(position: &mut Chess, played: Move) -> Value {
    let (number, is_white) = (position.fullmoves(), position.turn().is_white());
    let san = SanPlus::from_move_and_play_unchecked(position, played).to_string();
    let (squares, board) = (UciMove::from_standard(played).to_string(), position.board().to_string());
    json!({ "number": number, "white": is_white, "san": san, "squares": squares, "board": board })
}

fn score(score: Score, position: &Chess) -> Value {
    let turn = position.turn();
    let text = eval_text(score, turn).unwrap_or_else(|| "mate".into());
    json!({ "text": text, "chances": chances(turn.fold_wb(score, -score)).round() })
}

fn as_text(notes: &MoveNotes) -> String {
    let words = notes.remarks.iter().chain(notes.rest.iter().flatten()).filter_map(|token| match token {
        Token::Word(text) => Some(text.as_str()).filter(|glyph| !glyph.starts_with('$')),
        Token::Comment(text) => Some(text.trim()),
        Token::OpenVariation => Some("("),
        _ => Some(")"),
    });
    words.collect::<Vec<_>>().join(" ")
}
