//! `plywire agree`.

use std::path::PathBuf;

use anyhow::Result;

use crate::commands::options::{ConcurrencyOptions, LimitOptions, MachineOptions};
use plywire_io::output::Output;
use study::reproduce::agreement::{self, Question};

/// Count how often a machine picks the moves that a player made
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  plywire agree games.pgn --player \"Deep Thought\" --machine deep-thought --depth 7"
)]
pub struct Args {
    /// A PGN file, or - for standard input
    file: PathBuf,
    /// A part of the player's name, in any case
    #[arg(long, value_name = "NAME")]
    player: String,
    /// Leave out this many plies at the start of each game
    #[arg(long, value_name = "N", default_value_t = 20)]
    skip_plies: usize,
    #[command(flatten)]
    limit: LimitOptions,
    #[command(flatten)]
    machine: MachineOptions,
    #[command(flatten)]
    concurrency: ConcurrencyOptions,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    let agreement = agreement::measure(&Question {
        path: &args.file,
        player: &args.player,
        skip_plies: args.skip_plies,
        machine: args.machine.load()?,
        limits: args.limit.limits(),
        simulator: args.machine.simulator()?,
        concurrency: args.concurrency.workers(),
    })?;
    output.print(&agreement, || &agreement)
}
