//! The host's processors. Work goes to the one that is free first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Meter;
use crate::{SimTime, Track};

pub(super) struct Processors {
    /// When each is next free, and its number.
    free: BinaryHeap<Reverse<(SimTime, usize)>>,
    alone_until: SimTime,
    booked: SimTime,
}

impl Processors {
    pub fn new(count: usize) -> Processors {
        let free = (0..count).map(|number| Reverse((SimTime::ZERO, number))).collect();
        Processors { free, alone_until: SimTime::ZERO, booked: SimTime::ZERO }
    }

    /// Takes a processor for some work, and returns it with the time at which the work ends.
    #[inline]
    pub fn book(&mut self, meter: &mut Meter, work: SimTime) -> (Track, SimTime) {
        let mut first = self.free.peek_mut().expect("a host has a processor");
        let Reverse((free, number)) = &mut *first;
        let start = meter.now.max(*free);
        *free = start + work;
        self.booked += work;
        meter.record(Track::Host(*number), "search", start, *free);
        (Track::Host(*number), *free)
    }

    /// [`Processors::book`] for a search with one line at a time, whose processor is always free.
    #[inline(always)]
    pub fn book_alone(&mut self, meter: &mut Meter, work: SimTime) -> SimTime {
        self.alone_until = meter.now + work;
        self.booked += work;
        meter.record(Track::Host(0), "search", meter.now, self.alone_until);
        self.alone_until
    }

    /// The time that they have worked, without what is booked beyond `now`.
    pub fn busy(&self, now: SimTime) -> SimTime {
        self.free
            .iter()
            .fold(self.booked - (self.alone_until - now), |busy, &Reverse((free, _))| busy - (free - now))
    }
}
