//! FPGAs, built in or from the user's file.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use plywire_io::formats::text;

/// The version of device files that this program reads.
const FORMAT: u32 = 1;

/// The name and the LUTs, block RAMs and DSPs of each part, from Lattice's data sheet as nextpnr has it.
const ECP5: [(&str, [u64; 3]); 3] =
    [("ecp5-25", [24_288, 56, 28]), ("ecp5-45", [43_848, 108, 72]), ("ecp5-85", [83_640, 208, 156])];

/// An FPGA, with its resources in the units of an ECP5.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Device {
    #[serde(default = "format")]
    format: u32,
    #[serde(default)]
    pub name: String,
    luts: u64,
    /// By default there is one for each LUT.
    flip_flops: Option<u64>,
    brams: u64,
    dsps: u64,
    /// Its clock rate over that of an ECP5 of speed grade 8, for the same logic.
    #[serde(default = "same_speed")]
    pub(super) speed: f64,
    /// The built-in device on which `synth` routes in its place.
    part: Option<String>,
}

fn format() -> u32 {
    FORMAT
}

fn same_speed() -> f64 {
    1.0
}

impl Device {
    pub const DEFAULT: &str = "ecp5-85";

    /// A built-in device, or a TOML file.
    pub fn load(name_or_file: &str) -> Result<Device> {
        if let Some((name, [luts, brams, dsps])) = ECP5.iter().find(|(name, _)| *name == name_or_file) {
            let file =
                format!("name = '{name}'\npart = '{name}'\nluts = {luts}\nbrams = {brams}\ndsps = {dsps}");
            return Device::parse(&file);
        }
        let path = Path::new(name_or_file);
        ensure!(
            name_or_file == "-" || path.exists(),
            "`{name_or_file}` is neither a file nor a device; the devices are {}",
            built_in_names()
        );
        let mut device = Device::parse(&text::read(path)?).with_context(|| name_or_file.to_owned())?;
        if device.name.is_empty() {
            device.name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        }
        Ok(device)
    }

    fn parse(text: &str) -> Result<Device> {
        let table: toml::Table = toml::from_str(text)?;
        if let Some(format) = table.get("format").filter(|format| format.as_integer() != Some(FORMAT.into()))
        {
            anyhow::bail!("this version of Plywire reads device files of format {FORMAT}, not {format}");
        }
        let device: Device = toml::from_str(text)?;
        ensure!(device.luts > 0, "luts must be above 0");
        ensure!((0.01..=100.0).contains(&device.speed), "speed must be from 0.01 to 100");
        if let Some(part) = &device.part {
            let is_known = ECP5.iter().any(|(name, _)| name == part);
            ensure!(is_known, "part must be one of {}, not `{part}`", built_in_names());
        }
        Ok(device)
    }

    /// What it has of each of [`Cost::RESOURCES`](super::Cost::RESOURCES).
    pub fn area(&self) -> [u64; 4] {
        [self.luts, self.flip_flops.unwrap_or(self.luts), self.brams, self.dsps]
    }

    /// The built-in device on which designs for this one are routed.
    pub(super) fn part(&self) -> Result<Device> {
        let part = self.part.as_deref().with_context(|| {
            format!("only an ECP5 can be routed, and `{}` names no `part`; use --estimate", self.name)
        })?;
        Device::load(part)
    }
}

fn built_in_names() -> String {
    ECP5.map(|(name, _)| name).join(", ")
}
