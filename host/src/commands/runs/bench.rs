//! `plywire bench`.

use std::time::Duration;

use anyhow::Result;
use chipsim::{Interrupt, Simulator};
use indicatif::ProgressIterator;
use search::{Limits, Machine};
use serde_json::json;

use crate::commands::options::{BenchOptions, SimulatorOptions};
use plywire_io::machine;
use plywire_io::output::{self, Output};
use study::run::{self, Run};

/// Measure a machine's simulated positions per second, and where its time goes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plywire bench --machine chiptest --machine deep-thought --depth 6")]
pub struct Args {
    /// A preset or a machine file; several are shown side by side
    #[arg(long = "machine", value_name = "NAME|FILE", default_value = machine::DEFAULT)]
    machines: Vec<String>,
    /// Change one key of every machine; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE")]
    settings: Vec<String>,
    #[command(flatten)]
    bench: BenchOptions,
    #[command(flatten)]
    simulation: SimulatorOptions,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    let machines: Vec<_> =
        args.machines.iter().map(|name| machine::load(name, &args.settings)).collect::<Result<_>>()?;
    let (games, simulator) = (args.bench.games()?, args.simulation.simulator()?);
    let mut runs = Vec::new();
    for (machine, name) in machines.iter().zip(&args.machines) {
        let games = games.iter().progress_with(output::progress(games.len() as u64, name));
        let mut searcher = machine::searcher(machine, simulator)?;
        runs.push(Run::measure(&mut searcher, games, &args.bench.limits(machine))?);
    }
    let fields = if let [run] = &runs[..] { json!(run) } else { json!({ "runs": runs }) };
    output.print(&fields, || text(&args.machines, &runs))
}

/// The last line of a machine's benchmark, for `bench` over UCI.
pub fn signature(machine: &Machine, simulator: Simulator, interrupt: Interrupt) -> Result<String> {
    let limits = Limits { interrupt, ..Limits::depth(run::bench_depth(machine)) };
    let run = Run::measure(&mut machine::searcher(machine, simulator)?, &run::built_in()?, &limits)?;
    Ok(nodes_and_speed(&[run]))
}

fn text(names: &[String], runs: &[Run]) -> String {
    let columns: Vec<_> = names.iter().map(String::as_str).zip(runs).collect();
    format!("{}\n\n{}", run::side_by_side(&columns), nodes_and_speed(runs))
}

/// The line that OpenBench reads.
fn nodes_and_speed(runs: &[Run]) -> String {
    let nodes: u64 = runs.iter().map(|run| run.statistics.positions()).sum();
    let wall: Duration = runs.iter().map(|run| run.wall).sum();
    let per_second = output::ratio(nodes as f64, wall.as_secs_f64());
    format!("{nodes} nodes {per_second:.0} nps")
}
