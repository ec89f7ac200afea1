//! Strands, taking turns in simulated time.
//!
//! A machine has as many *slots* as it can have jobs out, or without chips as it has processors. A strand
//! holds one unless it is parked at a split, and a cancelled job holds one until its reply is back. New strands
//! are started only into free slots, so the search speculates no more than the hardware asks for.

use std::cell::{RefCell, RefMut};
use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::rc::Rc;

use chipsim::{Job, Reply};

use super::split::SplitPriority;
use super::task::{Assignment, Body, Task};
use super::{Host, Searched, Strand};
use crate::hardware::{Halt, News, StrandId, Ticket};
use crate::{SearchError, SimTime};

pub(super) const MAIN: StrandId = StrandId(0);

#[derive(Clone, Copy, Default)]
enum Waiting {
    /// It is running, or an event will wake it.
    #[default]
    No,
    /// A processor is doing its work, after which its job is sent.
    ToSend,
    ForJob(Ticket),
    /// It is parked at a split, and wants a slot if it has moves left.
    AtSplit(Option<SplitPriority>),
}

/// How a strand stands with the scheduler.
#[derive(Default)]
struct Standing {
    /// Absent while the strand runs, and after its end.
    body: Option<Body>,
    waiting: Waiting,
    is_cancelled: bool,
    job: Option<Job>,
    reply: Option<Searched<Reply>>,
}

pub(super) struct Scheduler {
    standings: Vec<Standing>,
    unused: Vec<StrandId>,
    /// The tasks of strands that have ended, kept for their room.
    #[expect(clippy::vec_box, reason = "the boxes are what is kept")]
    spare: Vec<Box<Task>>,
    slots: usize,
    held: usize,
    wanting: BTreeSet<(SplitPriority, StrandId)>,
}

impl Scheduler {
    pub fn new(slots: usize) -> Scheduler {
        Scheduler {
            standings: vec![Standing::default()],
            unused: Vec::new(),
            spare: Vec::new(),
            slots,
            held: 1,
            wanting: BTreeSet::new(),
        }
    }

    #[inline]
    fn standing(&mut self, id: StrandId) -> &mut Standing {
        &mut self.standings[id.0 as usize]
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

    pub(super) fn has_idle_slot(&self) -> bool {
        let scheduler = self.scheduler();
        scheduler.held < scheduler.slots
    }

    /// Wakes a strand if it is parked.
    pub(super) fn unpark(&self, id: StrandId) {
        let mut scheduler = self.scheduler();
        if let Waiting::AtSplit(priority) = scheduler.standing(id).waiting {
            if let Some(priority) = priority {
                scheduler.wanting.remove(&(priority, id));
            }
            scheduler.standing(id).waiting = Waiting::No;
            scheduler.held += 1;
            self.hardware.borrow_mut().wake(id);
        }
    }

    /// Makes a strand unwind when it next runs, and calls its job off.
    pub(super) fn cancel(&self, id: StrandId) {
        self.unpark(id);
        let mut scheduler = self.scheduler();
        scheduler.standing(id).is_cancelled = true;
        if let Waiting::ForJob(ticket) = std::mem::take(&mut scheduler.standing(id).waiting) {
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
    fn run_others(self: &Rc<Host>) -> Searched<()> {
        loop {
            let news = self.hardware.borrow_mut().next_news()?;
            let id = match news {
                News::Wake(id) if self.sends_job_of(id) => continue,
                News::Wake(id) => id,
                News::Reply(None, _) => {
                    self.release_slot();
                    continue;
                }
                News::Reply(Some(id), reply) => {
                    let mut scheduler = self.scheduler();
                    let standing = scheduler.standing(id);
                    (standing.waiting, standing.reply) = (Waiting::No, Some(Ok(reply)));
                    id
                }
            };
            if id == MAIN {
                return Ok(());
            }
            self.resume(id);
        }
    }

    /// Sends the job that a strand has left, which spares it a turn. A failure takes the place of the reply.
    #[inline]
    fn sends_job_of(&self, id: StrandId) -> bool {
        let mut scheduler = self.scheduler();
        let standing = scheduler.standing(id);
        let (Waiting::ToSend, Some(job)) = (standing.waiting, &standing.job) else { return false };
        match self.hardware.borrow_mut().send_job(id, job) {
            Ok(ticket) => standing.waiting = Waiting::ForJob(ticket),
            Err(halt) => (standing.waiting, standing.reply) = (Waiting::No, Some(Err(halt))),
        }
        standing.reply.is_none()
    }

    fn resume(self: &Rc<Host>, id: StrandId) {
        let Some(body) = self.scheduler().standing(id).body.take() else { return };
        match body.resume(self, id) {
            ControlFlow::Continue(body) => self.scheduler().standing(id).body = Some(body),
            ControlFlow::Break(task) => {
                self.scheduler().spare.push(task);
                self.scheduler().unused.push(id);
                self.release_slot();
            }
        }
    }
}

impl Strand<'_> {
    /// Spends the host time that the strand has used. In a parallel search it queues for a processor.
    #[inline(always)]
    pub fn spend_work(&mut self) -> Searched<()> {
        let work = std::mem::take(&mut self.work);
        if work == SimTime::ZERO {
            Ok(())
        } else if self.host.scheduler.is_none() {
            self.host.hardware.borrow_mut().work_alone(work)
        } else {
            self.wait_for_processor(work)
        }
    }

    fn wait_for_processor(&mut self, work: SimTime) -> Searched<()> {
        self.host.hardware.borrow_mut().work(self.id, work);
        self.wait()
    }

    /// Gives a processor the strand's work, if it has any, and does not wait.
    pub(super) fn post_work(&mut self) -> bool {
        let work = std::mem::take(&mut self.work);
        if work > SimTime::ZERO {
            self.host.hardware.borrow_mut().work(self.id, work);
        }
        work > SimTime::ZERO
    }

    /// Has a job sent once the strand's work is done, and does not wait.
    #[inline]
    pub(super) fn post_job(&mut self, job: &Job) -> Searched<()> {
        if !self.post_work() {
            // With several threads, the chip may begin the job on this stack.
            return self.on_large_stack(|strand| strand.send_job(job));
        }
        let mut scheduler = self.host.scheduler();
        let standing = scheduler.standing(self.id);
        (standing.waiting, standing.job) = (Waiting::ToSend, Some(*job));
        Ok(())
    }

    fn send_job(&mut self, job: &Job) -> Searched<()> {
        let ticket = self.host.hardware.borrow_mut().send_job(self.id, job)?;
        self.record_job(ticket.chip as usize);
        self.host.scheduler().standing(self.id).waiting = Waiting::ForJob(ticket);
        Ok(())
    }

    #[inline]
    pub(super) fn collect_reply(&mut self) -> Searched<Reply> {
        self.host.scheduler().standing(self.id).reply.take().unwrap_or(Err(Halt::Cancelled))
    }

    pub(super) fn wait_for_job(&mut self, job: &Job) -> Searched<Reply> {
        if self.recording.node.is_some() {
            // The trace must hear which chip gets the job, so the strand sends it itself.
            self.spend_work()?;
        }
        self.post_job(job)?;
        self.wait()?;
        self.collect_reply()
    }

    /// Sleeps until a child is done or, given a priority, until a slot is free.
    pub(super) fn park(&mut self, priority: Option<SplitPriority>) -> Searched<()> {
        let mut scheduler = self.host.scheduler();
        scheduler.standing(self.id).waiting = Waiting::AtSplit(priority);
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
        if self.host.scheduler().standing(self.id).is_cancelled { Err(Halt::Cancelled) } else { Ok(()) }
    }

    /// Starts a strand at the present node, with some work to pay for.
    #[inline(always)]
    pub(super) fn spawn(&self, assignment: Assignment, work: SimTime) -> StrandId {
        let mut scheduler = self.host.scheduler();
        let body = Body::new(self, assignment, work, scheduler.spare.pop());
        let id = scheduler.unused.pop().unwrap_or_else(|| {
            scheduler.standings.push(Standing::default());
            StrandId(scheduler.standings.len() as u32 - 1)
        });
        let standing = scheduler.standing(id);
        (standing.body, standing.waiting, standing.is_cancelled, standing.reply) =
            (Some(body), Waiting::No, false, None);
        scheduler.held += 1;
        self.host.hardware.borrow_mut().wake(id);
        id
    }

    /// Ends the search: stops the chips at this moment, and unwinds every other strand.
    pub fn finish(self) -> Result<(), SearchError> {
        let stopped = self.host.hardware.borrow_mut().stop(self.work);
        if self.host.scheduler.is_some() {
            let mut scheduler = self.host.scheduler();
            scheduler.wanting.clear();
            for standing in &mut scheduler.standings {
                (standing.waiting, standing.is_cancelled) = (Waiting::No, true);
            }
            let strands = scheduler.standings.len();
            // Every strand gives a slot back as it ends, the parked ones too.
            scheduler.held = strands;
            drop(scheduler);
            (0..strands).for_each(|id| self.host.resume(StrandId(id as u32)));
        }
        Ok(stopped?)
    }
}
