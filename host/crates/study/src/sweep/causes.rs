//! What limits a point, found by making each of its parts twice as fast.

use search::{Handoff, Machine, Value};
use serde::{Deserialize, Serialize};

use super::point::Summary;
use plywire_io::interval::Interval;

/// Chips that lack work for more than this share of a search are short of parallelism, whatever else is slow.
const MOSTLY: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    Host,
    Link,
    Chip,
}

impl Part {
    pub const ALL: [Part; 3] = [Part::Host, Part::Link, Part::Chip];

    pub fn name(self) -> &'static str {
        match self {
            Part::Host => "host",
            Part::Link => "link",
            Part::Chip => "chip",
        }
    }

    /// Halves its times and doubles its rates, as far as their keys allow.
    pub fn hasten(self, machine: &mut Machine) {
        let Machine { host, link, chip, .. } = &*machine;
        let changes = match self {
            Part::Host => vec![
                ("host.position_us", host.position_us / 2.0),
                ("host.generation_us", host.generation_us / 2.0),
                ("host.evaluation_us", host.evaluation_us / 2.0),
                ("host.job_us", host.job_us / 2.0),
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
}

/// The experiment on the best point.
#[derive(Debug)]
pub struct Causes {
    /// How many times as fast the search becomes with each of host, link and chip twice as fast.
    pub gains: [Interval; 3],
    /// The share of the search in which the chips lack work, if that is most of it.
    pub lack_of_work: Option<f64>,
}

impl Causes {
    pub fn new(gains: [Interval; 3], machine: &Machine, point: &Summary) -> Causes {
        let lack = point.lack_of_work;
        let has_chips = machine.search.handoff == Handoff::Plies && machine.chip.count > 1;
        Causes { gains, lack_of_work: (has_chips && lack > MOSTLY).then_some(lack) }
    }

    /// The parts with their gains, the greatest first.
    pub fn by_gain(&self) -> [(Part, Interval); 3] {
        let mut parts = [0, 1, 2].map(|part| (Part::ALL[part], self.gains[part]));
        parts.sort_by(|a, b| b.1.value.total_cmp(&a.1.value));
        parts
    }

    pub fn limited_by(&self) -> &'static str {
        if self.lack_of_work.is_some() { "parallelism" } else { self.by_gain()[0].0.name() }
    }
}
