//! The command line. Each command parses its arguments, calls one function and prints.

mod completions;

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::output::Output;

/// Deep Thought's architecture as a program. With no command, it speaks UCI.
#[derive(Parser)]
#[command(name = "plywire", version, after_help = "Example:\n  plywire bench --machine chiptest")]
pub struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print one JSON object in place of text
    #[arg(long, global = true)]
    json: bool,
}

/// Each command's help is the comment on its `Args`.
#[derive(Subcommand)]
enum Command {
    Completions(completions::Args),
}

impl CommandLine {
    /// Runs the command.
    pub fn run(self) -> Result<()> {
        let output = Output { json: self.json };
        let Some(command) = self.command else {
            anyhow::bail!("no command was given");
        };
        match command {
            Command::Completions(args) => completions::run(args, output),
        }
    }
}
