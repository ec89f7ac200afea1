//! `plywire inspect`.

use std::path::PathBuf;

use anyhow::Result;

use plywire_io::inspection;
use plywire_io::output::Output;

/// Show what Plywire reads in a file of positions, games or a machine, and what it skips
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plywire inspect games.pgn")]
pub struct Args {
    /// The file, or - for standard input
    file: PathBuf,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    inspection::show(&args.file, output)
}
