//! The chip in SystemVerilog: its sources for one machine, and a process that runs them under Verilator.

mod design;
mod parameters;
mod process;
mod verilator;

use std::path::PathBuf;

pub use design::{Design, Unbuildable};
pub use process::{RecordedClock, VerilatedChip};
pub use verilator::cache_folder;

/// Why the Verilog chip could not be run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RtlError {
    /// The sources cannot be this machine.
    #[error(transparent)]
    Unbuildable(#[from] Unbuildable),
    /// Verilator is not on the path.
    #[error(
        "the Verilog chip needs Verilator 5, with a C++ compiler and make; \
         install it with `apt install verilator` or `brew install verilator`"
    )]
    NoVerilator,
    /// Verilator, or the compiler that it calls, failed. This holds the end of what it printed.
    #[error("Verilator could not compile the chip:\n{0}")]
    Compile(String),
    /// The cache could not be written, or the program in it started.
    #[error("cannot use {}: {cause}; PLYWIRE_CACHE names another folder", .path.display())]
    Cache {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// The process ended before its work did.
    #[error("the Verilog chip's process died ({0})")]
    Died(String),
    /// The chip's own count of a job's work is not the harness's.
    #[error("the Verilog chip reports {reported} {what}, but the harness counted {counted}")]
    Miscounted {
        /// Cycles or positions.
        what: &'static str,
        /// The figure in the reply.
        reported: u64,
        /// The harness's.
        counted: u64,
    },
}
