//! The tools' flow: Yosys maps a design to an FPGA's cells, nextpnr places and routes them, and ecppack makes the bitstream.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use chipsim::rtl::{Design, scratch_folder};
use serde_json::Value;
use tempfile::TempDir;

use super::part::{Family, Part, area_of_cell};
use super::tool::Tool;
use super::{Device, floorplan};

const REPORT_CELLS: &str = "tee -q -o cells.json stat -json";
/// Static CMOS gates and flip-flops. RAM is left out.
const MAP_TO_GATES: &str = "synth -flatten -noabc -run :fine; opt -full; techmap; opt; dffunmap; abc -g cmos";
/// ABC's usual script keeps the logic's structure. This one rebuilds its longest paths as balanced sums of products
/// (`-g`), and charges each wire 900 ps, about what the router finds.
const BALANCE: &str =
    "scratchpad -set abc9.script \"+&scorr;&sweep;&synch2;&if,-W,900;&st;&if,-g,-K,6;&synch2;&if,-W,900\"; ";
/// The default placer crowds the generator's cells, whose wires then hardly route; the electrostatic one spreads them.
/// The target is out of reach, so that the tool gives the best that it can. A design's pins may name another.
const PLACE: &str = "--placer static --freq 40 --timing-allow-fail --json netlist.json";
/// Without a board, the placer chooses the pins.
const ANY_BOARD: &str = "--package CABGA381 --seed 1";
const ROUTE: &str = "--report routed.json --textcfg routed.config";

/// A design on its way through the tools, in a temporary folder. Each step needs the one before it, says what it is
/// doing, and on a terminal shows the tool's last line.
pub struct Flow {
    folder: TempDir,
    part: Part,
    top: &'static str,
    sources: String,
    /// What nextpnr is told of the board.
    board: String,
    /// What Yosys is told before it maps.
    balance: &'static str,
}

impl Flow {
    pub fn new(design: &Design, device: &Device) -> Result<Flow> {
        let (part, folder) = (device.part()?, scratch_folder()?);
        design.files.iter().try_for_each(|(name, text)| fs::write(folder.path().join(name), text))?;
        let sources = design.files.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(" ");
        let balance = if part.is_routable() { BALANCE } else { "" };
        Ok(Flow { folder, part, top: design.top, sources, board: ANY_BOARD.into(), balance })
    }

    /// Fixes the top module's ports to a package's pins, by the text of an LPF file, and gives the placer a seed.
    /// A board need only meet its clock, so its logic is not balanced, which would stall the router on a full device.
    pub fn on_board(self, package: &str, lpf: &str, seed: u32) -> Result<Flow> {
        fs::write(self.folder.path().join("pins.lpf"), lpf)?;
        Ok(Flow { board: format!("--package {package} --lpf pins.lpf --seed {seed}"), balance: "", ..self })
    }

    /// Everything but the design and the tools' versions that a result depends on.
    pub(super) fn recipe(part: Part) -> String {
        format!("{part:?} {BALANCE}{} {MAP_TO_GATES} {PLACE} {ANY_BOARD} {ROUTE}", part.mapping())
    }

    /// Gives what the design takes of each of [`Cost::RESOURCES`](super::Cost::RESOURCES).
    pub fn map(&self, yosys: &Tool) -> Result<[u64; 4]> {
        let mapping = format!("{}{}", self.balance, self.part.mapping());
        let script = format!("{mapping}; {REPORT_CELLS}; blackbox =A:whitebox; write_json netlist.json");
        let statistics = self.synthesise(yosys, "synthesising", self.top, &script)?;
        let cells = statistics["num_cells_by_type"].as_object().context("Yosys reported no cells")?;
        let total = |resource: usize| {
            cells.iter().map(|(kind, count)| area_of_cell(kind)[resource] * count.as_u64().unwrap_or(0)).sum()
        };
        let area @ [.., dsps]: [u64; 4] = std::array::from_fn(total);
        if floorplan::is_needed(self.part, dsps) {
            self.pin_blocks()?;
        }
        Ok(area)
    }

    /// What [`Flow::map`] has made, in Yosys's JSON.
    pub fn netlist(&self) -> Result<Vec<u8>> {
        fs::read(self.folder.path().join("netlist.json")).context("Yosys wrote no netlist")
    }

    /// Of one module, as static CMOS gates.
    pub(super) fn count_transistors(&self, yosys: &Tool, module: &str) -> Result<u64> {
        let script = format!("{MAP_TO_GATES}; {REPORT_CELLS} -tech cmos");
        let statistics = self.synthesise(yosys, "counting transistors", module, &script)?;
        // The count ends in `+` where RAM was left out.
        let count = statistics["estimated_num_transistors"].as_str();
        count
            .and_then(|count| count.trim_end_matches('+').parse().ok())
            .context("Yosys reported no transistors")
    }

    /// Gives the rate of the slowest clock, in MHz.
    pub fn route(&self, nextpnr: &Tool) -> Result<f64> {
        let Part { name, family, grade, .. } = self.part;
        let Family::Ecp5(size) = family else { bail!("only an ECP5 can be routed, and `{name}` is none") };
        let arguments = format!("{size} --speed {grade} {PLACE} {} {ROUTE}", self.board);
        let arguments: Vec<_> = arguments.split_whitespace().collect();
        nextpnr.run("placing and routing", self.folder.path(), &arguments)?;
        let report = report(self.folder.path(), "routed.json")?;
        let clocks = report["fmax"].as_object().into_iter().flat_map(|clocks| clocks.values());
        let slowest = clocks.filter_map(|clock| clock["achieved"].as_f64()).reduce(f64::min);
        Ok((slowest.context("nextpnr reported no clock rate")? * 100.0).floor() / 100.0)
    }

    /// Gives the bitstream.
    pub fn pack(&self, ecppack: &Tool) -> Result<Vec<u8>> {
        ecppack.run("packing", self.folder.path(), &["--compress", "routed.config", "routed.bit"])?;
        fs::read(self.folder.path().join("routed.bit")).context("ecppack wrote no bitstream")
    }

    fn pin_blocks(&self) -> Result<()> {
        let mut netlist = report(self.folder.path(), "netlist.json")?;
        let cells = netlist["modules"][self.top]["cells"].as_object_mut();
        floorplan::pin_blocks(cells.context("Yosys wrote a netlist without cells")?);
        Ok(fs::write(self.folder.path().join("netlist.json"), netlist.to_string())?)
    }

    fn synthesise(&self, yosys: &Tool, task: &str, top: &str, script: &str) -> Result<Value> {
        let commands = format!("read_slang --ignore-assertions --top {top} {}; {script}", self.sources);
        yosys.run(task, self.folder.path(), &["-p", &commands])?;
        Ok(report(self.folder.path(), "cells.json")?["design"].take())
    }
}

fn report(folder: &Path, name: &str) -> Result<Value> {
    let read = || anyhow::Ok(serde_json::from_slice(&fs::read(folder.join(name))?)?);
    read().with_context(|| format!("cannot read the tool's report, {name}"))
}
