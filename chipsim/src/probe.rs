//! Probes that watch the controller from state to state.

use crate::{Cycles, Score, Square, State};

/// The chip's visible registers while the controller is in one state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Signals {
    /// The controller's state.
    pub state: State,
    /// The square that find-victim last chose.
    pub victim: Square,
    /// The square that find-aggressor last chose.
    pub aggressor: Square,
    /// The squares masked out of the last look-up.
    pub mask: u64,
    /// The distance from the host's root.
    pub ply: usize,
    /// The score last evaluated or backed up.
    pub score: Score,
}

pub(crate) trait Probe {
    /// Sees the controller enter a state, and says how many of the state's cycles run.
    fn admit(&mut self, state: State, cost: Cycles) -> Cycles;
    /// Sees registers change.
    fn show(&mut self, change: impl FnOnce(&mut Signals));
    /// Whether the clock has been stopped.
    fn expired(&self) -> bool;
}

/// Nobody watches, and the compiler leaves no trace of the probe.
pub(crate) struct Unwatched;

impl Probe for Unwatched {
    #[inline(always)]
    fn admit(&mut self, _: State, cost: Cycles) -> Cycles {
        cost
    }

    #[inline(always)]
    fn show(&mut self, _: impl FnOnce(&mut Signals)) {}

    #[inline(always)]
    fn expired(&self) -> bool {
        false
    }
}

/// Is told the registers in each state, and for how many cycles they hold.
pub(crate) type Recorder<'a> = &'a mut dyn FnMut(&Signals, Cycles);

/// Stops the clock after exactly so many cycles, and may record every state.
pub(crate) struct Watched<'a> {
    left: u64,
    expired: bool,
    signals: Signals,
    recorder: Option<Recorder<'a>>,
}

impl<'a> Watched<'a> {
    pub fn new(limit: Option<Cycles>, recorder: Option<Recorder<'a>>) -> Watched<'a> {
        let left = limit.map_or(u64::MAX, |limit| limit.0);
        Watched { left, expired: false, signals: Signals::default(), recorder }
    }

    #[cold]
    fn admit_slowly(&mut self, state: State, cost: Cycles) -> Cycles {
        let run = Cycles(cost.0.min(self.left));
        self.left -= run.0;
        self.expired |= run < cost;
        self.signals.state = state;
        if let Some(recorder) = &mut self.recorder {
            recorder(&self.signals, run);
        }
        run
    }
}

impl Probe for Watched<'_> {
    #[inline(always)]
    fn admit(&mut self, state: State, cost: Cycles) -> Cycles {
        if cost.0 > self.left || self.recorder.is_some() {
            return self.admit_slowly(state, cost);
        }
        self.left -= cost.0;
        cost
    }

    #[inline(always)]
    fn show(&mut self, change: impl FnOnce(&mut Signals)) {
        if self.recorder.is_some() {
            change(&mut self.signals);
        }
    }

    #[inline(always)]
    fn expired(&self) -> bool {
        self.expired
    }
}
