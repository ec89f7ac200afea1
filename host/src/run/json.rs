//! A run as JSON. Scripts are written against these names.

use chipsim::State;
use search::Part;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::Run;
use crate::machine;

impl Run {
    /// The *run* object.
    pub fn to_json(&self) -> Value {
        let Run { machine, statistics, .. } = self;
        let ledger = &statistics.chips.ledger;
        let cycles: Value = State::ALL.iter().map(|&state| (state.name(), ledger[state].0)).collect();
        let parts = [Part::Host, Part::Link, Part::Chip];
        let utilisation: Value =
            parts.map(|part| (part.name(), statistics.utilisation(machine, part))).into_iter().collect();
        let [for_work, for_link, for_host] = self.chip_waiting();
        json!({
            "version": crate::VERSION,
            "machine": machine::to_json(machine),
            "positions": {
                "host": statistics.host_positions(),
                "chip": statistics.chips.positions(),
                "total": statistics.positions(),
                "cancelled": statistics.cancelled_positions,
                "by_ply": statistics.by_ply(),
            },
            "jobs": statistics.jobs,
            "cancelled_jobs": statistics.cancelled_jobs,
            "split_jobs": statistics.split_jobs,
            "frames": statistics.frames,
            "bytes": statistics.bytes,
            "cycles": cycles,
            "busy_cycles": ledger.total().0,
            "simulated_seconds": statistics.elapsed.seconds(),
            "simulated_positions_per_second": statistics.positions_per_second(),
            "utilisation": utilisation,
            "chip_waiting": { "work": for_work, "link": for_link, "host": for_host },
            "bottleneck": statistics.bottleneck(machine).name(),
            "results": self.results,
            "wall_seconds": self.wall.as_secs_f64(),
            "wall_positions_per_second": self.wall_positions_per_second(),
        })
    }
}

impl Serialize for Run {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_json().serialize(serializer)
    }
}
