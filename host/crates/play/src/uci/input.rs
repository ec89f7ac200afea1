//! Commands in their order, and those that may overtake a running search.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use crossbeam::channel::{self, Receiver, select};

use super::command::Command;
use super::console::Console;
use crate::player::{Release, Signals};

/// A longer line is read in pieces, so that endless input cannot fill the memory.
const LONGEST_LINE: usize = 1 << 24;
/// How often running work is asked for a sign of life.
const HEARTBEAT: Duration = Duration::from_secs(4);

/// A command, and when it came.
pub type Arrival = (Command, Instant);

/// What kind of work is running, which decides what ends it besides `stop`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Work {
    /// A search with a limit. It outlives the end of the input, so that a script can be piped in.
    Limited,
    /// A search that only a command ends.
    Endless,
    /// A count, which is worth nothing unless finished. Even `quit` waits for it.
    Count,
}

/// The GUI's commands. A thread reads them as they come.
pub struct Input {
    arrivals: Receiver<Arrival>,
    /// Commands that came during a search and wait for its end.
    waiting: VecDeque<Arrival>,
    console: Arc<Console>,
}

impl Input {
    /// Starts reading standard input.
    pub fn start(console: &Arc<Console>) -> Result<Input> {
        let (sender, arrivals) = channel::unbounded();
        let log = Arc::clone(console);
        let read = move || {
            let commands = lines().inspect(|line| log.heard(line)).filter_map(|line| Command::parse(&line));
            commands
                .chain([Command::EndOfInput])
                .try_for_each(|command| sender.send((command, Instant::now())))
        };
        thread::Builder::new().spawn(read).context("cannot start the input thread")?;
        Ok(Input { arrivals, waiting: VecDeque::new(), console: Arc::clone(console) })
    }

    /// Sleeps until there is a command.
    pub fn next(&mut self) -> Arrival {
        let arrival = self.waiting.pop_front().or_else(|| self.arrivals.recv().ok());
        arrival.unwrap_or_else(|| (Command::EndOfInput, Instant::now()))
    }

    /// Runs `job` on a thread of its own, and meanwhile obeys the commands that cannot wait. It calls
    /// `on_heartbeat` every few seconds.
    pub fn attend<T: Send>(
        &mut self,
        work: Work,
        signals: &Signals,
        on_heartbeat: impl Fn(),
        job: impl FnOnce() -> T + Send,
    ) -> Result<T> {
        let (running, finished) = channel::bounded::<()>(0);
        thread::scope(|scope| {
            let builder = thread::Builder::new().stack_size(search::STACK_BYTES);
            let worker = builder.spawn_scoped(scope, move || {
                let _running = running;
                job()
            });
            let worker = worker.context("cannot start the search thread")?;
            for arrival in std::mem::take(&mut self.waiting) {
                self.overtake(arrival, work, signals);
            }
            let (heartbeat, mut arrivals) = (channel::tick(HEARTBEAT), self.arrivals.clone());
            loop {
                select! {
                    recv(finished) -> _ => break,
                    recv(heartbeat) -> _ => on_heartbeat(),
                    recv(arrivals) -> arrival => match arrival {
                        Ok(arrival) => self.overtake(arrival, work, signals),
                        // The input has ended, and the work runs on.
                        Err(_) => arrivals = channel::never(),
                    },
                }
            }
            worker.join().map_err(|_| anyhow!("the search thread died"))
        })
    }

    fn overtake(&mut self, arrival: Arrival, work: Work, signals: &Signals) {
        let is_endless = work == Work::Endless || signals.release() != Release::AtLimit;
        let is_latest = || !self.waiting.iter().any(|(command, _)| matches!(command, Command::Go(_)));
        match arrival.0 {
            Command::IsReady if !signals.is_stopped() => return self.console.say("readyok"),
            Command::PonderHit if is_latest() => return signals.ponder_hit(),
            Command::Stop => signals.stop(),
            Command::Quit if work != Work::Count => signals.stop(),
            Command::Go(_) | Command::EndOfInput if is_endless => signals.stop(),
            _ => {}
        }
        // A `stop` waits too, for any `go` ahead of it.
        self.waiting.push_back(arrival);
    }
}

/// The lines of standard input, in whatever encoding and with either ending, until it ends or fails.
fn lines() -> impl Iterator<Item = String> {
    let mut bytes = io::stdin().lock().bytes().map_while(Result::ok).peekable();
    std::iter::from_fn(move || {
        bytes.peek()?;
        let line: Vec<u8> =
            bytes.by_ref().take(LONGEST_LINE).take_while(|byte| !b"\r\n".contains(byte)).collect();
        Some(String::from_utf8_lossy(&line).into_owned())
    })
}
