//! Reading the binary files that a [`Seal`] frames.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result};
use search::weights::Seal;

/// A file's bytes, but not many more than it should have.
pub fn read(seal: &Seal, path: &Path) -> Result<Vec<u8>> {
    start_of(path, seal.most_bytes).with_context(|| format!("cannot read {}", path.display()))
}

/// Whether a file starts as those of a kind do.
pub fn is_on(seal: &Seal, path: &Path) -> bool {
    path.is_file() && start_of(path, seal.signature.len() as u64).is_ok_and(|start| start == seal.signature)
}

fn start_of(path: &Path, most_bytes: u64) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    super::compression::open(path)?.take(most_bytes).read_to_end(&mut bytes)?;
    Ok(bytes)
}
