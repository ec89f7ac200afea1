//! The measured designs behind the estimates. `plywire synth --survey` measures them again.

use std::io::Write;

use anyhow::{Context, Result};
use search::Machine;
use serde::{Deserialize, Serialize};

use super::{Device, Stage};
use plywire_io::{machine, output};

const TABLE: &str = include_str!("survey.csv");

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// The estimates are fitted to it. Such a design is on the default device.
    Fitted,
    /// Only its area is measured, and fitted to.
    Unrouted,
    /// It is held out, to show how far they are off.
    Check,
    /// The chip's move generator alone.
    Generator,
    /// The generator that stands for the chip of 1985, not routed.
    Transistors,
}

/// One design on one device.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Row {
    pub role: Role,
    pub device: String,
    pub preset: String,
    /// Words of the form `KEY=VALUE`.
    pub settings: String,
    pub luts: u64,
    pub flip_flops: u64,
    pub brams: u64,
    pub dsps: u64,
    pub mhz: Option<f64>,
    pub transistors: Option<u64>,
}

impl Row {
    pub fn machine(&self) -> Result<Machine> {
        let settings: Vec<_> = self.settings.split_whitespace().map(String::from).collect();
        Ok(machine::describe(&self.preset, &settings)?.machine)
    }

    fn measured_again(self) -> Result<Row> {
        let chip = super::design(&self.machine()?)?;
        let (design, stage) = match self.role {
            Role::Fitted | Role::Check => (chip.side_by_side(1), Stage::Routed),
            Role::Unrouted => (chip.side_by_side(1), Stage::Mapped),
            Role::Generator => (chip.generator_alone(), Stage::Routed),
            Role::Transistors => (chip.generator_alone(), Stage::Mapped),
        };
        let found = super::measure(&design, stage, &Device::load(&self.device)?)?;
        let [luts, flip_flops, brams, dsps] = found.cost.area();
        Ok(Row { luts, flip_flops, brams, dsps, mhz: found.cost.mhz, transistors: found.transistors, ..self })
    }
}

pub fn rows() -> Result<Vec<Row>> {
    Ok(csv::Reader::from_reader(TABLE.as_bytes()).deserialize().collect::<Result<_, _>>()?)
}

/// The transistors of the move generator without check evasion, to set beside those of the chip of 1985.
pub fn generator_transistors() -> Result<u64> {
    let row = rows()?.into_iter().find(|row| row.role == Role::Transistors);
    row.and_then(|row| row.transistors).context("the survey lacks the generator")
}

/// Measures every design. Each result is cached, so a run that is cut off loses only the one in hand.
pub fn measure_again() -> Result<Vec<Row>> {
    let rows = rows()?;
    let count = rows.len();
    let measure = |(row, number): (Row, usize)| {
        output::note(format_args!("{number} of {count}: {} {}", row.preset, row.settings));
        row.measured_again()
    };
    rows.into_iter().zip(1..).map(measure).collect()
}

pub fn write(rows: &[Row], to: &mut dyn Write) -> Result<()> {
    let mut table = csv::Writer::from_writer(to);
    rows.iter().try_for_each(|row| table.serialize(row))?;
    Ok(table.flush()?)
}
