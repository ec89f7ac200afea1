//! One chip, as its pins see it.

use crate::array::{Array, Portable, with_array};
use crate::clock::Clock;
use crate::engine::{Engine, Parts, Supervisor};
use crate::evaluation::{Accumulators, Evaluator, Network, Tables};
use crate::probe::{Probe, Unwatched, Watched};
use crate::tester::Tester;
use crate::{
    Board, Counters, Cycles, Depth, Frame, FrameError, Job, MAX_PLY, Memory, Model, Reply, Request, Settings,
    Signals, State, Window,
};

/// A move generator with its search engine and evaluation units.
pub struct Chip {
    model: Model,
    parts: Box<Parts>,
    tester: Tester,
}

impl Chip {
    /// A chip whose tables are all zero.
    pub fn new(settings: Settings, model: Model) -> Chip {
        let parts = Parts {
            settings,
            cycles: settings.cycles,
            evaluator: Evaluator::new(settings.units),
            memory: Memory::default(),
            counters: Counters::default(),
            evaluations: [crate::Score::DRAW; MAX_PLY + 2],
        };
        Chip { model, parts: Box::new(parts), tester: Tester::default() }
    }

    /// Obeys a frame, and returns the answer if its kind has one.
    ///
    /// During a job `supervisor` is told the cycles so far, every hundred or so positions. If it returns
    /// false, the job ends as cancelled.
    ///
    /// # Errors
    /// If the frame cannot be read, or does not fit the position that the chip holds.
    #[inline]
    pub fn receive(
        &mut self,
        frame: &Frame,
        supervisor: &mut dyn FnMut(Cycles) -> bool,
    ) -> Result<Option<Frame>, FrameError> {
        match Request::decode(frame)? {
            Request::Job(job) => {
                let reply = match job.cycle_limit {
                    None if self.parts.is_plain() => self.run::<_, true>(&job, Unwatched, supervisor),
                    None => self.run::<_, false>(&job, Unwatched, supervisor),
                    limit => self.run::<_, false>(&job, Watched::new(limit, None), supervisor),
                };
                Ok(Some(reply.encode()))
            }
            Request::LoadTables { first, entries } => self.load(first.into(), &entries).map(|()| None),
            Request::LoadNetwork { width, first, values } => {
                self.load_network(width.into(), first as usize, &values).map(|()| None)
            }
            // Frames are obeyed in turn, so the job has ended. One that a cancel meets in mid-run is
            // simulated by giving it a cycle limit.
            Request::Cancel(_) => Ok(None),
            request => with_array!(self.model, A => self.obey_tester::<A>(request)),
        }
    }

    /// Runs a job, and tells `record` the registers in each state and for how many cycles they hold.
    pub fn watch(&mut self, job: &Job, record: &mut dyn FnMut(&Signals, Cycles)) -> Reply {
        let job = Job { ply: job.ply.min(MAX_PLY - 1), ..*job };
        self.run::<_, false>(&job, Watched::new(job.cycle_limit, Some(record)), &mut |_| true)
    }

    /// Counts the legal lines of `depth` plies, making every move. Cycles are charged as in a search.
    pub fn perft(&mut self, board: &Board, depth: Depth) -> u64 {
        let job = Job::new(*board, depth.min(Depth(MAX_PLY as i32 - 1)), Window::FULL);
        if Portable::king_flag(board) {
            return 0;
        }
        with_array!(self.model, A => Engine::<A, _, false>::new(&mut self.parts, &job, Unwatched, &mut |_| true).perft(job.depth))
    }

    /// Reads the counters, and sets them to zero.
    pub fn take_counters(&mut self) -> Counters {
        std::mem::take(&mut self.parts.counters)
    }

    pub(crate) fn memory(&self) -> &Memory {
        &self.parts.memory
    }

    pub(crate) fn replace_memory(&mut self, memory: Memory) {
        self.parts.memory = memory;
    }

    #[inline]
    fn run<P: Probe, const PLAIN: bool>(&mut self, job: &Job, probe: P, supervisor: Supervisor) -> Reply {
        with_array!(self.model, A => A::call(#[inline(always)] || Engine::<A, P, PLAIN>::new(&mut self.parts, job, probe, supervisor).run(job)))
    }

    fn load(&mut self, first: usize, entries: &[[i16; 2]]) -> Result<(), FrameError> {
        let room = Tables::LEN.checked_sub(first).ok_or(FrameError::Field("first entry"))?;
        self.parts.evaluator.load(first, &entries[..entries.len().min(room)]);
        if first == 0 {
            self.parts.memory = Memory::default();
        }
        Ok(())
    }

    fn load_network(&mut self, width: usize, first: usize, values: &[i16]) -> Result<(), FrameError> {
        let parts = &mut *self.parts;
        if first >= Network::length(width).or(Err(FrameError::Field("width")))? {
            return Err(FrameError::Field("first value"));
        }
        let network = match &mut parts.evaluator.network {
            Some(held) if held.network().width() == width => held,
            other => {
                other.insert(Accumulators::new(Network::zero(width).or(Err(FrameError::Field("width")))?))
            }
        };
        network.write(first, values);
        let passes = (2 * width as u64).div_ceil(parts.settings.multipliers.max(1).into());
        for state in [State::Accumulate, State::Multiply] {
            parts.cycles[state] = Cycles(parts.settings.cycles[state].0 * passes);
        }
        if first == 0 {
            parts.memory = Memory::default();
        }
        Ok(())
    }

    fn obey_tester<A: Array>(&mut self, request: Request) -> Result<Option<Frame>, FrameError> {
        let Settings { cycles, masking, .. } = self.parts.settings;
        let mut clock = Clock::new(cycles, Unwatched);
        let mut answer = None;
        match request {
            Request::SetPosition { board, is_root } => {
                self.tester.push::<A>(board, is_root)?;
                clock.enter(State::Load);
            }
            Request::Make(code) => {
                self.tester.make::<A>(code)?;
                clock.enter(State::Make);
            }
            Request::Unmake => {
                self.tester.pop()?;
                clock.enter(State::Unmake);
            }
            Request::NextMove { after, captures_only } => {
                let code = self.tester.next_move::<A>(after, captures_only, masking, &mut clock)?;
                answer = Some(Frame::of_move(code, clock.ledger.total()));
            }
            Request::Job(_)
            | Request::LoadTables { .. }
            | Request::LoadNetwork { .. }
            | Request::Cancel(_) => {
                return Err(FrameError::Kind);
            }
        }
        self.parts.counters.ledger += &clock.ledger;
        Ok(answer)
    }
}
