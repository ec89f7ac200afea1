//! `plywire extract`.

use std::path::PathBuf;

use anyhow::Result;

use plywire_io::output::Output;
use train::data::extract::extract;
use train::data::selection::Selection;

/// Select quiet positions from games, labelled with their results, for `tune outcomes`
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plywire extract games.pgn --out positions.epd")]
pub struct Args {
    /// PGN files, or - for standard input
    #[arg(required = true, value_name = "PGN")]
    files: Vec<PathBuf>,
    /// The file of labelled positions to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Decides which positions are drawn, and their order
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    selection: Selection,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    let tally = extract(&args.files, args.selection, args.seed, &args.out)?;
    output.print(&tally, || format!("{}: {tally}", args.out.display()))
}
