//! Another program, spoken to in lines, that may fall silent or die at any moment.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStderr, ChildStdin, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use crossbeam::channel::{self, Receiver, RecvTimeoutError};

use super::complaints;
use crate::games::referee::{Cause, Forfeit};
use plywire_io::formats::text::Lines;

/// How many lines may wait unread before the program is held up.
const BACKLOG: usize = 256;
/// How long a program gets to end by itself.
const EXIT_GRACE: Duration = Duration::from_millis(500);
/// A longer line of standard error counts as several.
const LONGEST_COMPLAINT: u64 = 4096;

pub struct Process {
    child: Child,
    input: Option<ChildStdin>,
    /// Stamped on arrival, so that our own work never counts against the program's clock.
    output: Receiver<(Instant, String)>,
    /// Closes when all of standard error has been passed on.
    complaints_shown: Receiver<()>,
}

impl Process {
    /// Starts `command`: a program's path, or words quoted as for a shell. No shell runs.
    pub fn start(command: &str) -> Result<Self> {
        let words =
            if Path::new(command).is_file() { Some(vec![command.to_owned()]) } else { split(command) };
        let words = words.with_context(|| format!("a quotation mark is never closed in `{command}`"))?;
        let (program, arguments) = words.split_first().context("`uci:` needs a command after it")?;
        let mut child = Command::new(program)
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot start `{program}`"))?;
        let (sender, output) = channel::bounded(BACKLOG);
        let (showing, complaints_shown) = channel::bounded(0);
        let (input, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (process, command) = (Self { child, input, output, complaints_shown }, command.to_owned());
        let pass_on = move || {
            stderr.into_iter().for_each(|stderr| show_complaints(&command, stderr));
            drop(showing);
        };
        thread::Builder::new().spawn(pass_on).context("cannot start a thread")?;
        let listen = move || {
            let lines = stdout.map(|stdout| Lines::new("engine", stdout)).into_iter().flatten();
            lines.map_while(Result::ok).try_for_each(|line| sender.send((Instant::now(), line.text)))
        };
        thread::Builder::new().spawn(listen).context("cannot start a thread")?;
        Ok(process)
    }

    /// Sends a line. A program that has died shows it at the next `ask`.
    pub fn send(&mut self, line: &str) {
        tracing::trace!(target: "plywire::games", engine = self.child.id(), "> {line}");
        if let Some(input) = &mut self.input {
            let _ = input.write_all(format!("{line}\n").as_bytes());
        }
    }

    /// Sends `question`, and gives the line that starts with `answer` and the time that it took. `hear` gets the
    /// lines before it.
    pub fn ask(
        &mut self,
        question: &str,
        answer: &str,
        patience: Duration,
        mut hear: impl FnMut(&str),
    ) -> Result<(String, Duration), Forfeit> {
        let asked = Instant::now();
        self.send(question);
        loop {
            match self.output.recv_deadline(asked + patience) {
                Ok((arrival, line)) if arrival <= asked + patience => {
                    tracing::trace!(target: "plywire::games", engine = self.child.id(), "< {line}");
                    if line.split_whitespace().next() == Some(answer) {
                        return Ok((line, arrival.saturating_duration_since(asked)));
                    }
                    hear(line.trim());
                }
                Ok(_) | Err(RecvTimeoutError::Timeout) => {
                    let seconds = patience.as_secs_f64();
                    let reason = format!("sent no `{answer}` within {seconds:.1} s of `{question}`");
                    return Err(Forfeit { cause: Cause::Hang, reason });
                }
                Err(RecvTimeoutError::Disconnected) => {
                    let reason = format!("ended before `{answer}` ({})", self.end());
                    return Err(Forfeit { cause: Cause::Crash, reason });
                }
            }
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
                // Its last words usually say why it ended.
                let _ = self.complaints_shown.recv_deadline(deadline);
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

/// Reads to the end whatever comes, since a full pipe would stall the program.
fn show_complaints(command: &str, stderr: ChildStderr) {
    let (mut stderr, mut line) = (BufReader::new(stderr), Vec::new());
    while stderr.by_ref().take(LONGEST_COMPLAINT).read_until(b'\n', &mut line).is_ok_and(|bytes| bytes > 0) {
        complaints::show(command, &String::from_utf8_lossy(&line));
        line.clear();
    }
}

/// Splits as a shell does, but the backslashes of a Windows path stay. No argument can hold a zero, so one
/// stands in for them meanwhile.
fn split(command: &str) -> Option<Vec<String>> {
    let escapes = |rest: &str| !cfg!(windows) && rest.starts_with([' ', '"', '\'', '$', '`']);
    let guard =
        |(at, sign): (usize, char)| if sign == '\\' && !escapes(&command[at + 1..]) { '\0' } else { sign };
    let words = shlex::split(&command.char_indices().map(guard).collect::<String>())?;
    Some(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_keeps_its_backslashes() {
        for path in [r"C:\engines\rival.exe", r"\\server\share\rival.exe", r".\rival"] {
            assert_eq!(split(&format!("{path} --uci")).unwrap(), [path, "--uci"]);
        }
        let quoted = split(r#""C:\Program Files\rival.exe" 'D:\nets\a b'"#).unwrap();
        assert_eq!(quoted, [r"C:\Program Files\rival.exe", r"D:\nets\a b"]);
        assert!(cfg!(windows) || split(r"my\ engine").unwrap() == ["my engine"]);
    }
}
