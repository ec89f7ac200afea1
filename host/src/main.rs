//! The `plywire` program: UCI, commands, file formats, studies and tuning.

mod commands;
mod output;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;
use tracing_subscriber::EnvFilter;

/// The variable that turns logs on, as in `PLYWIRE_LOG=debug`.
const LOG_VARIABLE: &str = "PLYWIRE_LOG";

fn main() -> ExitCode {
    let command_line = commands::CommandLine::parse();
    start_logs();
    match command_line.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.is::<output::ReaderGone>() => ExitCode::SUCCESS,
        Err(error) => {
            // With standard error gone too, the exit code is all that is left to say.
            let _ = writeln!(io::stderr(), "error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn start_logs() {
    let filter = EnvFilter::try_from_env(LOG_VARIABLE).unwrap_or_else(|_| EnvFilter::new("warn"));
    tracing_subscriber::fmt().with_env_filter(filter).with_writer(io::stderr).log_internal_errors(false).init();
}
