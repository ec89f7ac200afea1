//! A run as JSON: what commands print, and what studies store and read again. Scripts are written against
//! these names and their order.

use chipsim::{Ledger, State};
use search::Part;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Map, Value};

use super::{Run, SearchResult};
use plywire_io::machine;

/// The *run* object of `docs/commands.md`. A field that is added needs a default, for the runs stored before it.
#[derive(Debug, Serialize, Deserialize)]
pub struct RunRecord {
    pub version: String,
    /// Every key that the version had.
    pub machine: Value,
    pub positions: Positions,
    pub jobs: u64,
    pub cancelled_jobs: u64,
    pub split_jobs: u64,
    pub frames: u64,
    pub bytes: u64,
    /// Every state that the version's ledger had.
    pub cycles: Map<String, Value>,
    pub busy_cycles: u64,
    /// The part of `cycles` which loaded the chips' tables. A run without it has the loading in its shares.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub loading_cycles: Option<Map<String, Value>>,
    pub simulated_seconds: f64,
    /// The part of that time which loaded the chips' tables.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub loading_seconds: Option<f64>,
    pub simulated_positions_per_second: f64,
    pub utilisation: Utilisation,
    pub chip_waiting: Waiting,
    pub bottleneck: String,
    pub results: Vec<SearchResult>,
    pub wall_seconds: f64,
    pub wall_positions_per_second: f64,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Positions {
    pub host: u64,
    pub chip: u64,
    pub total: u64,
    pub cancelled: u64,
    pub by_ply: Vec<u64>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Utilisation {
    pub host: f64,
    pub link: f64,
    pub chip: f64,
}

/// The shares of the chips' time in which they stood idle, by what they waited for.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Waiting {
    pub work: f64,
    pub link: f64,
    pub host: f64,
}

impl Run {
    pub fn record(&self) -> RunRecord {
        let Run { machine, statistics, .. } = self;
        let ledger = &statistics.chips.ledger;
        let busy = |part| statistics.utilisation(machine, part);
        let [work, link, host] = statistics.chip_waiting(machine);
        RunRecord {
            version: plywire_io::VERSION.to_owned(),
            machine: machine::to_json(machine),
            positions: Positions {
                host: statistics.host_positions(),
                chip: statistics.chips.positions(),
                total: statistics.positions(),
                cancelled: statistics.cancelled_positions,
                by_ply: statistics.by_ply(),
            },
            jobs: statistics.jobs,
            cancelled_jobs: statistics.cancelled_jobs,
            split_jobs: statistics.split_jobs,
            frames: statistics.frames,
            bytes: statistics.bytes,
            cycles: by_state(ledger),
            busy_cycles: ledger.total().0,
            loading_cycles: Some(by_state(&statistics.loading.ledger)),
            simulated_seconds: statistics.elapsed.seconds(),
            loading_seconds: Some(statistics.loading.elapsed.seconds()),
            simulated_positions_per_second: statistics.positions_per_second(),
            utilisation: Utilisation {
                host: busy(Part::Host),
                link: busy(Part::Link),
                chip: busy(Part::Chip),
            },
            chip_waiting: Waiting { work, link, host },
            bottleneck: statistics.bottleneck(machine).name().to_owned(),
            results: self.results.clone(),
            wall_seconds: self.wall.as_secs_f64(),
            wall_positions_per_second: self.wall_positions_per_second(),
        }
    }
}

fn by_state(ledger: &Ledger) -> Map<String, Value> {
    State::ALL.iter().map(|&state| (state.name().into(), ledger[state].0.into())).collect()
}

impl RunRecord {
    /// The simulated time after the loading.
    pub fn search_seconds(&self) -> f64 {
        self.simulated_seconds - self.loading_seconds.unwrap_or(0.0)
    }

    /// The cycles after the loading, of each state that has any.
    pub fn search_cycles(&self) -> impl Iterator<Item = (&String, u64)> {
        self.cycles.iter().filter_map(|(state, all)| {
            let loading = self.loading_cycles.as_ref().and_then(|cycles| cycles.get(state)?.as_u64());
            Some((state, all.as_u64()?.saturating_sub(loading.unwrap_or(0))))
                .filter(|&(_, cycles)| cycles > 0)
        })
    }
}

impl Serialize for Run {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.record().serialize(serializer)
    }
}
