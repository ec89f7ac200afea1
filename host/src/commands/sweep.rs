//! `plywire sweep`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::options::{BenchOptions, ConcurrencyOptions, SimulatorOptions};
use crate::formats::positions::{self, Named, Plies};
use crate::games::{MAX_GAMES, TimeControl};
use crate::output::Output;
use crate::shard::Shard;
use crate::study::sweep::{Games, Grid, Request, Sweep, Varied};
use crate::study::{Resources, report};
use crate::{machine, run};

/// The standard partition study.
const STANDARD: [&str; 3] = ["chip.plies=0..5", "link.latency_us=0.5,50,5000", "chip.count=1,6"];

/// Measure a grid of machines, and write a report on the best split between host and chip
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  plywire sweep --vary chip.plies=0..4 --vary link.latency_us=1,100,10000 --out study"
)]
pub struct Args {
    /// A key and its values: a list, a range with both ends, or both; may be repeated [default: the standard study]
    #[arg(long, value_name = "KEY=A,B,LOW..HIGH")]
    vary: Vec<Varied>,
    /// The folder for the results; a sweep that was interrupted resumes from it
    #[arg(long, value_name = "DIR", required_unless_present = "shard")]
    out: Option<PathBuf>,
    /// The base machine: a preset or a machine file
    #[arg(long, value_name = "NAME|FILE", default_value = "chiptest")]
    machine: String,
    /// Change one key of the base machine; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE")]
    settings: Vec<String>,
    #[command(flatten)]
    bench: BenchOptions,
    /// Also play each point against the base machine, on the simulated clock
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_GAMES)))]
    games: Option<u32>,
    /// The time control of those games, in simulated seconds
    #[arg(long, value_name = "BASE+INCREMENT", default_value = "2+0.02", requires = "games")]
    tc: TimeControl,
    /// Chooses the openings of those games
    #[arg(long, value_name = "N", default_value_t = 1, requires = "games")]
    seed: u64,
    /// Run only part I of N, for `merge`
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    resources: ResourceOptions,
}

#[derive(clap::Args)]
pub struct ResourceOptions {
    #[command(flatten)]
    concurrency: ConcurrencyOptions,
    #[command(flatten)]
    simulation: SimulatorOptions,
}

impl ResourceOptions {
    pub fn resources(&self) -> Result<Resources> {
        Ok(Resources { simulator: self.simulation.simulator()?, workers: self.concurrency.workers() })
    }
}

pub fn run(args: Args, output: Output) -> Result<()> {
    ensure!(args.out.is_some() || output.json, "a shard needs --out DIR or --json, or its results are lost");
    let (sweep, resources) = (Sweep::new(args.request()?)?, args.resources.resources()?);
    let scratch;
    let out = match &args.out {
        Some(out) => out,
        None => {
            scratch = tempfile::tempdir()?;
            scratch.path()
        }
    };
    if let Some(shard) = args.shard {
        let part = sweep.run_shard(out, shard, resources)?;
        return output
            .print(&part, || format!("Shard {shard} is in {}", out.join(shard.file_name()).display()));
    }
    let files = report::ReportFiles::claim(out)?;
    let results = sweep.run(out, resources)?;
    files.write(&results)?;
    output.print(&report::Fields::new(&results), || report::text(&results))
}

/// The built-in positions, with names.
pub fn built_in() -> Result<Vec<Named>> {
    Ok((1..)
        .zip(run::built_in()?)
        .map(|(number, game)| Named { id: format!("built-in {number}"), game })
        .collect())
}

impl Args {
    fn request(&self) -> Result<Request> {
        let standard = || STANDARD.into_iter().map(str::parse).collect::<Result<_>>();
        let grid = Grid::try_from(if self.vary.is_empty() { standard()? } else { self.vary.clone() })?;
        let base = machine::describe(&self.machine, &self.settings)?;
        let depth = self.bench.depth.unwrap_or(run::bench_depth(&base.machine));
        let positions =
            self.bench.positions.as_ref().map_or_else(built_in, |path| positions::read(path, Plies::Last))?;
        let games = self.games.map(|count| Games { count, tc: self.tc.to_string(), seed: self.seed });

        let mut flags = vec![("machine", self.machine.clone())];
        flags.extend(self.settings.iter().map(|setting| ("set", setting.clone())));
        flags.extend(grid.keys().iter().map(|varied| ("vary", varied.to_string())));
        flags.push(("depth", depth.0.to_string()));
        flags.extend(self.bench.positions.iter().map(|path| ("positions", path.display().to_string())));
        if let Some(Games { count, tc, seed }) = &games {
            flags.extend([("games", count.to_string()), ("tc", tc.clone()), ("seed", seed.to_string())]);
        }
        let flags: String = flags.iter().map(|(name, value)| flag(name, value)).collect();
        let command = format!("plywire sweep{flags} --out study");
        Ok(Request { name: self.machine.clone(), command, base, grid, depth, positions, games })
    }
}

/// A flag and its value, as a POSIX shell reads them back.
fn flag(name: &str, value: &str) -> String {
    let is_plain = value.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-+=.,/".contains(letter));
    let joint = if value.starts_with(['-', '=']) { '=' } else { ' ' };
    if is_plain {
        format!(" --{name}{joint}{value}")
    } else {
        format!(" --{name}{joint}'{}'", value.replace('\'', r"'\''"))
    }
}
