//! How far a predicted rate moves when each assumed cost is halved and doubled.

use anyhow::Result;
use chipsim::Depth;
use search::{Machine, Value};
use serde::Serialize;

use super::Laboratory;
use crate::run;

/// The name and the keys of each cost. The evaluation waits for its slowest unit, so the units move together.
const COSTS: [(&str, &[&str]); 13] = [
    ("chip.clock_mhz", &["chip.clock_mhz"]),
    ("chip.cycles.find_victim", &["chip.cycles.find_victim"]),
    ("chip.cycles.find_aggressor", &["chip.cycles.find_aggressor"]),
    ("chip.cycles.make", &["chip.cycles.make"]),
    ("chip.cycles.unmake", &["chip.cycles.unmake"]),
    ("chip.cycles.check_test", &["chip.cycles.check_test"]),
    ("chip.cycles.decide", &["chip.cycles.decide"]),
    ("host.position_us", &["host.position_us"]),
    ("host.evaluation_us", &["host.evaluation_us"]),
    ("host.job_us", &["host.job_us"]),
    ("link.latency_us", &["link.latency_us"]),
    ("link.megabytes_per_second", &["link.megabytes_per_second"]),
    ("evaluation cycles", &["chip.cycles.pawn_structure", "chip.cycles.passed_pawns", "chip.cycles.files"]),
];

/// Each cost takes up to two more runs, so these search only the first few positions, and a ply less deep.
const POSITIONS: usize = 2;

/// Simulated positions a second, on the same few positions.
#[derive(Serialize)]
pub struct Sensitivity {
    pub id: &'static str,
    pub cost: &'static str,
    pub halved: f64,
    pub unchanged: f64,
    pub doubled: f64,
    /// One cycle has no half, and `halved` is then `unchanged`.
    #[serde(skip)]
    pub can_halve: bool,
}

/// Varies every cost that the preset marks neither as published nor as fitted.
pub fn measure(laboratory: &Laboratory, preset: &'static str) -> Result<Vec<Sensitivity>> {
    let description = laboratory.describe(preset)?;
    let is_settled = |remark: &String| remark.starts_with("published") || remark.starts_with("fitted");
    let is_assumed = |key: &&str| !description.remarks.get(*key).is_some_and(is_settled);
    let costs: Vec<_> = COSTS.into_iter().filter(|(_, keys)| keys.iter().all(is_assumed)).collect();
    let mut machines = vec![description.machine.clone()];
    let mut places = Vec::new();
    for (_, keys) in &costs {
        for factor in [0.5, 2.0] {
            let machine = scaled(&description.machine, keys, factor)?;
            places.push(if machine == description.machine { 0 } else { machines.len() });
            machines.extend((machine != description.machine).then_some(machine));
        }
    }
    let depth = laboratory.depth.unwrap_or((run::bench_depth(&description.machine) - 1).max(Depth(1)));
    let games = &run::built_in()?[..POSITIONS];
    let runs = laboratory.runs(&format!("{preset}, other costs"), &machines, games, depth)?;
    let rows = costs.iter().zip(places.chunks(2)).map(|(&(cost, _), pair)| {
        let [halved, unchanged, doubled] =
            [pair[0], 0, pair[1]].map(|run| runs[run].statistics.positions_per_second());
        Sensitivity { id: preset, cost, halved, unchanged, doubled, can_halve: pair[0] != 0 }
    });
    Ok(rows.collect())
}

/// Cycles are whole, and are rounded up.
fn scaled(machine: &Machine, keys: &[&str], factor: f64) -> Result<Machine> {
    let mut scaled = machine.clone();
    for key in keys {
        let value = match Machine::key(key)?.get(machine) {
            Value::Float(number) => Value::Float(number * factor),
            Value::Integer(number) => Value::Integer((number as f64 * factor).ceil() as i64),
            other => other,
        };
        scaled.set(key, &value)?;
    }
    Ok(scaled)
}
