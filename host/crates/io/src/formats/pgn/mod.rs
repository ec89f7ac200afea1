//! PGN: each game's tags, main line and notes, read and written.

mod reader;
#[cfg(test)]
mod tests;
mod tokens;
mod transcript;
mod variations;
mod writer;

use shakmaty::{Chess, KnownOutcome, Move, Outcome, Position};

pub use reader::{Counts, Reader, for_each, open, read_moves};
pub use tokens::Token;
pub use transcript::{Record, records};
pub use writer::{nag, numbered, write, write_whole};

/// What the standard, Lichess, Chess.com, FICS, Cute Chess and fastchess say of a game that play did not decide.
const FORFEITS: &str = "forfeit| on time|out of time|timeout|abandoned|left the game|disconnect|connection|crash|\
                        illegal move|invalid move|infraction|unterminated|death|emergency";

/// One game of a PGN file, with every move checked.
#[derive(Clone, Debug, Default)]
pub struct Game {
    /// Where the game starts in its file.
    pub line: usize,
    pub tags: Vec<(String, String)>,
    pub start: Chess,
    /// The main line, up to its first null move.
    pub moves: Vec<Move>,
    /// The rest of the main line from its first null move on, which is analysis and not play. `None` passes.
    pub after_null_move: Vec<Option<Move>>,
    /// The position after the whole main line.
    pub end: Chess,
    pub outcome: Option<KnownOutcome>,
    /// The result that ended the moves, which the tag or the board may contradict.
    pub last_word: Option<Outcome>,
    /// Comments, glyphs and variations as they were written, each with the plies of the main line before it.
    pub notes: Vec<(usize, Token)>,
}

impl From<Chess> for Game {
    fn from(start: Chess) -> Self {
        Self { end: start.clone(), start, ..Self::default() }
    }
}

impl Game {
    /// The value of a tag, whatever the case of its name.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|(tag, _)| tag.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// The result if play decided it. One that a clock, a crash or a rule gave says nothing of the positions.
    pub fn earned_outcome(&self) -> Option<KnownOutcome> {
        let closing_comments = self.notes.iter().rev().map_while(|note| match note {
            (plies, Token::Comment(text)) if *plies >= self.moves.len() => Some(text.as_str()),
            _ => None,
        });
        let tag = self.tag("Termination").filter(|tag| tag.contains(char::is_alphabetic));
        let told = tag.map_or_else(|| closing_comments.collect::<Vec<_>>().join(" "), String::from);
        // Chess.com starts with the winner's name, which may be any word.
        let mut names = ["White", "Black"].into_iter().filter_map(|side| self.tag(side));
        let cause = names.find_map(|name| told.trim_start().strip_prefix(name)?.strip_prefix(" won"));
        let cause = cause.unwrap_or(&told).to_lowercase().replace('\n', " ");
        self.outcome.filter(|_| !FORFEITS.split('|').any(|phrase| cause.contains(phrase)))
    }

    /// Each of `moves` with the position in which it was played.
    pub fn plies(&self) -> impl Iterator<Item = (Chess, Move)> {
        self.moves.iter().scan(self.start.clone(), |position, &played| {
            let before = position.clone();
            position.play_unchecked(played);
            Some((before, played))
        })
    }
}
