//! Another program, spoken to in lines, that may fall silent or die at any moment.

use std::io::Write;
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use crossbeam::channel::{self, Receiver, RecvTimeoutError};

use crate::formats::text::Lines;

/// How many lines may wait unread before the program is held up.
const BACKLOG: usize = 256;
/// How long a program gets to end by itself.
const EXIT_GRACE: Duration = Duration::from_millis(500);

/// Why no line came.
pub enum NoAnswer {
    TimedOut,
    /// The program's output ended; this says how.
    Ended(String),
}

pub struct Process {
    child: Child,
    input: Option<ChildStdin>,
    /// Stamped on arrival, so that our own work never counts against the program's clock.
    output: Receiver<(Instant, String)>,
}

impl Process {
    /// Starts `command`: a program's path, or words quoted as for a shell. No shell runs.
    pub fn start(command: &str) -> Result<Self> {
        let words =
            if Path::new(command).is_file() { Some(vec![command.to_owned()]) } else { shlex::split(command) };
        let words = words.with_context(|| format!("a quotation mark is never closed in `{command}`"))?;
        let (program, arguments) = words.split_first().context("`uci:` needs a command after it")?;
        let mut child = Command::new(program)
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .with_context(|| format!("cannot start `{program}`"))?;
        let (sender, output) = channel::bounded(BACKLOG);
        let (input, stdout) = (child.stdin.take(), child.stdout.take());
        let process = Self { child, input, output };
        let listen = move || {
            let lines = stdout.map(|stdout| Lines::new("engine", stdout)).into_iter().flatten();
            lines.map_while(Result::ok).try_for_each(|line| sender.send((Instant::now(), line.text)))
        };
        thread::Builder::new().spawn(listen).context("cannot start a thread")?;
        Ok(process)
    }

    /// Sends a line. A program that has died shows it at the next `receive`.
    pub fn send(&mut self, line: &str) {
        tracing::trace!(engine = self.child.id(), "> {line}");
        if let Some(input) = &mut self.input {
            let _ = input.write_all(format!("{line}\n").as_bytes());
        }
    }

    /// The next line and when it came, if that was before `deadline`.
    pub fn receive(&mut self, deadline: Instant) -> Result<(Instant, String), NoAnswer> {
        match self.output.recv_deadline(deadline) {
            Ok((arrival, line)) if arrival <= deadline => {
                tracing::trace!(engine = self.child.id(), "< {line}");
                Ok((arrival, line))
            }
            Ok(_) | Err(RecvTimeoutError::Timeout) => Err(NoAnswer::TimedOut),
            Err(RecvTimeoutError::Disconnected) => Err(NoAnswer::Ended(self.end())),
        }
    }

    /// Ends the program, by force if need be, and says how it ended.
    fn end(&mut self) -> String {
        self.input = None;
        let deadline = Instant::now() + EXIT_GRACE;
        while Instant::now() < deadline {
            // The pause comes first: when Ctrl-C has killed the program, it lets the match hear of that too.
            thread::sleep(EXIT_GRACE / 20);
            if let Ok(Some(status)) = self.child.try_wait() {
                return status.to_string();
            }
        }
        // These fail only if the program is gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
        "its output ended or was not text".to_owned()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}
