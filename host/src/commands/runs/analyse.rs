//! `plywire analyse`.

use anyhow::Result;

use crate::commands::options::{LimitOptions, MachineOptions, PositionOptions};
use plywire_io::output::Output;
use study::run::{self, Run};

/// Search one position
#[derive(clap::Args)]
#[command(
    alias = "analyze",
    after_help = "Example:\n  plywire analyse --machine deep-thought --moves e4 c5 Nf3 --seconds 10"
)]
pub struct Args {
    #[command(flatten)]
    position: PositionOptions,
    #[command(flatten)]
    limit: LimitOptions,
    #[command(flatten)]
    machine: MachineOptions,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    let game = args.position.game()?;
    let run = Run::measure(&mut args.machine.searcher()?, [&game], &args.limit.limits())?;
    output.print(&run, || {
        format!("{}\n\n{}", run.results[0], run::side_by_side(&[(&args.machine.machine, &run)]))
    })
}
