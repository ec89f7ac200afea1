//! The state of a training after a round, from which it goes on as if it had never stopped.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::descent::Descent;
use crate::formats::atomic;
use crate::formats::sealed::Seal;

const SEAL: Seal = Seal { noun: "checkpoint", signature: *b"PLYW-CKP", format: 1, most_bytes: 16 << 20 };

/// The loss of each round so far: on training samples, and on those held out.
pub type Losses = Vec<[f32; 2]>;

/// Its contents are words of 32 bits: the fingerprint, the steps, the values and both means, and the losses.
pub struct Checkpoint {
    pub path: PathBuf,
    /// A hash of the settings and the data.
    pub fingerprint: u32,
}

impl Checkpoint {
    pub fn beside(network: &Path) -> PathBuf {
        network.with_added_extension("checkpoint")
    }

    pub fn save(&self, descent: &Descent, losses: &Losses) -> Result<()> {
        let floats = [&descent.model.values, &descent.momentum, &descent.squares, losses.as_flattened()];
        let words = floats.into_iter().flatten().map(|float| float.to_bits());
        let words = [self.fingerprint, descent.steps].into_iter().chain(words);
        atomic::write(&self.path, SEAL.wrap(words.flat_map(u32::to_le_bytes)))
    }

    /// Brings a new descent to where the file's had come, if there is a file.
    pub fn resume(&self, descent: &mut Descent) -> Result<Losses> {
        if !self.path.exists() {
            return Ok(Losses::new());
        }
        restore(&SEAL.read(&self.path)?, self.fingerprint, descent)
            .with_context(|| format!("cannot resume from {}; remove it to start afresh", self.path.display()))
    }

    pub fn remove(&self) -> Result<()> {
        std::fs::remove_file(&self.path).with_context(|| format!("cannot remove {}", self.path.display()))
    }
}

fn restore(bytes: &[u8], fingerprint: u32, descent: &mut Descent) -> Result<Losses> {
    let mut words = SEAL.unwrap(bytes)?.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
    let fits = words.next() == Some(fingerprint) && words.len() > 3 * descent.momentum.len();
    ensure!(fits, "it belongs to other data or other settings");
    descent.steps = words.next().unwrap_or_default();
    let mut floats = words.map(f32::from_bits);
    for values in [&mut descent.model.values, &mut descent.momentum, &mut descent.squares] {
        values.iter_mut().zip(&mut floats).for_each(|(value, stored)| *value = stored);
    }
    Ok(floats.collect::<Vec<_>>().as_chunks().0.to_vec())
}
