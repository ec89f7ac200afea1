//! A cycle-counted model of a single-chip chess move generator with its search engine, and the link to it.
//!
//! A [`Chip`] takes [`Frame`]s and answers with frames. Its 8x8 array gives one move at a time, its
//! controller searches to a fixed depth, and every state that the controller enters is charged to a
//! [`Ledger`]. A [`Rack`] connects a host to one chip or many.
//!
//! The chip knows the moves of the pieces, en passant and promotion. It has no game history, no move
//! counters and no two-piece king move: those rules belong to the host.

#![deny(missing_docs)]

mod array;
mod board;
mod chip;
mod clock;
mod depth;
mod engine;
pub mod evaluation;
mod fittings;
mod frame;
mod generator;
mod ledger;
mod link;
mod memory;
mod model;
mod moves;
mod piece;
mod probe;
pub mod pruning;
mod recapture;
pub mod rtl;
mod score;
mod see;
mod settings;
mod square;

pub use array::with_best_instructions;
pub use board::{Board, BoardError};
pub use chip::{Chip, ChipFailure, ChipModel, Supervisor};
pub use depth::{Depth, MAX_PLY};
pub use frame::{Ending, Frame, FrameError, Job, Reply, Request};
pub use ledger::{Counters, CycleTable, Cycles, Ledger, State};
pub use link::{Backend, BuildChip, Interrupt, LinkError, Rack, Simulator};
pub(crate) use memory::Memory;
pub use model::Model;
pub use moves::MoveCode;
pub use piece::{Color, Role};
pub use probe::{LookUp, Reason, Signals};
pub use recapture::{CaptureTrail, Recapture, RecaptureRule, RecaptureTest};
pub use score::{Bound, Score, Window};
pub use see::see;
pub use settings::{Masking, Settings, Switches};
pub use square::Square;
