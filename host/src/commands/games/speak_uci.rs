//! `plywire uci`, and `plywire` with no command.

use anyhow::{Result, ensure};

use crate::commands::options::MachineOptions;
use crate::commands::runs::bench;
use play::uci;
use plywire_io::output::Output;

/// Speak UCI, as with no command
#[derive(PartialEq, clap::Args)]
#[command(after_help = "Example:\n  plywire uci --machine deep-thought")]
pub struct Args {
    #[command(flatten)]
    machine: MachineOptions,
}

pub fn run(Args { machine }: Args, output: Output) -> Result<()> {
    ensure!(!output.json, "UCI has no JSON form; `plywire --help` lists the commands that have");
    uci::run(&machine.machine, &machine.settings, machine.simulator()?, bench::signature)
}
