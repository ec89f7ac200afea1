//! Writes a game in PGN's export form.

use shakmaty::san::SanPlus;
use shakmaty::{Chess, Outcome, Position};

use super::Game;
use crate::formats::{escape, fen};

const LINE_WIDTH: usize = 79;
/// These tags come first, and the others follow in the order of ASCII.
const ROSTER: [&str; 7] = ["Event", "Site", "Date", "Round", "White", "Black", "Result"];

/// The game as text, ending in a blank line. `comments` follow the moves one for one; empty ones are left out.
///
/// The tags of a set-up position and of Chess960 are added here.
pub fn write(game: &Game, comments: &[String]) -> String {
    let mut tags = game.tags.clone();
    let start = fen::write(&game.start);
    if game.start.castles().mode().is_chess960() {
        tags.push(("Variant".into(), "Chess960".into()));
    }
    if start != fen::write(&Chess::default()) {
        tags.extend([("SetUp".into(), "1".into()), ("FEN".into(), start)]);
    }
    let place = |name: &str| ROSTER.iter().position(|&first| first == name).unwrap_or(ROSTER.len());
    tags.sort_by(|(one, _), (other, _)| (place(one), one).cmp(&(place(other), other)));
    let tags: String =
        tags.iter().map(|(name, value)| format!("[{name} \"{}\"]\n", escape::pgn_tag(value))).collect();
    format!("{tags}\n{}\n\n", wrap(&movetext(game, comments)))
}

fn movetext(game: &Game, comments: &[String]) -> Vec<String> {
    let mut words = Vec::new();
    let mut needs_number = true;
    for (ply, (position, played)) in game.plies().enumerate() {
        let number = match position.turn().is_white() {
            true => format!("{}. ", position.fullmoves()),
            false if needs_number => format!("{}... ", position.fullmoves()),
            false => String::new(),
        };
        words.push(format!("{number}{}", SanPlus::from_move(position, played)));
        let comment = comments.get(ply).filter(|comment| !comment.is_empty());
        needs_number = comment.is_some();
        words.extend(comment.map(|comment| format!("{{{}}}", escape::pgn_comment(comment))));
    }
    words.push(Outcome::from_known(game.outcome).to_string());
    words
}

fn wrap(words: &[String]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut().filter(|line| line.len() + word.len() < LINE_WIDTH) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.clone()),
        }
    }
    lines.join("\n")
}
