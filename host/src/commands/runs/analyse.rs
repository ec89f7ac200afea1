//! `plywire analyse`.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use search::Limits;
use serde_json::json;

use crate::commands::options::{LimitOptions, MachineOptions, PositionOptions};
use crate::commands::place::PlaceOptions;
use play::analysis::{self, Place};
use plywire_io::output::Output;
use study::run::{self, Run};

const EXAMPLES: &str = "Example:
  plywire analyse --machine deep-thought --moves e4 c5 Nf3 --seconds 10
  plywire analyse --pgn game.pgn --move 14b --multipv 3 --depth 16";

/// Find the best move in a position, or at a move of a game
#[derive(clap::Args)]
#[command(alias = "analyze", after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    position: PositionOptions,
    /// Take the position from a game in this file, or in standard input for -
    #[arg(long = "pgn", value_name = "FILE", conflicts_with_all = ["fen", "moves"])]
    source: Option<PathBuf>,
    #[command(flatten)]
    place: PlaceOptions,
    #[command(flatten)]
    limit: LimitOptions,
    /// Show this many best moves, each with its line
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    multipv: Option<u16>,
    /// Show all the counters of host, link and chips
    #[arg(long)]
    counters: bool,
    #[command(flatten)]
    machine: MachineOptions,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    let Place { game, played } = match &args.source {
        Some(path) => args.place.find(path)?,
        None => Place { game: args.position.game()?, played: None },
    };
    let limits = Limits { lines: args.multipv.map_or(1, usize::from), ..args.limit.limits() };
    let mut searcher = args.machine.searcher()?;
    let (mut run, position, started) =
        (Run::new(searcher.machine().clone()), game.position(), Instant::now());
    let outcome = searcher.search(&game, &limits, &mut |_| ControlFlow::Continue(()))?;
    run.add(&game, &outcome, started.elapsed());

    let mut fields = json!(run);
    if args.multipv.is_some() {
        fields["results"][0]["lines"] = analysis::lines_as_json(position, &outcome);
    }
    output.print(&fields, || {
        let played = played.map(|played| format!("\nplayed     {}", analysis::numbered(position, &[played])));
        let hardware = match args.counters {
            true => run::side_by_side(&[(&args.machine.machine, &run)]),
            false => analysis::effort(&run.machine, &run.statistics, run.wall),
        };
        format!("{}{}\n\n{hardware}", analysis::describe(position, &outcome), played.unwrap_or_default())
    })
}
