//! The channel between host and chips. Frames always cross it, whichever thread runs the chip.

mod bank;
mod interrupt;
mod loopback;
mod pins;
mod port;
mod progress;
mod rack;
mod socket;
mod verilog;
mod work;
mod worker;

use std::time::{Duration, Instant};

use crossbeam::channel::Receiver;
pub use interrupt::Interrupt;
pub use progress::Progress;
pub use rack::Rack;
#[expect(deprecated, reason = "programs written for version 0.1 use them")]
pub use {bank::Bank, bank::Finished, port::Port};

use crate::{FrameError, Model};

/// How chips are simulated. No result depends on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Simulator {
    /// The model of the array.
    pub model: Model,
    /// Whether the chips are the [Verilog](crate::rtl) ones, each in a process of its own, in place of the model.
    pub rtl: bool,
    /// The threads that run chips. With none, the host's thread drains the channel and runs them inline.
    pub threads: usize,
    /// Fault injection: a chip thread dies after this many frames.
    #[doc(hidden)]
    #[deprecated(note = "a hook for Plywire's own tests")]
    pub dies_after: Option<u64>,
}

#[expect(deprecated, reason = "the hook is read here alone")]
impl Simulator {
    /// Runs a model on so many threads of its own, or inline if that is zero.
    pub fn new(model: Model, threads: usize) -> Simulator {
        Simulator { model, rtl: false, threads, dies_after: None }
    }

    /// The frames that a chip thread serves.
    fn lifetime(&self) -> u64 {
        self.dies_after.unwrap_or(u64::MAX)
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
    /// The Verilog chip could not be built, or has failed.
    #[error(transparent)]
    Rtl(#[from] crate::rtl::RtlError),
    /// The computer refused a thread.
    #[error("could not start a chip's thread: {0}")]
    Spawn(#[from] std::io::Error),
}

/// Waking a thread takes longer than most jobs do, so it polls for a while before it sleeps on a channel.
#[inline]
fn poll_briefly<T>(channel: &Receiver<T>) {
    const POLLING: Duration = Duration::from_micros(300);
    if channel.is_empty() {
        let started = Instant::now();
        while channel.is_empty() && started.elapsed() < POLLING {
            std::thread::yield_now();
        }
    }
}

fn spawn(work: impl FnOnce() + Send + 'static) -> Result<std::thread::JoinHandle<()>, LinkError> {
    const STACK_BYTES: usize = 8 << 20;
    Ok(std::thread::Builder::new().name("chip".into()).stack_size(STACK_BYTES).spawn(work)?)
}
