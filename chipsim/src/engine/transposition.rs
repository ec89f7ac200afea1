//! The states in which the search reads and writes its transposition table.

use super::{Engine, Node};
use crate::array::Array;
use crate::chess::{Bound, Depth, MoveCode, Score};
use crate::clock::{Probe, Reason, State};
use crate::memory::{Entry, Key};
use crate::pruning::{Idea, StaticEvaluation, admits_guess};
use crate::settings::Fittings;

impl<A: Array, P: Probe, F: Fittings> Engine<'_, A, P, F> {
    /// The position's key, if it has a place in the table at this depth.
    #[inline(always)]
    pub(super) fn key(&self, depth: Depth) -> Option<Key> {
        (F::HAS_ALL && self.has_table && (depth > Depth::ZERO || self.switches.quiescence_table))
            .then(|| Key::of(&self.board))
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
    pub(super) fn table_cutoff(&mut self, node: Node, entry: Entry) -> Option<Score> {
        let settles = entry.bound == Bound::Exact || entry.bound == node.window.bound(entry.score);
        (settles && entry.depth >= node.depth && self.ply != self.job.ply).then(|| {
            self.clock.probe.explain(Reason::TableCutoff);
            self.clock.probe.amend(|signals| signals.score = entry.score);
            entry.score
        })
    }

    /// What reverse futility and the null move read. A shallower search is a better guess than the evaluation, if
    /// its bound shows the evaluation to be wrong.
    #[inline(always)]
    pub(super) fn estimate(
        &mut self,
        node: Node,
        mut evaluation: StaticEvaluation,
        entry: Option<Entry>,
    ) -> StaticEvaluation {
        if self.switches().table_estimate
            && let Some(Entry { score, bound, .. }) = entry
            && (self.pruning().on[Idea::Futility] || self.pruning().on[Idea::NullMove])
            && admits_guess(node.window)
        {
            self.select(Reason::TableEstimate, MoveCode::NONE);
            if !score.is_decisive()
                && bound != if score > evaluation.score { Bound::Upper } else { Bound::Lower }
            {
                evaluation.score = score;
            }
        }
        evaluation
    }

    #[inline(always)]
    pub(super) fn store(&mut self, key: Key, entry: Entry) {
        if self.clock.completes(State::Store) {
            self.parts.memory.table.store(key, self.ply, entry);
        }
    }
}
