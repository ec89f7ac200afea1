//! `plywire book`.

use std::path::PathBuf;

use anyhow::Result;

use play::player::book::{Scope, make};
use plywire_io::output::Output;

/// Make a Polyglot opening book from games
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plywire book games.pgn --min-games 3 --out book.bin")]
pub struct Args {
    /// PGN files, or - for standard input
    #[arg(required = true, value_name = "PGN")]
    files: Vec<PathBuf>,
    /// The book to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    scope: Scope,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    let tally = make(&args.files, args.scope, &args.out)?;
    output.print(&tally, || {
        format!("{}: {} entries from {} games", args.out.display(), tally.entries, tally.read.games)
    })
}
