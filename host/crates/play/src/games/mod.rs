//! Games between two machines, or a machine and any UCI engine, and what they say about strength.
//!
//! Describe a [`Match`], and [`play`] gives its [`Report`].

pub mod claims;
mod contestant;
mod control;
mod engine;
mod game_runner;
mod openings;
mod plan;
mod record;
pub mod referee;
mod report;
mod runner;
mod shards;
mod simulated;
mod statistics;
pub mod suite;

pub use control::{Control, TimeControl, parse_seconds, parse_seconds_or_zero};
pub use openings::Openings;
pub use plan::{Clock, MAX_GAMES, Match, Mover, Side};
pub use referee::{Adjudication, play_out};
pub use report::Report;
pub use runner::{play, play_until};
pub use shards::merge;
pub use statistics::{EloModel, Pentanomial, Sprt};
