//! The channel between host and chips. Frames always cross it, whichever thread runs the chip.

mod bank;
mod interrupt;
mod port;

pub use bank::{Bank, Finished, Progress};
pub use interrupt::Interrupt;
pub use port::Port;

use crate::{FrameError, Model};

/// How chips are simulated. No result depends on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Simulator {
    /// The model of the array.
    pub model: Model,
    /// The threads that run chips. With none, the host's thread drains the channel and runs them inline.
    pub threads: usize,
    /// Fault injection: a chip thread dies when it is handed a frame after this many.
    pub dies_after: Option<u64>,
}

impl Simulator {
    /// Runs a model on so many threads of its own, or inline if that is zero.
    pub fn new(model: Model, threads: usize) -> Simulator {
        Simulator { model, threads, dies_after: None }
    }
}

/// Why the link gave no reply.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LinkError {
    /// A chip could not read a frame.
    #[error("a chip refused a frame: {0}")]
    Frame(#[from] FrameError),
    /// A chip's thread ended before its work did.
    #[error("a chip's thread died")]
    ThreadDied,
    /// The computer refused a thread.
    #[error("could not start a chip's thread: {0}")]
    Spawn(#[from] std::io::Error),
}

fn spawn(work: impl FnOnce() + Send + 'static) -> Result<std::thread::JoinHandle<()>, LinkError> {
    const STACK_BYTES: usize = 8 << 20;
    Ok(std::thread::Builder::new().name("chip".into()).stack_size(STACK_BYTES).spawn(work)?)
}
