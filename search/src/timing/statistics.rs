//! The work and the simulated time of every part of a machine.

use std::ops::AddAssign;

use chipsim::{Counters, Ledger, MAX_PLY};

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
    /// In the order of a job's way.
    pub const ALL: [Part; 3] = [Part::Host, Part::Link, Part::Chip];

    /// The part's name in results.
    pub fn name(self) -> &'static str {
        match self {
            Part::Host => "host",
            Part::Link => "link",
            Part::Chip => "chip",
        }
    }

    /// How many units it has in a machine.
    pub fn units(self, machine: &Machine) -> u64 {
        u64::from(match self {
            Part::Host => machine.host.processors,
            Part::Link => machine.link.count,
            Part::Chip => machine.chip.count,
        })
    }

    /// The units that a search can put to work, and at least one. A processor needs a line to search, a link a
    /// chip, and a chip a hand-over that reaches it.
    pub fn usable_units(self, machine: &Machine) -> u64 {
        let most = if self == Part::Host { machine.parallel_lines() } else { machine.chips_in_use() };
        self.units(machine).min(most as u64).max(1)
    }
}

/// The start of a search, in which the chips are loaded with the evaluation.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Loading {
    /// Its part of [`Statistics::elapsed`].
    pub elapsed: SimTime,
    /// Its part of the chips' cycles.
    pub ledger: Ledger,
    pub(crate) link_busy: SimTime,
    pub(crate) chip_busy: SimTime,
}

/// Counters that add up over searches. Times are summed over all units of a part.
///
/// The counters include the [`Loading`]. Every rate and share leaves it out, since a game pays for a network only
/// once, and is taken over the [usable units](Part::usable_units).
#[derive(Clone, Debug, PartialEq)]
pub struct Statistics {
    /// The simulated time from start to end.
    pub elapsed: SimTime,
    /// What the counters hold of loading the chips.
    pub loading: Loading,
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
            loading: Loading::default(),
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

    /// The simulated time after the loading.
    pub fn searching(&self) -> SimTime {
        self.elapsed - self.loading.elapsed
    }

    /// Positions per simulated second of searching, or zero if no time has passed.
    pub fn positions_per_second(&self) -> f64 {
        let seconds = self.searching().seconds();
        if seconds > 0.0 { self.positions() as f64 / seconds } else { 0.0 }
    }

    /// The time that a part's units worked on the search. For duplex links it is that of the busier direction.
    pub fn busy(&self, part: Part) -> SimTime {
        let outward = self.link_busy - self.return_link_busy - self.loading.link_busy;
        match part {
            Part::Host => self.host_busy,
            Part::Link => outward.max(self.return_link_busy),
            Part::Chip => self.chip_busy - self.loading.chip_busy,
        }
    }

    /// The mean share of the search in which a part's units were busy, from 0 to 1.
    pub fn utilisation(&self, machine: &Machine, part: Part) -> f64 {
        self.share(self.busy(part), part.usable_units(machine))
    }

    /// The shares of the search in which the chips waited for work, for a link and for the host. With their
    /// utilisation these sum to 1.
    pub fn chip_waiting(&self, machine: &Machine) -> [f64; 3] {
        let (chips, for_host) = (Part::Chip.usable_units(machine), self.chip_waiting_for_host);
        let for_link = self.chip_waiting_for_link - (self.loading.elapsed * chips - self.loading.chip_busy);
        let for_work = self.searching() * chips - self.busy(Part::Chip) - for_link - for_host;
        [for_work, for_link, for_host].map(|waiting| self.share(waiting, chips))
    }

    fn share(&self, time: SimTime, units: u64) -> f64 {
        let available = self.searching() * units;
        if available == SimTime::ZERO { 0.0 } else { (time.seconds() / available.seconds()).min(1.0) }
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
        self.loading.elapsed += other.loading.elapsed;
        self.loading.ledger += &other.loading.ledger;
        self.loading.link_busy += other.loading.link_busy;
        self.loading.chip_busy += other.loading.chip_busy;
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
