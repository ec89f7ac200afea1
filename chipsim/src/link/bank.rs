//! The link to many chips.
//!
//! A job is a pure function of its frame and its chip's [`Memory`], so the memory travels with the job and
//! any thread can run any chip. The cost of simulating follows the jobs, not the number of chips.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::time::{Duration, Instant};

use crossbeam::channel::{Receiver, RecvError, Sender, unbounded};

use super::{Interrupt, LinkError, Simulator, spawn};
use crate::{Chip, Counters, Cycles, Frame, Memory, Settings};

const ENDLESS: Cycles = Cycles(u64::MAX);
/// The beginning of a long job is run twice, so a longer beginning buys more backlog with more waste.
const BEGINNINGS_IN_USUAL_JOB: u64 = 4;
const MEAN_OF_JOBS: u64 = 256;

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
        self.cycles.fetch_max(cycles.0, SeqCst);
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
    /// Runs a job, but gives it up once it has passed `patience` cycles.
    fn run(&mut self, task: &Task, patience: Cycles) -> News {
        let progress = &task.progress;
        if progress.is_abandoned.load(SeqCst) {
            return Ok(None);
        }
        self.chip.replace_memory(task.memory.clone());
        let mut gave_up = false;
        let mut supervise = |cycles| {
            if progress.publish(cycles) {
                let _ = self.news.send(Ok(None));
            }
            gave_up = cycles > patience;
            !gave_up && !progress.is_abandoned.load(SeqCst) && !self.interrupt.is_due()
        };
        let reply = self.chip.receive(&task.frame, &mut supervise)?.ok_or(crate::FrameError::Kind)?;
        let counters = self.chip.take_counters();
        Ok((!gave_up).then(|| {
            Box::new(Finished { ticket: task.ticket, reply, counters, memory: self.chip.memory().clone() })
        }))
    }

    fn serve(mut self, jobs: u64) {
        for _ in 0..jobs {
            let Ok(task) = receive_eagerly(&self.tasks) else { return };
            let news = self.run(&task, ENDLESS);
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

/// Waking a thread takes longer than most jobs do, so it polls for a while before it sleeps.
fn receive_eagerly<T>(channel: &Receiver<T>) -> Result<T, RecvError> {
    const POLLING: Duration = Duration::from_micros(300);
    let started = Instant::now();
    while channel.is_empty() && started.elapsed() < POLLING {
        std::thread::yield_now();
    }
    channel.recv()
}

/// The host's end of the links to any number of like chips. Their threads end when this is dropped.
///
/// With several threads, the host's is one of them. It runs the beginning of every job itself. Most jobs end
/// there; the rest are then known to last a while, so the host goes on and a backlog builds up for the others.
pub struct Bank {
    tasks: Sender<Box<Task>>,
    news: Receiver<News>,
    /// The chip on the host's thread.
    own: Option<Worker>,
    shares_work: bool,
    /// Jobs that ended in their beginning.
    short_jobs: VecDeque<News>,
    /// A moving mean of the jobs' cycles.
    usual_cycles: u64,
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
        let shares_work = simulator.threads > 1;
        for _ in usize::from(shares_work)..simulator.threads {
            let worker = worker()?;
            spawn(move || worker.serve(simulator.dies_after.unwrap_or(u64::MAX)))?;
        }
        let own = (simulator.threads != 1).then(worker).transpose()?;
        Ok(Bank { tasks, news, own, shares_work, short_jobs: VecDeque::new(), usual_cycles: 0 })
    }

    /// Starts a job on a chip with this memory.
    pub fn start(&mut self, ticket: u64, frame: Frame, memory: Memory) -> Arc<Progress> {
        let progress = Arc::new(Progress {
            cycles: 0.into(),
            awaited: u64::MAX.into(),
            is_abandoned: AtomicBool::new(false),
        });
        let task = Box::new(Task { ticket, frame, memory, progress: Arc::clone(&progress) });
        let beginning = Cycles(self.usual_cycles / BEGINNINGS_IN_USUAL_JOB);
        match self.own.as_mut().filter(|_| self.shares_work).map_or(Ok(None), |own| own.run(&task, beginning))
        {
            // If every worker is gone, `wait` says so.
            Ok(None) => drop(self.tasks.send(task)),
            ended => self.short_jobs.push_back(ended),
        }
        progress
    }

    /// Waits until a started job has finished, or has come further; only the first gives a value.
    ///
    /// # Errors
    /// If a chip refused its frame, or a thread has died.
    pub fn wait(&mut self) -> Result<Option<Box<Finished>>, LinkError> {
        let news = self.short_jobs.pop_front().or_else(|| self.news.try_recv().ok());
        let finished = news.unwrap_or_else(|| self.work_or_wait())?;
        if let Some(finished) = &finished {
            self.usual_cycles =
                (self.usual_cycles * (MEAN_OF_JOBS - 1) + finished.counters.ledger.total().0) / MEAN_OF_JOBS;
        }
        Ok(finished)
    }

    fn work_or_wait(&mut self) -> News {
        if let Some(own) = &mut self.own
            && let Ok(task) = own.tasks.try_recv()
        {
            return own.run(&task, ENDLESS);
        }
        receive_eagerly(&self.news).unwrap_or(Err(LinkError::ThreadDied))
    }
}
