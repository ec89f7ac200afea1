//! What `match` and `solve` share: their limits, their threads, and a Ctrl-C that keeps the work so far.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Result;
use chipsim::Depth;
use clap::builder::RangedU64ValueParser;

use crate::commands::options::depth;
use play::games::{Control, parse_seconds};
use plywire_io::output;
use plywire_io::workers::MAX_WORKERS;

/// What shells report for a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

#[derive(Clone, Debug, clap::Args)]
pub struct MoveLimits {
    /// Search each move to this many plies
    #[arg(long, value_name = "N", value_parser = depth())]
    pub depth: Option<Depth>,
    /// Search this many positions for each move
    #[arg(long, value_name = "N", value_parser = nodes())]
    pub nodes: Option<u64>,
    /// Search each move for this long, on the chosen clock
    #[arg(long, value_name = "S", value_parser = parse_seconds)]
    pub seconds: Option<Duration>,
}

impl MoveLimits {
    pub fn control(&self) -> Control {
        let depth = self.depth.map(|depth| depth.0.unsigned_abs());
        Control { time_control: None, move_time: self.seconds, depth, positions: self.nodes }
    }
}

/// Parses a number of positions.
pub fn nodes() -> RangedU64ValueParser {
    RangedU64ValueParser::new().range(1..=i64::MAX as u64)
}

/// Parses how much work runs at once.
pub fn concurrency() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=MAX_WORKERS as u64)
}

/// A flag that Ctrl-C raises. A second Ctrl-C ends the program at once.
pub fn stop_flag() -> Result<&'static AtomicBool> {
    static STOP: AtomicBool = AtomicBool::new(false);
    ctrlc::set_handler(|| {
        if STOP.swap(true, Ordering::Relaxed) {
            std::process::exit(INTERRUPTED);
        }
        output::note("stopping after the searches under way; Ctrl-C again ends the program at once");
    })?;
    Ok(&STOP)
}
