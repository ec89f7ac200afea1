//! `plywire rtl`.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use crate::commands::options::MachineChoice;
use plywire_io::output::Output;
use study::synthesis;

/// Write a machine's chip in SystemVerilog, for an FPGA project of your own
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plywire rtl --machine chiptest --out chip")]
pub struct Args {
    #[command(flatten)]
    machine: MachineChoice,
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    let design = synthesis::design(&args.machine.load()?)?;
    let files = synthesis::write_sources(&design, &args.out)?;
    let files: Vec<_> = files.iter().map(|file| file.to_string_lossy()).collect();
    output.print(&json!({ "files": files, "top": design.top }), || files.join("\n"))
}
