//! What limits a point, found by making each of its parts twice as fast.

use anyhow::Result;
use search::{Handoff, Machine, Part, Value};

use crate::run::RunRecord;
use plywire_io::interval::Interval;
use plywire_io::machine;
use plywire_io::output::ratio;

/// Chips that lack work for more than this share of a search are short of parallelism, whatever else is slow.
const MOSTLY: f64 = 0.5;

/// Halves a part's times and doubles its rates, as far as their keys allow.
pub fn hasten(part: Part, machine: &mut Machine) {
    let Machine { host, link, chip, .. } = &*machine;
    let changes = match part {
        Part::Host => vec![
            ("host.position_us", host.position_us / 2.0),
            ("host.generation_us", host.generation_us / 2.0),
            ("host.evaluation_us", host.evaluation_us / 2.0),
            ("host.job_us", host.job_us / 2.0),
            ("host.split_us", host.split_us / 2.0),
        ],
        Part::Link => vec![
            ("link.latency_us", link.latency_us / 2.0),
            ("link.transfer_us", link.transfer_us / 2.0),
            ("link.megabytes_per_second", link.megabytes_per_second * 2.0),
        ],
        Part::Chip => vec![("chip.clock_mhz", chip.clock_mhz * 2.0)],
    };
    for (key, value) in changes {
        // A figure at the end of its range takes no time worth halving.
        let _ = machine.set(key, &Value::Float(value));
    }
}

/// The experiment on the best point.
#[derive(Debug)]
pub struct Causes {
    /// How many times as fast the search becomes with each part twice as fast, the greatest first.
    pub gains: Vec<(Part, Interval)>,
    /// The share of the search in which the chips lack work, if that is most of it.
    pub lack_of_work: Option<f64>,
}

impl Causes {
    pub fn new(mut gains: Vec<(Part, Interval)>, run: &RunRecord) -> Result<Causes> {
        gains.sort_by(|a, b| b.1.value.total_cmp(&a.1.value));
        let lack = match run.loading_cycles {
            Some(_) => run.chip_waiting.work,
            None => run.chip_waiting.work * ratio(run.simulated_seconds, run.search_seconds()),
        };
        let machine = machine::from_json(&run.machine)?;
        let has_chips = machine.search.handoff == Handoff::Plies && machine.chip.count > 1;
        Ok(Causes { gains, lack_of_work: (has_chips && lack > MOSTLY).then_some(lack) })
    }

    pub fn limited_by(&self) -> &'static str {
        if self.lack_of_work.is_some() { "parallelism" } else { self.gains[0].0.name() }
    }
}
