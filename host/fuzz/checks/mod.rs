//! What the targets in `host/fuzz` do with their bytes. A reader may refuse them, but what it accepts must be
//! sound, and each function panics where it is not.

mod binary;
mod text;

pub use binary::{book, frames, network};
pub use text::{epd, pgn, uci, weights};
