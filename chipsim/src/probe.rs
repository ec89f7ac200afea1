//! Probes that watch the controller from state to state.

use crate::{Board, Cycles, Score, Square, State};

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
    /// The board, as the state leaves it.
    pub board: Option<Board>,
}

pub(crate) trait Probe {
    /// Sees the controller enter a state, and says how many of the state's cycles run.
    fn admit(&mut self, state: State, cost: Cycles) -> Cycles;
    /// Sees registers change.
    fn show(&mut self, change: impl FnOnce(&mut Signals));
    /// Stops the search after so many more cycles.
    fn allow(&mut self, cycles: Cycles);
    /// Lets the clock run on, and returns whether the search had been stopped.
    fn release(&mut self) -> bool;
    /// Whether the search has been stopped.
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
    fn allow(&mut self, _: Cycles) {}

    #[inline(always)]
    fn release(&mut self) -> bool {
        false
    }

    #[inline(always)]
    fn expired(&self) -> bool {
        false
    }
}

/// Is told the registers in each state, and for how many cycles they hold.
pub(crate) type Recorder<'a> = &'a mut dyn FnMut(&Signals, Cycles);

/// Stops the search after exactly so many cycles, and may record every state.
pub(crate) struct Watched<'a> {
    left: u64,
    expired: bool,
    signals: Signals,
    recorder: Option<Recorder<'a>>,
}

impl<'a> Watched<'a> {
    pub fn new(recorder: Option<Recorder<'a>>) -> Watched<'a> {
        Watched { left: u64::MAX, expired: false, signals: Signals::default(), recorder }
    }

    #[cold]
    fn admit_slowly(&mut self, state: State, cost: Cycles) -> Cycles {
        let run = Cycles(cost.0.min(self.left));
        self.left -= run.0;
        self.expired |= run < cost;
        self.signals.state = state;
        if let Some(recorder) = self.recorder.as_mut().filter(|_| !self.expired || run > Cycles(0)) {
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

    fn allow(&mut self, cycles: Cycles) {
        self.left = cycles.0;
    }

    fn release(&mut self) -> bool {
        self.left = u64::MAX;
        std::mem::take(&mut self.expired)
    }

    #[inline(always)]
    fn expired(&self) -> bool {
        self.expired
    }
}
