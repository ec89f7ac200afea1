//! `plywire merge`.

use std::path::PathBuf;

use anyhow::Result;

use super::sweep::ResourceOptions;
use plywire_io::output::Output;
use study::merge::{Merged, merge};
use study::report;

/// Put the shards of a sweep or a match together
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plywire merge shard-1-of-2.json shard-2-of-2.json --out study")]
pub struct Args {
    /// The JSON of each shard
    #[arg(value_name = "SHARD", required = true)]
    shards: Vec<PathBuf>,
    /// The folder for a sweep's results and report, or for a match's games.pgn and match.json
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    resources: ResourceOptions,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    match merge(&args.shards, args.out.as_deref(), args.resources.resources()?)? {
        Merged::Sweep(results) => report::print(&results, output),
        Merged::Match(report) => output.print(&report, || &report),
    }
}
