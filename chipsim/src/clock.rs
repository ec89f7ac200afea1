//! The clock: the one place where cycles are counted.

use crate::probe::Probe;
use crate::{CycleTable, Cycles, Ledger, State};

pub(crate) struct Clock<P> {
    costs: CycleTable,
    pub ledger: Ledger,
    pub probe: P,
}

impl<P: Probe> Clock<P> {
    #[inline(always)]
    pub fn new(costs: CycleTable, probe: P) -> Clock<P> {
        Clock { costs, ledger: Ledger::default(), probe }
    }

    /// Puts the controller through one state.
    #[inline(always)]
    pub fn enter(&mut self, state: State) {
        let cycles = self.probe.admit(state, self.costs[state]);
        self.ledger.charge(state, cycles);
    }

    /// Enters a state that writes to memory in its last cycle, and returns whether the job lasted that long.
    #[inline(always)]
    pub fn completes(&mut self, state: State) -> bool {
        self.enter(state);
        !self.probe.expired()
    }

    pub fn repeat(&mut self, state: State, times: usize) {
        let cycles = self.probe.admit(state, Cycles(self.costs[state].0 * times as u64));
        self.ledger.charge(state, cycles);
    }
}
