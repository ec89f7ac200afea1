//! The chip as silicon: its sources for a machine, and their area and clock rate on an FPGA.

mod cost;
mod device;
mod estimate;
mod flow;
mod sources;
pub mod survey;
mod tool;
mod traits;

pub use cost::Cost;
pub use device::Device;
pub use estimate::{estimate, estimate_all};
pub use flow::{Stage, measure};
pub use sources::{design, write_sources};
