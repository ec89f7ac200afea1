//! A record of one search in simulated time.

use chipsim::evaluation::Evaluation;
use chipsim::{
    Chip, Cycles, Ending, Job, Ledger, LinkError, Model, Reply, Request, Settings, Signals, State,
};

use crate::SimTime;

/// A unit of the machine, numbered from 0 within its part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Track {
    /// A host processor.
    Host(usize),
    /// A link. Duplex links carry replies on tracks of their own, numbered on from `link.count`.
    Link(usize),
    /// A chip.
    Chip(usize),
}

/// A stretch of time in which one unit did one thing. Spans of one track never overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Span {
    /// The unit.
    pub track: Track,
    /// What it did, such as `search`, `job`, `cancelled job`, `job frame` or `reply frame`.
    pub activity: &'static str,
    /// When it began.
    pub start: SimTime,
    /// When it ended.
    pub end: SimTime,
    /// On a chip's track, the index in [`Trace::jobs`].
    pub job: Option<usize>,
}

/// A job as a chip ran it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TracedJob {
    /// The chip.
    pub chip: usize,
    /// The job. If it was cancelled, its cycle limit is the cycle in which the cancel arrived.
    pub job: Job,
    /// The chip's answer.
    pub reply: Reply,
}

/// The spans and jobs of a search, up to a bound on their number.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trace {
    /// What each unit did and when.
    pub spans: Vec<Span>,
    /// The jobs, in the order in which they ended.
    pub jobs: Vec<TracedJob>,
    /// Whether the search went on after the bound was reached.
    pub is_cut_short: bool,
    max_spans: usize,
    settings: Settings,
    evaluation: Evaluation,
}

impl Trace {
    pub(crate) fn new(max_spans: usize, settings: Settings, evaluation: Evaluation) -> Trace {
        Trace { spans: Vec::new(), jobs: Vec::new(), is_cut_short: false, max_spans, settings, evaluation }
    }

    pub(crate) fn add(&mut self, track: Track, activity: &'static str, start: SimTime, end: SimTime) {
        self.is_cut_short |= self.spans.len() >= self.max_spans;
        if !self.is_cut_short {
            self.spans.push(Span { track, activity, start, end, job: None });
        }
    }

    pub(crate) fn add_job(
        &mut self,
        chip: usize,
        mut job: Job,
        reply: Reply,
        (start, end): (SimTime, SimTime),
    ) {
        let is_cancelled = reply.ending == Ending::Cancelled;
        // A job that an interrupt has stopped ran until its reply began.
        let searched = Cycles(reply.cycles.0.saturating_sub(self.settings.cycles[State::Reply].0));
        job.cycle_limit = is_cancelled.then(|| job.cycle_limit.map_or(searched, |limit| limit.min(searched)));
        self.add(Track::Chip(chip), if is_cancelled { "cancelled job" } else { "job" }, start, end);
        if let Some(span) = self.spans.last_mut().filter(|_| !self.is_cut_short) {
            span.job = Some(self.jobs.len());
            self.jobs.push(TracedJob { chip, job, reply });
        }
    }

    /// Runs `self.jobs[index]` again on a chip in the state that it met. `record` is told the registers in
    /// each state of the controller, and for how many cycles they hold. Returns the job's ledger.
    ///
    /// # Errors
    /// If the chip refuses a frame.
    ///
    /// # Panics
    /// If there is no such job.
    pub fn replay(
        &self,
        index: usize,
        model: Model,
        record: &mut dyn FnMut(&Signals, Cycles),
    ) -> Result<Ledger, LinkError> {
        let chosen = &self.jobs[index];
        let mut chip = Chip::new(self.settings, model);
        for request in Request::load(&self.evaluation) {
            chip.receive(&request.encode(), &mut |_| true)?;
        }
        for earlier in self.jobs[..index].iter().filter(|earlier| earlier.chip == chosen.chip) {
            chip.receive(&Request::Job(earlier.job).encode(), &mut |_| true)?;
        }
        chip.take_counters();
        chip.watch(&chosen.job, record);
        Ok(chip.take_counters().ledger)
    }
}
