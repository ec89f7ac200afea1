//! The queue of events. Their order is a contract: by simulated time, then unit, then sequence number.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::{SimTime, Track};

/// A job in flight, by its chip and the tag in its frames.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Ticket {
    pub chip: u32,
    pub(super) tag: u16,
}

/// One line of a parallel search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct StrandId(pub usize);

/// A chip's frames and jobs keep their order, so most events need to name only the chip.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Event {
    /// A processor has done a strand's work.
    WorkEnds(StrandId),
    /// A strand has been told to go on.
    Wake(StrandId),
    JobArrives(usize),
    CancelArrives(Ticket),
    JobEnds(usize),
    ReplyArrives(usize),
}

/// An event's place among those of one moment: its unit in the top bits, and its sequence number below.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Turn(u64);

#[derive(Default)]
pub(super) struct Events {
    queue: BinaryHeap<Reverse<(SimTime, Turn, Event)>>,
    sequence: u64,
}

impl Events {
    /// A job takes the turn for its end when it starts, so that the order of events does not depend on when
    /// a real thread learns that end.
    pub fn next_turn(&mut self, unit: Track) -> Turn {
        let (part, number) = match unit {
            Track::Host(number) => (0, number),
            Track::Link(number) => (1, number),
            Track::Chip(number) => (2, number),
        };
        self.sequence += 1;
        Turn(part << 62 | (number as u64) << 48 | self.sequence)
    }

    pub fn add(&mut self, time: SimTime, unit: Track, event: Event) {
        let turn = self.next_turn(unit);
        self.add_in_turn(time, turn, event);
    }

    pub fn add_in_turn(&mut self, time: SimTime, turn: Turn, event: Event) {
        self.queue.push(Reverse((time, turn, event)));
    }

    pub fn next_time(&self) -> Option<SimTime> {
        self.queue.peek().map(|&Reverse((time, ..))| time)
    }

    pub fn pop(&mut self) -> Option<(SimTime, Turn, Event)> {
        self.queue.pop().map(|Reverse(first)| first)
    }
}
