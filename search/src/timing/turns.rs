//! The short cut for a search with one line at a time. Each event is then the only one to come, so it happens
//! at once and needs no queue. A test holds every result equal to the queue's.

use chipsim::{Ending, Frame, FrameError, Job, MoveCode, Reply, Request};

use super::links::Direction::{ToChip, ToHost};
use super::{Halt, Hardware, accepted};
use crate::{SimTime, Track};

impl Hardware {
    /// Moves the clock on to `time`, or to the deadline if that comes first.
    #[inline(always)]
    fn reach(&mut self, time: SimTime) -> Result<(), Halt> {
        if let Some(deadline) = self.meter.deadline.filter(|&deadline| time > deadline) {
            self.meter.now = self.meter.now.max(deadline);
            return Err(Halt::Stopped);
        }
        self.meter.now = time;
        Ok(())
    }

    /// Lets a processor do some work, and waits for its end.
    #[inline(always)]
    pub fn work_alone(&mut self, work: SimTime) -> Result<(), Halt> {
        let end = self.processors.book_alone(&mut self.meter, work);
        self.reach(end)
    }

    /// Sends a job to the one chip, and waits for its reply.
    #[inline]
    pub fn run_job(&mut self, mut job: Job) -> Result<Reply, Halt> {
        self.meter.admit(&mut job)?;
        let mut frame = Request::Job(job).encode();
        let start = self.links.carry(&mut self.meter, (0, ToChip), &frame, "job frame");
        if self.meter.deadline.is_some() {
            self.reach(start).inspect_err(|_| self.meter.count_unrun_jobs(1))?;
            job.cycle_limit = self.meter.cycles_left(start);
            frame = Request::Job(job).encode();
        }
        let answer = self.chips.rack.ask(frame)?.0.ok_or(FrameError::Kind)?;
        let reply = Reply::decode(accepted(&answer)?)?;
        self.meter.now = self.meter.count_job(0, &job, &reply, start);
        if reply.ending == Ending::Cancelled {
            return Err(Halt::Stopped);
        }
        self.reach(self.meter.now)?;
        self.hear(&answer, "reply frame")?;
        Ok(reply)
    }

    #[inline(always)]
    fn hear(&mut self, answer: &Frame, activity: &'static str) -> Result<(), Halt> {
        let arrival = self.links.carry(&mut self.meter, (0, ToHost), answer, activity);
        self.reach(arrival)
    }

    /// Sends the chip on its tester a position, a make or an unmake. Only on a pipelined link does the host go
    /// on before the chip has obeyed.
    #[inline(always)]
    pub fn tell(&mut self, request: Request) -> Result<(), Halt> {
        if let Some(answer) = self.send_to_tester(request, ("board frame", "board"))? {
            accepted(&answer)?;
        }
        if self.posts_frames { Ok(()) } else { self.reach(self.tester_free) }
    }

    /// Asks the chip on its tester for the move after `after`.
    #[inline]
    pub fn next_move(&mut self, after: MoveCode, captures_only: bool) -> Result<MoveCode, Halt> {
        let request = Request::NextMove { after, captures_only };
        let answer =
            self.send_to_tester(request, ("next move frame", "next move"))?.ok_or(FrameError::Kind)?;
        let (code, _) = accepted(&answer)?.to_move()?;
        self.reach(self.tester_free)?;
        self.hear(&answer, "move frame")?;
        Ok(code)
    }

    #[inline(always)]
    fn send_to_tester(
        &mut self,
        request: Request,
        (on_link, on_chip): (&'static str, &'static str),
    ) -> Result<Option<Frame>, Halt> {
        let frame = request.encode();
        let start = self.links.carry(&mut self.meter, (0, ToChip), &frame, on_link).max(self.tester_free);
        let (answer, cycles) = self.chips.rack.ask(frame)?;
        let span = self.meter.cycle * cycles.0;
        self.tester_free = start + span;
        self.meter.statistics.chip_busy += span;
        self.meter.record(Track::Chip(0), on_chip, start, self.tester_free);
        Ok(answer)
    }
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use chipsim::evaluation::Tables;
    use chipsim::{Depth, Simulator};
    use proptest::prelude::*;

    use crate::searcher::Instruments;
    use crate::{Game, Handoff, Limits, Machine, Searcher, SimTime};

    proptest! {
        #![proptest_config(ProptestConfig { cases: 200, failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn taking_turns_equals_the_queue_of_events(
            (pipelined, duplex, batch) in (any::<bool>(), any::<bool>(), 1..4u32),
            (plies, has_chip) in (0..3u32, prop::bool::weighted(0.9)),
            seconds in prop::option::of(0.0..0.02),
            positions in prop::option::of(1..2000u64),
        ) {
            let mut machine = Machine::default();
            (machine.link.pipelined, machine.link.duplex, machine.link.batch) = (pipelined, duplex, batch);
            (machine.link.transfer_us, machine.host.generation_us, machine.host.hash_mb) = (3.0, 7.0, 1);
            (machine.chip.plies, machine.chip.killers) = (plies, true);
            machine.search.handoff = if has_chip { Handoff::Plies } else { Handoff::None };
            let simulated = seconds.map(SimTime::from_seconds);
            let limits = Limits { simulated, positions, ..Limits::depth(Depth(4)) };
            let [in_turns, queued] = [false, true].map(|queues_events| {
                let mut searcher = Searcher::new(machine.clone(), Tables::material(), Simulator::default()).unwrap();
                let mut instruments = Instruments { queues_events, max_spans: Some(1 << 20), ..Instruments::default() };
                let outcome = searcher.run(&Game::default(), &limits, &mut |_| ControlFlow::Continue(()), &mut instruments);
                (outcome.unwrap(), instruments.trace.unwrap().spans)
            });
            prop_assert_eq!(in_turns.0, queued.0);
            prop_assert!(in_turns.1 == queued.1, "the timelines differ");
        }
    }
}
