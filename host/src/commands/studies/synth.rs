//! `plywire synth`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;
use serde_json::json;

use crate::commands::options::MachineChoice;
use plywire_io::files::OutputFile;
use plywire_io::output::{self, Output, grouped, percent, ratio};
use study::synthesis::{self, Cost, Device, Stage, survey};

/// Measure or estimate the area and the clock rate of a machine's chip on an FPGA
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plywire synth --machine deep-thought --set chip.killers=true --estimate")]
pub struct Args {
    #[command(flatten)]
    machine: MachineChoice,
    /// ecp5-25, ecp5-45, ecp5-85, ulx3s-85, artix7-200t, kintex7-325t, alveo-u200, or a TOML file
    #[arg(long, value_name = "NAME|FILE", default_value = Device::DEFAULT)]
    device: String,
    /// Take all of the machine's chips together, and not one
    #[arg(long, conflicts_with = "generator")]
    all_chips: bool,
    /// Answer at once from the built-in survey, without Yosys and nextpnr
    #[arg(long)]
    estimate: bool,
    /// Measure the move generator alone, and count its transistors
    #[arg(long, conflicts_with = "estimate")]
    generator: bool,
    /// Measure the area only, which needs no nextpnr and takes a fraction of the time
    #[arg(long, conflicts_with = "estimate")]
    no_route: bool,
    /// Measure every design of the survey again, which takes an hour, and write its table
    #[arg(long, value_name = "FILE", conflicts_with_all = ["machine", "settings", "device", "all_chips", "estimate", "generator", "no_route"])]
    survey: Option<PathBuf>,
}

#[derive(Serialize)]
struct Answer<'a, T> {
    #[serde(flatten)]
    figures: T,
    device: &'a str,
    grade: Option<u8>,
    clock_is_assumed: bool,
    chips: u32,
    chips_that_fit: u64,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    if let Some(path) = &args.survey {
        return remake_survey(path, output);
    }
    let (machine, device) = (args.machine.load()?, Device::load(&args.device)?);
    let chips = if args.all_chips { synthesis::chips_used(&machine) } else { 1 };
    let rate = |verb: &str, mhz: f64| match device.has_assumed_clock() {
        true => format!("The clock rate is assumed: {mhz:.1} MHz."),
        false => format!("It {verb} {mhz:.1} MHz."),
    };
    if args.estimate {
        let cost = synthesis::estimate(&machine, chips, &device)?;
        let finding = format!("Estimated. {}", rate("should reach", cost.mhz));
        return print(cost, (&cost, chips), &device, &finding, output);
    }
    let stage = if args.no_route { Stage::Mapped } else { Stage::Routed };
    let found = match args.generator {
        true => synthesis::measure(&synthesis::design(&machine)?.generator_alone(), stage, &device)?,
        false => synthesis::measure_chips(&machine, chips, stage, &device)?,
    };
    let clock = found.cost.mhz.map_or("It was not routed.".into(), |mhz| rate("routed at", mhz));
    let mut finding = format!("Measured with {}. {clock}", found.tools.join(" and "));
    if let Some(count) = found.transistors {
        let evasion = if machine.chip.check_evasion { "with" } else { "without" };
        finding += &format!(" It has {} transistors, {evasion} check evasion.", grouped(count as f64));
    }
    print(&found, (&found.cost, chips), &device, &finding, output)
}

fn remake_survey(path: &Path, output: Output) -> Result<()> {
    let file = OutputFile::claim(path)?;
    let rows = survey::measure_again()?;
    file.write_with(|to| survey::write(&rows, to))?;
    output.print(&json!({ "designs": rows }), || format!("{} designs are in {}", rows.len(), path.display()))
}

fn print<Mhz: Copy>(
    figures: impl Serialize,
    (cost, chips): (&Cost<Mhz>, u32),
    device: &Device,
    finding: &str,
    output: Output,
) -> Result<()> {
    let (grade, chips_that_fit) = (device.grade(), cost.chips_that_fit(chips, device));
    let clock_is_assumed = device.has_assumed_clock();
    let answer = Answer { figures, device: &device.name, grade, clock_is_assumed, chips, chips_that_fit };
    output.print(&answer, || {
        let amounts = Cost::<Mhz>::RESOURCES.into_iter().zip(cost.area()).zip(device.area());
        let rows = amounts.map(|((name, used), room)| {
            let [used, room] = [used as f64, room as f64];
            [name.to_owned(), grouped(used), grouped(room), percent(ratio(used, room))]
        });
        let subject = if chips == 1 { "one chip".into() } else { format!("{chips} chips") };
        let table = output::table(["", &subject, &device.name, "share"], rows, 1);
        let grade = grade.map_or(String::new(), |grade| format!(" of speed grade {grade}"));
        let room = match cost.fits {
            true => format!("The device{grade} has room for {chips_that_fit}."),
            false => format!("It does not fit the device{grade}."),
        };
        format!("{table}\n\n{finding} {room}")
    })
}
