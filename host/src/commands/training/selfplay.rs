//! `plywire selfplay`.

use std::path::PathBuf;

use anyhow::Result;
use clap::value_parser;

use crate::commands::options::{ConcurrencyOptions, MachineOptions};
use plywire_io::formats::positions::{self, Plies};
use plywire_io::output::Output;
use plywire_io::weights;
use train::data::selection::Selection;
use train::data::selfplay::{self, Contents, Plan};

/// Play fast games of a machine against itself; run it again to resume, or to add games
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plywire selfplay --games 100 --out games.pgn")]
pub struct Args {
    /// How many games the file should hold
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    games: u32,
    /// The file to write or to resume
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// What to write [default: pgn for a name that ends in .pgn, else positions]
    #[arg(long, value_enum)]
    write: Option<Contents>,
    /// The positions searched for each move; for scores and moves, on average
    #[arg(long, value_name = "N", default_value_t = 5000, value_parser = value_parser!(u64).range(100..))]
    move_positions: u64,
    /// An EPD or PGN file to draw openings from [default: the start of a game]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Random moves played after the opening
    #[arg(long, value_name = "PLIES", default_value_t = 6, value_parser = value_parser!(u8).range(..=40))]
    random_plies: u8,
    /// Decides the openings, the random moves and the positions drawn
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    concurrency: ConcurrencyOptions,
    #[command(flatten)]
    machine: MachineOptions,
    #[command(flatten)]
    selection: Selection,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    let machine = args.machine.load()?;
    let openings = args.openings.map(|path| positions::read(&path, Plies::Last)).transpose()?;
    let is_pgn = args.out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pgn"));
    let plan = Plan {
        evaluation: weights::load(&machine.evaluation)?,
        machine,
        positions: args.move_positions,
        openings: openings.into_iter().flatten().map(|named| named.game).collect(),
        random_plies: args.random_plies.into(),
        seed: args.seed,
        contents: args.write.unwrap_or(if is_pgn { Contents::Pgn } else { Contents::Positions }),
        selection: args.selection,
    };
    let (simulator, threads) = (args.machine.simulator()?, args.concurrency.workers());
    let tally = selfplay::play(&plan, args.games as usize, &args.out, simulator, threads)?;
    output.print(&tally, || format!("{}: {tally}", args.out.display()))
}
