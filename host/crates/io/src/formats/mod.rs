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

pub use digest::digest;
pub use skipping::{Entry, Skipped, Skipping, WARNINGS};
