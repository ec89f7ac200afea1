//! `plywire completions`.

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;
use serde_json::json;

use super::CommandLine;
use plywire_io::output::Output;

/// Print a script that completes commands and flags in a shell
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  plywire completions bash > ~/.local/share/bash-completion/completions/plywire"
)]
pub struct Args {
    /// The shell
    shell: Shell,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut CommandLine::command(), "plywire", &mut script);
    let script = String::from_utf8(script)?;
    output.print(&json!({ "script": script }), || &script)
}
