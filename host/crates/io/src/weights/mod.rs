//! Weights and networks, by their built-in names or from files.

mod explain;
mod kind;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use chipsim::evaluation::Network;
pub use explain::explain;
pub use kind::{load, reconcile};
use search::weights::{BUILT_IN, Weights, network};

use crate::formats::{sealed, text};
use crate::in_use;

/// Built-in linear weights, or those of a file. A built-in name wins over a file of that name.
pub fn load_linear(name_or_path: &str) -> Result<Weights> {
    if let Some(weights) = Weights::built_in(name_or_path) {
        return Ok(weights);
    }
    ensure!(!names_network(name_or_path), "`{name_or_path}` is a network, where linear weights are needed");
    Weights::parse(&text::read(existing(name_or_path)?)?)
        .with_context(|| format!("bad weights in {name_or_path}"))
}

/// A built-in network, or that of a file.
pub fn load_network(name_or_path: &str) -> Result<Network> {
    if let Some(network) = network::built_in(name_or_path) {
        return Ok(network);
    }
    let path = existing(name_or_path)?;
    in_use::read(path)?;
    network::parse(&sealed::read(&network::SEAL, path)?)
        .with_context(|| format!("bad network in {name_or_path}"))
}

/// Whether a name is that of a built-in network, or of a file that starts like one.
fn names_network(name_or_path: &str) -> bool {
    network::BUILT_IN.iter().any(|&(known, _)| known == name_or_path)
        || sealed::is_on(&network::SEAL, Path::new(name_or_path))
}

fn existing(name: &str) -> Result<&Path> {
    ensure!(
        Path::new(name).exists(),
        "the weights `{name}` are neither a file nor built in ({}, {})",
        BUILT_IN.map(|(name, _)| name).join(", "),
        network::BUILT_IN.map(|(name, _)| name).join(", ")
    );
    Ok(Path::new(name))
}
