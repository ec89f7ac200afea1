//! `plywire tune net`.

use std::path::PathBuf;

use anyhow::Result;
use chipsim::evaluation::Network;
use clap::value_parser;

use super::{Run, within};
use train::net::{self, Method, Target};
use train::report::Report;

const USUAL_WIDTH: usize = 64;

/// Train a network on positions with their scores and results; run it again to resume
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plywire tune net scores.epd --width 16 --out mine.net")]
pub struct Net {
    /// Files from `selfplay --write moves` or `scores`, other labelled positions, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The neurons of the hidden layer, a multiple of 16 [default: that of --from, or 64]
    #[arg(long, value_name = "N")]
    width: Option<usize>,
    /// A network or a checkpoint to start from, no wider than the new one [default: random weights]
    #[arg(long, value_name = "NAME|FILE")]
    from: Option<String>,
    /// How often to go through the positions
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = value_parser!(u16).range(1..))]
    rounds: u16,
    /// The positions in each step
    #[arg(long, value_name = "N", default_value_t = 8192, value_parser = value_parser!(u32).range(1..))]
    batch: u32,
    /// The size of the first steps; it falls to a hundredth
    #[arg(long, value_name = "RATE", default_value_t = 0.004, value_parser = within(1e-6..=1.0))]
    rate: f64,
    /// How much a game's result counts, beside the search's score
    #[arg(long, value_name = "SHARE", default_value_t = 0.05, value_parser = within(0.0..=1.0))]
    result_share: f64,
    /// How far each score moves towards the next of its game, as in TD(lambda); for `selfplay --write moves`
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = within(0.0..=1.0))]
    foresight: f64,
    /// A miss of more than this share of a win counts as only so large
    #[arg(long, value_name = "SHARE", default_value_t = 0.05, value_parser = within(0.001..=1.0))]
    largest_miss: f64,
    /// Do not swap the wings of every second board
    #[arg(long)]
    no_mirror: bool,
    #[command(flatten)]
    run: Run,
}

impl Net {
    pub fn run(self) -> Result<Report> {
        let start = self.from.as_deref().map(net::load_start).transpose()?;
        let method = Method {
            width: self.width.or(start.as_ref().map(|start| start.width())).unwrap_or(USUAL_WIDTH),
            start,
            rounds: self.rounds.into(),
            batch: self.batch as usize,
            rate: self.rate as f32,
            target: Target { result_share: self.result_share as f32, largest_miss: self.largest_miss as f32 },
            foresight: self.foresight as f32,
            mirrors: !self.no_mirror,
            hold_out: self.run.hold_out,
            seed: self.run.seed,
        };
        net::tune(
            &method,
            &self.files,
            self.run.destination::<Network>(&self.files)?,
            self.run.concurrency.workers(),
        )
    }
}
