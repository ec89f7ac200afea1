//! Measuring a design with the tools, once.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use chipsim::rtl::{Design, cache_folder};
use search::Machine;
use serde::{Deserialize, Serialize};

use super::cost::Source;
use super::part::Part;
use super::{Cost, Device, Flow, Tool, estimate};
use plywire_io::files::{OutputFile, folder};
use plywire_io::formats::digest;
use plywire_io::output;

/// Several chips that are estimated to fill the device so many times are not worth the tools' hours.
const HOPELESS_SHARE: f64 = 1.5;

/// How far a design is taken.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    /// Its area alone, which takes a fraction of the time.
    Mapped,
    Routed,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Measurement {
    #[serde(flatten)]
    pub cost: Cost<Option<f64>>,
    /// For the generator, as static CMOS gates.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transistors: Option<u64>,
    pub tools: Vec<String>,
}

/// So many of a machine's chips together. On a device that cannot be routed, the clock rate is the estimate's.
pub fn measure_chips(machine: &Machine, chips: u32, stage: Stage, device: &Device) -> Result<Measurement> {
    let expected = estimate(machine, chips, device)?;
    let share = expected.share_of(device);
    ensure!(
        chips == 1 || share < HOPELESS_SHARE,
        "{chips} chips would fill {} {share:.1} times; lower `chip.count`, or use --estimate",
        device.name
    );
    let mut found = measure(&super::design(machine)?.side_by_side(chips), stage, device)?;
    if !device.can_be_routed() && found.cost.fits && stage != Stage::Mapped {
        found.cost.mhz = Some(expected.mhz);
    }
    Ok(found)
}

/// Takes minutes, unless the cache has a result from the same tools. One that is no longer installed counts as the same.
pub fn measure(design: &Design, stage: Stage, device: &Device) -> Result<Measurement> {
    let part = device.part()?;
    let stage = if part.is_routable() { stage } else { Stage::Mapped };
    let path = cached_path(design, stage, part);
    let (yosys, nextpnr) = (Tool::yosys(), (stage != Stage::Mapped).then(Tool::nextpnr));
    let is_current = |cached: &Measurement| {
        let installed = [&yosys].into_iter().chain(&nextpnr);
        installed.zip(&cached.tools).all(|(tool, used)| tool.iter().all(|tool| tool.version == *used))
    };
    let cached = fs::read(&path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let on_part = match cached.filter(is_current) {
        Some(measurement) => measurement,
        None => {
            let tools = yosys.and_then(|yosys| Ok((yosys, nextpnr.transpose()?)));
            let tools =
                tools.map_err(|missing| anyhow!("{missing}, or use --estimate, which needs no tool"))?;
            folder::create(path.parent().unwrap_or(&path))?;
            let file = OutputFile::unlocked(&path)?;
            let measurement = run(design, device, tools)?;
            if let Err(error) = file.write_json(&measurement) {
                output::note(format_args!("warning: {error:#}"));
            }
            measurement
        }
    };
    let mhz = on_part.cost.mhz.map(|mhz| mhz * device.speed);
    let mut cost = Cost::new(on_part.cost.area(), mhz, Source::Measured, device);
    cost.fits &= on_part.cost.fits;
    Ok(Measurement { cost, ..on_part })
}

fn cached_path(design: &Design, stage: Stage, part: Part) -> PathBuf {
    let inputs = format!("{} {stage:?} {}", design.digest(), Flow::recipe(part));
    cache_folder().join("synthesis").join(format!("{:016x}.json", digest(inputs.bytes())))
}

/// The result is that of the device's part.
fn run(design: &Design, device: &Device, (yosys, nextpnr): (Tool, Option<Tool>)) -> Result<Measurement> {
    let flow = Flow::new(design, device)?;
    let count = || flow.count_transistors(&yosys, "generator");
    let transistors = design.is_generator_alone().then(count).transpose()?;
    let mut cost = Cost::new(flow.map(&yosys)?, None, Source::Measured, &Device::of(device.part()?));
    let mut tools = vec![yosys.version];
    if let Some(nextpnr) = nextpnr.filter(|_| cost.fits) {
        cost.mhz = Some(flow.route(&nextpnr)?);
        tools.push(nextpnr.version);
    }
    Ok(Measurement { cost, transistors, tools })
}
