//! `host.shares_jobs`: who searches a node within the chip's plies, a chip or a processor that would otherwise wait.
//!
//! The host is told nothing in advance. It learns from the replies how long the jobs of each depth take, beside what it
//! would have needed for their positions itself.

use std::collections::BTreeSet;

use chipsim::{Depth, Reply};

use crate::machine::{Machine, Parameters};
use crate::time::SimTime;
use crate::timing::{TaskId, Trip};

/// A pace is the mean of about so many replies.
const MEMORY: u32 = 64;
/// The chips get this many jobs of a depth before they are judged...
const TRIAL_JOBS: u32 = 4;
/// ...and one in so many nodes afterwards, however slow they were.
const RETRIAL_INTERVAL: u32 = 256;
/// Before they are judged, a job is awaited for as long as so many positions take the host.
const TRIAL_POSITIONS: f64 = 8.0;
/// In times the host's time: slower chips than this get no jobs even from a busy host...
const SLOWEST_USEFUL: f64 = 3.0;
/// ...and a free processor does not wait for slower ones than this.
const SLOWEST_AWAITED: f64 = 2.0;
/// A job is taken back from a quick chip after so many times the usual time.
const PATIENCE: f64 = 16.0;

/// What the jobs of one depth have taken.
#[derive(Clone, Copy, Default)]
struct Pace {
    replies: u32,
    /// In seconds, from a job's writing to its reply.
    on_chip: f64,
    /// In seconds, what its positions would have cost the host.
    on_host: f64,
    /// The nodes that the chips have been denied for being slow.
    denied: u32,
}

impl Pace {
    /// Whether the chips are known to take more than so many times the host's time.
    fn is_slower(&self, times: f64) -> bool {
        self.replies >= TRIAL_JOBS && self.on_chip > times * self.on_host
    }
}

pub(super) struct Sharing {
    pub processors: usize,
    most_jobs: usize,
    /// The jobs that are being written, or whose reply has not come.
    pub jobs: usize,
    /// By depth.
    paces: Vec<Pace>,
    /// The host's costs in seconds.
    position: f64,
    evaluation: f64,
    job: f64,
    /// The tasks that wait for a job, by the moment from which a free processor takes it back.
    pub due: BTreeSet<(SimTime, TaskId)>,
    /// The last alarm that has been set for one of those moments.
    pub alarm: SimTime,
}

impl Sharing {
    pub fn new(machine: &Machine, Parameters { costs, .. }: &Parameters) -> Sharing {
        Sharing {
            processors: machine.host.processors as usize,
            most_jobs: machine.most_jobs(),
            jobs: 0,
            paces: vec![Pace::default(); machine.chip.plies as usize + 1],
            position: (costs.position + costs.generation).seconds(),
            evaluation: costs.evaluation.seconds(),
            job: costs.job.seconds(),
            due: BTreeSet::new(),
            alarm: SimTime::ZERO,
        }
    }

    fn pace(&self, depth: Depth) -> &Pace {
        &self.paces[(depth.0 as usize).min(self.paces.len() - 1)]
    }

    /// The lines to search at once. Chips that are too slow to help add only the jobs that they hold.
    pub fn slots(&self) -> usize {
        self.processors
            + if self.pace(Depth(i32::MAX)).is_slower(SLOWEST_USEFUL) { self.jobs } else { self.most_jobs }
    }

    /// Whether a chip would now take a job of some depth off a busy host.
    pub fn has_use_for(&self, depth: Depth) -> bool {
        self.jobs < self.most_jobs && !self.pace(depth).is_slower(SLOWEST_USEFUL)
    }

    /// Whether a node goes to a chip. `lines` are under way, this one included.
    pub fn prefers_chip(&mut self, depth: Depth, lines: usize) -> bool {
        let (pace, is_host_busy) =
            (&mut self.paces[depth.0 as usize], lines.saturating_sub(self.jobs) > self.processors);
        if self.jobs >= self.most_jobs {
            return false;
        }
        let is_slow = pace.is_slower(if is_host_busy { SLOWEST_USEFUL } else { 1.0 });
        pace.denied += u32::from(is_slow);
        !is_slow || pace.denied.is_multiple_of(RETRIAL_INTERVAL)
    }

    /// How long a free processor waits for a job. It takes a slow chip's back at once. A quick chip's that takes far
    /// longer than usual is a large one, and the host can share its moves out among the idle chips.
    pub fn patience(&self, depth: Depth) -> SimTime {
        let pace = self.pace(depth);
        SimTime::from_seconds(if pace.replies < TRIAL_JOBS {
            self.job + TRIAL_POSITIONS * self.position
        } else if pace.is_slower(SLOWEST_AWAITED) {
            pace.on_host
        } else {
            PATIENCE * pace.on_chip
        })
    }

    /// Learns from any reply. That of a cancelled job tells the pace too.
    pub fn hear(&mut self, reply: &Reply, (depth, time): Trip) {
        let (pace, positions) = (&mut self.paces[depth.0 as usize], reply.positions as f64);
        pace.replies = (pace.replies + 1).min(MEMORY);
        let on_host = positions * self.position + (positions + 1.0) * self.evaluation;
        pace.on_chip += (self.job + time.seconds() - pace.on_chip) / f64::from(pace.replies);
        pace.on_host += (on_host - pace.on_host) / f64::from(pace.replies);
        self.jobs -= 1;
    }
}
