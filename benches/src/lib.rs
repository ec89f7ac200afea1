//! What the benchmarks share: the programs that Plywire is measured beside, and their rates.

mod engine;
mod perft;
mod plywire;
mod rate;

pub use engine::{engine_search, find_engine};
pub use perft::shakmaty_perft;
pub use plywire::Plywire;
pub use rate::{Work, spread};

/// A middlegame without castling rights, so that the chip and `shakmaty` count the same lines.
pub const MIDDLEGAME: &str = "r1b2rk1/2q1bppp/p1np1n2/1p2p3/3PP3/5N1P/PPBN1PP1/R1BQR1K1 w - - 1 14";
