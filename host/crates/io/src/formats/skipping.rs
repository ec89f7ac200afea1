//! What every command does with records that cannot be read: it says so, counts them and carries on.

use anyhow::{Result, anyhow};

use super::text::WARNINGS;
use super::{Entry, Skipped};
use crate::output;

/// The readable records of a file. A file without any ends in an error.
pub struct Skipping<I> {
    name: String,
    entries: I,
    read: usize,
    skipped: usize,
    /// Held back until a record is read, so that a file of the wrong kind gets one message.
    unreported: Vec<Skipped>,
    finished: bool,
}

impl<I> Skipping<I> {
    /// Filters `entries`, from the file that messages call `name`.
    pub fn new(name: String, entries: I) -> Self {
        Self { name, entries, read: 0, skipped: 0, unreported: Vec::new(), finished: false }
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

    fn finish(&mut self) -> Result<()> {
        self.finished = true;
        let name = self.name.clone();
        match (self.read, self.unreported.first()) {
            (0, None) => return Err(anyhow!("{name} holds no positions or games")),
            (0, Some(first)) => return Err(anyhow!("nothing could be read from {name}, {first}")),
            _ => self.report(),
        }
        if self.skipped > WARNINGS {
            output::note(format!(
                "warning: skipped {} records of {name}; `plywire inspect` lists them",
                self.skipped
            ));
        }
        Ok(())
    }
}

impl<T, I: Iterator<Item = Result<Entry<T>>>> Iterator for Skipping<I> {
    type Item = Result<T>;

    fn next(&mut self) -> Option<Result<T>> {
        while !self.finished {
            match self.entries.next() {
                None => return self.finish().err().map(Err),
                Some(Err(error)) => {
                    self.finished = true;
                    return Some(Err(error));
                }
                Some(Ok(Ok(record))) => {
                    self.read += 1;
                    self.report();
                    return Some(Ok(record));
                }
                Some(Ok(Err(skipped))) => {
                    self.skipped += 1;
                    self.unreported.extend((self.skipped <= WARNINGS).then_some(skipped));
                }
            }
        }
        None
    }
}
