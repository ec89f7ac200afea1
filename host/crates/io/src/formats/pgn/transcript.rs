//! Games together with the text that they were read from, for a command that must hand on all of a file.

use anyhow::Result;

use super::{Game, Reader};
use crate::formats::Entry;
use crate::formats::text::Lines;

/// A stretch of a PGN file.
pub struct Record {
    /// Absent for the remarks that follow the last game.
    pub game: Option<Entry<Game>>,
    /// As it stands in the file.
    pub text: String,
    /// The lines of that text which are not for a reader of PGN, such as those that start with `%`.
    pub escaped_lines: Vec<String>,
}

/// What has been read since the last record.
#[derive(Default)]
pub(super) struct Transcript {
    pub text: String,
    /// Each with the length of the text up to its end.
    pub escaped_lines: Vec<(usize, String)>,
    /// The length of the text up to the end of the last game.
    pub game_end: usize,
}

impl Transcript {
    pub fn add_line(&mut self, line: &str) {
        self.text.extend(["\n", line]);
    }

    fn cut(&mut self, game: Option<Entry<Game>>) -> Record {
        let end = if game.is_some() { self.game_end } else { self.text.len() };
        let escaped_lines = self.escaped_lines.extract_if(.., |(place, _)| *place <= end);
        let escaped_lines = escaped_lines.map(|(_, line)| line).collect();
        self.escaped_lines.iter_mut().for_each(|(place, _)| *place -= end);
        let text = self.text.drain(..end).as_str().trim_start_matches('\n').trim_end().to_owned();
        Record { game, text, escaped_lines }
    }
}

/// The whole of a file, a record at a time.
pub fn records(lines: Lines) -> impl Iterator<Item = Result<Record>> {
    let mut reader = Reader::new(lines);
    reader.tokens.transcript = Some(Transcript::default());
    std::iter::from_fn(move || {
        let game = match reader.next().transpose() {
            Ok(game) => game,
            Err(error) => return Some(Err(error)),
        };
        let record = reader.tokens.transcript.as_mut()?.cut(game);
        (!record.text.is_empty()).then_some(Ok(record))
    })
}
