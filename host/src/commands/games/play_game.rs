//! `plywire play`.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use clap::builder::RangedU64ValueParser;
use shakmaty::Chess;

use super::contest::MoveLimits;
use crate::commands::options::{PositionOptions, SimulatorOptions};
use crate::commands::place::PlaceOptions;
use play::games::{Control, TimeControl};
use play::player::{LARGEST_SEED, Rating};
use play::terminal::{self, Look, Setup, Side, Wishes};
use plywire_io::output::Output;

const EXAMPLES: &str = "Example:
  plywire play --machine deep-thought
  plywire play --elo 1200 --colour black --tc 10:00+5 --pgn mine.pgn
  plywire play --pgn mine.pgn     # resumes that game";

/// Play a game against a machine, in the terminal
#[derive(clap::Args)]
#[command(
    after_help = EXAMPLES,
    mut_arg("seconds", |flag| flag.help("Search each move for this long, on the machine's clock [default: 30 simulated, or 2 wall]"))
)]
pub struct Args {
    /// A preset or a machine file [default: modern]
    #[arg(long, value_name = "NAME|FILE")]
    machine: Option<String>,
    /// Your colour [default: the side to move]
    #[arg(long, alias = "color", ignore_case = true)]
    colour: Option<Side>,
    /// Have the machine play as a weaker player would, from 470 to 3300
    #[arg(long, value_name = "N", value_parser = ratings())]
    elo: Option<u32>,
    /// Save the game in this file, or resume the unfinished one in it [default: a new plywire-N.pgn]
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Clocks for both sides, `[MOVES/][MINUTES:]SECONDS[+INCREMENT]`, such as 5:00+3
    #[arg(long)]
    tc: Option<TimeControl>,
    #[command(flatten)]
    limits: MoveLimits,
    #[command(flatten)]
    position: PositionOptions,
    /// Play on from a game in this file, which is only read
    #[arg(long = "from", value_name = "FILE", conflicts_with_all = ["fen", "moves"])]
    source: Option<PathBuf>,
    #[command(flatten)]
    place: PlaceOptions,
    /// Your name in the saved game
    #[arg(long)]
    name: Option<String>,
    /// Have the machine search its opening moves too
    #[arg(long)]
    no_book: bool,
    /// Decides book moves and the errors of --elo [default: a new one, or 1 for piped moves]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=LARGEST_SEED.into()))]
    seed: Option<u32>,
    /// Draw the men as letters
    #[arg(long)]
    ascii: bool,
    /// Draw the board without colours, as NO_COLOR does
    #[arg(long, alias = "no-color")]
    no_colour: bool,
    /// Change one key of the machine; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE")]
    settings: Vec<String>,
    #[command(flatten)]
    simulation: SimulatorOptions,
}

fn ratings() -> RangedU64ValueParser<u32> {
    RangedU64ValueParser::new().range(u64::from(*Rating::RANGE.start())..=u64::from(*Rating::RANGE.end()))
}

pub fn run(args: Args, output: Output) -> Result<()> {
    static INTERRUPTED: AtomicBool = AtomicBool::new(false);
    let start = match &args.source {
        Some(path) => args.place.find(path)?.game,
        None => args.position.game()?,
    };
    let Args { machine, settings, colour: side, elo, seed, no_book, name, pgn, .. } = args;
    let control = Control { time_control: args.tc, ..args.limits.control() };
    let start = (*start.start() != Chess::default() || !start.moves().is_empty()).then_some(start);
    ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed))?;
    let summary = terminal::play(Setup {
        wishes: Wishes { machine, settings, side, elo, control, seed, no_book, name, start },
        pgn,
        simulator: args.simulation.simulator()?,
        look: Look { colours: !args.no_colour, figurines: !args.ascii },
        spares_stdout: output.json,
        interrupted: &INTERRUPTED,
    })?;
    if output.json { output.print(&summary, String::new) } else { Ok(()) }
}
