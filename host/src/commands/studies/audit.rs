//! `plywire audit`.

use anyhow::{Result, bail};

use super::sweep::ResourceOptions;
use crate::commands::options::{BenchOptions, MachineChoice, PositionOptions};
use plywire_io::formats::positions::{self, Named, Plies};
use plywire_io::output::Output;
use study::audit::{Request, audit};

/// Count what it costs that the chip knows no castling, repetition or fifty-move rule
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  plywire audit --machine chiptest --depth 5 --positions games.pgn --every 9"
)]
pub struct Args {
    #[command(flatten)]
    machine: MachineChoice,
    #[command(flatten)]
    bench: BenchOptions,
    #[command(flatten)]
    position: Option<PositionOptions>,
    /// Take every Nth position; a PGN game gives the position before each of its moves
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    every: u32,
    /// The share of the jobs to search again
    #[arg(long, value_name = "SHARE", default_value_t = 1.0, value_parser = share)]
    sample: f64,
    /// Chooses that sample
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The most examples of each cause, and of changed moves
    #[arg(long, value_name = "N", default_value_t = 3)]
    examples: u16,
    #[command(flatten)]
    resources: ResourceOptions,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    let machine = args.machine.load()?;
    let positions = match (&args.bench.positions, &args.position) {
        (Some(_), Some(_)) => bail!("give either --positions, or --fen and --moves"),
        (Some(path), None) => positions::open(path, Plies::Every)?,
        (None, Some(one)) => {
            Box::new([Ok(Named { id: "the position".to_owned(), game: one.game()? })].into_iter())
        }
        (None, None) => Box::new(study::run::named()?.into_iter().map(Ok)),
    };
    // A failure to read is never one of the positions that are passed over.
    let wanted =
        |(place, named): &(usize, Result<Named>)| named.is_err() || place.is_multiple_of(args.every as usize);
    let positions = positions.enumerate().filter(wanted).map(|(_, named)| named);
    let limits = args.bench.limits(&machine);
    let request = Request { limits, sample: args.sample, seed: args.seed, examples: args.examples.into() };
    let totals = audit(&machine, positions, &request, args.resources.resources()?)?;
    output.print(&totals, || &totals)
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&share| share > 0.0 && share <= 1.0).ok_or("a share is above 0 and at most 1")
}
