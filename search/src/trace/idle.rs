//! When chips stood idle, and why.

use super::{Trace, Track};
use crate::SimTime;

/// What an idle chip waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    /// The search has no line to give it.
    Work,
    /// A job or a reply of its own is crossing the link, or is queued for it.
    Link,
    /// The host is working on a line, and this chip is next in turn for a job.
    Host,
}

/// A stretch of time in which one chip waited for one thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Idle {
    /// The chip.
    pub chip: usize,
    /// When it began.
    pub start: SimTime,
    /// When it ended.
    pub end: SimTime,
    /// What the chip waited for.
    pub cause: Wait,
}

impl Trace {
    /// Enters a stretch, or lengthens the chip's last one.
    pub(crate) fn add_idle(&mut self, chip: usize, cause: Wait, start: SimTime, end: SimTime) {
        if end <= start {
            return;
        }
        self.last_idle.resize(self.last_idle.len().max(chip + 1), usize::MAX);
        match self.idle.get_mut(self.last_idle[chip]) {
            Some(last) if last.end == start && last.cause == cause => last.end = end,
            _ => {
                self.last_idle[chip] = self.idle.len();
                self.idle.push(Idle { chip, start, end, cause });
            }
        }
    }

    /// With one line at a time, the chip waits for the host while that works, and otherwise for the link.
    pub(crate) fn add_idle_between_turns(&mut self, mut since: SimTime, end: SimTime) {
        let of_track = |track| -> Vec<_> {
            self.spans.iter().filter(|span| span.track == track).map(|span| (span.start, span.end)).collect()
        };
        let (mut on_chip, mut on_host) =
            (of_track(Track::Chip(0)), of_track(Track::Host(0)).into_iter().peekable());
        on_chip.extend((!self.is_cut_short).then_some((end, end)));
        for (until, next) in on_chip {
            while since < until
                && let Some(&(from, to)) = on_host.peek().filter(|&&(from, _)| from < until)
            {
                self.add_idle(0, Wait::Link, since, from);
                self.add_idle(0, Wait::Host, since.max(from), to.min(until));
                since = since.max(to.min(until));
                on_host.next_if(|_| to <= until);
            }
            self.add_idle(0, Wait::Link, since, until);
            since = since.max(next);
        }
    }
}
