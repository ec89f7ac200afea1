//! Text as people save it: compressed or not, in UTF-8, UTF-16 or Latin-1, with any line ends, read a line at a time.

use std::collections::VecDeque;
use std::fmt::Display;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::WINDOWS_1252;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::compression;
use super::skipping::{Entry, Skipped, WARNINGS};
use crate::{in_use, output};

/// The longest line, in bytes.
const MAX_LINE_BYTES: usize = 1 << 20;
/// The largest file that [`read`] holds in memory, in bytes.
const MAX_WHOLE_FILE_BYTES: usize = 16 << 20;
const EXCERPT_CHARACTERS: usize = 40;
/// The byte-order marks of joined files, the zeros that end C's strings, and DOS's end of file.
const PADDING: [char; 3] = ['\u{feff}', '\0', '\u{1a}'];

/// A line without its line end. The first is number 1.
#[derive(Default)]
pub struct Line {
    pub number: usize,
    pub text: String,
}

/// The lines of a file. It ends after its first error, which names the file.
pub struct Lines {
    name: String,
    input: Box<dyn BufRead + Send>,
    number: usize,
    after_carriage_return: bool,
    failed: bool,
    peeked: VecDeque<Line>,
    warnings_left: usize,
}

/// Opens a file, or standard input for `-`, and unpacks it if it is compressed.
pub fn open(path: &Path) -> Result<Lines> {
    in_use::read(path)?;
    let (name, unpacked) = match path == Path::new("-") {
        true => ("standard input".to_owned(), compression::unpack(io::stdin())),
        false => (path.display().to_string(), compression::open(path)),
    };
    let unpacked = unpacked.with_context(|| format!("cannot open {name}"))?;
    Ok(Lines { warnings_left: WARNINGS, ..Lines::new(&name, unpacked) })
}

/// A whole small file, such as a machine or weights, with `\n` for every line end.
pub fn read(path: &Path) -> Result<String> {
    open(path)?.into_string()
}

/// The start of a user's text, short and printable enough for a message.
pub fn excerpt(text: &str) -> String {
    let shown: String = text.chars().take(EXCERPT_CHARACTERS).collect();
    shown.replace(char::is_control, " ") + if shown.len() < text.len() { "..." } else { "" }
}

/// Whether the line is blank or a comment, in a file that has a record to a line.
pub fn is_remark(text: &str) -> bool {
    let text = text.trim_start();
    text.is_empty() || text.starts_with(['#', ';', '%']) || text.starts_with("//")
}

impl Lines {
    /// Reads `input`, which messages call `name`.
    pub fn new(name: &str, input: impl Read + Send + 'static) -> Self {
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
        Self {
            name: name.to_owned(),
            input: Box::new(BufReader::new(decoded)),
            number: 0,
            after_carriage_return: false,
            failed: false,
            peeked: VecDeque::new(),
            warnings_left: 0,
        }
    }

    /// Reads text that is already in memory.
    pub fn from_text(name: &str, text: &str) -> Self {
        Self::new(name, Cursor::new(text.to_owned()))
    }

    /// What messages call the file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Tells the user of something that was dropped from a line. Only a file that the user named has warnings.
    pub fn warn(&mut self, line: usize, dropped: impl Display) {
        let Some(left) = self.warnings_left.checked_sub(1) else { return };
        self.warnings_left = left;
        let rest = if left == 0 { "; `plywire inspect` shows any more such warnings" } else { "" };
        output::note(format_args!("warning: {}, line {line}: {dropped}{rest}", self.name));
    }

    /// Lifts the limit on warnings.
    pub fn warn_of_all(&mut self) {
        self.warnings_left = usize::MAX;
    }

    /// The line with `ahead` others before it, left unread, since standard input cannot be opened again.
    pub fn peek(&mut self, ahead: usize) -> Result<Option<&str>> {
        while self.peeked.len() <= ahead {
            let Some(line) = self.read_line()? else { break };
            self.peeked.push_back(line);
        }
        Ok(self.peeked.get(ahead).map(|line| line.text.as_str()))
    }

    /// Refuses a file that starts with `header` but for the number of the format at its end.
    pub fn check_format(&mut self, header: &str) -> Result<()> {
        let stem = header.trim_end_matches(|sign: char| sign.is_ascii_digit());
        let first = self.peek(0)?.map(str::trim).filter(|&first| first != header);
        let Some(format) = first.and_then(|first| first.strip_prefix(stem)).map(excerpt) else {
            return Ok(());
        };
        bail!("{} has format {format}, which this version cannot read", self.name)
    }

    /// What `parse` makes of each line that is no remark. An outer error ends the file; an inner one skips a line.
    pub fn records<T>(
        mut self,
        mut parse: impl FnMut(&Line, &mut Lines) -> Result<T>,
    ) -> impl Iterator<Item = Result<Entry<T>>> {
        std::iter::from_fn(move || {
            let line = self.find(|line| !line.as_ref().is_ok_and(|line| is_remark(&line.text)))?;
            Some(line.map(|line| parse(&line, &mut self).map_err(|error| Skipped::new(line.number, &error))))
        })
    }

    /// All remaining lines, each ended by `\n`.
    pub fn into_string(mut self) -> Result<String> {
        let mut whole = String::new();
        while let Some(line) = self.next().transpose()? {
            whole.push_str(&line.text);
            whole.push('\n');
            let limit = MAX_WHOLE_FILE_BYTES;
            ensure!(whole.len() <= limit, "{} is larger than the limit of {} MiB", self.name, limit >> 20);
        }
        Ok(whole)
    }

    fn read_line(&mut self) -> Result<Option<Line>> {
        self.number += 1;
        let text = if self.failed { Ok(None) } else { self.read_text() };
        self.failed |= text.is_err();
        let text = text.with_context(|| format!("{}, line {}", self.name, self.number))?;
        Ok(text.map(|text| Line { number: self.number, text }))
    }

    fn read_text(&mut self) -> Result<Option<String>> {
        let mut bytes = Vec::new();
        while let available @ [first, ..] = self.input.fill_buf()? {
            if std::mem::take(&mut self.after_carriage_return) && *first == b'\n' {
                self.input.consume(1);
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', available);
            let length = end.unwrap_or(available.len());
            bytes.extend_from_slice(&available[..length]);
            self.after_carriage_return = available.get(length) == Some(&b'\r');
            self.input.consume(length + usize::from(end.is_some()));
            let limit = MAX_LINE_BYTES;
            ensure!(bytes.len() <= limit, "the line is longer than the limit of {} MiB", limit >> 20);
            if end.is_some() {
                return decode(&bytes).map(Some);
            }
        }
        (!bytes.is_empty()).then(|| decode(&bytes)).transpose()
    }
}

impl Iterator for Lines {
    type Item = Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        self.peeked.pop_front().map(Ok).or_else(|| self.read_line().transpose())
    }
}

/// The PGN standard prescribes Latin-1, most programs write UTF-8, and collections are joined from both.
fn decode(bytes: &[u8]) -> Result<String> {
    let text = str::from_utf8(bytes).map_or_else(|_| WINDOWS_1252.decode(bytes).0, Into::into);
    let text = text.trim_matches(PADDING);
    let cause = "so it is damaged or not a text file (UTF-16 needs its byte-order mark)";
    ensure!(!text.contains('\0'), "it holds a zero byte, {cause}");
    Ok(text.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn whole(bytes: &[u8]) -> Result<String> {
        Lines::new("sample", Cursor::new(bytes.to_vec())).into_string()
    }

    #[test]
    fn every_encoding_and_line_end_gives_the_same_text() {
        let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
        let samples: [Vec<u8>; 7] = [
            "Köln\n\nb".into(),
            "\u{feff}Köln\r\n\r\nb\r\n".into(),
            "Köln\r\rb\r".into(),
            "Köln\0\n\0\n\u{feff}b\0\0".into(),
            b"K\xf6ln\n\nb\x1a".into(),
            utf16("\u{feff}Köln\r\n\r\nb", u16::to_le_bytes),
            utf16("\u{feff}Köln\n\nb", u16::to_be_bytes),
        ];
        for sample in samples {
            assert_eq!(whole(&sample).unwrap(), "Köln\n\nb\n", "{sample:?}");
        }
    }

    #[test]
    fn an_endless_line_is_refused_by_its_number() {
        let endless = Cursor::new("first\n").chain(io::repeat(b'x'));
        let error = Lines::new("sample", endless).into_string().unwrap_err();
        assert_eq!(format!("{error:#}"), "sample, line 2: the line is longer than the limit of 1 MiB");
    }

    #[test]
    fn a_binary_file_is_refused() {
        for bytes in [&b"\x7fELF\x02\x00\x01"[..], b"e\x004\x00"] {
            let message = format!("{:#}", whole(bytes).unwrap_err());
            assert!(message.contains("not a text file (UTF-16 needs its byte-order mark)"), "{message}");
        }
    }
}
