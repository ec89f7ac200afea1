//! The simulated clock, the machine's costs, and the limits that end a search.

use chipsim::{Cycles, Ending, Interrupt, Job, Reply};

use super::Halt;
use crate::{Limits, Machine, SimTime, Statistics, Trace, Track};

/// The positions between two looks at the wall clock.
const POLL_INTERVAL: u64 = 512;
/// The limits wait for the first iteration only so long, since a capture search can be all but endless.
const GRACE_POSITIONS: u64 = 1_000_000;

pub(crate) struct Meter {
    pub now: SimTime,
    /// The period of the chips' clock.
    pub cycle: SimTime,
    pub statistics: Statistics,
    pub trace: Option<Trace>,
    /// The host's positions and those of the jobs that have ended.
    pub positions: u64,
    pub deadline: Option<SimTime>,
    pub interrupt: Interrupt,
    most_positions: u64,
    /// The deadline and the most positions, while they wait for the first iteration.
    postponed: Option<(Option<SimTime>, Option<u64>)>,
    next_poll: u64,
}

impl Meter {
    pub fn new(machine: &Machine, limits: &Limits, trace: Option<Trace>) -> Meter {
        let mut meter = Meter {
            now: SimTime::ZERO,
            cycle: machine.cycle(),
            statistics: Statistics::default(),
            trace,
            positions: 0,
            deadline: None,
            interrupt: limits.interrupt.clone(),
            most_positions: GRACE_POSITIONS,
            postponed: Some((limits.simulated, limits.positions)),
            next_poll: POLL_INTERVAL,
        };
        if !limits.finishes_first_iteration {
            meter.impose_limits();
        }
        meter
    }

    /// Holds the search to its limits on positions and simulated time, from now on.
    #[cold]
    pub fn impose_limits(&mut self) {
        if let Some((deadline, positions)) = self.postponed.take() {
            self.deadline = deadline.map(|deadline| deadline.max(self.now));
            self.most_positions = positions.unwrap_or(u64::MAX);
        }
    }

    /// Lets the search go on for so many positions.
    pub fn allow_positions(&mut self, positions: u64) {
        self.most_positions = self.positions.saturating_add(positions);
    }

    #[inline]
    fn has_used_its_positions(&mut self) -> bool {
        if self.positions < self.most_positions {
            return false;
        }
        self.impose_limits();
        self.positions >= self.most_positions
    }

    /// Counts a position of the host's, if the limits leave room. `work` is the host time not yet spent.
    #[inline]
    pub fn count_position(&mut self, ply: usize, work: SimTime) -> Result<(), Halt> {
        if self.has_used_its_positions() || self.deadline.is_some_and(|end| self.now + work > end) {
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

    /// Counts a job as sent, and keeps it within the positions that the search has left.
    #[inline]
    pub fn admit(&mut self, job: &mut Job) -> Result<(), Halt> {
        if self.has_used_its_positions() {
            return Err(Halt::Stopped);
        }
        if let Ok(left) = u32::try_from(self.most_positions - self.positions)
            && (job.budget == 0 || job.budget > left)
        {
            job.budget = left;
        }
        self.statistics.jobs += 1;
        Ok(())
    }

    /// Counts a job that a chip began at `start`, and returns the time of its end.
    #[inline]
    pub fn count_job(&mut self, chip: usize, job: &Job, reply: &Reply, start: SimTime) -> SimTime {
        let span = self.cycle * reply.cycles.0;
        self.positions += reply.positions;
        self.statistics.chip_busy += span;
        self.statistics.count_job_size(reply.positions);
        if reply.ending == Ending::Cancelled {
            self.statistics.cancelled_jobs += 1;
            self.statistics.cancelled_positions += reply.positions;
        }
        if let Some(trace) = &mut self.trace {
            trace.add_job(chip, *job, *reply, (start, start + span));
        }
        start + span
    }

    /// Counts jobs that the end of the search has overtaken.
    pub fn count_unrun_jobs(&mut self, jobs: u64) {
        self.statistics.cancelled_jobs += jobs;
        self.statistics.job_sizes[0] += jobs;
    }

    /// The cycles that a chip has begun by `end`, if its clock starts at `start`.
    pub fn cycles_until(&self, start: SimTime, end: SimTime) -> Cycles {
        let whole = (end - start).periods(self.cycle);
        Cycles(whole.saturating_add(u64::from(start + self.cycle * whole < end)))
    }

    /// The cycles between a moment and the deadline, where a job frame can hold them.
    #[inline]
    pub fn cycles_left(&self, from: SimTime) -> Option<Cycles> {
        self.deadline.map(|end| self.cycles_until(from, end)).filter(|cycles| cycles.0 < u64::MAX / 2)
    }

    #[inline(always)]
    pub fn record(&mut self, track: Track, activity: &'static str, start: SimTime, end: SimTime) {
        if let Some(trace) = &mut self.trace {
            std::hint::cold_path();
            if end > start {
                trace.add(track, activity, start, end);
            }
        }
    }
}
