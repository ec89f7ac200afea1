//! The experiments that count positions.

use anyhow::Result;
use chipsim::{Depth, RecaptureRule, State};
use search::{Machine, Singular};

use super::Laboratory;
use super::scaling::{self, Point};
use crate::run;
use plywire_io::output::ratio;

/// A thousand chips have enough to do only in a large tree.
const DEEP_SEARCH: Depth = Depth(9);
const DEEP_SEARCH_POSITIONS: usize = 2;
const BRANCHING_DEPTH: Depth = Depth(6);

/// The most moves a second: one find-victim and one find-aggressor each, and nothing else.
pub fn generator(machine: &Machine) -> f64 {
    let cycles = machine.chip_settings().cycles;
    ratio(machine.chip.clock_mhz * 1e6, (cycles[State::FindVictim] + cycles[State::FindAggressor]).0 as f64)
}

/// The simulated positions a second that `bench` shows, after a change to the preset.
pub fn bench(laboratory: &Laboratory, preset: &str, change: fn(&mut Machine)) -> Result<f64> {
    let mut machine = laboratory.machine(preset)?;
    change(&mut machine);
    let depth = laboratory.depth.unwrap_or(run::bench_depth(&machine));
    Ok(laboratory.run(preset, machine, &run::built_in()?, depth)?.statistics.positions_per_second())
}

/// A machine of many chips, beside one of its chips.
pub fn deep_search(laboratory: &Laboratory, preset: &str) -> Result<Point> {
    let machine = laboratory.machine(preset)?;
    let games = &run::middlegames()?[..DEEP_SEARCH_POSITIONS];
    let depth = laboratory.depth.unwrap_or(DEEP_SEARCH);
    Ok(scaling::measure(laboratory, &machine, (&[machine.chip.count], &[]), games, depth)?.points.remove(0))
}

/// The growth of a tree without extensions. It is taken over two plies, since odd and even ones differ.
pub fn branching(laboratory: &Laboratory, preset: &str) -> Result<f64> {
    let mut machine = laboratory.machine(preset)?;
    machine.search.singular = Singular::Off;
    machine.search.recapture = RecaptureRule::Off;
    (machine.search.check_extension, machine.chip.check_extension) = (false, false);
    let games = run::middlegames()?;
    let depth = laboratory.depth.unwrap_or(BRANCHING_DEPTH).max(Depth(3));
    let small = laboratory.run("branching", machine.clone(), &games, depth - 2)?;
    let large = laboratory.run("branching", machine, &games, depth)?;
    Ok(ratio(large.statistics.positions() as f64, small.statistics.positions() as f64).sqrt())
}
