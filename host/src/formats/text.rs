//! Text as people save it: UTF-8, UTF-16 or Latin-1, with any line ends, read a line at a time.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// The longest line, in bytes.
pub const MAX_LINE_BYTES: usize = 1 << 20;
/// The largest file that [`read`] holds in memory, in bytes.
pub const MAX_WHOLE_FILE_BYTES: usize = 16 << 20;
const EXCERPT_CHARACTERS: usize = 40;

/// A line without its line end. The first is number 1.
#[derive(Clone, Debug, PartialEq, Eq)]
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
    put_back: std::collections::VecDeque<Line>,
}

/// Opens a file, or standard input for `-`.
pub fn open(path: &Path) -> Result<Lines> {
    crate::in_use::read(path)?;
    if path == Path::new("-") {
        return Lines::new("standard input", io::stdin());
    }
    let file = File::open(path).with_context(|| format!("cannot open {}", path.display()))?;
    Lines::new(&path.display().to_string(), file)
}

/// A whole small file, such as a machine or weights, with `\n` for every line end.
pub fn read(path: &Path) -> Result<String> {
    open(path)?.into_string()
}

/// The start of a user's text, short and printable enough for a message.
pub fn excerpt(text: &str) -> String {
    let printable = |character: char| if character.is_control() { ' ' } else { character };
    let mut shown: String = text.chars().take(EXCERPT_CHARACTERS).map(printable).collect();
    if text.chars().nth(EXCERPT_CHARACTERS).is_some() {
        shown.push_str("...");
    }
    shown
}

impl Lines {
    /// Reads `input`, which messages call `name`.
    pub fn new(name: &str, mut input: impl Read + Send + 'static) -> Result<Self> {
        let mut start = Vec::new();
        input.by_ref().take(4).read_to_end(&mut start).with_context(|| format!("cannot read {name}"))?;
        let encoding = utf16_encoding(&start);
        let whole = Cursor::new(start).chain(input);
        let input: Box<dyn BufRead + Send> = match encoding {
            Some(_) => {
                Box::new(BufReader::new(DecodeReaderBytesBuilder::new().encoding(encoding).build(whole)))
            }
            None => Box::new(BufReader::new(whole)),
        };
        Ok(Self::decoded(name, input))
    }

    /// Reads text that is already in memory.
    pub fn from_text(name: &str, text: &str) -> Self {
        Self::decoded(name, Box::new(Cursor::new(text.to_owned())))
    }

    fn decoded(name: &str, input: Box<dyn BufRead + Send>) -> Self {
        let (name, put_back) = (name.to_owned(), Default::default());
        Self { name, input, number: 0, after_carriage_return: false, failed: false, put_back }
    }

    /// What messages call the file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Makes `line` the next one again, since standard input cannot be reopened after a look at its start.
    pub fn put_back(&mut self, line: Line) {
        self.put_back.push_front(line);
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
        let number = self.number + 1;
        let Some(bytes) = self.read_bytes()? else { return Ok(None) };
        ensure!(!bytes.contains(&0), "it holds a zero byte, so this is not a text file (is it compressed?)");
        self.number = number;
        Ok(Some(Line { number, text: decode(bytes) }))
    }

    fn read_bytes(&mut self) -> Result<Option<Vec<u8>>> {
        let mut bytes = Vec::new();
        loop {
            let available = match self.input.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                other => other?,
            };
            let Some(&first) = available.first() else { return Ok((!bytes.is_empty()).then_some(bytes)) };
            if std::mem::take(&mut self.after_carriage_return) && first == b'\n' {
                self.input.consume(1);
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', available);
            let length = end.unwrap_or(available.len());
            bytes.extend_from_slice(&available[..length]);
            self.after_carriage_return = end.is_some_and(|end| available[end] == b'\r');
            self.input.consume(length + usize::from(end.is_some()));
            if bytes.len() > MAX_LINE_BYTES {
                bail!("the line is longer than the limit of {} MiB", MAX_LINE_BYTES >> 20);
            }
            if end.is_some() {
                return Ok(Some(bytes));
            }
        }
    }
}

impl Iterator for Lines {
    type Item = Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Some(line) = self.put_back.pop_front() {
            return Some(Ok(line));
        }
        if self.failed {
            return None;
        }
        let line = self.read_line().with_context(|| format!("{}, line {}", self.name, self.number + 1));
        self.failed = line.is_err();
        line.transpose()
    }
}

/// UTF-16 shows by its byte-order mark, or by the zero halves of ASCII characters.
fn utf16_encoding(start: &[u8]) -> Option<&'static Encoding> {
    match start {
        [0xff, 0xfe, ..] | [1..=255, 0, 1..=255, 0] => Some(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=255, 0, 1..=255] => Some(UTF_16BE),
        _ => None,
    }
}

/// Decides line by line, because collections are often joined from files in different encodings.
fn decode(mut bytes: Vec<u8>) -> String {
    const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
    const DOS_END_OF_FILE: u8 = 0x1a;
    while bytes.starts_with(BYTE_ORDER_MARK) {
        bytes.drain(..BYTE_ORDER_MARK.len());
    }
    bytes.pop_if(|last| *last == DOS_END_OF_FILE);
    String::from_utf8(bytes)
        .unwrap_or_else(|error| WINDOWS_1252.decode_without_bom_handling(error.as_bytes()).0.into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn whole(bytes: &[u8]) -> Result<String> {
        Lines::new("sample", Cursor::new(bytes.to_vec()))?.into_string()
    }

    #[test]
    fn every_encoding_and_line_end_gives_the_same_text() {
        let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
        let samples: [Vec<u8>; 8] = [
            "Köln\n\nb".into(),
            "\u{feff}Köln\r\n\r\nb\r\n".into(),
            "Köln\r\rb\r".into(),
            b"K\xf6ln\n\nb\x1a".into(),
            utf16("\u{feff}Köln\r\n\r\nb", u16::to_le_bytes),
            utf16("\u{feff}Köln\n\nb", u16::to_be_bytes),
            utf16("Köln\n\nb", u16::to_le_bytes),
            utf16("Köln\n\nb", u16::to_be_bytes),
        ];
        for sample in samples {
            assert_eq!(whole(&sample).unwrap(), "Köln\n\nb\n", "{sample:?}");
        }
    }

    #[test]
    fn an_endless_line_is_refused_by_its_number() {
        let endless = Cursor::new("first\n").chain(io::repeat(b'x'));
        let error = Lines::new("sample", endless).unwrap().into_string().unwrap_err();
        assert_eq!(format!("{error:#}"), "sample, line 2: the line is longer than the limit of 1 MiB");
    }

    #[test]
    fn a_binary_file_is_refused() {
        let error = whole(b"\x1f\x8b\x08\x00\x00").unwrap_err();
        assert!(format!("{error:#}").contains("not a text file"));
    }
}
