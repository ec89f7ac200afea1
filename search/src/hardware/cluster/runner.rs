//! The real runs behind the simulated ones.
//!
//! A real run goes ahead to its job's end, which tells when the simulated one will end. If the job is
//! cancelled before then, it is run again up to that cycle, to count the work that was really done.

use std::sync::Arc;

use chipsim::{
    Bank, Counters, Cycles, Finished, Frame, Interrupt, Job, LinkError, Memory, Progress, Request, Simulator,
};

use super::{Meter, Ticket};
use crate::{Machine, SimTime};

const RECOUNT: Ticket = Ticket::MAX;

pub(super) struct Runner {
    bank: Bank,
    /// The jobs that are running in simulated time, and whose end is not known, with their starts.
    awaited: Vec<(Ticket, SimTime, Arc<Progress>)>,
    recounts_under_way: usize,
    /// These come in at any real moment, so they are kept apart until a fixed simulated one.
    recounted: Counters,
    recounted_sizes: Vec<u64>,
}

impl Runner {
    pub fn new(
        machine: &Machine,
        simulator: Simulator,
        tables: &[Frame],
        interrupt: &Interrupt,
    ) -> Result<Runner, LinkError> {
        Ok(Runner {
            bank: Bank::new(machine.chip_settings(), simulator, tables, interrupt)?,
            awaited: Vec::new(),
            recounts_under_way: 0,
            recounted: Counters::default(),
            recounted_sizes: Vec::new(),
        })
    }

    pub fn start(&mut self, ticket: Ticket, job: &Job, memory: &Memory) -> Arc<Progress> {
        self.bank.start(ticket, Request::Job(*job).encode(), memory.clone())
    }

    pub fn await_end(&mut self, ticket: Ticket, start: SimTime, progress: Arc<Progress>) {
        self.awaited.push((ticket, start, progress));
    }

    pub fn stop_awaiting(&mut self, ticket: Ticket) {
        self.awaited.retain(|&(awaited, ..)| awaited != ticket);
    }

    /// Whether no awaited job can end at or before `time`.
    pub fn all_outlast(&self, time: Option<SimTime>, cycle: SimTime) -> bool {
        self.awaited.iter().all(|(_, start, progress)| {
            time.is_some_and(|time| progress.has_passed(Cycles((time - *start).periods(cycle))))
        })
    }

    /// Waits for any real progress, and returns a job's result if that is what it was.
    pub fn wait(&mut self) -> Result<Option<Box<Finished>>, LinkError> {
        match self.bank.wait()? {
            Some(finished) if finished.ticket == RECOUNT => {
                self.recounts_under_way -= 1;
                self.recounted += &finished.counters;
                self.recounted_sizes.push(finished.counters.positions());
                Ok(None)
            }
            other => Ok(other),
        }
    }

    /// Runs a job again, up to its cycle limit.
    pub fn recount(&mut self, job: &Job, memory: &Memory) {
        self.recounts_under_way += 1;
        self.start(RECOUNT, job, memory);
    }

    pub fn is_recounting(&self) -> bool {
        self.recounts_under_way > 0
    }

    pub fn credit_recounts(&mut self, meter: &mut Meter) {
        meter.statistics.chips += &std::mem::take(&mut self.recounted);
        for positions in self.recounted_sizes.drain(..) {
            meter.positions += positions;
            meter.statistics.cancelled_positions += positions;
            meter.statistics.count_job_size(positions);
        }
    }
}
