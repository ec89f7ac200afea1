//! `plywire trace`.

use std::path::PathBuf;

use anyhow::Result;

use super::options::{LimitOptions, MachineOptions, PositionOptions};
use crate::files::OutputFile;
use crate::output::Output;
use crate::study::trace::{Request, trace};

/// Watch one search: a timeline for Perfetto, and one job's waveform for GTKWave
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  plywire trace --machine deep-thought --depth 6 --timeline search.json --vcd job.vcd"
)]
pub struct Args {
    #[command(flatten)]
    position: PositionOptions,
    #[command(flatten)]
    limit: LimitOptions,
    /// Write what each host, link and chip does, in simulated time
    #[arg(long, value_name = "FILE")]
    timeline: Option<PathBuf>,
    /// Write one job clock by clock
    #[arg(long, value_name = "FILE")]
    vcd: Option<PathBuf>,
    /// That job's number in the timeline [default: the longest that fits]
    #[arg(long, value_name = "N", requires = "vcd")]
    job: Option<usize>,
    /// Record no more spans than this
    #[arg(long, value_name = "N", default_value_t = 200_000, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    max_spans: u32,
    /// Write no more clocks than this
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = clap::value_parser!(u64).range(1..=10_000_000))]
    max_cycles: u64,
    #[command(flatten)]
    machine: MachineOptions,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    let Args { timeline, vcd, job, max_spans, max_cycles, machine, .. } = args;
    let claim = |path: Option<PathBuf>| path.as_deref().map(OutputFile::claim).transpose();
    let (timeline, vcd) = (claim(timeline)?, claim(vcd)?);
    let model = machine.simulator()?.model;
    let request = Request { timeline, vcd, job, max_spans: max_spans as usize, max_cycles, model };
    let traced = trace(&mut machine.searcher()?, &args.position.game()?, &args.limit.limits(), &request)?;
    output.print(&traced, || format!("{}\n{}", traced.run.results[0], traced.files))
}
