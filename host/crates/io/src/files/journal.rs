//! A text file that grows by whole records, and so is also the account of how far its work has come.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::output_file::cannot_write;
use super::{OutputFile, Stamp, Stored, Work};

/// No record is longer than this.
const RECORD_BYTES: usize = 1 << 20;
const UTF_16_MARKS: [[u8; 2]; 2] = [[0xff, 0xfe], [0xfe, 0xff]];

/// The records of one kind of work, and the count of them.
pub trait Records {
    /// The line ends that follow a record.
    const GAP: &'static str;

    /// Whether a line, without its line end, is the last of the next record.
    fn is_last(&self, line: &str) -> bool;

    /// Counts the next record, and gives the stamp that it bears.
    fn count(&mut self, record: &str) -> Result<Stamp>;

    /// Whether the end of the file is the start of a record that a power cut left. The next one takes its place.
    fn is_torn(&self, end: &str) -> bool;

    /// The records that are still wanted.
    fn left(&self) -> usize;
}

/// Nothing in the file changes before the first new record, so a file that is refused stays as it was.
pub struct Journal {
    output: OutputFile,
    /// The length of the whole records.
    length: u64,
    /// What must follow those, since an editor may have trimmed the file's end.
    gap: &'static str,
    file: Option<File>,
}

impl Journal {
    /// Claims the file, and has `records` count what it holds of `work`.
    pub fn resume<R: Records>(path: &Path, work: &Work, records: &mut R) -> Result<Journal> {
        let mut journal = Journal { output: OutputFile::claim(path)?, length: 0, gap: "", file: None };
        if journal.output.has_contents() {
            work.resume(path, || journal.replay(work, records))?;
        }
        Ok(journal)
    }

    fn replay<R: Records>(&mut self, work: &Work, records: &mut R) -> Result<Option<Stored>> {
        let mut file = BufReader::new(File::open(self.output.path())?);
        let is_utf_16 = file.fill_buf()?.first_chunk().is_some_and(|start| UTF_16_MARKS.contains(start));
        let mut text = BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).build(file));
        let (mut stored, mut place, mut line) = (None::<Stored>, 0, 1);
        loop {
            let (bytes, is_whole) = next_record(&mut text, |line| records.is_last(line))?;
            let record = String::from_utf8_lossy(&bytes);
            let trimmed = record.trim_start_matches(['\u{feff}', '\r', '\n', ' ']);
            let first_line = line + record[..record.len() - trimmed.len()].matches('\n').count();
            let trimmed = &trimmed.replace("\r\n", "\n").replace('\r', "\n");
            if !is_whole {
                // A power cut can leave zeros where the last bytes should be.
                let end = trimmed.trim_end_matches('\0');
                let is_spare = text.fill_buf()?.is_empty() && (end.is_empty() || records.is_torn(end));
                ensure!(is_spare, "from line {first_line} on, it holds no {} of Plywire's", work.noun);
                break;
            }
            let counted = records.count(trimmed).and_then(|stamp| add(work, &mut stored, stamp));
            counted.with_context(|| format!("line {first_line}"))?;
            (self.length, self.gap) = (place + bytes.trim_ascii_end().len() as u64, R::GAP);
            place += bytes.len() as u64;
            line += record.matches('\n').count();
        }
        let left = records.left();
        ensure!(!is_utf_16 || left == 0, "it has been saved as UTF-16; save it as UTF-8, and it can grow");
        Ok(stored.map(|stored| Stored { left, ..stored }))
    }

    /// Adds a record, and takes back any part of it if the rest does not fit.
    pub fn append(&mut self, record: &str) -> Result<()> {
        if self.output.is_stdout() {
            return self.output.write(record);
        }
        let gap = std::mem::take(&mut self.gap);
        self.write(gap).and_then(|()| self.write(record)).with_context(|| cannot_write(self.output.path()))
    }

    fn write(&mut self, text: &str) -> io::Result<()> {
        let Some(real) = self.output.real_path() else {
            let stream = self.file.take().map_or_else(|| self.output.open_stream(), Ok)?;
            return self.file.insert(stream).write_all(text.as_bytes());
        };
        let file = match &mut self.file {
            Some(file) => file,
            closed => {
                // Windows does not cut back a file that was opened to append.
                let mut file = File::options().create(true).write(true).truncate(false).open(real)?;
                cut_back(&mut file, self.length)?;
                closed.insert(file)
            }
        };
        // The failure to write is the one worth reporting.
        file.write_all(text.as_bytes()).inspect_err(|_| drop(cut_back(file, self.length)))?;
        self.length += text.len() as u64;
        Ok(())
    }
}

/// Enters one more record. The first one's stamp stands for all, though 0.1.1 went on with the files of 0.1.0.
fn add(work: &Work, stored: &mut Option<Stored>, stamp: Stamp) -> Result<()> {
    let Some(Stored { stamp: first, done, .. }) = stored else {
        work.recognise(&stamp)?;
        *stored = Some(Stored { stamp, done: 1, left: 0 });
        return Ok(());
    };
    let was_continued = ![&stamp.version, &work.stamp.version].contains(&&first.version);
    ensure!(was_continued || first.difference(&stamp).is_none(), "another {} starts here", work.noun);
    *done += 1;
    Ok(())
}

/// The bytes up to the end of a record and `true`, or as many as there are.
fn next_record(text: impl BufRead, is_last: impl Fn(&str) -> bool) -> io::Result<(Vec<u8>, bool)> {
    let (mut bytes, mut start) = (Vec::new(), 0);
    let ends = |line: &[u8]| is_last(String::from_utf8_lossy(line).trim_end());
    for byte in text.bytes().take(RECORD_BYTES) {
        bytes.push(byte?);
        if let [.., b'\r' | b'\n'] = bytes[..] {
            if ends(&bytes[start..]) {
                break;
            }
            start = bytes.len();
        }
    }
    let is_whole = ends(&bytes[start..]);
    Ok((bytes, is_whole))
}

fn cut_back(file: &mut File, length: u64) -> io::Result<()> {
    file.set_len(length)?;
    file.seek(SeekFrom::Start(length)).map(drop)
}

/// Whether a text that may have been cut short starts with `start`.
pub fn begins(text: &str, start: &str) -> bool {
    text.bytes().zip(start.bytes()).all(|(one, other)| one == other)
}

/// Whether a text is the start of one game of PGN, whose `Event` starts with `event`.
pub fn begins_game(text: &str, event: &str) -> bool {
    begins(text, &format!("[Event \"{event}")) && !text.contains("\n[Event ")
}
