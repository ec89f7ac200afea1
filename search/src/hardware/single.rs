//! One chip with one job at a time: host, link and chip take turns, and their times add up.

use chipsim::{Cycles, Ending, Frame, Job, LinkError, MoveCode, Port, Reply, Request};

use super::{Halt, Hardware, Meter};
use crate::{SimTime, TracedJob, Track};

#[inline]
pub(crate) fn work(meter: &mut Meter, work: SimTime) {
    meter.now = meter.compute(0, work, meter.now);
}

#[inline]
pub(super) fn cross(meter: &mut Meter, frame: &Frame, activity: &'static str) {
    meter.now = meter.carry(0, frame, activity, meter.now);
}

/// Lets the chip run, and returns the time at which it began.
#[inline]
fn run(meter: &mut Meter, cycles: Cycles) -> SimTime {
    let (start, span) = (meter.now, meter.costs.cycle * cycles.0);
    meter.statistics.chip_busy += span;
    meter.now += span;
    start
}

impl Hardware {
    #[inline]
    fn port(&mut self) -> Result<(&mut Port, &mut Meter), LinkError> {
        Ok((self.chips.port.as_mut().ok_or(LinkError::ThreadDied)?, &mut self.meter))
    }

    /// Sends a job to the one chip, and waits for its reply.
    #[inline]
    pub fn run_job(&mut self, mut job: Job) -> Result<Reply, Halt> {
        let (port, meter) = self.port()?;
        meter.limit_budget(&mut job)?;
        if meter.deadline.is_some() {
            job.cycle_limit = meter.cycles_left(meter.now + meter.crossing(&Request::Job(job).encode()));
            if job.cycle_limit == Some(Cycles(0)) {
                return Err(Halt::Stopped);
            }
        }
        let frame = Request::Job(job).encode();
        cross(meter, &frame, "job frame");
        let answer = port.ask(frame)?;
        let reply = Reply::decode(&answer)?;
        let start = run(meter, reply.cycles);
        meter.positions += reply.positions;
        meter.statistics.jobs += 1;
        meter.statistics.count_job_size(reply.positions);
        if let Some(trace) = &mut meter.trace {
            let cycle_limit = (reply.ending == Ending::Cancelled).then_some(reply.cycles);
            job.cycle_limit = cycle_limit;
            trace.add_job(TracedJob { chip: 0, job, reply }, start, meter.now);
        }
        if reply.ending == Ending::Cancelled {
            meter.statistics.cancelled_jobs += 1;
            meter.statistics.cancelled_positions += reply.positions;
            return Err(Halt::Stopped);
        }
        cross(meter, &answer, "reply frame");
        Ok(reply)
    }

    /// Sends the chip on its tester a position, a make or an unmake, each of which is one state of `cycles`.
    pub fn tell(&mut self, request: Request, cycles: Cycles) -> Result<(), Halt> {
        let (port, meter) = self.port()?;
        let frame = request.encode();
        cross(meter, &frame, "board frame");
        port.send(frame)?;
        let start = run(meter, cycles);
        meter.record(Track::Chip(0), "board", start, meter.now);
        Ok(())
    }

    /// Asks the chip on its tester for the move after `after`.
    pub fn next_move(&mut self, after: MoveCode, captures_only: bool) -> Result<MoveCode, Halt> {
        let (port, meter) = self.port()?;
        let frame = Request::NextMove { after, captures_only }.encode();
        cross(meter, &frame, "next move frame");
        let answer = port.ask(frame)?;
        let (code, cycles) = answer.to_move()?;
        let start = run(meter, cycles);
        meter.record(Track::Chip(0), "next move", start, meter.now);
        cross(meter, &answer, "move frame");
        Ok(code)
    }
}
