//! Studies of a machine: sweeps, audits and traces, and the files that they write.

pub mod audit;
pub mod merge;
pub mod report;
pub mod sweep;
pub mod trace;

/// How a study is run. No result depends on it.
#[derive(Clone, Copy)]
pub struct Resources {
    pub simulator: chipsim::Simulator,
    /// How many searches run at once.
    pub workers: usize,
}
