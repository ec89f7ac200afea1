//! The clock: the one place where cycles are counted.

use crate::probe::Probe;
use crate::{CycleTable, Ledger, State};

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
}
