//! The life of a job: sent, queued, run, answered, and perhaps cancelled on the way.

use std::sync::Arc;

use chipsim::{Cycles, Ending, Finished, Job, LinkError, Progress, Reply, Request};

use super::{Cluster, Event, Halt, Meter, News, StrandId, Ticket};
use crate::{SimTime, TracedJob, Track};

#[derive(Clone, Copy)]
enum Stage {
    Sent,
    Queued,
    /// Since when, and the sequence number of its end.
    Running(SimTime, u64),
    Answered(Reply),
}

/// A job between its frame and its reply.
pub(super) struct JobInFlight {
    job: Job,
    chip: usize,
    waiter: Option<StrandId>,
    stage: Stage,
    /// The real run, which may be far ahead of the simulated one.
    progress: Option<Arc<Progress>>,
    finished: Option<(Reply, Box<Finished>)>,
}

impl Cluster {
    /// Sends a job to the chip with the fewest.
    pub fn send_job(&mut self, meter: &mut Meter, waiter: StrandId, mut job: Job) -> Result<Ticket, Halt> {
        meter.limit_budget(&mut job)?;
        let ticket = meter.statistics.jobs;
        meter.statistics.jobs += 1;
        job.tag = ticket as u16;
        // The deadline stops the job first. The limit only keeps the real run from going on for long.
        job.cycle_limit = meter.cycles_left(meter.now).map(|cycles| cycles + Cycles(1));
        let (load, chip) = self.by_load.first().copied().unwrap_or_default();
        self.set_load(chip, load + 1);
        // An idle chip's memory will not change before the job arrives, so the real run can begin.
        let progress = (load == 0).then(|| self.runner.start(ticket, &job, &self.chips[chip].memory));
        self.errands.insert(
            ticket,
            JobInFlight { job, chip, waiter: Some(waiter), stage: Stage::Sent, progress, finished: None },
        );
        self.activity.crossing_frames += 1;
        self.send(meter, chip, &Request::Job(job).encode(), "job frame", Event::JobArrives(ticket));
        Ok(ticket)
    }

    /// Tells a chip to drop a job. The reply still comes, but wakes nobody.
    pub fn cancel(&mut self, meter: &mut Meter, ticket: Ticket) {
        if let Some(errand) = self.errands.get_mut(&ticket) {
            errand.waiter = None;
            let (chip, frame) = (errand.chip, Request::Cancel(errand.job.tag).encode());
            self.send(meter, chip, &frame, "cancel frame", Event::CancelArrives(ticket));
        }
    }

    /// Ends the search at the present moment, with `work` still to be booked.
    pub fn stop(&mut self, meter: &mut Meter, work: SimTime) {
        let (_, end) = self.book_processor(meter, work);
        if work > SimTime::ZERO {
            self.advance(meter, meter.deadline.map_or(end, |deadline| deadline.min(end)).max(meter.now));
        }
        let tickets: Vec<Ticket> = self.errands.keys().copied().collect();
        for ticket in tickets {
            self.cut_short(meter, ticket);
        }
    }

    /// Waits until every running job is known to end after the next event, or has its end among the events.
    pub(super) fn learn_next_event(&mut self, meter: &Meter) -> Result<(), Halt> {
        loop {
            if meter.interrupt.is_due() {
                return Err(Halt::Stopped);
            }
            if self.runner.all_outlast(self.events.next_time(), meter.costs.cycle) {
                return Ok(());
            }
            self.take_result(meter)?;
        }
    }

    /// Waits for the reruns that count the work of cancelled jobs.
    pub fn count_cancelled_work(&mut self, meter: &mut Meter) -> Result<(), LinkError> {
        while self.runner.is_recounting() && !meter.interrupt.is_due() {
            self.take_result(meter)?;
        }
        self.runner.credit_recounts(meter);
        Ok(())
    }

    fn take_result(&mut self, meter: &Meter) -> Result<(), LinkError> {
        if let Some(finished) = self.runner.wait()?
            && let Some(errand) = self.errands.get_mut(&finished.ticket)
        {
            let ticket = finished.ticket;
            errand.finished = Some((Reply::decode(&finished.reply)?, finished));
            self.schedule_end(meter, ticket);
        }
        Ok(())
    }

    fn schedule_end(&mut self, meter: &Meter, ticket: Ticket) {
        if let JobInFlight {
            stage: Stage::Running(start, sequence), finished: Some((reply, _)), chip, ..
        } = self.errands[&ticket]
        {
            let end = start + meter.costs.cycle * reply.cycles.0;
            self.events.add_numbered(end, Track::Chip(chip), sequence, Event::JobEnds(ticket));
            self.runner.stop_awaiting(ticket);
        }
    }

    pub(super) fn job_arrives(&mut self, meter: &mut Meter, ticket: Ticket) {
        self.activity.crossing_frames -= 1;
        let errand = self.errand(ticket);
        errand.stage = Stage::Queued;
        let chip = errand.chip;
        self.chips[chip].queue.push_back(ticket);
        self.start_next(meter, chip);
    }

    fn start_next(&mut self, meter: &Meter, chip: usize) {
        let state = &mut self.chips[chip];
        if state.running.is_none()
            && let Some(ticket) = state.queue.pop_front()
            && let Some(errand) = self.errands.get_mut(&ticket)
        {
            state.running = Some(ticket);
            self.activity.running_jobs += 1;
            errand.stage = Stage::Running(meter.now, self.events.next_sequence());
            let progress =
                errand.progress.get_or_insert_with(|| self.runner.start(ticket, &errand.job, &state.memory));
            self.runner.await_end(ticket, meter.now, Arc::clone(progress));
            self.schedule_end(meter, ticket);
        }
    }

    pub(super) fn job_ends(&mut self, meter: &mut Meter, ticket: Ticket) -> Result<(), LinkError> {
        let errand = self.errand(ticket);
        let (chip, job) = (errand.chip, errand.job);
        let (reply, finished) = errand.finished.take().ok_or(LinkError::ThreadDied)?;
        meter.positions += reply.positions;
        meter.statistics.chips += &finished.counters;
        meter.statistics.count_job_size(reply.positions);
        if reply.ending != Ending::Cancelled {
            self.chips[chip].memory = finished.memory;
        }
        let start = meter.now - meter.costs.cycle * reply.cycles.0;
        self.free_chip(meter, TracedJob { chip, job, reply }, start);
        self.answer(meter, ticket, reply);
        Ok(())
    }

    pub(super) fn cancel_arrives(&mut self, meter: &mut Meter, ticket: Ticket) {
        if let Some(reply) = self.cut_short(meter, ticket) {
            self.answer(meter, ticket, reply);
        }
    }

    /// Stops a job that has not ended. It costs the cycles up to this moment, and teaches its chip nothing.
    fn cut_short(&mut self, meter: &mut Meter, ticket: Ticket) -> Option<Reply> {
        let errand =
            self.errands.get_mut(&ticket).filter(|errand| !matches!(errand.stage, Stage::Answered(_)))?;
        let (chip, mut job) = (errand.chip, errand.job);
        errand.progress.iter().for_each(|progress| progress.abandon());
        meter.statistics.cancelled_jobs += 1;
        let Stage::Running(start, sequence) = errand.stage else {
            self.chips[chip].queue.retain(|&queued| queued != ticket);
            meter.statistics.count_job_size(0);
            return Some(Reply::cancelled(job.tag, Cycles(0)));
        };
        if let Some((reply, _)) = errand.finished.take() {
            self.events.remove(start + meter.costs.cycle * reply.cycles.0, Track::Chip(chip), sequence);
        }
        let reply = Reply::cancelled(job.tag, Cycles((meter.now - start).periods(meter.costs.cycle)));
        errand.stage = Stage::Answered(reply);
        job.cycle_limit = Some(reply.cycles);
        self.runner.stop_awaiting(ticket);
        self.runner.recount(&job, &self.chips[chip].memory);
        self.free_chip(meter, TracedJob { chip, job, reply }, start);
        Some(reply)
    }

    fn free_chip(&mut self, meter: &mut Meter, ran: TracedJob, start: SimTime) {
        self.chips[ran.chip].running = None;
        self.activity.running_jobs -= 1;
        let span = meter.costs.cycle * ran.reply.cycles.0;
        meter.statistics.chip_busy += span;
        if let Some(trace) = &mut meter.trace {
            trace.add_job(ran, start, start + span);
        }
    }

    fn answer(&mut self, meter: &mut Meter, ticket: Ticket, reply: Reply) {
        let errand = self.errand(ticket);
        errand.stage = Stage::Answered(reply);
        let chip = errand.chip;
        self.activity.crossing_frames += 1;
        self.send(meter, chip, &reply.encode(), "reply frame", Event::ReplyArrives(ticket));
        self.start_next(meter, chip);
    }

    pub(super) fn reply_arrives(&mut self, ticket: Ticket) -> News {
        self.activity.crossing_frames -= 1;
        let Some(JobInFlight { chip, waiter, stage: Stage::Answered(reply), .. }) =
            self.errands.remove(&ticket)
        else {
            unreachable!("a reply is sent once, for a job that has been answered")
        };
        self.set_load(chip, self.chips[chip].load - 1);
        News::Reply(waiter, reply)
    }

    fn set_load(&mut self, chip: usize, load: usize) {
        self.by_load.remove(&(self.chips[chip].load, chip));
        self.chips[chip].load = load;
        self.by_load.insert((load, chip));
    }

    fn errand(&mut self, ticket: Ticket) -> &mut JobInFlight {
        self.errands.get_mut(&ticket).expect("an errand lasts until its reply has arrived")
    }
}
