//! Writes a game in PGN's export form.

use shakmaty::san::SanPlus;
use shakmaty::{Chess, Move, Outcome, Position};

use super::reader::pass;
use super::tokens::is_escape;
use super::{Game, Token};
use crate::formats::{escape, fen};

const LINE_WIDTH: usize = 79;
/// These tags come first, and the others follow in the order of ASCII.
const ROSTER: [&str; 7] = ["Event", "Site", "Date", "Round", "White", "Black", "Result"];
const MARKS: [[&str; 2]; 6] =
    [["!", "$1"], ["?", "$2"], ["!!", "$3"], ["??", "$4"], ["!?", "$5"], ["?!", "$6"]];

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
    let comments = (1..=game.moves.len()).zip(comments).filter(|(_, comment)| !comment.is_empty());
    let notes = comments.map(|(plies, text)| (plies, Token::Comment(escape::pgn_comment(text)))).collect();
    write_whole(&Game { tags, notes, after_null_move: Vec::new(), last_word: None, ..game.clone() })
}

/// A game that was read, with its tags as they are, its notes, and its moves after a null move.
pub fn write_whole(game: &Game) -> String {
    let tags: String =
        game.tags.iter().map(|(name, value)| format!("[{name} \"{}\"]\n", escape::pgn_tag(value))).collect();
    format!("{tags}\n{}\n\n", wrap(&movetext(game)))
}

/// The glyph that a mark such as `?!` stands for. Such a glyph stands for itself.
pub fn nag(word: &str) -> Option<&'static str> {
    MARKS.into_iter().find(|pair| pair.contains(&word)).map(|[_, glyph]| glyph)
}

/// A move in SAN, or a null move. White's has its number, and Black's only if it `needs_number`.
pub fn numbered(position: &Chess, played: Option<Move>, needs_number: bool) -> String {
    let san = played.map_or("--".into(), |played| SanPlus::from_move(position.clone(), played).to_string());
    match position.turn().is_white() {
        true => format!("{}. {san}", position.fullmoves()),
        false if needs_number => format!("{}... {san}", position.fullmoves()),
        false => san,
    }
}

fn movetext(game: &Game) -> Vec<String> {
    let (mut words, mut notes, mut position) = (Vec::new(), game.notes.iter().peekable(), game.start.clone());
    let main_line = game.moves.iter().copied().map(Some).chain(game.after_null_move.iter().copied());
    for (ply, played) in main_line.enumerate() {
        let mut needs_number = ply == 0;
        while let Some((_, note)) = notes.next_if(|(plies, _)| *plies <= ply) {
            needs_number |= !matches!(note, Token::Word(_));
            words.extend(note_text(note));
        }
        words.push(numbered(&position, played, needs_number));
        match played {
            Some(played) => position.play_unchecked(played),
            None => position = pass(&position).unwrap_or(position),
        }
    }
    words.extend(notes.filter_map(|(_, note)| note_text(note)));
    words.push(game.last_word.unwrap_or(Outcome::from_known(game.outcome)).to_string());
    words
}

fn note_text(note: &Token) -> Option<String> {
    match note {
        Token::Word(word) => Some(nag(word).unwrap_or(word).to_owned()),
        // Only a comment that ends with its line can hold this brace.
        Token::Comment(text) if text.contains('}') => Some(format!(";{text}\n")),
        Token::Comment(text) => Some(format!("{{{text}}}")),
        Token::OpenVariation => Some("(".into()),
        Token::CloseVariation => Some(")".into()),
        Token::Tag(..) | Token::StrayBrace | Token::Fault(_) => None,
    }
}

fn wrap(words: &[String]) -> String {
    let (mut text, mut line_start) = (String::new(), 0);
    for word in words {
        let fits = text.len() - line_start + word.len() < LINE_WIDTH;
        match text.is_empty() || text.ends_with('\n') {
            true => line_start = text.len(),
            // Such a word would make a remark of the line that it starts.
            false if fits || is_escape(word) => text.push(' '),
            false => {
                text.push('\n');
                line_start = text.len();
            }
        }
        text.push_str(word);
    }
    text
}
