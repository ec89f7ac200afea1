//! PGN: the tags and main line of each game, read and written.

mod reader;
#[cfg(test)]
mod tests;
mod tokens;
mod writer;

use shakmaty::{Chess, KnownOutcome, Move, Position};

pub use reader::{Reader, open};
pub use writer::write;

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
}

impl Game {
    /// The value of a tag, whatever the case of its name.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|(tag, _)| tag.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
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
