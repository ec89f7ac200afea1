//! `plywire scaling`.

use std::path::PathBuf;

use anyhow::Result;

use crate::commands::options::{BenchOptions, ConcurrencyOptions, MachineOptions};
use plywire_io::files::OutputFile;
use plywire_io::machine;
use plywire_io::output::Output;
use search::Trial;
use study::reproduce::{Laboratory, scaling};
use study::run;

/// Measure how much sooner more chips reach the same depth, and why not sooner still
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  plywire scaling --machine deep-thought --chips 1,2,6,64 --depth 7 --plot speed-up.svg"
)]
pub struct Args {
    /// The numbers of chips
    #[arg(long, value_name = "A,B,C", value_delimiter = ',', default_value = "1,2,6,64")]
    chips: Vec<u32>,
    /// The values of search.parallel to compare [default: the machine's own]
    #[arg(long, value_name = "A,B,C", value_delimiter = ',')]
    schemes: Vec<String>,
    /// Write the curve as SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    bench: BenchOptions,
    #[command(flatten)]
    machine: MachineOptions,
    #[command(flatten)]
    concurrency: ConcurrencyOptions,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    let description = args.machine.describe()?;
    let machine = description.machine.clone();
    let mut largest = machine.clone();
    largest.chip.count = args.chips.iter().copied().max().unwrap_or(1);
    machine::refuse_idle(["chip.count"], [largest.clone()], Trial::SEARCH)?;
    description.warn(Trial::SEARCH, [largest]);
    let games = if args.bench.positions.is_some() { args.bench.games()? } else { run::middlegames()? };
    let depth = args.bench.depth.unwrap_or(run::bench_depth(&machine));
    let (simulator, concurrency) = (args.machine.simulator()?, args.concurrency.workers());
    let plot = args.plot.as_deref().map(OutputFile::claim).transpose()?;
    let laboratory = Laboratory { settings: Vec::new(), depth: None, simulator, concurrency };
    let scaling = scaling::measure(&laboratory, &machine, (&args.chips, &args.schemes), &games, depth)?;
    // Neither a closed pipe nor a plot that cannot be written may cost the other result.
    let plotted = plot.map_or(Ok(()), |file| file.write(scaling.plot(&args.machine.machine)?));
    plotted.and(output.print(&scaling, || &scaling))
}
