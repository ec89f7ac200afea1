//! The FPGAs that the tools know.

use anyhow::{Context, Result};

/// The grade of ECP5 on which the survey was routed.
pub(super) const SURVEY_GRADE: u8 = 8;
/// Measured: one netlist placed at 21.2 MHz at grade 6, and at 25.3 at grade 8. Grade 7 is assumed to lie halfway.
const SPEED_LOST_A_GRADE: f64 = 0.081;
/// Measured on `chiptest`: the six-input LUTs that Yosys needs for each of an ECP5's.
const XILINX_LUTS: f64 = 0.79;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Family {
    /// With nextpnr's flag for its size.
    Ecp5(&'static str),
    /// With Yosys's name for it. No open tool times one, so its speed over the survey's is assumed.
    Xilinx { name: &'static str, speed: f64 },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Part {
    pub name: &'static str,
    pub family: Family,
    pub grade: u8,
    /// Its LUTs, flip-flops, block RAMs of 18 kbit and DSPs, as published.
    pub area: [u64; 4],
}

const ECP5_85: [u64; 4] = [83_640, 83_640, 208, 156];

const PARTS: [Part; 7] = [
    Part { name: "ecp5-25", family: Family::Ecp5("--25k"), grade: 8, area: [24_288, 24_288, 56, 28] },
    Part { name: "ecp5-45", family: Family::Ecp5("--45k"), grade: 8, area: [43_848, 43_848, 108, 72] },
    Part { name: "ecp5-85", family: Family::Ecp5("--85k"), grade: 8, area: ECP5_85 },
    Part { name: "ulx3s-85", family: Family::Ecp5("--85k"), grade: 6, area: ECP5_85 },
    Part {
        name: "artix7-200t",
        family: Family::Xilinx { name: "xc7", speed: 1.5 },
        grade: 1,
        area: [134_600, 269_200, 730, 740],
    },
    Part {
        name: "kintex7-325t",
        family: Family::Xilinx { name: "xc7", speed: 2.5 },
        grade: 2,
        area: [203_800, 407_600, 890, 840],
    },
    Part {
        name: "alveo-u200",
        family: Family::Xilinx { name: "xcup", speed: 4.0 },
        grade: 2,
        area: [1_182_240, 2_364_480, 4_320, 6_840],
    },
];

impl Part {
    pub fn named(name: &str) -> Result<Part> {
        let part = PARTS.into_iter().find(|part| part.name == name);
        part.with_context(|| format!("the built-in devices are {}", PARTS.map(|part| part.name).join(", ")))
    }

    pub fn is_routable(self) -> bool {
        matches!(self.family, Family::Ecp5(_))
    }

    /// Its clock rate over that of the survey's device, for the same logic.
    pub fn speed(self) -> f64 {
        match self.family {
            Family::Ecp5(_) => 1.0 - SPEED_LOST_A_GRADE * f64::from(SURVEY_GRADE - self.grade),
            Family::Xilinx { speed, .. } => speed,
        }
    }

    /// Its LUTs for each of an ECP5's.
    pub fn lut_ratio(self) -> f64 {
        if self.is_routable() { 1.0 } else { XILINX_LUTS }
    }

    /// The Yosys commands that map a design to its cells.
    pub fn mapping(self) -> String {
        match self.family {
            // Wide LUTs nearly double the area, and are slower. The last step only renames cells, which takes long.
            Family::Ecp5(_) => "synth_ecp5 -nowidelut -run :check".into(),
            Family::Xilinx { name, .. } => {
                format!("synth_xilinx -family {name} -flatten -nowidelut -noiopad -run :check")
            }
        }
    }
}

/// What one of Yosys's cells takes of each resource. The families share no cell's name but `LUT4`.
pub(super) fn area_of_cell(kind: &str) -> [u64; 4] {
    let luts = match kind {
        "DP16KD" | "PDPW16KD" | "RAMB18E1" | "RAMB18E2" => return [0, 0, 1, 0],
        "RAMB36E1" | "RAMB36E2" => return [0, 0, 2, 0],
        "MULT18X18D" | "DSP48E1" | "DSP48E2" => return [0, 0, 0, 1],
        "TRELLIS_FF" | "FDRE" | "FDSE" | "FDCE" | "FDPE" => return [0, 1, 0, 0],
        "RAM32M16" | "RAM64M8" | "RAM32X16DR8" | "RAM64X8SW" | "RAM256X1D" | "RAM512X1S" => 8,
        "TRELLIS_DPR16X4" => 6,
        "RAM32M" | "RAM64M" | "RAM128X1D" | "RAM256X1S" => 4,
        "CCU2C" | "RAM32X1D" | "RAM64X1D" | "RAM128X1S" => 2,
        _ => ["LUT", "INV", "SRL", "RAM"].iter().any(|start| kind.starts_with(start)).into(),
    };
    [luts, 0, 0, 0]
}
