//! Cuts PGN into tags, words and brackets, each with its line, and drops the comments.

use anyhow::Result;

use crate::formats::text::{Line, Lines};

#[derive(Debug, PartialEq, Eq)]
pub enum Token {
    Tag {
        name: String,
        value: String,
    },
    Word(String),
    OpenVariation,
    CloseVariation,
    /// A `}` that closes no comment.
    StrayBrace,
    /// Text that can be none of the others, with the cause.
    Fault(&'static str),
}

pub struct Tokens {
    lines: Lines,
    line: Line,
    offset: usize,
}

impl Tokens {
    pub fn new(lines: Lines) -> Self {
        Self { lines, line: Line { number: 0, text: String::new() }, offset: 0 }
    }

    /// As [`Lines::warn`].
    pub fn warn(&mut self, line: usize, dropped: &str) {
        self.lines.warn(line, dropped);
    }

    /// The next token and its line.
    pub fn next(&mut self) -> Result<Option<(usize, Token)>> {
        loop {
            let rest = self.line.text[self.offset..].trim_start();
            self.offset = self.line.text.len() - rest.len();
            let number = self.line.number;
            let (token, length) = match rest.chars().next() {
                None | Some(';') => match self.next_line()? {
                    true => continue,
                    false => return Ok(None),
                },
                Some('{') => match self.skip_comment()? {
                    true => continue,
                    false => (Token::Fault("a comment is never closed"), 0),
                },
                Some('}') => (Token::StrayBrace, 1),
                Some('(') => (Token::OpenVariation, 1),
                Some(')') => (Token::CloseVariation, 1),
                Some('[') => {
                    read_tag(rest).unwrap_or((Token::Fault("a tag is not `[Name \"value\"]`"), rest.len()))
                }
                Some(_) => read_word(rest),
            };
            self.offset += length;
            return Ok(Some((number, token)));
        }
    }

    /// Moves to the next line that is not a remark; false at the end of the file.
    fn next_line(&mut self) -> Result<bool> {
        while self.advance()? {
            let text = self.line.text.trim_start();
            if !text.starts_with('%') && !text.starts_with("//") && !is_hash_remark(text) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn advance(&mut self) -> Result<bool> {
        let next = self.lines.next().transpose()?;
        let found = next.is_some();
        self.line = next.unwrap_or(Line { number: self.line.number, text: String::new() });
        self.offset = 0;
        Ok(found)
    }

    /// Passes the closing brace. It stops at the next game, so that one lost brace costs one game.
    fn skip_comment(&mut self) -> Result<bool> {
        loop {
            if let Some(end) = self.line.text[self.offset..].find('}') {
                self.offset += end + 1;
                return Ok(true);
            }
            if !self.advance()? || self.line.text.starts_with("[Event \"") {
                return Ok(false);
            }
        }
    }
}

/// A `#` that starts a line is a remark, unless it is a mate sign that was wrapped away from its move.
fn is_hash_remark(text: &str) -> bool {
    text.strip_prefix('#').is_some_and(|rest| !["1-0", "0-1"].contains(&rest.trim()))
}

/// A word ends at a space or bracket, and after the dots of a move number.
fn read_word(text: &str) -> (Token, usize) {
    let after_digits = text.trim_start_matches(|digit: char| digit.is_ascii_digit());
    let after_dots = after_digits.trim_start_matches(['.', '…']);
    let length = if after_dots.len() < after_digits.len() {
        text.len() - after_dots.len()
    } else {
        let ends =
            |&(index, sign): &(usize, char)| index > 0 && (sign.is_whitespace() || "{}()[;$*".contains(sign));
        text.char_indices().find(ends).map_or(text.len(), |(index, _)| index)
    };
    (Token::Word(text[..length].to_owned()), length)
}

/// The value ends at the first quote that a `]` follows, because many programs escape nothing.
fn read_tag(text: &str) -> Option<(Token, usize)> {
    let (name, rest) = text[1..].split_once(['"', '“'])?;
    let name = name.trim();
    if name.is_empty() || name.contains(|sign: char| sign.is_whitespace() || sign == ']') {
        return None;
    }
    let mut ends = rest.match_indices(['"', '”']).filter_map(|(index, quote)| {
        Some((&rest[..index], rest[index + quote.len()..].trim_start().strip_prefix(']')?))
    });
    let is_escaped = |value: &str| (value.len() - value.trim_end_matches('\\').len()) % 2 == 1;
    let (value, after) = ends.clone().find(|(value, _)| !is_escaped(value)).or_else(|| ends.next())?;
    let value = value.split("\\\\").map(|part| part.replace("\\\"", "\"")).collect::<Vec<_>>().join("\\");
    Some((Token::Tag { name: name.to_owned(), value }, text.len() - after.len()))
}
