//! The simulated clock, the machine's costs, and the limits that end a search.

use chipsim::{Cycles, Frame, Interrupt, Job};

use super::Halt;
use crate::{Limits, Machine, SimTime, Statistics, Trace, Track};

/// The positions between two looks at the wall clock.
const POLL_INTERVAL: u64 = 512;

/// A machine's costs as simulated times.
#[derive(Clone, Copy)]
pub(crate) struct Costs {
    pub position: SimTime,
    pub evaluation: SimTime,
    pub job: SimTime,
    pub cycle: SimTime,
    latency: SimTime,
    byte: SimTime,
}

impl Costs {
    pub fn new(machine: &Machine) -> Costs {
        Costs {
            position: SimTime::from_microseconds(machine.host.position_us),
            evaluation: SimTime::from_microseconds(machine.host.evaluation_us),
            job: SimTime::from_microseconds(machine.host.job_us),
            cycle: SimTime::from_microseconds(1.0 / machine.chip.clock_mhz),
            latency: SimTime::from_microseconds(machine.link.latency_us),
            byte: SimTime::from_microseconds(1.0 / machine.link.megabytes_per_second),
        }
    }
}

pub(crate) struct Meter {
    pub now: SimTime,
    pub costs: Costs,
    pub statistics: Statistics,
    pub trace: Option<Trace>,
    /// The host's positions and those of the jobs that have ended.
    pub positions: u64,
    pub deadline: Option<SimTime>,
    pub interrupt: Interrupt,
    most_positions: u64,
    next_poll: u64,
}

impl Meter {
    pub fn new(machine: &Machine, limits: &Limits, trace: Option<Trace>) -> Meter {
        Meter {
            now: SimTime::ZERO,
            costs: Costs::new(machine),
            statistics: Statistics::default(),
            trace,
            positions: 0,
            deadline: limits.simulated,
            interrupt: limits.interrupt.clone(),
            most_positions: limits.positions.unwrap_or(u64::MAX),
            next_poll: POLL_INTERVAL,
        }
    }

    /// Counts a position of the host's, if the limits leave room. `work` is the host time not yet spent.
    #[inline]
    pub fn count_position(&mut self, ply: usize, work: SimTime) -> Result<(), Halt> {
        if self.positions >= self.most_positions || self.deadline.is_some_and(|end| self.now + work > end) {
            return Err(Halt::Stopped);
        }
        if self.positions >= self.next_poll {
            self.next_poll = self.positions + POLL_INTERVAL;
            if self.interrupt.is_due() {
                return Err(Halt::Stopped);
            }
        }
        self.positions += 1;
        self.statistics.host_by_ply[ply] += 1;
        Ok(())
    }

    /// Keeps a job within the positions that the search has left.
    #[inline]
    pub fn limit_budget(&self, job: &mut Job) -> Result<(), Halt> {
        match u32::try_from(self.most_positions.saturating_sub(self.positions)) {
            Ok(0) => return Err(Halt::Stopped),
            Ok(left) if job.budget == 0 || job.budget > left => job.budget = left,
            _ => {}
        }
        Ok(())
    }

    /// The whole cycles between a moment and the deadline.
    #[inline]
    pub fn cycles_left(&self, from: SimTime) -> Option<Cycles> {
        self.deadline.map(|end| Cycles((end - from).periods(self.costs.cycle)))
    }

    /// The time for which a frame holds its link.
    #[inline]
    pub fn crossing(&self, frame: &Frame) -> SimTime {
        self.costs.latency + self.costs.byte * frame.bytes()
    }

    /// Accounts for a frame that takes a link at `start`, and returns the time of its arrival.
    #[inline]
    pub fn carry(&mut self, link: usize, frame: &Frame, activity: &'static str, start: SimTime) -> SimTime {
        let crossing = self.crossing(frame);
        self.statistics.frames += 1;
        self.statistics.bytes += frame.bytes();
        self.statistics.link_busy += crossing;
        self.record(Track::Link(link), activity, start, start + crossing);
        start + crossing
    }

    /// Accounts for work that takes a processor at `start`, and returns the time of its end.
    #[inline]
    pub fn compute(&mut self, processor: usize, work: SimTime, start: SimTime) -> SimTime {
        self.statistics.host_busy += work;
        self.record(Track::Host(processor), "search", start, start + work);
        start + work
    }

    #[inline]
    pub fn record(&mut self, track: Track, activity: &'static str, start: SimTime, end: SimTime) {
        if let Some(trace) = &mut self.trace
            && end > start
        {
            trace.add(track, activity, start, end);
        }
    }
}
