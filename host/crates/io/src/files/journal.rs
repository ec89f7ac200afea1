//! A text file that grows by whole records, and so is also the account of how far its work has come.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use anyhow::{Context, Result};

use super::OutputFile;
use super::output_file::cannot_write;
use crate::formats::text::Lines;

/// No record is longer than this.
const RECORD_BYTES: u64 = 1 << 20;

/// Nothing in the file changes before the first new record, so a file that is refused stays as it was.
pub struct Journal {
    output: OutputFile,
    /// The length of the whole records. What cannot be read back has none.
    length: Option<u64>,
    file: Option<File>,
}

impl Journal {
    /// Claims the file, as [`OutputFile::claim`] does.
    pub fn claim(path: &Path) -> Result<Journal> {
        let output = OutputFile::claim(path)?;
        let length = output.real_path().map(|real| real.metadata().map_or(0, |found| found.len()));
        Ok(Journal { output, length, file: None })
    }

    pub fn path(&self) -> &Path {
        self.output.path()
    }

    /// Passes over the start of a record that a power cut left at the end; the next record takes its place.
    /// `torn` sees the end of the file, and says how many bytes that is.
    pub fn skip_torn(&mut self, torn: impl FnOnce(&[u8]) -> usize) -> Result<()> {
        let Some(length) = self.length.filter(|&length| length > 0) else { return Ok(()) };
        let (mut file, mut end) = (File::open(self.path())?, Vec::new());
        file.seek(SeekFrom::Start(length.saturating_sub(RECORD_BYTES)))?;
        file.read_to_end(&mut end)?;
        self.length = Some(length - torn(&end) as u64);
        Ok(())
    }

    /// The lines of the records so far.
    pub fn lines(&self) -> Result<Lines> {
        let name = self.path().display().to_string();
        match self.length {
            Some(length @ 1..) => Ok(Lines::new(&name, File::open(self.path())?.take(length))),
            _ => Ok(Lines::from_text(&name, "")),
        }
    }

    /// Adds a record, and takes back any part of it if the rest does not fit.
    pub fn append(&mut self, record: &str) -> Result<()> {
        if self.output.is_stdout() {
            return self.output.write(record);
        }
        self.write(record.as_bytes()).with_context(|| cannot_write(self.path()))
    }

    fn write(&mut self, record: &[u8]) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            closed => {
                // Windows does not cut back a file that was opened to append.
                let mut file =
                    File::options().create(true).write(true).truncate(false).open(self.output.path())?;
                self.length.map(|length| cut_back(&mut file, length)).transpose()?;
                closed.insert(file)
            }
        };
        let written = file.write_all(record);
        match (&written, &mut self.length) {
            (Ok(()), Some(length)) => *length += record.len() as u64,
            // The failure to write is the one worth reporting.
            (Err(_), Some(length)) => drop(cut_back(file, *length)),
            (_, None) => {}
        }
        written
    }
}

fn cut_back(file: &mut File, length: u64) -> io::Result<()> {
    file.set_len(length)?;
    file.seek(SeekFrom::Start(length)).map(drop)
}
