//! The `plywire` program: UCI, commands, file formats, studies and tuning.
//!
//! It is a library only so that the fuzz targets can reach its readers. To embed a search, use `plywire-search`.

// A fuzzer builds none of the commands.
#![cfg_attr(fuzzing, allow(dead_code, unused_imports))]

mod commands;
mod files;
mod formats;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod games;
mod in_use;
mod inspection;
mod interval;
mod machine;
mod output;
mod player;
mod plot;
mod reproduce;
mod run;
mod shard;
mod study;
mod synthesis;
mod tuning;
mod uci;
mod weights;
mod workers;

use std::process::ExitCode;
use std::{io, panic, thread};

use anyhow::{Context, Result};
use clap::Parser;
use tracing_subscriber::EnvFilter;

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The variable that turns logs on, as in `PLYWIRE_LOG=debug`.
const LOG_VARIABLE: &str = "PLYWIRE_LOG";

/// Obeys the command line.
#[cfg(not(fuzzing))]
pub fn main() -> ExitCode {
    let command_line = commands::CommandLine::parse();
    start_logs();
    match with_deep_stack(command_line) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.is::<output::ReaderGone>() => ExitCode::SUCCESS,
        Err(error) => {
            output::note(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}

/// The main thread's stack is too small for the deepest search on some systems.
fn with_deep_stack(command_line: commands::CommandLine) -> Result<()> {
    let builder = thread::Builder::new().name("host".into()).stack_size(search::STACK_BYTES);
    let host = builder.spawn(move || command_line.run()).context("cannot start a thread")?;
    host.join().unwrap_or_else(|panic| panic::resume_unwind(panic))
}

fn start_logs() {
    let filter = EnvFilter::try_from_env(LOG_VARIABLE).unwrap_or_else(|_| EnvFilter::new("warn"));
    tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(io::stderr)
        .log_internal_errors(false)
        .init();
}
