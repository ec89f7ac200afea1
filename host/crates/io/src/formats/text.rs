//! Text as people save it: compressed or not, in UTF-8, UTF-16 or Latin-1, with any line ends, read a line at a time.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::WINDOWS_1252;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::compression;
use crate::{in_use, output};

/// The longest line, in bytes.
pub const MAX_LINE_BYTES: usize = 1 << 20;
/// The largest file that [`read`] holds in memory, in bytes.
pub const MAX_WHOLE_FILE_BYTES: usize = 16 << 20;
const EXCERPT_CHARACTERS: usize = 40;
/// Only this many warnings of one kind are given for a file.
pub(super) const WARNINGS: usize = 5;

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
    compression: Option<&'static str>,
    warnings_left: usize,
}

/// Opens a file, or standard input for `-`, and unpacks it if it is compressed.
pub fn open(path: &Path) -> Result<Lines> {
    in_use::read(path)?;
    let (name, unpacked) = if path == Path::new("-") {
        ("standard input".to_owned(), compression::unpack(io::stdin()))
    } else {
        let file = File::open(path).with_context(|| format!("cannot open {}", path.display()))?;
        (path.display().to_string(), compression::unpack(file))
    };
    let unpacked = unpacked.with_context(|| format!("cannot read {name}"))?;
    Ok(Lines { compression: unpacked.format, warnings_left: WARNINGS, ..Lines::new(&name, unpacked) })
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
    pub fn new(name: &str, input: impl Read + Send + 'static) -> Self {
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).build(input);
        Self {
            name: name.to_owned(),
            input: Box::new(BufReader::new(decoded)),
            number: 0,
            after_carriage_return: false,
            failed: false,
            put_back: Default::default(),
            compression: None,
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
        if bytes.contains(&0) {
            // A checksum comes last, so damage may first show as nonsense.
            let damage = self.compression.map(|format| format!("the {format} file is damaged, or "));
            let damage = damage.unwrap_or_default();
            bail!(
                "it holds a zero byte, so {damage}this is not a text file (UTF-16 needs its byte-order mark)"
            );
        }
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

/// A line that is not UTF-8 is Latin-1, as the PGN standard has it. Collections are often joined from both.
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
        Lines::new("sample", Cursor::new(bytes.to_vec())).into_string()
    }

    #[test]
    fn every_encoding_and_line_end_gives_the_same_text() {
        let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
        let samples: [Vec<u8>; 6] = [
            "Köln\n\nb".into(),
            "\u{feff}Köln\r\n\r\nb\r\n".into(),
            "Köln\r\rb\r".into(),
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
        for bytes in [&b"\x7fELF\x02\x01\x01\x00"[..], b"e\x004\x00"] {
            let message = format!("{:#}", whole(bytes).unwrap_err());
            assert!(message.contains("not a text file (UTF-16 needs its byte-order mark)"), "{message}");
        }
    }
}
