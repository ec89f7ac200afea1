//! The state of a training after a round, from which it goes on as if it had never stopped.

use anyhow::{Context, Result, ensure};

use super::descent::Descent;
use super::{Method, Target};
use plywire_io::VERSION;
use plywire_io::files::resume::{self, Stored};
use plywire_io::files::{Fingerprint, OutputFile};
use plywire_io::formats::sealed::Seal;

const SEAL: Seal = Seal { noun: "checkpoint", signature: *b"PLYW-CKP", format: 1, most_bytes: 16 << 20 };

/// The loss of each round so far: on training samples, and on those held out.
pub type Losses = Vec<[f32; 2]>;

/// Its contents are words of 32 bits: the fingerprint, the steps, the values and both means, and the losses.
pub struct Checkpoint {
    pub file: OutputFile,
    /// Of the settings and the data.
    pub fingerprint: u32,
}

impl Checkpoint {
    /// A network that goes to no file has no checkpoint.
    pub fn claim_beside(network: &OutputFile) -> Result<Option<OutputFile>> {
        let path = network.real_path().map(|_| network.path().with_added_extension("checkpoint"));
        let is_checkpoint = |start: &str| start.as_bytes().starts_with(&SEAL.signature);
        path.map(|path| OutputFile::claim(&path)?.unless_foreign(is_checkpoint)).transpose()
    }

    pub fn save(&self, descent: &Descent, losses: &Losses) -> Result<()> {
        let floats = [&descent.model.values, &descent.momentum, &descent.squares, losses.as_flattened()];
        let words = floats.into_iter().flatten().map(|float| float.to_bits());
        let words = [self.fingerprint, descent.steps].into_iter().chain(words);
        self.file.write(SEAL.wrap(words.flat_map(u32::to_le_bytes)))
    }

    /// Brings a new descent to where the file's had come, if there is a file.
    pub fn resume(&self, descent: &mut Descent, rounds: usize) -> Result<Losses> {
        let (path, mut losses) = (self.file.path(), Losses::new());
        resume::take_up(path, "rounds", VERSION, || {
            if path.exists() {
                losses = restore(&SEAL.read(path)?, self.fingerprint, descent)?;
            }
            // The first loss is that of the start. No search takes part, so any version may go on.
            let done = losses.len().saturating_sub(1);
            Ok(Stored { version: None, done, left: rounds.saturating_sub(done) })
        })?;
        Ok(losses)
    }

    pub fn remove(self) -> Result<()> {
        let path = self.file.path();
        std::fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))
    }
}

/// `data` has hashed the samples.
pub fn fingerprint(method: &Method, data: crc32fast::Hasher) -> u32 {
    // Foresight has changed the samples, so their hash covers it.
    let Method { width, start, rounds, batch, rate, target, foresight: _, mirrors, hold_out, seed } = method;
    let Target { result_share, largest_miss } = target;
    let fingerprint = Fingerprint::default()
        .with("data", data.finalize())
        .with("width", width)
        .with_each("from", start.iter().flat_map(|start| start.values()))
        .with("rounds", rounds)
        .with("batch", batch)
        .with("rate", rate)
        .with("result_share", result_share)
        .with("largest_miss", largest_miss)
        .with("mirrors", mirrors)
        .with("hold_out", hold_out)
        .with("seed", seed);
    fingerprint.digest() as u32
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
