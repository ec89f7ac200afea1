//! Plywire's host: the tree search, the hand-over to chips, and simulated time.
//!
//! A [`Machine`] describes host, link and chips. A [`Searcher`] is that machine at work: give it a [`Game`]
//! and [`Limits`], and it returns an [`Outcome`] with the best line and the [`Statistics`] of every part.
//! The host knows all the rules of chess. This crate reads and writes nothing.

#![deny(missing_docs)]

mod audit;
mod deepening;
mod endings;
mod game;
mod hardware;
mod legal_moves;
mod limits;
mod machine;
mod outcome;
mod precomputation;
mod searcher;
mod statistics;
mod table;
mod tablebase;
mod time;
mod trace;
mod translate;
mod tree;
mod watcher;

pub use audit::{Audit, Cause, Finding};
pub use endings::Ranking;
use game::FIFTY_MOVES;
pub use game::Game;
pub use limits::{Limits, MAX_DEPTH};
pub use machine::{
    ChipKeys, EvaluationKeys, EvaluationKind, GradeKeys, Handoff, HostKeys, KeepFromChip, Key, KeyError,
    LearningKeys, LinkKeys, Machine, Parallel, Research, SearchKeys, Singular, ThinkingClock, Value,
};
pub use outcome::{Line, Outcome, SearchError};
pub use searcher::{STACK_BYTES, Searcher};
pub use statistics::{Loading, Part, Statistics};
pub use tablebase::{Distance, Tablebase, Verdict};
pub use time::SimTime;
pub use trace::{Branch, Extension, Settled, Span, Trace, TracedJob, TracedNode, TracedRequest, Track};
pub use translate::chip_board;
pub use watcher::Watcher;
