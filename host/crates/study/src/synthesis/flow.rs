//! Measuring a design: Yosys maps it to an ECP5's cells, and nextpnr places and routes them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use chipsim::rtl::{Design, cache_folder, scratch_folder};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::cost::Source;
use super::tool::Tool;
use super::{Cost, Device};
use plywire_io::files::{OutputFile, folder};
use plywire_io::formats::digest;
use plywire_io::output;

/// Wide LUTs nearly double the area, and are slower. The last step only renames cells, which takes long.
const MAP: &str = "synth_ecp5 -nowidelut -run :check; tee -q -o cells.json stat -json; \
    blackbox =A:whitebox; write_json netlist.json";
/// Static CMOS gates and flip-flops. RAM is left out.
const COUNT_TRANSISTORS: &str = "synth -flatten -noabc -run :fine; opt -full; techmap; opt; dffunmap; \
    abc -g cmos; tee -q -o cells.json stat -json -tech cmos";
/// The target is out of reach, so that the tool gives the best that it can.
const ROUTE: &str = "--speed 8 --package CABGA381 --freq 40 --timing-allow-fail --seed 1 \
    --json netlist.json --report routed.json";
const ONLY_PLACE: &str = "--no-route --log placed.log";

/// How far a design is taken.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    /// Its area alone, which takes a fraction of the time.
    Mapped,
    /// With the clock rate that the placer expects, for one that takes too long to route.
    Placed,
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

/// Takes minutes, unless the cache has a result from the same tools. One that is no longer installed counts as the same.
pub fn measure(design: &Design, stage: Stage, device: &Device) -> Result<Measurement> {
    let part = device.part()?;
    let path = cached_path(design, stage, &part);
    let (yosys, nextpnr) = (Tool::yosys(), (stage != Stage::Mapped).then(Tool::nextpnr));
    let is_current = |cached: &Measurement| {
        let installed = [&yosys].into_iter().chain(&nextpnr);
        installed.zip(&cached.tools).all(|(tool, used)| tool.iter().all(|tool| tool.version == *used))
    };
    let cached = fs::read(&path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let on_part = match cached.filter(is_current) {
        Some(measurement) => measurement,
        None => {
            let tools = (yosys?, nextpnr.transpose()?);
            folder::create(path.parent().unwrap_or(&path))?;
            let file = OutputFile::unlocked(&path)?;
            let measurement = run(design, stage, &part, tools)?;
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

fn cached_path(design: &Design, stage: Stage, part: &Device) -> PathBuf {
    let inputs = format!("{} {} {stage:?} {MAP} {COUNT_TRANSISTORS} {ROUTE}", design.digest(), part.name);
    cache_folder().join("synthesis").join(format!("{:016x}.json", digest(inputs.bytes())))
}

fn run(
    design: &Design,
    stage: Stage,
    part: &Device,
    (yosys, nextpnr): (Tool, Option<Tool>),
) -> Result<Measurement> {
    let scratch = scratch_folder()?;
    let folder = scratch.path();
    let files = &design.files;
    files.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))?;
    let names = files.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(" ");
    let synthesise = |task, top: &str, script: &str| {
        yosys.run(task, folder, &["-p", &format!("read_slang --top {top} {names}; {script}")])?;
        anyhow::Ok(report(folder, "cells.json")?["design"].take())
    };

    let count = || transistors(&synthesise("counting transistors", "generator", COUNT_TRANSISTORS)?);
    let transistors = design.is_generator_alone().then(count).transpose()?;
    let mut cost =
        Cost::new(area(&synthesise("synthesising", design.top, MAP)?)?, None, Source::Measured, part);
    let mut tools = vec![yosys.version];
    if let Some(nextpnr) = nextpnr.filter(|_| cost.fits) {
        let size = format!("--{}k", part.name.trim_start_matches("ecp5-"));
        let mut arguments: Vec<_> = ROUTE.split_whitespace().chain([size.as_str()]).collect();
        cost.mhz = Some(if stage == Stage::Placed {
            arguments.extend(ONLY_PLACE.split(' '));
            nextpnr.run("placing", folder, &arguments)?;
            placed_mhz(&fs::read_to_string(folder.join("placed.log"))?)?
        } else {
            nextpnr.run("placing and routing", folder, &arguments)?;
            routed_mhz(&report(folder, "routed.json")?)?
        });
        tools.push(nextpnr.version);
    }
    Ok(Measurement { cost, transistors, tools })
}

fn report(folder: &Path, name: &str) -> Result<Value> {
    let read = || anyhow::Ok(serde_json::from_slice(&fs::read(folder.join(name))?)?);
    read().with_context(|| format!("cannot read the tool's report, {name}"))
}

/// A carry cell takes two LUTs, and a RAM of 16 by 4 bits takes six.
fn area(statistics: &Value) -> Result<[u64; 4]> {
    let cells = statistics["num_cells_by_type"].as_object().context("Yosys reported no cells")?;
    let count = |kind: &str| cells.get(kind).and_then(Value::as_u64).unwrap_or(0);
    let luts = count("LUT4") + 2 * count("CCU2C") + 6 * count("TRELLIS_DPR16X4");
    Ok([luts, count("TRELLIS_FF"), count("DP16KD") + count("PDPW16KD"), count("MULT18X18D")])
}

/// The count ends in `+` where RAM was left out.
fn transistors(statistics: &Value) -> Result<u64> {
    let count = statistics["estimated_num_transistors"].as_str();
    count.and_then(|count| count.trim_end_matches('+').parse().ok()).context("Yosys reported no transistors")
}

fn routed_mhz(report: &Value) -> Result<f64> {
    let clocks = report["fmax"].as_object().into_iter().flat_map(|clocks| clocks.values());
    let slowest = clocks.filter_map(|clock| clock["achieved"].as_f64()).reduce(f64::min);
    Ok((slowest.context("nextpnr reported no clock rate")? * 100.0).floor() / 100.0)
}

/// The placer gives its figure only in the log.
fn placed_mhz(log: &str) -> Result<f64> {
    let line = log.lines().rfind(|line| line.contains("Max frequency for clock"));
    let figure = line.and_then(|line| line.split_once(" MHz")?.0.rsplit(' ').next()?.parse().ok());
    figure.context("nextpnr reported no clock rate")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_placer_s_rate_is_not_its_target() {
        let log = "Info: Max frequency for clock '$glbnet$clk': 13.57 MHz (FAIL at 40.00 MHz)\nInfo: done\n";
        assert_eq!(placed_mhz(log).unwrap(), 13.57);
        assert!(placed_mhz("Info: done").is_err());
    }
}
