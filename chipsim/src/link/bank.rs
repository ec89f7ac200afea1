//! The link to many chips, as programs written for version 0.1 know it: the caller keeps each chip's
//! [`Memory`], which travels with the job.
#![expect(deprecated, reason = "this is the deprecated types' own file")]

use std::sync::Arc;

use crossbeam::channel::{Receiver, Sender, unbounded};

use super::{Interrupt, LinkError, Progress, Simulator, spawn};
use crate::{Chip, Counters, Frame, Memory, Settings};

/// A job that has been run.
#[derive(Debug)]
#[non_exhaustive]
#[deprecated(note = "use a `Rack`, whose chips keep their own memory")]
pub struct Finished {
    /// The number that it was started with.
    pub ticket: u64,
    /// The reply frame.
    pub reply: Frame,
    /// What this job alone added to the counters.
    pub counters: Counters,
    /// The chip's memory afterwards.
    pub memory: Memory,
}

struct Task {
    ticket: u64,
    frame: Frame,
    memory: Memory,
    progress: Arc<Progress>,
}

/// `None` says that a job has passed the cycle that the host waits for.
type News = Result<Option<Box<Finished>>, LinkError>;

struct Worker {
    chip: Chip,
    interrupt: Interrupt,
    tasks: Receiver<Box<Task>>,
    news: Sender<News>,
}

impl Worker {
    fn run(&mut self, task: Task) -> News {
        let progress = &task.progress;
        if progress.is_abandoned() {
            return Ok(None);
        }
        self.chip.replace_memory(task.memory);
        let mut supervise = |cycles| {
            if progress.publish(cycles) {
                let _ = self.news.send(Ok(None));
            }
            !progress.is_abandoned() && !self.interrupt.is_due()
        };
        let reply = self.chip.receive(&task.frame, &mut supervise)?.ok_or(crate::FrameError::Kind)?;
        let (counters, memory) = (self.chip.take_counters(), self.chip.memory().clone());
        Ok(Some(Box::new(Finished { ticket: task.ticket, reply, counters, memory })))
    }

    fn serve(mut self, jobs: u64) {
        for _ in 0..jobs {
            let Ok(task) = self.tasks.recv() else { return };
            let news = self.run(*task);
            let _ = self.news.send(news);
        }
    }
}

/// However a worker ends, a panic included, a host that still listens hears of it.
impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.news.send(Err(LinkError::ThreadDied));
    }
}

/// The host's end of the links to any number of like chips. Their threads end when this is dropped.
#[deprecated(note = "use a `Rack`, whose chips keep their own memory")]
pub struct Bank {
    tasks: Sender<Box<Task>>,
    news: Receiver<News>,
    /// The chip on the host's thread, if there is no other thread.
    own: Option<Worker>,
}

impl Bank {
    /// Builds the chips, and gives each the frames of `broadcast`.
    ///
    /// # Errors
    /// If a frame is refused, or a thread cannot be started.
    pub fn new(
        settings: Settings,
        simulator: Simulator,
        broadcast: &[Frame],
        interrupt: &Interrupt,
    ) -> Result<Bank, LinkError> {
        let ((tasks, queue), (reports, news)) = (unbounded(), unbounded());
        let worker = || -> Result<Worker, LinkError> {
            let mut chip = Chip::new(settings, simulator.model);
            for frame in broadcast {
                chip.receive(frame, &mut |_| true)?;
            }
            chip.take_counters();
            Ok(Worker { chip, interrupt: interrupt.clone(), tasks: queue.clone(), news: reports.clone() })
        };
        for _ in 0..simulator.threads {
            let worker = worker()?;
            spawn(move || worker.serve(simulator.lifetime()))?;
        }
        Ok(Bank { tasks, news, own: (simulator.threads == 0).then(worker).transpose()? })
    }

    /// Starts a job on a chip with this memory.
    pub fn start(&mut self, ticket: u64, frame: Frame, memory: Memory) -> Arc<Progress> {
        let progress = Arc::new(Progress::new());
        // If every worker is gone, `wait` says so.
        let _ = self.tasks.send(Box::new(Task { ticket, frame, memory, progress: Arc::clone(&progress) }));
        progress
    }

    /// Waits until a started job has finished, or has come further; only the first gives a value.
    ///
    /// # Errors
    /// If a chip refused its frame, or a thread has died.
    pub fn wait(&mut self) -> Result<Option<Box<Finished>>, LinkError> {
        if let Some(own) = &mut self.own
            && self.news.is_empty()
            && let Ok(task) = own.tasks.try_recv()
        {
            return own.run(*task);
        }
        self.news.recv().unwrap_or(Err(LinkError::ThreadDied))
    }
}
