//! `plywire chances`.

use std::path::PathBuf;

use anyhow::Result;

use crate::commands::options::MachineOptions;
use plywire_io::output::Output;
use train::chances;

/// Fit the chances to win, draw and lose to a machine's scores and the results of games
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plywire chances games.pgn --nodes 3000")]
pub struct Args {
    /// PGN files, or - for standard input
    #[arg(required = true, value_name = "PGN")]
    files: Vec<PathBuf>,
    /// Search this many positions for each score
    #[arg(long, value_name = "N", default_value_t = 3000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    #[command(flatten)]
    machine: MachineOptions,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    let fit = chances::fit(&args.files, &mut args.machine.searcher()?, args.nodes)?;
    output.print(&fit, || fit.to_string())
}
