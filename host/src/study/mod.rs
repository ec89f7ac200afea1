//! Studies of a machine: sweeps, audits and traces, and the files that they write.

pub mod plot;
pub mod shard;
