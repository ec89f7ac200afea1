//! Strands as coroutines, taking turns in simulated time.
//!
//! A machine has as many *slots* as it can have jobs out, or without chips as it has processors. A strand
//! holds one unless it is parked at a split, and a cancelled job holds one until its reply is back. New strands
//! are started only into free slots, so the search speculates no more than the hardware asks for.

use std::cell::{RefCell, RefMut};
use std::collections::BTreeSet;
use std::rc::Rc;

use chipsim::{Job, Reply};
use corosensei::Coroutine;
use corosensei::stack::DefaultStack;

use super::split::SplitPriority;
use super::{Host, Path, Searched, Strand};
use crate::hardware::{Halt, News, StrandId, Ticket};
use crate::{SearchError, SimTime};

pub(super) const MAIN: StrandId = StrandId(0);
/// Only the pages that a strand touches are ever real memory.
const STRAND_STACK_BYTES: usize = 2 << 20;

#[derive(Clone, Copy, Default)]
enum Waiting {
    /// It is running, or an event will wake it.
    #[default]
    No,
    ForJob(Ticket),
    /// It is parked at a split, and wants a slot if it has moves left.
    AtSplit(Option<SplitPriority>),
}

#[derive(Default)]
struct Task {
    coroutine: Option<Coroutine<(), (), (), DefaultStack>>,
    waiting: Waiting,
    is_cancelled: bool,
    reply: Option<Reply>,
}

pub(super) struct Scheduler {
    tasks: Vec<Task>,
    unused: Vec<StrandId>,
    slots: usize,
    held: usize,
    wanting: BTreeSet<(SplitPriority, StrandId)>,
}

impl Scheduler {
    pub fn new(slots: usize) -> Scheduler {
        Scheduler {
            tasks: vec![Task::default()],
            unused: Vec::new(),
            slots,
            held: 1,
            wanting: BTreeSet::new(),
        }
    }
}

impl Host {
    fn scheduler(&self) -> RefMut<'_, Scheduler> {
        self.scheduler.as_ref().map(RefCell::borrow_mut).expect("only a parallel search has strands")
    }

    /// Whether a running strand may start another, by giving up its own slot if need be.
    pub(super) fn has_slot_for(&self, priority: SplitPriority) -> bool {
        let scheduler = self.scheduler();
        scheduler.held <= scheduler.slots
            && scheduler.wanting.first().is_none_or(|&(other, _)| priority <= other)
    }

    /// Wakes a strand if it is parked.
    pub(super) fn unpark(&self, id: StrandId) {
        let mut scheduler = self.scheduler();
        if let Waiting::AtSplit(priority) = scheduler.tasks[id.0].waiting {
            if let Some(priority) = priority {
                scheduler.wanting.remove(&(priority, id));
            }
            scheduler.tasks[id.0].waiting = Waiting::No;
            scheduler.held += 1;
            self.hardware.borrow_mut().wake(id);
        }
    }

    /// Makes a strand unwind when it next runs, and calls its job off.
    pub(super) fn cancel(&self, id: StrandId) {
        self.unpark(id);
        let mut scheduler = self.scheduler();
        scheduler.tasks[id.0].is_cancelled = true;
        if let Waiting::ForJob(ticket) = std::mem::take(&mut scheduler.tasks[id.0].waiting) {
            scheduler.held += 1;
            let mut hardware = self.hardware.borrow_mut();
            hardware.cancel(ticket);
            hardware.wake(id);
        }
    }

    /// Gives a slot up, and wakes the most urgent split if that leaves one free.
    fn release_slot(&self) {
        let mut scheduler = self.scheduler();
        scheduler.held -= 1;
        let next = scheduler.wanting.first().copied().filter(|_| scheduler.held < scheduler.slots);
        drop(scheduler);
        if let Some((_, id)) = next {
            self.unpark(id);
        }
    }

    /// Runs the other strands until it is the main one's turn.
    fn run_others(&self) -> Searched<()> {
        loop {
            let news = self.hardware.borrow_mut().next_news()?;
            let id = match news {
                News::Wake(id) => id,
                News::Reply(None, _) => {
                    self.release_slot();
                    continue;
                }
                News::Reply(Some(id), reply) => {
                    let task = &mut self.scheduler().tasks[id.0];
                    (task.waiting, task.reply) = (Waiting::No, Some(reply));
                    id
                }
            };
            if id == MAIN {
                return Ok(());
            }
            self.resume(id);
        }
    }

    fn resume(&self, id: StrandId) {
        let Some(mut coroutine) = self.scheduler().tasks[id.0].coroutine.take() else { return };
        coroutine.resume(());
        if coroutine.done() {
            self.hardware.borrow_mut().stacks().push(coroutine.into_stack());
            self.scheduler().unused.push(id);
            self.release_slot();
        } else {
            self.scheduler().tasks[id.0].coroutine = Some(coroutine);
        }
    }
}

impl Strand<'_> {
    /// Spends the host time that the strand has used. In a parallel search it queues for a processor.
    #[inline]
    pub fn spend_work(&mut self) -> Searched<()> {
        let work = std::mem::take(&mut self.work);
        if work == SimTime::ZERO {
            Ok(())
        } else if self.host.scheduler.is_none() {
            self.host.hardware.borrow_mut().work_alone(work)
        } else {
            self.host.hardware.borrow_mut().work(self.id, work);
            self.wait()
        }
    }

    pub(super) fn wait_for_job(&mut self, job: Job) -> Searched<Reply> {
        let ticket = self.host.hardware.borrow_mut().send_job(self.id, job)?;
        self.record_job(ticket.chip as usize);
        self.host.scheduler().tasks[self.id.0].waiting = Waiting::ForJob(ticket);
        self.wait()?;
        self.host.scheduler().tasks[self.id.0].reply.take().ok_or(Halt::Cancelled)
    }

    /// Sleeps until a child is done or, given a priority, until a slot is free.
    pub(super) fn park(&mut self, priority: Option<SplitPriority>) -> Searched<()> {
        let mut scheduler = self.host.scheduler();
        scheduler.tasks[self.id.0].waiting = Waiting::AtSplit(priority);
        scheduler.wanting.extend(priority.map(|priority| (priority, self.id)));
        drop(scheduler);
        self.host.release_slot();
        self.wait()
    }

    fn wait(&mut self) -> Searched<()> {
        match self.yielder {
            Some(yielder) => yielder.suspend(()),
            None => self.host.run_others()?,
        }
        self.check_cancelled()
    }

    pub(super) fn check_cancelled(&self) -> Searched<()> {
        if self.host.scheduler().tasks[self.id.0].is_cancelled { Err(Halt::Cancelled) } else { Ok(()) }
    }

    /// Starts a strand on `path`. It takes over this one's unspent work.
    pub(super) fn spawn(
        &mut self,
        path: Path,
        body: impl FnOnce(&mut Strand) + 'static,
    ) -> Searched<StrandId> {
        let spare = self.host.hardware.borrow_mut().stacks().pop();
        let refused =
            |_| Halt::Failed(Box::new(SearchError::Memory("another line of the parallel search".into())));
        let stack = spare.map_or_else(|| DefaultStack::new(STRAND_STACK_BYTES), Ok).map_err(refused)?;
        let mut scheduler = self.host.scheduler();
        let id = scheduler.unused.pop().unwrap_or_else(|| {
            scheduler.tasks.push(Task::default());
            StrandId(scheduler.tasks.len() - 1)
        });
        let (host, work) = (Rc::clone(self.host), std::mem::take(&mut self.work));
        let recording = self.recording;
        let coroutine = Coroutine::with_stack(stack, move |yielder, ()| {
            body(&mut Strand { id, yielder: Some(yielder), work, recording, ..Strand::main(&host, path) });
        });
        scheduler.tasks[id.0] = Task { coroutine: Some(coroutine), ..Task::default() };
        scheduler.held += 1;
        self.host.hardware.borrow_mut().wake(id);
        Ok(id)
    }

    /// Ends the search: stops the chips at this moment, and unwinds every other strand.
    pub fn finish(self) -> Result<(), SearchError> {
        let stopped = self.host.hardware.borrow_mut().stop(self.work);
        if self.host.scheduler.is_some() {
            let mut scheduler = self.host.scheduler();
            scheduler.wanting.clear();
            for task in &mut scheduler.tasks {
                (task.waiting, task.is_cancelled) = (Waiting::No, true);
            }
            let strands = scheduler.tasks.len();
            // Every strand gives a slot back as it ends, the parked ones too.
            scheduler.held = strands;
            drop(scheduler);
            (0..strands).for_each(|id| self.host.resume(StrandId(id)));
        }
        Ok(stopped?)
    }
}
