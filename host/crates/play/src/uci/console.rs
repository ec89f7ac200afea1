//! Standard output, and the log of both directions.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use anyhow::{Context, Result};
use parking_lot::Mutex;

use plywire_io::files::OutputFile;

/// The one way to the GUI, shared by the threads so that their lines never mix.
#[derive(Default)]
pub struct Console {
    log: Mutex<Option<Log>>,
    closed: AtomicBool,
}

struct Log {
    file: File,
    opened: Instant,
}

impl Console {
    /// Sends one or more lines.
    pub fn say(&self, text: impl Display) {
        let text = format!("{text}\n");
        let mut stdout = io::stdout().lock();
        if stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()).is_err() {
            self.closed.store(true, Ordering::Relaxed);
        }
        drop(stdout);
        self.record("<<", &text);
    }

    /// Sends a message for the user. Each of its lines is marked, so that none can pass for a reply.
    pub fn tell(&self, message: impl Display) {
        for line in format!("{message:#}").split(['\n', '\r']).filter(|line| !line.trim().is_empty()) {
            self.say(format_args!("info string {line}"));
        }
    }

    /// Logs a line that came from the GUI.
    pub fn heard(&self, line: &str) {
        self.record(">>", line);
    }

    /// Whether the GUI has stopped listening.
    pub fn is_closed(&self) -> bool {
        self.closed.load(Ordering::Relaxed)
    }

    /// Appends the conversation to `path` from now on, or to nothing.
    pub fn log_to(&self, path: Option<&Path>) -> Result<()> {
        let open = |path: &Path| {
            // Engines may share a log, so it is not locked.
            OutputFile::unlocked(path)?;
            let file = File::options().create(true).append(true).open(path);
            file.with_context(|| format!("cannot write the log {}", path.display()))
        };
        *self.log.lock() = path.map(open).transpose()?.map(|file| Log { file, opened: Instant::now() });
        Ok(())
    }

    fn record(&self, direction: &str, text: &str) {
        let mut slot = self.log.lock();
        let Some(log) = slot.as_mut() else { return };
        let seconds = log.opened.elapsed().as_secs_f64();
        let entry: String = text.lines().map(|line| format!("{seconds:.3} {direction} {line}\n")).collect();
        if let Err(error) = log.file.write_all(entry.as_bytes()) {
            *slot = None;
            drop(slot);
            self.tell(format_args!("the log is closed, since it cannot be written: {error}"));
        }
    }
}
