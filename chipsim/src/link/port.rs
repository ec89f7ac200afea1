//! A rack of one chip, as programs written for version 0.1 know it.
#![expect(deprecated, reason = "this is the deprecated type's own file")]

use std::collections::VecDeque;

use super::{Interrupt, LinkError, Rack, Simulator};
use crate::{Counters, Frame, FrameError, Settings};

/// The host's end of the link to one chip. A chip's thread ends when this is dropped.
#[deprecated(note = "use a `Rack` of one chip")]
pub struct Port {
    rack: Rack,
    unread: VecDeque<Frame>,
}

impl Port {
    /// Connects a new chip.
    ///
    /// # Errors
    /// If its thread cannot be started.
    pub fn new(settings: Settings, simulator: Simulator) -> Result<Port, LinkError> {
        Ok(Port { rack: Rack::new(1, &settings, simulator)?, unread: VecDeque::new() })
    }

    /// Lets `interrupt` stop the jobs that follow.
    ///
    /// # Errors
    /// If the chip's thread has died.
    pub fn watch(&mut self, interrupt: Interrupt) -> Result<(), LinkError> {
        self.rack.check()?;
        self.rack.watch(&interrupt);
        Ok(())
    }

    /// Sends a frame that has no reply.
    ///
    /// # Errors
    /// If the chip's thread has died.
    pub fn send(&mut self, frame: Frame) -> Result<(), LinkError> {
        self.rack.check()?;
        self.unread.extend(self.rack.ask(frame)?.0);
        Ok(())
    }

    /// Sends a job or a request for a move, and waits for the reply.
    ///
    /// # Errors
    /// If the chip has refused this frame or an earlier one, or its thread has died.
    pub fn ask(&mut self, frame: Frame) -> Result<Frame, LinkError> {
        self.send(frame)?;
        let answer = self.unread.pop_front().ok_or(FrameError::Kind)?;
        answer.refusal().map_or(Ok(answer), |cause| Err(cause.into()))
    }

    /// Reads the chip's counters, and sets them to zero.
    ///
    /// # Errors
    /// If the chip's thread has died.
    pub fn take_counters(&mut self) -> Result<Counters, LinkError> {
        self.rack.check()?;
        self.rack.take_counters()
    }
}
