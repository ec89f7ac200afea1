//! The links: when a frame arrives, and for how long it keeps others waiting.
//!
//! Frames cross in the order in which they were sent, in *transfers*. A transfer holds its link for
//! `link.transfer_us` and then for the bytes of its frames. The latency is part of that time, unless the link
//! is pipelined: then it only delays each frame.

use chipsim::Frame;

use super::Meter;
use crate::{LinkKeys, SimTime, Statistics, Track};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Direction {
    #[default]
    ToChip,
    ToHost,
}

/// What carries one transfer at a time: a link, or one direction of a duplex link.
#[derive(Clone, Default)]
struct Lane {
    free: SimTime,
    booked: SimTime,
    /// The last transfer's start, its direction, and how many more frames it can take.
    opens: SimTime,
    direction: Direction,
    room: u32,
}

pub(super) struct Links {
    /// The links, and after them the return lanes of duplex ones.
    lanes: Vec<Lane>,
    count: usize,
    /// How far a link's return lane lies behind it in `lanes`.
    return_offset: usize,
    /// What a transfer holds its lane for, on top of its bytes.
    overhead: SimTime,
    byte: SimTime,
    /// What a frame takes after it has left its lane.
    flight: SimTime,
    batch: u32,
}

impl Links {
    pub fn new(keys: &LinkKeys) -> Links {
        let (count, latency) = (keys.count as usize, SimTime::from_microseconds(keys.latency_us));
        let flight = if keys.pipelined { latency } else { SimTime::ZERO };
        let return_offset = if keys.duplex { count } else { 0 };
        Links {
            lanes: vec![Lane::default(); count + return_offset],
            overhead: SimTime::from_microseconds(keys.transfer_us) + latency - flight,
            byte: SimTime::from_microseconds(1.0 / keys.megabytes_per_second),
            batch: keys.batch,
            count,
            return_offset,
            flight,
        }
    }

    /// The link of a chip. They are dealt out in turn.
    pub fn of_chip(&self, chip: usize) -> usize {
        chip % self.count
    }

    /// Carries a frame that is sent at the present moment, and returns the time of its arrival.
    #[inline(always)]
    pub fn carry(
        &mut self,
        meter: &mut Meter,
        (link, direction): (usize, Direction),
        frame: &Frame,
        activity: &'static str,
    ) -> SimTime {
        let number = if direction == Direction::ToHost { link + self.return_offset } else { link };
        let (lane, bytes) = (&mut self.lanes[number], frame.bytes());
        let (start, mut held) = (lane.free.max(meter.now), self.byte * bytes);
        if lane.room > 0 && lane.direction == direction && lane.opens >= meter.now {
            lane.room -= 1;
        } else {
            (lane.opens, lane.direction, lane.room) = (start, direction, self.batch - 1);
            held += self.overhead;
            meter.statistics.transfers += 1;
        }
        lane.free = start + held;
        lane.booked += held;
        meter.statistics.frames += 1;
        meter.statistics.bytes += bytes;
        meter.record(Track::Link(number), activity, start, lane.free);
        lane.free + self.flight
    }

    /// Enters the time that the links have been held, without what is booked beyond `now`.
    pub fn report(&self, now: SimTime, statistics: &mut Statistics) {
        let busy = |lanes: &[Lane]| {
            lanes.iter().fold(SimTime::ZERO, |sum, lane| sum + lane.booked - (lane.free - now))
        };
        statistics.link_busy = busy(&self.lanes);
        statistics.return_link_busy = busy(&self.lanes[self.count..]);
    }
}

#[cfg(test)]
mod tests {
    use chipsim::Request;

    use super::Direction::{ToChip, ToHost};
    use super::*;
    use crate::{Limits, Machine};

    /// The arrivals of frames that are sent at given moments, and the time that the link was held, all in
    /// microseconds. The latency is 100, a transfer takes 10, and a frame's bytes take 1.
    fn arrivals(change: impl FnOnce(&mut LinkKeys), frames: &[(u64, Direction)]) -> (Vec<u64>, u64) {
        let mut machine = Machine::default();
        let keys = &mut machine.link;
        (keys.latency_us, keys.transfer_us, keys.megabytes_per_second) = (100.0, 10.0, 8.0);
        change(keys);
        let (mut links, mut meter) = (Links::new(keys), Meter::new(&machine, &Limits::default(), None));
        let microsecond = SimTime::from_microseconds(1.0);
        let send = |&(time, direction): &(u64, Direction)| {
            meter.now = microsecond * time;
            links.carry(&mut meter, (0, direction), &Request::Unmake.encode(), "").periods(microsecond)
        };
        let arrivals = frames.iter().map(send).collect();
        links.report(SimTime::from_seconds(1.0), &mut meter.statistics);
        (arrivals, meter.statistics.link_busy.periods(microsecond))
    }

    const THREE: [(u64, Direction); 3] = [(0, ToChip); 3];
    const BOTH_WAYS: [(u64, Direction); 3] = [(0, ToChip), (0, ToHost), (0, ToChip)];

    #[test]
    fn a_plain_link_is_held_for_all_of_each_frames_time() {
        assert_eq!(arrivals(|_| {}, &THREE), (vec![111, 222, 333], 333));
        assert_eq!(arrivals(|_| {}, &BOTH_WAYS), (vec![111, 222, 333], 333));
        assert_eq!(arrivals(|_| {}, &[(0, ToChip), (500, ToChip)]), (vec![111, 611], 222));
    }

    #[test]
    fn frames_on_a_pipelined_link_arrive_after_one_latency_and_their_occupancies() {
        let expected = (1..=50).map(|frames| 100 + frames * 11).collect();
        assert_eq!(arrivals(|keys| keys.pipelined = true, &[(0, ToChip); 50]), (expected, 550));
        assert_eq!(arrivals(|keys| keys.pipelined = true, &BOTH_WAYS), (vec![111, 122, 133], 33));
    }

    #[test]
    fn the_directions_of_a_duplex_link_do_not_wait_for_each_other() {
        assert_eq!(arrivals(|keys| keys.duplex = true, &BOTH_WAYS), (vec![111, 111, 222], 333));
        let both = |keys: &mut LinkKeys| (keys.duplex, keys.pipelined) = (true, true);
        assert_eq!(arrivals(both, &BOTH_WAYS), (vec![111, 111, 122], 33));
    }

    #[test]
    fn a_batch_pays_for_one_transfer() {
        assert_eq!(arrivals(|keys| keys.batch = 2, &THREE), (vec![111, 112, 223], 223));
        let pipelined = |keys: &mut LinkKeys| (keys.batch, keys.pipelined) = (2, true);
        assert_eq!(arrivals(pipelined, &THREE), (vec![111, 112, 123], 23));
    }

    #[test]
    fn a_frame_joins_only_a_transfer_that_waits_and_goes_its_way() {
        let staggered = [(0, ToChip), (1, ToChip), (2, ToChip)];
        assert_eq!(arrivals(|keys| keys.batch = 8, &staggered).0, [111, 222, 223]);
        assert_eq!(arrivals(|keys| keys.batch = 8, &BOTH_WAYS).0, [111, 222, 333]);
        assert_eq!(arrivals(|keys| (keys.batch, keys.duplex) = (8, true), &BOTH_WAYS).0, [111, 111, 112]);
    }
}
