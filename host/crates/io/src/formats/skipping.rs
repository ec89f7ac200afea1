//! What every command does with records that cannot be read: it says so, counts them and carries on.

use anyhow::{Result, bail};
use serde::Serialize;

use crate::output;

/// Only this many warnings of one kind are given for a file.
pub const WARNINGS: usize = 5;

/// A record that could not be read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("line {line}: {reason}")]
pub struct Skipped {
    pub line: usize,
    pub reason: String,
}

impl Skipped {
    pub(super) fn new(line: usize, cause: &anyhow::Error) -> Self {
        Self { line, reason: format!("{cause:#}") }
    }
}

/// One record of a file, or why it was passed over.
pub type Entry<T> = Result<T, Skipped>;

/// The readable records of a file. A file without any ends in an error.
pub struct Skipping<I> {
    name: String,
    entries: I,
    has_read: bool,
    skipped: usize,
    /// Held back until a record is read, so that a file of the wrong kind gets one message.
    unreported: Vec<Skipped>,
    finished: bool,
}

impl<I> Skipping<I> {
    /// Filters `entries`, from the file that messages call `name`.
    pub fn new(name: String, entries: I) -> Self {
        Self { name, entries, has_read: false, skipped: 0, unreported: Vec::new(), finished: false }
    }

    /// How many records have been skipped so far.
    pub fn skipped(&self) -> usize {
        self.skipped
    }

    fn report(&mut self) {
        for skipped in self.unreported.drain(..) {
            output::note(format!("warning: skipped {}, {skipped}", self.name));
        }
    }

    fn read<T>(&mut self) -> Result<Option<T>>
    where
        I: Iterator<Item = Result<Entry<T>>>,
    {
        while let Some(entry) = self.entries.next().transpose()? {
            match entry {
                Ok(record) => {
                    self.has_read = true;
                    self.report();
                    return Ok(Some(record));
                }
                Err(skipped) => {
                    self.skipped += 1;
                    self.unreported.extend((self.skipped <= WARNINGS).then_some(skipped));
                }
            }
        }
        match (self.has_read, self.unreported.first()) {
            (false, None) => bail!("{} holds no positions or games", self.name),
            (false, Some(first)) => bail!("nothing could be read from {}, {first}", self.name),
            (true, _) => self.report(),
        }
        if self.skipped > WARNINGS {
            let Self { skipped, name, .. } = self;
            output::note(format!(
                "warning: skipped {skipped} records of {name}; `plywire inspect` shows each"
            ));
        }
        Ok(None)
    }
}

impl<T, I: Iterator<Item = Result<Entry<T>>>> Iterator for Skipping<I> {
    type Item = Result<T>;

    fn next(&mut self) -> Option<Result<T>> {
        let record = if self.finished { None } else { self.read().transpose() };
        self.finished = !matches!(record, Some(Ok(_)));
        record
    }
}
