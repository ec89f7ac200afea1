//! A record of one search in simulated time.

mod idle;
mod nodes;

use std::collections::{BTreeMap, VecDeque};

use chipsim::evaluation::Evaluation;
use chipsim::{
    Board, Chip, Cycles, Ending, Job, Ledger, LinkError, MAX_PLY, Model, Reply, Request, Settings, Signals,
    State,
};
pub use idle::{Idle, Wait};
pub use nodes::{Branch, Cancel, Extension, Kept, Settled, TracedNode, TracedRequest};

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
pub struct TracedJob {
    /// The chip.
    pub chip: usize,
    /// The job. If it was cancelled, its cycle limit is the cycle in which the cancel arrived.
    pub job: Job,
    /// The chip's answer.
    pub reply: Reply,
    /// The index in [`Trace::nodes`] of the node that sent it.
    pub node: usize,
}

/// The spans, jobs and nodes of a search, up to a bound on their number.
#[derive(Clone, Debug)]
pub struct Trace {
    /// What each unit did and when.
    pub spans: Vec<Span>,
    /// The jobs, in the order in which they ended.
    pub jobs: Vec<TracedJob>,
    /// With `handoff = "moves"`, the requests for a move, in the order in which they were served.
    pub requests: Vec<TracedRequest>,
    /// The host's nodes, in the order in which they began. Beyond those of the jobs and requests, each search
    /// of the root keeps its principal nodes and the first thousand nodes of each ply.
    pub nodes: Vec<TracedNode>,
    /// The chips' idle stretches after the loading, in order of time for each chip.
    pub idle: Vec<Idle>,
    /// Whether the search went on after the bound was reached.
    pub is_cut_short: bool,
    /// For each chip, the index of its last idle stretch.
    last_idle: Vec<usize>,
    max_spans: usize,
    settings: Settings,
    evaluation: Evaluation,
    nodes_by_ply: [usize; MAX_PLY],
    /// For each chip, the nodes whose jobs have not ended.
    waiting_nodes: BTreeMap<usize, VecDeque<usize>>,
}

impl Trace {
    pub(crate) fn new(max_spans: usize, settings: Settings, evaluation: Evaluation) -> Trace {
        Trace {
            spans: Vec::new(),
            jobs: Vec::new(),
            requests: Vec::new(),
            nodes: Vec::new(),
            idle: Vec::new(),
            last_idle: Vec::new(),
            is_cut_short: false,
            max_spans,
            settings,
            evaluation,
            nodes_by_ply: [0; MAX_PLY],
            waiting_nodes: BTreeMap::new(),
        }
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
        if let Some(span) = self.spans.last_mut().filter(|_| !self.is_cut_short)
            && let Some(node) = self.waiting_nodes.get_mut(&chip).and_then(VecDeque::pop_front)
        {
            span.job = Some(self.jobs.len());
            self.jobs.push(TracedJob { chip, job, reply, node });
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
        Ok(self.replay_many(&[index], model, &mut |_, signals, cycles| record(signals, cycles))?[0])
    }

    /// [`Trace::replay`] for several jobs, at the price of one. `record` is also told the job's place in
    /// `indices`, and the ledgers come in their order.
    ///
    /// # Errors
    /// If a chip refuses a frame.
    ///
    /// # Panics
    /// If there is no such job.
    pub fn replay_many(
        &self,
        indices: &[usize],
        model: Model,
        record: &mut dyn FnMut(usize, &Signals, Cycles),
    ) -> Result<Vec<Ledger>, LinkError> {
        let mut ledgers = vec![Ledger::default(); indices.len()];
        let mut by_chip: BTreeMap<usize, BTreeMap<usize, usize>> = BTreeMap::new();
        for (place, &index) in indices.iter().enumerate() {
            by_chip.entry(self.jobs[index].chip).or_default().insert(index, place);
        }
        for (number, places) in by_chip {
            let mut chip = Chip::new(self.settings, model);
            for request in Request::load(&self.evaluation) {
                chip.receive(&request.encode(), &mut |_| true)?;
            }
            let needed = self.jobs.iter().enumerate().take(places.keys().last().map_or(0, |last| last + 1));
            for (index, traced) in needed.filter(|(_, traced)| traced.chip == number) {
                if let Some(&place) = places.get(&index) {
                    chip.take_ledger();
                    chip.watch(&traced.job, &mut |signals, cycles| record(place, signals, cycles));
                    ledgers[place] = chip.take_ledger();
                } else {
                    chip.receive(&Request::Job(traced.job).encode(), &mut |_| true)?;
                }
            }
        }
        Ok(ledgers)
    }

    /// Serves a request again, on the board of its node. `record` is told as in [`Trace::replay`].
    ///
    /// # Errors
    /// If the request does not fit the board.
    pub fn replay_request(
        &self,
        request: &TracedRequest,
        board: &Board,
        model: Model,
        record: &mut dyn FnMut(&Signals, Cycles),
    ) -> Result<Ledger, LinkError> {
        let mut chip = Chip::new(self.settings, model);
        chip.watch_next_move(board, request.after, request.captures_only, record)?;
        Ok(chip.take_ledger())
    }
}
