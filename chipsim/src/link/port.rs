//! The link to a single chip.

use std::thread::JoinHandle;

use crossbeam::channel::{Receiver, Sender, bounded, select_biased};

use super::{Interrupt, LinkError, Simulator, spawn};
use crate::{Chip, Counters, Frame, FrameError, Settings};

/// The host sends no more than this many frames ahead of the chip.
const CAPACITY: usize = 4;

/// The simulator's own lines to a chip's thread. They are no part of the machine.
enum Control {
    Watch(Interrupt),
    ReadCounters,
}

type Answer = Result<Frame, FrameError>;

/// The chip's end of the link.
struct Socket {
    chip: Chip,
    interrupt: Interrupt,
    requests: Receiver<Frame>,
    replies: Sender<Answer>,
}

impl Socket {
    fn serve(&mut self, frame: &Frame) {
        let interrupt = &self.interrupt;
        if let Some(answer) = self.chip.receive(frame, &mut |_| !interrupt.is_due()).transpose() {
            // If the host is gone, so is the need for an answer.
            let _ = self.replies.send(answer);
        }
    }

    /// Serves until the host hangs up. The host's controls come only when it has no frame under way.
    fn run(mut self, controls: &Receiver<Control>, readings: &Sender<Counters>, mut frames_left: u64) {
        loop {
            select_biased! {
                recv(self.requests) -> frame => match frame {
                    Ok(frame) if frames_left > 0 => {
                        frames_left -= 1;
                        self.serve(&frame);
                    }
                    _ => return,
                },
                recv(controls) -> control => match control {
                    Ok(Control::Watch(interrupt)) => self.interrupt = interrupt,
                    Ok(Control::ReadCounters) => {
                        while let Ok(frame) = self.requests.try_recv() {
                            self.serve(&frame);
                        }
                        let _ = readings.send(self.chip.take_counters());
                    }
                    Err(_) => return,
                },
            }
        }
    }
}

enum FarEnd {
    Inline(Box<Socket>),
    Thread { controls: Sender<Control>, readings: Receiver<Counters>, _thread: JoinHandle<()> },
}

/// The host's end of the link to one chip. A chip's thread ends when this is dropped.
pub struct Port {
    requests: Sender<Frame>,
    replies: Receiver<Answer>,
    far_end: FarEnd,
}

impl Port {
    /// Connects a new chip.
    ///
    /// # Errors
    /// If its thread cannot be started.
    pub fn new(settings: Settings, simulator: Simulator) -> Result<Port, LinkError> {
        let ((requests, chip_requests), (chip_replies, replies)) = (bounded(CAPACITY), bounded(CAPACITY));
        let chip = Chip::new(settings, simulator.model);
        let socket =
            Socket { chip, interrupt: Interrupt::default(), requests: chip_requests, replies: chip_replies };
        let far_end = if simulator.threads == 0 {
            FarEnd::Inline(Box::new(socket))
        } else {
            // With no room in the channel, a control has been taken by the time that it is sent.
            let ((controls, chip_controls), (chip_readings, readings)) = (bounded(0), bounded(1));
            let frames = simulator.dies_after.unwrap_or(u64::MAX);
            let thread = spawn(move || socket.run(&chip_controls, &chip_readings, frames))?;
            FarEnd::Thread { controls, readings, _thread: thread }
        };
        Ok(Port { requests, replies, far_end })
    }

    /// Lets `interrupt` stop the jobs that follow.
    ///
    /// # Errors
    /// If the chip's thread has died.
    pub fn watch(&mut self, interrupt: Interrupt) -> Result<(), LinkError> {
        match &mut self.far_end {
            FarEnd::Inline(socket) => socket.interrupt = interrupt,
            FarEnd::Thread { controls, .. } => {
                controls.send(Control::Watch(interrupt)).or(Err(LinkError::ThreadDied))?
            }
        }
        Ok(())
    }

    /// Sends a frame that has no reply.
    ///
    /// # Errors
    /// If the chip's thread has died.
    #[inline]
    pub fn send(&mut self, frame: Frame) -> Result<(), LinkError> {
        self.requests.send(frame).or(Err(LinkError::ThreadDied))?;
        if let FarEnd::Inline(socket) = &mut self.far_end {
            let frame = socket.requests.try_recv().or(Err(LinkError::ThreadDied))?;
            socket.serve(&frame);
        }
        Ok(())
    }

    /// Sends a job or a request for a move, and waits for the reply.
    ///
    /// # Errors
    /// If the chip has refused this frame or an earlier one, or its thread has died.
    #[inline]
    pub fn ask(&mut self, frame: Frame) -> Result<Frame, LinkError> {
        self.send(frame)?;
        Ok(self.replies.recv().or(Err(LinkError::ThreadDied))??)
    }

    /// Reads the chip's counters, and sets them to zero.
    ///
    /// # Errors
    /// If the chip's thread has died.
    pub fn take_counters(&mut self) -> Result<Counters, LinkError> {
        match &mut self.far_end {
            FarEnd::Inline(socket) => Ok(socket.chip.take_counters()),
            FarEnd::Thread { controls, readings, .. } => {
                controls.send(Control::ReadCounters).or(Err(LinkError::ThreadDied))?;
                readings.recv().or(Err(LinkError::ThreadDied))
            }
        }
    }
}
