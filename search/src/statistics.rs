//! The work and the simulated time of every part of a machine.

use std::ops::AddAssign;

use chipsim::{Counters, MAX_PLY};

use crate::{Machine, SimTime};

/// One of the three parts of a machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The host's processors.
    Host,
    /// The links.
    Link,
    /// The chips.
    Chip,
}

impl Part {
    /// The part's name in results.
    pub fn name(self) -> &'static str {
        match self {
            Part::Host => "host",
            Part::Link => "link",
            Part::Chip => "chip",
        }
    }
}

/// Counters that add up over searches. Times are summed over all units of a part.
///
/// The chips' time is divided without remainder: `elapsed` times the number of chips is `chip_busy`, plus
/// `chip_waiting_for_link`, plus `chip_waiting_for_host`, plus [`Statistics::chip_waiting_for_work`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Statistics {
    /// The simulated time from start to end.
    pub elapsed: SimTime,
    /// The start of `elapsed`, in which the chips were loaded with the evaluation.
    pub loading: SimTime,
    /// The host's positions by ply.
    pub host_by_ply: [u64; MAX_PLY],
    /// The chips' positions by ply, and their cycles by state.
    pub chips: Counters,
    /// Those of the chips' positions that lay in cancelled jobs.
    pub cancelled_positions: u64,
    /// Those of the host's positions whose move it generated in software.
    pub host_generations: u64,
    /// The host's own evaluations.
    pub host_evaluations: u64,
    /// Positions that a tablebase settled.
    pub tablebase_hits: u64,
    /// Jobs sent.
    pub jobs: u64,
    /// Jobs that were cancelled before their end.
    pub cancelled_jobs: u64,
    /// Jobs that spent their budget, so that the host split them.
    pub split_jobs: u64,
    /// Jobs by size. Entry 0 counts jobs of no positions, and entry n those of 2^(n-1) up to 2^n - 1.
    pub job_sizes: [u64; 33],
    /// Frames in both directions.
    pub frames: u64,
    /// The bytes of those frames.
    pub bytes: u64,
    /// The transfers that carried them.
    pub transfers: u64,
    /// Time that host processors worked.
    pub host_busy: SimTime,
    /// Time that links were held, in either direction.
    pub link_busy: SimTime,
    /// The part of `link_busy` in which duplex links were held towards the host. It is zero for other links.
    pub return_link_busy: SimTime,
    /// Time that chips ran.
    pub chip_busy: SimTime,
    /// Time that chips stood idle while a frame of theirs crossed a link or queued for it.
    pub chip_waiting_for_link: SimTime,
    /// Time that chips stood idle while the host worked on a line for them, or had one queued.
    pub chip_waiting_for_host: SimTime,
}

impl Default for Statistics {
    fn default() -> Statistics {
        Statistics {
            elapsed: SimTime::ZERO,
            loading: SimTime::ZERO,
            host_by_ply: [0; MAX_PLY],
            chips: Counters::default(),
            cancelled_positions: 0,
            host_generations: 0,
            host_evaluations: 0,
            tablebase_hits: 0,
            jobs: 0,
            cancelled_jobs: 0,
            split_jobs: 0,
            job_sizes: [0; 33],
            frames: 0,
            bytes: 0,
            transfers: 0,
            host_busy: SimTime::ZERO,
            link_busy: SimTime::ZERO,
            return_link_busy: SimTime::ZERO,
            chip_busy: SimTime::ZERO,
            chip_waiting_for_link: SimTime::ZERO,
            chip_waiting_for_host: SimTime::ZERO,
        }
    }
}

impl Statistics {
    /// The positions that the host made.
    pub fn host_positions(&self) -> u64 {
        self.host_by_ply.iter().sum()
    }

    /// The positions that host and chips made.
    pub fn positions(&self) -> u64 {
        self.host_positions() + self.chips.positions()
    }

    /// All positions by ply, up to the deepest. The root, at ply 0, is no position.
    pub fn by_ply(&self) -> Vec<u64> {
        let mut sums: Vec<u64> =
            self.host_by_ply.iter().zip(self.chips.by_ply).map(|(host, chip)| host + chip).collect();
        sums.truncate(sums.iter().rposition(|&positions| positions > 0).map_or(0, |deepest| deepest + 1));
        sums
    }

    /// Positions per simulated second, or zero if no time has passed.
    pub fn positions_per_second(&self) -> f64 {
        if self.elapsed == SimTime::ZERO { 0.0 } else { self.positions() as f64 / self.elapsed.seconds() }
    }

    /// Time that chips stood idle because the search had no line to give them.
    pub fn chip_waiting_for_work(&self, machine: &Machine) -> SimTime {
        self.elapsed * machine.units(Part::Chip)
            - self.chip_busy
            - self.chip_waiting_for_link
            - self.chip_waiting_for_host
    }

    /// The mean share of the time that a part's units were busy, from 0 to 1. For duplex links it is that
    /// of the busier direction.
    pub fn utilisation(&self, machine: &Machine, part: Part) -> f64 {
        let busy = match part {
            Part::Host => self.host_busy,
            Part::Link => self.return_link_busy.max(self.link_busy - self.return_link_busy),
            Part::Chip => self.chip_busy,
        };
        let available = self.elapsed * machine.units(part);
        if available == SimTime::ZERO { 0.0 } else { (busy.seconds() / available.seconds()).min(1.0) }
    }

    /// The busiest part.
    pub fn bottleneck(&self, machine: &Machine) -> Part {
        let busier = |a, b| if self.utilisation(machine, b) > self.utilisation(machine, a) { b } else { a };
        busier(busier(Part::Host, Part::Link), Part::Chip)
    }

    pub(crate) fn count_job_size(&mut self, positions: u64) {
        self.job_sizes[(u64::BITS - positions.leading_zeros()).min(32) as usize] += 1;
    }
}

impl AddAssign<&Statistics> for Statistics {
    fn add_assign(&mut self, other: &Statistics) {
        self.elapsed += other.elapsed;
        self.loading += other.loading;
        self.host_by_ply.iter_mut().zip(other.host_by_ply).for_each(|(sum, more)| *sum += more);
        self.chips += &other.chips;
        self.cancelled_positions += other.cancelled_positions;
        self.host_generations += other.host_generations;
        self.host_evaluations += other.host_evaluations;
        self.tablebase_hits += other.tablebase_hits;
        self.jobs += other.jobs;
        self.cancelled_jobs += other.cancelled_jobs;
        self.split_jobs += other.split_jobs;
        self.job_sizes.iter_mut().zip(other.job_sizes).for_each(|(sum, more)| *sum += more);
        self.frames += other.frames;
        self.bytes += other.bytes;
        self.transfers += other.transfers;
        self.host_busy += other.host_busy;
        self.link_busy += other.link_busy;
        self.return_link_busy += other.return_link_busy;
        self.chip_busy += other.chip_busy;
        self.chip_waiting_for_link += other.chip_waiting_for_link;
        self.chip_waiting_for_host += other.chip_waiting_for_host;
    }
}
