//! The link to many chips.
//!
//! A job is a pure function of its frame and its chip's [`Memory`], so the memory travels with the job and
//! any thread can run any chip. The cost of simulating follows the jobs, not the number of chips.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};

use crossbeam::channel::{Receiver, Sender, unbounded};

use super::{Interrupt, LinkError, Simulator, spawn};
use crate::{Chip, Counters, Cycles, Frame, Memory, Settings};

/// How far a running job has come. Its thread publishes this, so the host need not wait for the end.
#[derive(Debug)]
pub struct Progress {
    cycles: AtomicU64,
    awaited: AtomicU64,
    is_abandoned: AtomicBool,
}

impl Progress {
    /// Whether the job is known to last longer than `cycles`. If not, [`Bank::wait`] returns once it is.
    pub fn has_passed(&self, cycles: Cycles) -> bool {
        if self.cycles.load(SeqCst) > cycles.0 {
            return true;
        }
        self.awaited.store(cycles.0, SeqCst);
        self.cycles.load(SeqCst) > cycles.0
    }

    /// Lets the job's thread drop it. What it then reports means nothing.
    pub fn abandon(&self) {
        self.is_abandoned.store(true, SeqCst);
    }

    /// Returns whether the host has been waiting for this.
    fn publish(&self, cycles: Cycles) -> bool {
        self.cycles.store(cycles.0, SeqCst);
        let awaited = self.awaited.load(SeqCst);
        cycles.0 > awaited && self.awaited.compare_exchange(awaited, u64::MAX, SeqCst, SeqCst).is_ok()
    }
}

/// A job that has been run.
#[derive(Debug)]
#[non_exhaustive]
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
        let Task { ticket, frame, memory, progress } = task;
        if progress.is_abandoned.load(SeqCst) {
            return Ok(None);
        }
        self.chip.replace_memory(memory);
        let mut supervise = |cycles| {
            if progress.publish(cycles) {
                let _ = self.news.send(Ok(None));
            }
            !progress.is_abandoned.load(SeqCst) && !self.interrupt.is_due()
        };
        let reply = self.chip.receive(&frame, &mut supervise)?.ok_or(crate::FrameError::Kind)?;
        let (counters, memory) = (self.chip.take_counters(), self.chip.memory().clone());
        Ok(Some(Box::new(Finished { ticket, reply, counters, memory })))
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
pub struct Bank {
    tasks: Sender<Box<Task>>,
    news: Receiver<News>,
    inline: Option<Worker>,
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
            Ok(Worker { chip, interrupt: interrupt.clone(), tasks: queue.clone(), news: reports.clone() })
        };
        for _ in 0..simulator.threads {
            let worker = worker()?;
            spawn(move || worker.serve(simulator.dies_after.unwrap_or(u64::MAX)))?;
        }
        let inline = (simulator.threads == 0).then(worker).transpose()?;
        Ok(Bank { tasks, news, inline })
    }

    /// Starts a job on a chip with this memory.
    pub fn start(&mut self, ticket: u64, frame: Frame, memory: Memory) -> Arc<Progress> {
        let progress = Arc::new(Progress {
            cycles: 0.into(),
            awaited: u64::MAX.into(),
            is_abandoned: AtomicBool::new(false),
        });
        // If every worker is gone, `wait` says so.
        let _ = self.tasks.send(Box::new(Task { ticket, frame, memory, progress: Arc::clone(&progress) }));
        progress
    }

    /// Waits until a started job has finished, or has come further; only the first gives a value.
    ///
    /// # Errors
    /// If a chip refused its frame, or a thread has died.
    pub fn wait(&mut self) -> Result<Option<Box<Finished>>, LinkError> {
        let Some(worker) = &mut self.inline else {
            return self.news.recv().unwrap_or(Err(LinkError::ThreadDied));
        };
        let task = worker.tasks.try_recv().or(Err(LinkError::ThreadDied))?;
        let news = worker.run(*task);
        self.news.try_iter().for_each(drop);
        news
    }
}
