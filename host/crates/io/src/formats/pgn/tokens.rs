//! Cuts PGN into tags, words, comments and brackets, each with its line.

use anyhow::Result;
use shakmaty::{KnownOutcome, Outcome};

use super::transcript::Transcript;
use crate::formats::text::{Line, Lines};

pub const NULL_MOVES: [&str; 4] = ["--", "Z0", "0000", "@@@@"];

/// A piece of PGN.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    /// A name and its value.
    Tag(String, String),
    /// A move, a move number, a glyph or a result.
    Word(String),
    Comment(String),
    OpenVariation,
    CloseVariation,
    /// A `}` that closes no comment.
    StrayBrace,
    /// Text that can be none of the others, with the cause.
    Fault(&'static str),
}

pub struct Tokens {
    pub lines: Lines,
    line: Line,
    offset: usize,
    /// Kept only for a reader that hands the text on.
    pub transcript: Option<Transcript>,
}

impl Tokens {
    pub fn new(lines: Lines) -> Self {
        Self { lines, line: Line::default(), offset: 0, transcript: None }
    }

    /// Notes that the game reaches as far as the last token.
    pub fn extend_game(&mut self) {
        if let Some(transcript) = &mut self.transcript {
            transcript.game_end = transcript.text.len() - (self.line.text.len() - self.offset);
        }
    }

    /// The next token and its line. Among moves, words in square brackets are seldom a tag without its quotes.
    pub fn next(&mut self, among_moves: bool) -> Result<Option<(usize, Token)>> {
        loop {
            let rest = self.line.text[self.offset..].trim_start();
            let starts_line = self.offset == 0;
            self.offset = self.line.text.len() - rest.len();
            let number = self.line.number;
            let is_escaped = starts_line && is_escape(rest);
            if let Some(transcript) = self.transcript.as_mut().filter(|_| is_escaped) {
                transcript.escaped_lines.push((transcript.text.len(), rest.to_owned()));
            }
            let (token, length) = match rest.chars().next().filter(|_| !is_escaped) {
                None => match self.advance()? {
                    true => continue,
                    false => return Ok(None),
                },
                Some(';') => (Token::Comment(rest[1..].to_owned()), rest.len()),
                Some('{') => (self.read_comment()?, 0),
                Some('}') => (Token::StrayBrace, 1),
                Some('(') => (Token::OpenVariation, 1),
                Some(')') => (Token::CloseVariation, 1),
                Some('[') => self.read_tag(among_moves)?,
                Some(_) => read_word(rest),
            };
            self.offset += length;
            return Ok(Some((number, token)));
        }
    }

    /// Moves to the next line; false at the end of the file.
    fn advance(&mut self) -> Result<bool> {
        (self.line, self.offset) = (self.lines.next().transpose()?.unwrap_or_default(), 0);
        self.transcript.iter_mut().for_each(|transcript| transcript.add_line(&self.line.text));
        Ok(self.line.number > 0)
    }

    /// It stops at the next game, so that one lost brace costs one game.
    fn read_comment(&mut self) -> Result<Token> {
        let mut comment = String::new();
        self.offset += 1;
        loop {
            let rest = &self.line.text[self.offset..];
            if let Some((end, _)) = rest.split_once('}') {
                self.offset += end.len() + 1;
                return Ok(Token::Comment(comment + end));
            }
            comment.extend([rest, "\n"]);
            if !self.advance()? || self.line.text.starts_with("[Event \"") {
                return Ok(Token::Fault("a comment is never closed"));
            }
        }
    }

    /// A tag that a line end has cut in two is joined again.
    fn read_tag(&mut self, among_moves: bool) -> Result<(Token, usize)> {
        let closes = |next: &&str| next.trim_end().ends_with(']') && !next.contains('[');
        if !self.line.text[self.offset..].contains(']')
            && let Some(next) = self.lines.peek(0)?.filter(closes).map(str::trim_end)
        {
            self.transcript.iter_mut().for_each(|transcript| transcript.add_line(next));
            let next = next.trim_start();
            self.line.text.extend([if next.starts_with('"') { "" } else { " " }, next]);
            self.lines.next();
        }
        let text = &self.line.text[self.offset..];
        let fault = (Token::Fault("a tag is not `[Name \"value\"]`"), text.len());
        Ok(quoted_tag(text).or_else(|| bare_tag(text, among_moves)).unwrap_or(fault))
    }
}

/// Whether the line is not for a reader of PGN. A `#` may be a mate sign that was wrapped away from its move.
pub fn is_escape(text: &str) -> bool {
    let is_remark = text.strip_prefix('#').is_some_and(|rest| !["1-0", "0-1"].contains(&rest.trim()));
    is_remark || text.starts_with('%') || text.starts_with("//")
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
fn quoted_tag(text: &str) -> Option<(Token, usize)> {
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
    Some((Token::Tag(name.to_owned(), value), text.len() - after.len()))
}

/// A tag whose value has lost one or both of its quotes, or has single ones.
fn bare_tag(text: &str, among_moves: bool) -> Option<(Token, usize)> {
    let (inside, _) = text[1..].split_once(']')?;
    let (name, value) = inside.trim().split_once(char::is_whitespace).unwrap_or((inside.trim(), ""));
    let is_name = name.starts_with(char::is_alphabetic) && (!among_moves || ["Event", "FEN"].contains(&name));
    let value = value.trim().trim_matches(['"', '\'']);
    is_name.then(|| (Token::Tag(name.to_owned(), value.to_owned()), inside.len() + 2))
}

pub fn read_result(word: &str) -> Option<Outcome> {
    if !word.starts_with(['0', '1', '½', '*']) || word.ends_with('.') {
        return None;
    }
    match word.replace(['–', '—', ':'], "-").as_str() {
        "½-½" | "1/2" => Some(Outcome::Known(KnownOutcome::Draw)),
        plain => Outcome::from_ascii(plain.as_bytes()).ok(),
    }
}

/// Whether the word is only a move number, a glyph such as `$14`, or a sign such as `±`.
pub fn is_sign(word: &str) -> bool {
    let is_number =
        word.trim_start_matches('$').trim_end_matches(['.', '…']).bytes().all(|byte| byte.is_ascii_digit());
    let is_symbol = !word.contains(|sign: char| sign.is_ascii_alphanumeric()) && read_result(word).is_none();
    let is_sign = is_number || is_symbol || matches!(word, "N" | "TN" | "D" | "RR" | "e.p." | "ep");
    is_sign && !NULL_MOVES.contains(&word)
}
