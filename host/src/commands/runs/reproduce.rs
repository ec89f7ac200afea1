//! `plywire reproduce`.

use anyhow::Result;
use chipsim::Depth;
use clap::builder::PossibleValuesParser;

use crate::commands::options::{self, ConcurrencyOptions, SimulatorOptions};
use play::games::MAX_GAMES;
use plywire_io::machine;
use plywire_io::output::{self, Output};
use search::{PRESETS, Preset, Trial};
use study::reproduce::{self, Figure, Laboratory, PUBLISHED, Published};

/// Show the published figures beside the model's
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plywire reproduce --only chiptest,deep-thought")]
pub struct Args {
    /// Also measure the figures that take minutes: next-generation and elo-per-ply
    #[arg(long)]
    full: bool,
    /// Measure only these figures
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(PUBLISHED.iter().map(|figure| figure.id)))]
    only: Vec<String>,
    /// The games of each match for elo-per-ply
    #[arg(long, value_name = "N", default_value_t = 100)]
    #[arg(value_parser = clap::value_parser!(u32).range(2..=i64::from(MAX_GAMES)))]
    games: u32,
    /// Search to this many plies [default: each experiment's own]
    #[arg(long, value_name = "N", value_parser = options::depth())]
    depth: Option<Depth>,
    /// Change one key of every machine; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE")]
    settings: Vec<String>,
    #[command(flatten)]
    simulation: SimulatorOptions,
    #[command(flatten)]
    concurrency: ConcurrencyOptions,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    let is_wanted = |figure: &&Published| match args.only.is_empty() {
        true => args.full || !figure.is_slow(),
        false => args.only.iter().any(|id| id == figure.id),
    };
    let wanted: Vec<_> = PUBLISHED.iter().filter(is_wanted).collect();
    let (simulator, concurrency) = (args.simulation.simulator()?, args.concurrency.workers());
    let laboratory = Laboratory { settings: args.settings, depth: args.depth, simulator, concurrency };
    // A bad setting is refused before anything is printed.
    let describe = |preset: &Preset| machine::describe(preset.name, &laboratory.settings);
    let presets = PRESETS.iter().map(describe).collect::<Result<Vec<_>>>()?;
    presets[0].warn(Trial::SEARCH, presets.iter().map(|preset| preset.machine.clone()));
    let show = |text: String| if output.json { Ok(()) } else { output::print(text) };
    show(Figure::header())?;
    let report = reproduce::reproduce(&laboratory, &wanted, args.games, |figure| show(figure.to_string()))?;
    output.print(&report, || &report)
}
