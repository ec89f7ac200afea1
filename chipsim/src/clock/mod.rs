//! The clock: the one place where cycles are counted, and the probes that watch it.

mod ledger;
mod look_up;
mod probe;
mod reason;

pub use ledger::{Counters, CycleTable, Cycles, Ledger, State};
pub use look_up::LookUp;
pub use probe::Signals;
pub(crate) use probe::{Limited, Probe, Stopwatch, Unwatched, Watched};
pub use reason::Reason;

/// Is told a running job's cycles now and then, and stops the job by returning false.
pub type Supervisor<'a> = &'a mut dyn FnMut(Cycles) -> bool;

pub(crate) struct Clock<P> {
    costs: CycleTable,
    pub ledger: Ledger,
    pub probe: P,
}

impl<P: Probe> Clock<P> {
    pub fn new(costs: CycleTable, probe: P) -> Clock<P> {
        Clock { costs, ledger: Ledger::default(), probe }
    }

    /// Puts the controller through one state.
    pub fn enter(&mut self, state: State) {
        let cycles = self.probe.admit(state, self.costs[state]);
        self.ledger.charge(state, cycles);
    }

    /// Enters a state that writes to memory in its last cycle, and returns whether the job lasted that long.
    pub fn completes(&mut self, state: State) -> bool {
        self.enter(state);
        !self.probe.expired()
    }

    pub fn repeat(&mut self, state: State, times: usize) {
        let cycles = self.probe.admit(state, Cycles(self.costs[state].0 * times as u64));
        self.ledger.charge(state, cycles);
    }
}
