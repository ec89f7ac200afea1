//! The chip as silicon: its sources for a machine, and their area and clock rate on an FPGA.

mod cost;
mod device;
mod estimate;
mod floorplan;
mod flow;
mod measure;
mod part;
mod sources;
pub mod survey;
mod tool;
mod traits;

pub use cost::Cost;
pub use device::Device;
pub use estimate::{chips_used, estimate, estimate_all};
pub use flow::Flow;
pub use measure::{Stage, measure, measure_chips};
pub use sources::{design, write_sources};
pub use tool::Tool;
