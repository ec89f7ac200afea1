//! `plywire tune`.

mod keys;
mod net;

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::Result;
use chipsim::Depth;
use clap::{Subcommand, value_parser};

use crate::commands::options::{self, ConcurrencyOptions, MachineOptions};
use plywire_io::output::Output;
use plywire_io::weights;
use plywire_io::{in_use, machine};
use search::Trial;
use search::weights::{Weights, select};
use train::data::choices;
use train::report::{Product, Report};
use train::{Destination, Setup, climb, masters, outcomes, values};

/// Fit the evaluation's weights, a network or a machine's keys to games
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plywire tune masters games.pgn --out weights.toml")]
pub struct Args {
    #[command(subcommand)]
    tuner: Tuner,
}

#[derive(Subcommand)]
enum Tuner {
    Masters(Masters),
    Climb(Climb),
    Outcomes(Outcomes),
    Net(net::Net),
    Keys(keys::Keys),
}

/// Least squares on the masters' choices against their alternatives, all weights at once
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  plywire tune masters games.pgn --machine deep-thought --out weights.toml"
)]
struct Masters {
    /// PGN files, or - for standard input
    #[arg(required = true, value_name = "PGN")]
    files: Vec<PathBuf>,
    /// The most games to use, drawn from those with a winner
    #[arg(long, value_name = "N", default_value_t = 900, value_parser = value_parser!(u32).range(2..))]
    games: u32,
    #[command(flatten)]
    opening: Opening,
    /// The plies searched before the captures, the move itself included
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(i32).range(1..=6))]
    depth: i32,
    /// How far a master's move is aimed up in one round
    #[arg(long, value_name = "CENTIPAWNS", default_value_t = 10.0, value_parser = within(0.1..=100.0))]
    push: f64,
    /// Fit the values of the machine's searches to this depth, and not the masters' moves
    #[arg(long, value_name = "N", value_parser = options::depth(), conflicts_with_all = ["depth", "push"])]
    values_depth: Option<Depth>,
    /// How often to search and fit
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = value_parser!(u16).range(1..))]
    rounds: u16,
    #[command(flatten)]
    kept: Kept,
    #[command(flatten)]
    common: Common,
}

/// Hill climbing on chosen weights, by the masters' moves that a real search matches
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  plywire tune climb games.pgn --weight rook_open,passed.endgame --out weights.toml"
)]
struct Climb {
    /// PGN files, or - for standard input
    #[arg(required = true, value_name = "PGN")]
    files: Vec<PathBuf>,
    /// A weight to move, such as rook_open.endgame, or rook_open for both phases together; may be repeated
    #[arg(long = "weight", required = true, value_name = "NAME", value_delimiter = ',')]
    weights: Vec<String>,
    /// The most games to use, drawn from those with a winner
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(2..))]
    games: u32,
    #[command(flatten)]
    opening: Opening,
    /// Search to this many plies
    #[arg(long, value_name = "N", default_value = "5", value_parser = options::depth())]
    depth: Depth,
    /// The first step; it is halved after a round that finds nothing better
    #[arg(long, value_name = "CENTIPAWNS", default_value_t = 8.0, value_parser = within(0.1..=1000.0))]
    step: f64,
    /// How often to go through the weights
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u16).range(1..))]
    rounds: u16,
    #[command(flatten)]
    common: Common,
}

/// The logistic fit of positions' scores to their games' results
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  plywire tune outcomes own.epd public.epd --shares 3,7 --out weights.toml"
)]
struct Outcomes {
    /// Files of lines such as `FEN [1.0]` or `FEN c9 "1-0";`, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// How much each file counts [default: as much as it has positions]
    #[arg(long, value_name = "A,B,...", value_delimiter = ',', value_parser = within(1e-6..=1e9))]
    shares: Vec<f64>,
    /// The lead at which the odds are ten to one [default: fitted for each file]
    #[arg(long, value_name = "CENTIPAWNS", value_parser = within(10.0..=10_000.0))]
    scale: Option<f64>,
    /// How far named weights are expected to move; less holds them closer to their start
    #[arg(long, value_name = "CENTIPAWNS", default_value_t = 50.0, value_parser = within(0.01..=10_000.0))]
    spread: f64,
    /// Also fit every entry of the tables, expecting each to move this far
    #[arg(long, value_name = "CENTIPAWNS", value_parser = within(0.01..=10_000.0))]
    table_spread: Option<f64>,
    /// The most steps; the fit ends sooner when it has settled
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = value_parser!(u16).range(1..))]
    rounds: u16,
    #[command(flatten)]
    kept: Kept,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
struct Opening {
    /// Use no move before this ply
    #[arg(long, value_name = "PLY", default_value_t = 20)]
    first_ply: usize,
}

#[derive(clap::Args)]
struct Kept {
    /// Leave a weight as it is, such as pawn or pawn.endgame; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    keep: Vec<String>,
}

#[derive(clap::Args)]
struct Common {
    /// Built-in weights or a file to start from [default: material; for climb, the machine's]
    #[arg(long, value_name = "NAME|FILE")]
    from: Option<String>,
    #[command(flatten)]
    run: Run,
    #[command(flatten)]
    machine: MachineOptions,
}

#[derive(clap::Args)]
struct Run {
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The plot of the rounds [default: the name of --out, ending in .svg]
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Also write the weights of every round into this folder
    #[arg(long, value_name = "DIR")]
    round_weights: Option<PathBuf>,
    /// The share of the games to judge by, and not to learn from
    #[arg(long, value_name = "SHARE", default_value_t = 0.1, value_parser = within(0.001..=0.9))]
    hold_out: f64,
    /// Decides which games are drawn and held out
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    concurrency: ConcurrencyOptions,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    let report = match args.tuner {
        Tuner::Masters(args) => args.run(),
        Tuner::Climb(args) => args.run(),
        Tuner::Outcomes(args) => args.run(),
        Tuner::Net(args) => args.run(),
        Tuner::Keys(args) => return args.run().and_then(|report| output.print(&report, || &report)),
    }?;
    output.print(&report, || &report)
}

impl Masters {
    fn run(self) -> Result<Report> {
        let (setup, destination) = self.common.prepare(Some("material"), self.rounds, &self.files)?;
        let method = masters::Method { depth: self.depth - 1, push: self.push, kept: self.kept.select()? };
        let data = choices::read(&self.files, self.games as usize, self.opening.first_ply, &setup)?;
        match self.values_depth {
            Some(depth) => values::tune(&setup, depth, &method.kept, &data, destination),
            None => masters::tune(&setup, &method, &data, destination),
        }
    }
}

impl Climb {
    fn run(self) -> Result<Report> {
        let (setup, destination) = self.common.prepare(None, self.rounds, &self.files)?;
        let groups = self.weights.iter().map(|name| select(name)).collect::<Result<_, _>>()?;
        let data = choices::read(&self.files, self.games as usize, self.opening.first_ply, &setup)?;
        climb::tune(&setup, &climb::Method { groups, step: self.step, depth: self.depth }, &data, destination)
    }
}

impl Outcomes {
    fn run(self) -> Result<Report> {
        let Outcomes { files, shares, scale, spread, table_spread, rounds, kept, common } = self;
        let (setup, destination) = common.prepare(Some("material"), rounds, &files)?;
        let method = outcomes::Method { files, shares, scale, spread, table_spread, kept: kept.select()? };
        outcomes::tune(&setup, &method, destination)
    }
}

impl Kept {
    fn select(&self) -> Result<Vec<(usize, usize)>> {
        Ok(self.keep.iter().map(|name| select(name)).collect::<Result<Vec<_>, _>>()?.concat())
    }
}

impl Common {
    /// Without `--from` or a `usual_start`, the tuner starts from the machine's linear weights.
    fn prepare(
        self,
        usual_start: Option<&str>,
        rounds: u16,
        inputs: &[PathBuf],
    ) -> Result<(Setup, Destination)> {
        let description = self.machine.describe()?;
        let (machine, mut linear) = (description.machine.clone(), description.machine.clone());
        machine::apply(&mut linear, &["evaluation.kind=linear".into()])?;
        // The fit gives every unit its weights, as `outcomes` has them.
        let mut fitted = linear.clone();
        fitted.evaluation.weights = "outcomes".into();
        description.warn(Trial::SEARCH, [fitted]);
        let setup = Setup {
            start: weights::load_linear(
                self.from.as_deref().or(usual_start).unwrap_or(&linear.evaluation.weights),
            )?,
            machine,
            simulator: self.machine.simulator()?,
            rounds: rounds.into(),
            hold_out: self.run.hold_out,
            seed: self.run.seed,
            concurrency: self.run.concurrency.workers(),
        };
        Ok((setup, self.run.destination::<Weights>(inputs)?))
    }
}

impl Run {
    fn destination<P: Product>(&self, inputs: &[PathBuf]) -> Result<Destination> {
        in_use::read_all(inputs)?;
        Destination::claim(&self.out, self.plot.as_deref(), self.round_weights.as_deref(), P::EXTENSION)
    }
}

fn within(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.trim().parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("it must be a number from {} to {}", range.start(), range.end()))
    }
}
