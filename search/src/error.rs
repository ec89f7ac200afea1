//! Why a search gave no result.

use chipsim::LinkError;

use crate::{KeyError, LoadError};

/// Why a machine could not be built, or a search finished.
#[derive(Debug, thiserror::Error)]
pub enum SearchError {
    /// A key of the machine is out of range.
    #[error(transparent)]
    Machine(#[from] KeyError),
    /// A preset or its weights are not built in.
    #[error(transparent)]
    Load(#[from] LoadError),
    /// The computer refused memory.
    #[error("not enough memory for {0}")]
    Memory(String),
    /// With `handoff = "moves"`, the chip's moves were not those of the rules.
    #[error("the chip {fault} in the position {fen}")]
    ChipMoves {
        /// The move that it gave or left out.
        fault: String,
        /// The position.
        fen: String,
    },
    /// A chip or its thread failed.
    #[error(transparent)]
    Link(#[from] LinkError),
}
