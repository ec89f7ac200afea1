//! The queue of events. Their order is a contract: by simulated time, then unit, then sequence number.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::{SimTime, Track};

/// A job in flight, by its chip and the tag in its frames.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Ticket {
    pub chip: u16,
    pub(super) tag: u16,
}

/// One line of a parallel search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TaskId(pub u32);

/// A chip's frames and jobs keep their order, so most events need to name only the chip.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Event {
    /// A processor has done a task's work.
    WorkEnds(TaskId),
    /// A task has been told to go on.
    Wake(TaskId),
    Alarm,
    JobArrives(u16),
    CancelArrives(Ticket),
    JobEnds(u16),
    ReplyArrives(u16),
}

/// An event's place among those of one moment: its unit in the top bits, and its sequence number below.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Turn(u64);

/// Most events are soon due, and for a few a sorted list is quicker than a heap.
const MOST_NEAR: usize = 24;

type Scheduled = (SimTime, Turn, Event);

#[derive(Default)]
pub(super) struct Events {
    /// The earliest events, latest first.
    near: Vec<Scheduled>,
    far: BinaryHeap<Reverse<Scheduled>>,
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

    #[inline]
    pub fn add_in_turn(&mut self, time: SimTime, turn: Turn, event: Event) {
        let precedes = |other: &Scheduled| (other.0, other.1) < (time, turn);
        if self.far.peek().is_some_and(|Reverse(first)| precedes(first)) {
            return self.far.push(Reverse((time, turn, event)));
        }
        let mut place = self.near.len();
        self.near.push((time, turn, event));
        while place > 0 && precedes(&self.near[place - 1]) {
            self.near[place] = self.near[place - 1];
            place -= 1;
        }
        self.near[place] = (time, turn, event);
        if self.near.len() > MOST_NEAR {
            self.far.extend(self.near.drain(..MOST_NEAR / 2).map(Reverse));
        }
    }

    #[inline]
    pub fn next_time(&self) -> Option<SimTime> {
        self.near.last().or(self.far.peek().map(|Reverse(first)| first)).map(|&(time, ..)| time)
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Scheduled> {
        self.near.pop().or_else(|| self.far.pop().map(|Reverse(first)| first))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn events_come_in_the_order_of_a_heap(steps in prop::collection::vec(prop::option::weighted(0.7, (0..40u64, 0..3usize)), 0..300)) {
            let (mut events, mut heap) = (Events::default(), BinaryHeap::new());
            for step in steps {
                if let Some((microseconds, chip)) = step {
                    let (time, turn) = (SimTime::from_microseconds(1.0) * microseconds, events.next_turn(Track::Chip(chip)));
                    events.add_in_turn(time, turn, Event::JobEnds(chip as u16));
                    heap.push(Reverse((time, turn, Event::JobEnds(chip as u16))));
                } else {
                    prop_assert_eq!(events.next_time(), heap.peek().map(|Reverse(first)| first.0));
                    prop_assert!(events.pop() == heap.pop().map(|Reverse(first)| first));
                }
            }
        }
    }
}
