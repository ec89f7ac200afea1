//! A chip that runs in a process of its own. `rtl/harness/harness.cpp` is the other end of its pipes.

use std::io::{self, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use super::{Design, RtlError};
use crate::chess::{Board, MAX_PLY};
use crate::chip::{Answer, ChipModel};
use crate::clock::{Counters, Cycles, State, Supervisor};
use crate::frame::{Frame, Reply, Request};

const OBEY: u64 = 0;
const CANCEL_LAST_JOB: u64 = 1;
const PROGRESS: u64 = 0;
const NEVER: u64 = u64::MAX;
/// The harness counts for every number that the pins `state` can show.
const STATE_NUMBERS: usize = 32;

/// What the harness saw in one clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RecordedClock {
    /// The controller's state.
    pub state: State,
    /// The ply whose registers the controller held.
    pub ply: usize,
    pieces: [u64; 4],
}

impl RecordedClock {
    /// Whether the clock left the cells with the pieces of `board`.
    pub fn leaves(&self, board: &Board) -> bool {
        self.pieces == board.packed()
    }
}

/// The SystemVerilog chip under Verilator. It takes and gives the same frames as a [`Chip`](crate::Chip).
/// Its counters are the harness's, which watches the pins on every clock.
pub struct VerilatedChip {
    process: Child,
    requests: ChildStdin,
    messages: BufReader<ChildStdout>,
    counters: Counters,
    last_tag: Option<u16>,
    clocks: Option<Vec<RecordedClock>>,
    stall_seed: u64,
}

impl VerilatedChip {
    /// Starts a chip, compiling its design if need be.
    ///
    /// # Errors
    /// As [`Design::compile`], or if the process cannot be started.
    pub fn start(design: &Design) -> Result<VerilatedChip, RtlError> {
        let path = design.compile()?;
        let mut command = Command::new(&path);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // Ctrl-C is for the host, which may want a last reply. The chip ends when its input does.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut process = command.spawn().map_err(|cause| RtlError::Cache { path, cause })?;
        let (Some(requests), Some(messages)) = (process.stdin.take(), process.stdout.take()) else {
            return Err(RtlError::Died("it has no pipes".into()));
        };
        let (messages, counters) = (BufReader::new(messages), Counters::default());
        Ok(VerilatedChip {
            process,
            requests,
            messages,
            counters,
            last_tag: None,
            clocks: None,
            stall_seed: 0,
        })
    }

    /// Returns the clocks since the last call, and records from now on.
    pub fn take_clocks(&mut self) -> Vec<RecordedClock> {
        self.clocks.replace(Vec::new()).unwrap_or_default()
    }

    /// Makes both streams pause at seeded moments, as a busy host's would. Zero ends that.
    pub fn stall(&mut self, seed: u64) {
        self.stall_seed = seed;
    }

    fn exchange(
        &mut self,
        [command, cycle]: [u64; 2],
        frame: &Frame,
        supervisor: Supervisor,
    ) -> Result<Option<Frame>, RtlError> {
        let header = [command, cycle, self.clocks.is_some().into(), self.stall_seed, frame.bytes() / 8];
        let report =
            self.converse(&[&header[..], &frame.0].concat(), supervisor).map_err(|_| self.last_words())?;
        let (answer, work) =
            self.read_report(&report).ok_or_else(|| RtlError::Died("it broke off a report".into()))?;
        self.counters += &work;
        if let Some(reply) = answer.and_then(|answer| Reply::decode(&answer).ok()) {
            let counts = [
                ("cycles", reply.cycles.0, work.ledger.total().0),
                ("positions", reply.positions, work.positions()),
            ];
            if let Some((what, reported, counted)) = counts.into_iter().find(|count| count.1 != count.2) {
                return Err(RtlError::Miscounted { what, reported, counted });
            }
        }
        Ok(answer)
    }

    fn converse(&mut self, request: &[u64], supervisor: Supervisor) -> io::Result<Vec<u64>> {
        self.send(request)?;
        loop {
            let header = self.receive(2)?;
            let words = self.receive(header[1])?;
            match (header[0], &words[..]) {
                (PROGRESS, &[cycles]) => self.send(&[supervisor(Cycles(cycles)).into()])?,
                _ => return Ok(words),
            }
        }
    }

    fn send(&mut self, words: &[u64]) -> io::Result<()> {
        self.requests.write_all(&words.iter().flat_map(|word| word.to_ne_bytes()).collect::<Vec<u8>>())
    }

    fn receive(&mut self, words: u64) -> io::Result<Vec<u64>> {
        let (mut bytes, length) = (Vec::new(), words.saturating_mul(8));
        if self.messages.by_ref().take(length).read_to_end(&mut bytes)? as u64 != length {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(bytes.as_chunks().0.iter().copied().map(u64::from_ne_bytes).collect())
    }

    /// A report holds the answer's length and words, the ledger, the positions by ply, and the clocks.
    fn read_report(&mut self, report: &[u64]) -> Option<(Option<Frame>, Counters)> {
        let (&length, rest) = report.split_first()?;
        let (words, rest) = rest.split_at_checked(length as usize)?;
        let (ledger, rest) = rest.split_first_chunk::<STATE_NUMBERS>()?;
        let (&by_ply, clocks) = rest.split_first_chunk::<MAX_PLY>()?;
        let mut work = Counters { by_ply, ..Counters::default() };
        State::ALL.iter().zip(ledger).for_each(|(&state, &cycles)| work.ledger.charge(state, Cycles(cycles)));
        for &[signals, ref pieces @ ..] in clocks.as_chunks::<5>().0 {
            let state = *State::ALL.get(signals as usize & 0xff)?;
            self.clocks.as_mut()?.push(RecordedClock { state, ply: signals as usize >> 8, pieces: *pieces });
        }
        let frame = Frame(std::array::from_fn(|word| words.get(word).copied().unwrap_or(0)));
        Some(((!words.is_empty()).then_some(frame), work))
    }

    fn last_words(&mut self) -> RtlError {
        let _ = self.process.kill();
        let mut said = String::new();
        if let Some(mut errors) = self.process.stderr.take() {
            let _ = errors.read_to_string(&mut said);
        }
        let status = self.process.wait().map_or_else(|error| error.to_string(), |status| status.to_string());
        RtlError::Died(if said.trim().is_empty() { status } else { said.trim().into() })
    }
}

/// The supervisor is asked every few thousand clocks. The model fails if its process dies, or if the chip's
/// counts are not the harness's.
impl ChipModel for VerilatedChip {
    fn answer(&mut self, frame: &Frame, supervisor: Supervisor) -> Answer {
        let answer = self.exchange([OBEY, NEVER], frame, supervisor)?;
        self.last_tag = answer.and_then(|answer| Reply::decode(&answer).ok()).map(|reply| reply.tag);
        Ok(answer)
    }

    fn cancel_at(&mut self, cancel: &Frame, cycle: Cycles, supervisor: Supervisor) -> Answer {
        match Request::decode(cancel) {
            Ok(Request::Cancel(tag)) if self.last_tag == Some(tag) => {
                Ok(self.exchange([CANCEL_LAST_JOB, cycle.0], cancel, supervisor)?)
            }
            _ => Ok(None),
        }
    }

    fn counters(&mut self) -> &mut Counters {
        &mut self.counters
    }
}

impl Drop for VerilatedChip {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
