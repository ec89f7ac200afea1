//! The chips' end of the channels: a thread that runs whichever chip has a frame waiting.

use std::sync::Arc;
use std::thread::Builder;

use crossbeam::channel::{Receiver, Sender, select_biased, unbounded};

use super::socket::{self, Socket};
use super::{LinkError, poll_briefly};
use crate::chip::{Chip, ChipModel};
use crate::clock::Cycles;
use crate::frame::Frame;

pub(super) const ENDLESS: Cycles = Cycles(u64::MAX);
const STACK_BYTES: usize = 8 << 20;

/// A frame for a chip. The socket goes with it, so one thread at a time runs a chip.
pub(super) struct Task {
    pub socket: Box<Socket>,
    pub frame: Frame,
    /// For a cancel, the cycle of the last job in which it arrives.
    pub cycle: Option<Cycles>,
}

pub(super) enum Report {
    Answered(Box<Socket>, Option<Frame>),
    /// A job has passed the cycle that the host waits for.
    Progressed,
    Failed(LinkError),
}

pub(super) struct Worker {
    /// What this thread lends to chips that are only a memory.
    pub logic: Option<Chip>,
    pub tasks: Receiver<Task>,
    pub reports: Sender<Report>,
    /// Whether anyone can be waiting while this thread runs.
    pub publishes: bool,
}

impl Worker {
    /// Runs a task and reports its answer. A job that outlasts `patience` is handed back unanswered.
    pub fn run(&mut self, mut task: Task, patience: Cycles) -> Option<Task> {
        let Socket { occupant, work, progress, interrupt, .. } = &mut *task.socket;
        work.root_ply = task.frame.job_ply().unwrap_or(work.root_ply);
        let mut gave_up = false;
        let mut supervise = |cycles| {
            if self.publishes && progress.publish(cycles) {
                let _ = self.reports.send(Report::Progressed);
            }
            gave_up = cycles > patience;
            !gave_up && !progress.is_abandoned() && !interrupt.is_due()
        };
        let answer = occupant.drive(self.logic.as_mut(), |chip| {
            let answer = match task.cycle {
                None => chip.answer(&task.frame, &mut supervise)?,
                Some(cycle) => chip.cancel_at(&task.frame, cycle, &mut supervise)?,
            };
            work.take_from(chip.counters());
            Ok(answer)
        });
        let report = match answer {
            Ok(_) if gave_up => return Some(task),
            Ok(answer) => Report::Answered(task.socket, answer),
            Err(error) => Report::Failed(error),
        };
        // If the host is gone, so is the need for an answer.
        let _ = self.reports.send(report);
        None
    }

    /// Serves on a thread of its own, and returns the channel for its loads.
    pub fn spawn(self) -> Result<Sender<Arc<[Frame]>>, LinkError> {
        let (sender, loads) = unbounded();
        Builder::new().name("chip".into()).stack_size(STACK_BYTES).spawn(move || self.serve(&loads))?;
        Ok(sender)
    }

    /// Serves until the host hangs up.
    fn serve(mut self, loads: &Receiver<Arc<[Frame]>>) {
        loop {
            poll_briefly(&self.tasks);
            select_biased! {
                recv(loads) -> frames => match frames {
                    Ok(frames) => self.load(&frames),
                    Err(_) => return,
                },
                recv(self.tasks) -> task => {
                    let Ok(task) = task else { return };
                    // A load that was sent before this task may have come since the last look.
                    loads.try_iter().for_each(|frames| self.load(&frames));
                    self.run(task, ENDLESS);
                }
            }
        }
    }

    /// The host's thread has the same frames, and it counts their cycles and hears of a refusal.
    fn load(&mut self, frames: &[Frame]) {
        if let Some(chip) = &mut self.logic {
            let _ = socket::load(chip, frames);
            chip.take_counters();
        }
    }
}

/// However a worker ends, a panic included, a host that still listens hears of it.
impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.reports.send(Report::Failed(LinkError::ThreadDied));
    }
}
