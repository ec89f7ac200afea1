//! `plywire annotate`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use chipsim::Depth;
use search::{Limits, SimTime};

use super::contest;
use crate::commands::options::{self, ConcurrencyOptions, MachineOptions};
use play::annotate::{self, Adviser, COMPARED_POSITIONS, FIRST_LOOK_POSITIONS, Request};
use plywire_io::files::OutputFile;
use plywire_io::machine;
use plywire_io::output::Output;

/// Mark the errors in games, and sum up each player's accuracy
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  plywire annotate games.pgn --out annotated.pgn --compare chiptest --html games.html"
)]
pub struct Args {
    /// PGN files, or - for standard input
    #[arg(required = true, value_name = "GAMES")]
    files: Vec<PathBuf>,
    /// The PGN file to write, or - for standard output
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Also write a page with the board, the moves and a graph of the score
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Add the moves that this machine would have played, where they differ
    #[arg(long, value_name = "NAME|FILE")]
    compare: Option<String>,
    /// Let that machine think for this many simulated seconds a move [default: for 500,000 positions]
    #[arg(long, value_name = "S", value_parser = options::seconds, requires = "compare")]
    compare_seconds: Option<f64>,
    /// Search this many positions for each move, and four times as many for a doubtful one [default: 50,000]
    #[arg(long, value_name = "N", value_parser = contest::nodes())]
    nodes: Option<u64>,
    /// Search each move to this many plies, and a doubtful one two plies deeper
    #[arg(long, value_name = "N", value_parser = options::depth())]
    depth: Option<Depth>,
    /// Search each move for this many simulated seconds, and a doubtful one four times as long
    #[arg(long, value_name = "S", value_parser = options::seconds)]
    seconds: Option<f64>,
    #[command(flatten)]
    machine: MachineOptions,
    #[command(flatten)]
    concurrency: ConcurrencyOptions,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    let simulated = args.seconds.map(SimTime::from_seconds);
    let positions =
        args.nodes.or((args.depth.is_none() && simulated.is_none()).then_some(FIRST_LOOK_POSITIONS));
    let limits = Limits { depth: args.depth, positions, simulated, ..Limits::default() };
    let request = Request {
        judge: Adviser { name: args.machine.machine.clone(), machine: args.machine.load()?, limits },
        compared: args.compare.map(|name| compared(name, args.compare_seconds)).transpose()?,
        simulator: args.machine.simulator()?,
        concurrency: args.concurrency.workers(),
        out: OutputFile::claim(&args.out)?,
        html: args.html.as_deref().map(OutputFile::claim).transpose()?,
        files: args.files,
    };
    let summary = annotate::annotate(&request, contest::stop_flag()?)?;
    match output.json {
        true => output.print(&summary, String::new)?,
        false => summary.print(|rows| output.print(&(), || rows))?,
    }
    ensure!(!summary.interrupted, "interrupted; the output ends after {} games", summary.games_so_far());
    Ok(())
}

fn compared(name: String, seconds: Option<f64>) -> Result<Adviser> {
    let (simulated, positions) =
        (seconds.map(SimTime::from_seconds), seconds.is_none().then_some(COMPARED_POSITIONS));
    Ok(Adviser {
        machine: machine::load(&name, &[])?,
        name,
        limits: Limits { positions, simulated, ..Limits::default() },
    })
}
