//! The one way in and out for each file format.
//!
//! Readers stream, and what they cannot read they hand back as [`Skipped`], with its line and cause. What they
//! drop from a record in order to read it gets a warning.

pub mod compression;
pub mod detect;
mod digest;
pub mod epd;
pub mod escape;
pub mod fen;
pub mod moves;
pub mod pgn;
pub mod positions;
pub mod scored_games;
pub mod sealed;
mod skipping;
pub mod text;

use serde::Serialize;

pub use digest::digest;
pub use skipping::Skipping;

/// A record that could not be read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("line {line}: {reason}")]
pub struct Skipped {
    pub line: usize,
    pub reason: String,
}

impl Skipped {
    fn new(line: usize, cause: &anyhow::Error) -> Self {
        Self { line, reason: format!("{cause:#}") }
    }
}

/// One record of a file, or why it was passed over.
pub type Entry<T> = Result<T, Skipped>;
