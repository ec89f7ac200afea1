//! `plywire calibrate`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use crate::commands::options::MachineChoice;
use plywire_io::files::OutputFile;
use plywire_io::output::{self, Output};
use study::calibrate::Calibration;

/// Time searches on this computer, and write a machine that has it as its host
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plywire calibrate --machine modern --out mine.toml")]
pub struct Args {
    #[command(flatten)]
    machine: MachineChoice,
    /// The machine file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// About how long to measure, in wall seconds
    #[arg(long, value_name = "S", default_value = "15", value_parser = duration)]
    seconds: Duration,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    let description = args.machine.describe()?;
    let file = OutputFile::claim(&args.out)?;
    let calibration = Calibration::measure(description, args.seconds)?;
    file.write(calibration.file())?;
    for warning in calibration.warnings() {
        output::note(format_args!("warning: {warning}"));
    }
    output.print(&calibration, || format!("{calibration}\nThe machine is {}", args.out.display()))
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.1..=600.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("seconds must be a number from 0.1 to 600")
}
