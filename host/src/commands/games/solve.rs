//! `plywire solve`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::ArgGroup;

use super::contest::{self, MoveLimits};
use crate::commands::options::MachineOptions;
use play::games::Clock;
use play::games::suite::{self, Mates, SuiteRequest};
use plywire_io::output::Output;

/// Run an EPD test suite (bm, am, dm), with the time to each solution
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  plywire solve wac.epd --seconds 1 --clock wall",
    group = ArgGroup::new("limit").args(["depth", "nodes", "seconds", "mate"]).required(true).multiple(true)
)]
pub struct Args {
    /// An EPD file, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    limits: MoveLimits,
    /// Look for a mate in N moves, as `go mate` does; without N, for the mate that each line gives
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(search::MAX_DEPTH.0 / 2)))]
    mate: Option<Option<u32>>,
    /// The clock that measures --seconds
    #[arg(long, value_enum, default_value = "simulated")]
    clock: Clock,
    /// Positions searched at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = contest::concurrency())]
    concurrency: usize,
    #[command(flatten)]
    machine: MachineOptions,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    let trial = SuiteRequest {
        machine: args.machine.load()?,
        simulator: args.machine.simulator()?,
        control: args.limits.control(),
        clock: args.clock,
        mates: args.mate.map_or(Mates::Declared, |moves| moves.map_or(Mates::Scored, Mates::Within)),
        concurrency: args.concurrency,
    };
    let suite = suite::read(&args.file, &trial)?;
    let marks = suite::solve(&suite, &trial, contest::stop_flag()?)?;
    output.print(&marks, || &marks)?;
    ensure!(!marks.interrupted, "interrupted before the end of the suite");
    Ok(())
}
