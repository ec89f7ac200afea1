//! The states in which the search reads and writes its transposition table. Only full-width plies use it.

use super::{Engine, Node};
use crate::array::Array;
use crate::chess::{Bound, Depth, Score};
use crate::clock::{Probe, Reason, State};
use crate::memory::{Entry, Key};
use crate::settings::Fittings;

impl<A: Array, P: Probe, F: Fittings> Engine<'_, A, P, F> {
    /// The position's key, if it has a place in the table.
    pub(super) fn key(&self, node: Node) -> Option<Key> {
        (F::HAS_ALL && self.has_table && node.depth > Depth::ZERO).then(|| Key::of(&self.board))
    }

    pub(super) fn probe(&mut self, key: Key) -> Option<Entry> {
        self.clock.enter(State::Probe);
        let entry = self.parts.memory.table.probe(key, self.ply);
        if entry.is_some() {
            self.clock.probe.explain(Reason::TableHit);
        }
        entry
    }

    /// A job's root is always searched, so that the reply's move is one that the chip has made.
    pub(super) fn table_cutoff(&self, node: Node, entry: Entry) -> Option<Score> {
        let settles = entry.bound == Bound::Exact || entry.bound == node.window.bound(entry.score);
        (settles && entry.depth >= node.depth && self.ply != self.job.ply).then_some(entry.score)
    }

    #[inline(always)]
    pub(super) fn store(&mut self, key: Key, entry: Entry) {
        if self.clock.completes(State::Store) {
            self.parts.memory.table.store(key, self.ply, entry);
        }
    }
}
