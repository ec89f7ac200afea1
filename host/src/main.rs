//! The `plywire` program: the command line alone. The work is done by the crates in `host/crates`.

mod commands;

use std::process::ExitCode;
use std::{io, panic, thread};

use anyhow::{Context, Result};
use clap::Parser;
use plywire_io::output;
use tracing_subscriber::EnvFilter;

/// The variable that turns logs on, as in `PLYWIRE_LOG=debug`.
const LOG_VARIABLE: &str = "PLYWIRE_LOG";

fn main() -> ExitCode {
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
