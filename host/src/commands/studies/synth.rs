//! `plywire synth`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;
use serde_json::json;

use crate::commands::options::MachineChoice;
use plywire_io::files::OutputFile;
use plywire_io::output::{self, Output, grouped, percent, ratio};
use study::synthesis::{self, Cost, Device, Stage, survey};

/// Measure or estimate the area and the clock rate of one of a machine's chips on an FPGA
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plywire synth --machine deep-thought --set chip.killers=true --estimate")]
pub struct Args {
    #[command(flatten)]
    machine: MachineChoice,
    /// ecp5-25, ecp5-45, ecp5-85, or a TOML file
    #[arg(long, value_name = "NAME|FILE", default_value = Device::DEFAULT)]
    device: String,
    /// Answer at once from the built-in survey, without Yosys and nextpnr
    #[arg(long)]
    estimate: bool,
    /// Measure the move generator alone, and count its transistors
    #[arg(long, conflicts_with = "estimate")]
    generator: bool,
    /// Measure the area only, which needs no nextpnr and takes a fraction of the time
    #[arg(long, conflicts_with = "estimate")]
    no_route: bool,
    /// Measure every design of the survey again, which takes hours, and write its table
    #[arg(long, value_name = "FILE", conflicts_with_all = ["machine", "settings", "device", "estimate", "generator", "no_route"])]
    survey: Option<PathBuf>,
}

#[derive(Serialize)]
struct Answer<'a, T> {
    #[serde(flatten)]
    figures: T,
    device: &'a str,
    chips_that_fit: u64,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    if let Some(path) = &args.survey {
        return remake_survey(path, output);
    }
    let (machine, device) = (args.machine.load()?, Device::load(&args.device)?);
    if args.estimate {
        let cost = synthesis::estimate(&machine, &device)?;
        let answer = Answer { figures: cost, device: &device.name, chips_that_fit: cost.copies_in(&device) };
        let clock = format!("Estimated, at {:.1} MHz.", cost.mhz);
        return output.print(&answer, || text(&cost, &device, &clock));
    }
    let chip = synthesis::design(&machine)?;
    let design = if args.generator { chip.generator_alone() } else { chip };
    let found =
        synthesis::measure(&design, if args.no_route { Stage::Mapped } else { Stage::Routed }, &device)?;
    let clock = found.cost.mhz.map_or("not routed".into(), |mhz| format!("routed at {mhz:.1} MHz"));
    let mut finding = format!("Measured with {}, and {clock}.", found.tools.join(" and "));
    if let Some(count) = found.transistors {
        let evasion = if machine.chip.check_evasion { "with" } else { "without" };
        finding += &format!(" It has {} transistors, {evasion} check evasion.", grouped(count as f64));
    }
    let answer =
        Answer { figures: &found, device: &device.name, chips_that_fit: found.cost.copies_in(&device) };
    output.print(&answer, || text(&found.cost, &device, &finding))
}

fn remake_survey(path: &Path, output: Output) -> Result<()> {
    let file = OutputFile::claim(path)?;
    let rows = survey::measure_again()?;
    file.write_with(|to| survey::write(&rows, to))?;
    output.print(&json!({ "designs": rows }), || format!("{} designs are in {}", rows.len(), path.display()))
}

fn text<Mhz: Copy>(cost: &Cost<Mhz>, device: &Device, finding: &str) -> String {
    let amounts = Cost::<Mhz>::RESOURCES.into_iter().zip(cost.area()).zip(device.area());
    let rows = amounts.map(|((name, used), room)| {
        let [used, room] = [used as f64, room as f64];
        [name.to_owned(), grouped(used), grouped(room), percent(ratio(used, room))]
    });
    let room = match cost.copies_in(device) {
        0 => "It does not fit.".into(),
        copies => format!("The device has room for {copies}."),
    };
    format!("{}\n\n{finding} {room}", output::table(["", "one chip", &device.name, "share"], rows, 1))
}
