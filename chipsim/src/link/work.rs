//! What one frame added to a chip's counters. A job reaches few plies, so only those are moved.

use crate::clock::{Counters, Ledger};

#[derive(Default)]
pub(crate) struct Work {
    pub ledger: Ledger,
    /// The ply of the job's position.
    pub root_ply: usize,
    /// The positions at each ply below it.
    positions: Vec<u64>,
}

impl Work {
    /// Empties counters that hold this work alone.
    #[inline]
    pub fn take_from(&mut self, counters: &mut Counters) {
        self.ledger = std::mem::take(&mut counters.ledger);
        let below = counters.by_ply.iter_mut().skip(self.root_ply + 1);
        self.positions.clear();
        self.positions.extend(below.map(std::mem::take).take_while(|&positions| positions > 0));
    }

    #[inline]
    pub fn add_to(&self, counters: &mut Counters) {
        counters.ledger += &self.ledger;
        let below = counters.by_ply.iter_mut().skip(self.root_ply + 1);
        below.zip(&self.positions).for_each(|(sum, positions)| *sum += positions);
    }
}
