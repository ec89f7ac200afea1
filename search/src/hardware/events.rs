//! The queue of events. Their order is a contract: by simulated time, then unit, then sequence number.

use std::collections::BTreeMap;

use crate::{SimTime, Track};

/// The host's number for a job. Its low 16 bits are the tag in the frames.
pub(crate) type Ticket = u64;

/// One line of a parallel search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct StrandId(pub usize);

#[derive(Clone, Copy)]
pub(super) enum Event {
    /// A processor has done a strand's work.
    WorkEnds(StrandId),
    /// A strand has been told to go on.
    Wake(StrandId),
    JobArrives(Ticket),
    CancelArrives(Ticket),
    JobEnds(Ticket),
    ReplyArrives(Ticket),
}

#[derive(Default)]
pub(super) struct Events {
    queue: BTreeMap<(SimTime, Track, u64), Event>,
    sequence: u64,
}

impl Events {
    /// A sequence number. A job takes the one for its end when it starts, so that the order of events does
    /// not depend on when a real thread learns that end.
    pub fn next_sequence(&mut self) -> u64 {
        self.sequence += 1;
        self.sequence
    }

    pub fn add(&mut self, time: SimTime, unit: Track, event: Event) {
        let sequence = self.next_sequence();
        self.add_numbered(time, unit, sequence, event);
    }

    pub fn add_numbered(&mut self, time: SimTime, unit: Track, sequence: u64, event: Event) {
        self.queue.insert((time, unit, sequence), event);
    }

    pub fn remove(&mut self, time: SimTime, unit: Track, sequence: u64) {
        self.queue.remove(&(time, unit, sequence));
    }

    pub fn next_time(&self) -> Option<SimTime> {
        self.queue.first_key_value().map(|(&(time, ..), _)| time)
    }

    pub fn pop(&mut self) -> Option<(SimTime, Event)> {
        self.queue.pop_first().map(|((time, ..), event)| (time, event))
    }
}
