//! The signals that reach a search from another thread, and the wall deadline that they move.

use std::time::{Duration, Instant};

use chipsim::Interrupt;
use parking_lot::{Condvar, Mutex};

/// However short the clock, a search gets this long, so that it rarely plays a move unseen.
const SHORTEST_SEARCH: Duration = Duration::from_millis(1);

/// When a search may give its answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Release {
    /// As soon as it reaches a limit.
    #[default]
    AtLimit,
    /// Not before the opponent has moved. Until then the clock stands still.
    AfterPonderHit,
    /// Not before it is stopped.
    AfterStop,
}

/// The signals of one search. Each search has its own, so none can be stopped by an earlier one's.
pub struct Signals {
    interrupt: Interrupt,
    state: Mutex<State>,
    changed: Condvar,
}

struct State {
    release: Release,
    is_stopped: bool,
    /// When the mover's clock began to run.
    clock_start: Instant,
    wall_limit: Option<Duration>,
    /// After this moment the search has had its due, and goes on only while that is free.
    satisfied_at: Option<Instant>,
}

/// For a search that starts now, and answers at its limit.
impl Default for Signals {
    fn default() -> Signals {
        Signals::new(Release::AtLimit, Instant::now())
    }
}

impl Signals {
    /// Signals for a search whose clock has run since `clock_start`.
    pub fn new(release: Release, clock_start: Instant) -> Signals {
        let state = State { release, is_stopped: false, clock_start, wall_limit: None, satisfied_at: None };
        Signals { interrupt: Interrupt::default(), state: Mutex::new(state), changed: Condvar::new() }
    }

    /// Ends the search and releases its answer.
    pub fn stop(&self) {
        self.state.lock().is_stopped = true;
        self.interrupt.stop();
        self.changed.notify_all();
    }

    /// The opponent has played the expected move, so the clock runs from now.
    pub fn ponder_hit(&self) {
        let mut state = self.state.lock();
        if state.release != Release::AfterPonderHit {
            return;
        }
        (state.release, state.clock_start) = (Release::AtLimit, Instant::now());
        if state.satisfied_at.is_some_and(|moment| moment <= state.clock_start) {
            self.interrupt.stop();
        }
        self.set_deadline(&state);
        self.changed.notify_all();
    }

    /// Whether [`Signals::stop`] has been called.
    pub fn is_stopped(&self) -> bool {
        self.state.lock().is_stopped
    }

    /// What the answer still waits for.
    pub fn release(&self) -> Release {
        self.state.lock().release
    }

    pub(crate) fn interrupt(&self) -> Interrupt {
        self.interrupt.clone()
    }

    pub(super) fn clock_start(&self) -> Instant {
        self.state.lock().clock_start
    }

    /// Cuts the search off when the mover's clock has run for `limit`.
    pub(super) fn limit_wall_time(&self, limit: Duration) {
        let mut state = self.state.lock();
        state.wall_limit = Some(limit);
        self.set_deadline(&state);
    }

    /// Notes when the search will have had its due, and says whether it should end for that reason now.
    pub(super) fn is_satisfied_at(&self, moment: Instant) -> bool {
        let mut state = self.state.lock();
        state.satisfied_at = Some(moment);
        state.release == Release::AtLimit && moment <= Instant::now()
    }

    /// Sleeps until the answer may be given.
    pub(super) fn wait_for_release(&self) {
        self.changed.wait_while(&mut self.state.lock(), |state| {
            state.release != Release::AtLimit && !state.is_stopped
        });
    }

    fn set_deadline(&self, state: &State) {
        if let (Release::AtLimit, Some(limit)) = (state.release, state.wall_limit) {
            self.interrupt.stop_at((state.clock_start + limit).max(Instant::now() + SHORTEST_SEARCH));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::thread::sleep;

    use super::*;

    #[test]
    fn the_deadline_waits_for_the_ponder_hit() {
        let signals = Signals::new(Release::AfterPonderHit, Instant::now());
        signals.limit_wall_time(Duration::ZERO);
        sleep(2 * SHORTEST_SEARCH);
        assert!(!signals.interrupt().is_due());
        signals.ponder_hit();
        sleep(2 * SHORTEST_SEARCH);
        assert!(signals.interrupt().is_due());
    }

    #[test]
    fn a_search_that_pondered_long_enough_ends_at_the_hit() {
        let signals = Signals::new(Release::AfterPonderHit, Instant::now());
        signals.limit_wall_time(Duration::from_secs(3600));
        assert!(!signals.is_satisfied_at(Instant::now()));
        signals.ponder_hit();
        assert!(signals.interrupt().is_due());
    }

    #[test]
    fn a_ponder_hit_does_not_release_an_analysis() {
        let signals = Signals::new(Release::AfterStop, Instant::now());
        signals.ponder_hit();
        assert_eq!(signals.release(), Release::AfterStop);
    }
}
