//! Many jobs at once. Work queues for a host processor, frames for a link, and jobs for a chip.

mod jobs;
mod runner;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, VecDeque};

use chipsim::{Frame, LinkError, Memory, Reply, Simulator};
use jobs::JobInFlight;
use runner::Runner;

use super::events::{Event, Events};
pub(crate) use super::events::{StrandId, Ticket};
use super::{Halt, Meter};
use crate::{Machine, SimTime, Statistics, Track};

/// An event that the search must act on.
pub(crate) enum News {
    Wake(StrandId),
    /// The reply to a job, and who waits for it. Nobody does, if it was cancelled.
    Reply(Option<StrandId>, Reply),
}

#[derive(Clone, Default)]
struct ChipState {
    /// The jobs sent to it whose replies have not reached the host.
    load: usize,
    running: Option<Ticket>,
    queue: VecDeque<Ticket>,
    memory: Memory,
}

/// How many things of each kind are going on. They say why idle chips are idle.
#[derive(Default)]
struct Activity {
    running_jobs: u64,
    crossing_frames: u64,
    working_strands: u64,
}

pub(crate) struct Cluster {
    events: Events,
    /// When each processor is next free.
    processors: BinaryHeap<Reverse<(SimTime, usize)>>,
    /// When each link is next free.
    links: Vec<SimTime>,
    chips: Vec<ChipState>,
    by_load: BTreeSet<(usize, usize)>,
    errands: BTreeMap<Ticket, JobInFlight>,
    runner: Runner,
    activity: Activity,
}

impl Cluster {
    /// Every link broadcasts the `tables` to its chips.
    pub fn new(
        machine: &Machine,
        simulator: Simulator,
        tables: &[Frame],
        meter: &mut Meter,
    ) -> Result<Cluster, LinkError> {
        let chips = machine.chip.count as usize;
        let links = (machine.link.count as usize).min(chips);
        for link in 0..links {
            meter.now = tables
                .iter()
                .fold(SimTime::ZERO, |time, frame| meter.carry(link, frame, "table frame", time));
        }
        meter.statistics.chip_waiting_for_link = meter.now * chips as u64;
        Ok(Cluster {
            events: Events::default(),
            processors: (0..machine.host.processors as usize)
                .map(|number| Reverse((SimTime::ZERO, number)))
                .collect(),
            links: vec![meter.now; links],
            chips: vec![ChipState::default(); chips],
            by_load: (0..chips).map(|chip| (0, chip)).collect(),
            errands: BTreeMap::new(),
            runner: Runner::new(machine, simulator, tables, &meter.interrupt)?,
            activity: Activity::default(),
        })
    }

    /// Gives work to the processor that is free first, and wakes the strand when it is done.
    pub fn work(&mut self, meter: &mut Meter, strand: StrandId, work: SimTime) {
        let (processor, end) = self.book_processor(meter, work);
        self.activity.working_strands += 1;
        self.events.add(end, Track::Host(processor), Event::WorkEnds(strand));
    }

    /// Wakes a strand at the present moment.
    pub fn wake(&mut self, meter: &Meter, strand: StrandId) {
        self.events.add(meter.now, Track::Host(0), Event::Wake(strand));
    }

    /// Lets time pass until there is news.
    pub fn next(&mut self, meter: &mut Meter) -> Result<News, Halt> {
        loop {
            self.learn_next_event(meter)?;
            let (time, event) = self.events.pop().ok_or(LinkError::ThreadDied)?;
            if let Some(deadline) = meter.deadline.filter(|&deadline| time > deadline) {
                self.advance(meter, deadline);
                return Err(Halt::Stopped);
            }
            self.advance(meter, time);
            match event {
                Event::Wake(strand) => return Ok(News::Wake(strand)),
                Event::WorkEnds(strand) => {
                    self.activity.working_strands -= 1;
                    return Ok(News::Wake(strand));
                }
                Event::JobArrives(ticket) => self.job_arrives(meter, ticket),
                Event::CancelArrives(ticket) => self.cancel_arrives(meter, ticket),
                Event::JobEnds(ticket) => self.job_ends(meter, ticket)?,
                Event::ReplyArrives(ticket) => return Ok(self.reply_arrives(ticket)),
            }
        }
    }

    /// Takes out of the statistics what has been booked beyond the present moment.
    pub fn leave_out_the_future(&self, now: SimTime, statistics: &mut Statistics) {
        for &Reverse((free, _)) in &self.processors {
            statistics.host_busy = statistics.host_busy - (free - now);
        }
        for &free in &self.links {
            statistics.link_busy = statistics.link_busy - (free - now);
        }
    }

    /// Takes the processor that is free first, and returns it with the time at which the work ends.
    pub fn book_processor(&mut self, meter: &mut Meter, work: SimTime) -> (usize, SimTime) {
        let Reverse((free, processor)) = self.processors.pop().unwrap_or_default();
        let end = meter.compute(processor, work, free.max(meter.now));
        self.processors.push(Reverse((end, processor)));
        (processor, end)
    }

    /// Queues a frame for a chip's link. The event happens when it has crossed.
    fn send(&mut self, meter: &mut Meter, chip: usize, frame: &Frame, activity: &'static str, event: Event) {
        let link = chip % self.links.len();
        self.links[link] = meter.carry(link, frame, activity, self.links[link].max(meter.now));
        self.events.add(self.links[link], Track::Link(link), event);
    }

    /// Each frame under way excuses one idle chip, and so does each strand that the host works on.
    fn advance(&mut self, meter: &mut Meter, time: SimTime) {
        let span = time - meter.now;
        let idle = self.chips.len() as u64 - self.activity.running_jobs;
        let for_link = idle.min(self.activity.crossing_frames);
        let for_host = (idle - for_link).min(self.activity.working_strands);
        meter.statistics.chip_waiting_for_link += span * for_link;
        meter.statistics.chip_waiting_for_host += span * for_host;
        meter.now += span;
    }
}
