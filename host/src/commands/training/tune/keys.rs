//! `plywire tune keys`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::value_parser;

use super::within;
use crate::commands::games::contest::MoveLimits;
use crate::commands::options::{ConcurrencyOptions, MachineOptions};
use play::games::{Control, MAX_GAMES, TimeControl};
use train::keys::{self, Idea, Knob, Method, Report};

/// Tune a machine's keys by games (SPSA), or measure what they are worth; run it again to resume
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  plywire tune keys --vary search.margins.quiet_gain=30 --nodes 5000 --games 160 --out tuned.toml"
)]
pub struct Keys {
    /// A key, and how far either side of its value the games try it; may be repeated
    #[arg(long, required_unless_present = "compare", value_name = "KEY=STEP", value_delimiter = ',')]
    vary: Vec<String>,
    /// Measure the machine's Elo against itself with these settings, which commas join; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    compare: Vec<String>,
    /// How many games in all, rounded up to a multiple of 16
    #[arg(long, value_name = "N", default_value_t = 4000, value_parser = value_parser!(u32).range(1..=MAX_GAMES.into()))]
    games: u32,
    /// The time control on the simulated clock, `[MOVES/][MINUTES:]SECONDS[+INCREMENT]`
    #[arg(long)]
    tc: Option<TimeControl>,
    #[command(flatten)]
    limits: MoveLimits,
    /// The share of its step by which a key moves after two wins
    #[arg(long, value_name = "RATE", default_value_t = 0.02, value_parser = within(1e-4..=1.0))]
    rate: f64,
    /// Decides the steps' directions and the openings
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The machine file to write or to resume
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    concurrency: ConcurrencyOptions,
    #[command(flatten)]
    machine: MachineOptions,
}

impl Keys {
    pub fn run(self) -> Result<Report> {
        let start = self.machine.describe()?;
        let control = Control { time_control: self.tc, ..self.limits.control() };
        ensure!(
            control != Control::default(),
            "the games need a limit: give --tc, --seconds, --nodes or --depth"
        );
        let knobs = self.vary.iter().map(|text| Knob::new(text, &start.machine)).collect::<Result<_>>()?;
        let ideas = self.compare.iter().map(|text| Idea::new(text, &start.machine)).collect::<Result<_>>()?;
        let method = Method { start, knobs, ideas, control, rate: self.rate, seed: self.seed };
        keys::tune(
            &method,
            self.games as usize,
            &self.out,
            self.machine.simulator()?,
            self.concurrency.workers(),
        )
    }
}
