//! Killers and history: a quiet move that refuted one line often refutes its neighbours.

use std::cell::Cell;

use chipsim::{Depth, MAX_PLY, MoveCode};
use shakmaty::{Color, Move, Position};

use super::moves::Visit;
use super::{Node, Strand};
use crate::translate::{is_quiet, move_code};

/// Each entry stays between this and its negative.
const LIMIT: i32 = 8192;
const BONUS_PER_PLY: i32 = 96;
const LARGEST_BONUS: i32 = 1200;
/// A side's piece on a square.
const PLACINGS: usize = 2 * 6 * 64;
/// A side's origin and destination.
const PLAIN_ENTRIES: usize = 2 * 64 * 64;

pub(super) struct History {
    killers: [Cell<[MoveCode; 2]>; MAX_PLY],
    /// The plain entries, and then one for each move as a sequel to each other.
    entries: Vec<Cell<i16>>,
}

impl History {
    pub fn new(keeps_history: bool) -> History {
        let entries = if keeps_history { PLAIN_ENTRIES + PLACINGS * PLACINGS } else { 0 };
        History { killers: std::array::from_fn(|_| Cell::default()), entries: vec![Cell::new(0); entries] }
    }

    pub fn forget_killers(&self) {
        self.killers.iter().for_each(|killers| killers.set([MoveCode::NONE; 2]));
    }

    pub fn forget(&mut self) {
        self.entries.fill(Cell::new(0));
    }

    pub fn killers(&self, ply: usize) -> [MoveCode; 2] {
        self.killers[ply].get()
    }
}

fn placing(side: Color, m: Move) -> usize {
    (side as usize * 6 + m.role() as usize - 1) * 64 + m.to() as usize
}

impl<'a> Strand<'a> {
    /// A move's entries: on its own, and as a sequel to each of the last two moves.
    #[inline]
    fn history_entries(&self, side: Color, m: Move) -> impl Iterator<Item = &'a Cell<i16>> {
        let entries = &self.host.knowledge.history.entries;
        let plain = side as usize * 64 * 64 + usize::from(move_code(m).0) % (64 * 64);
        let sequel = |plies_back, earlier_side| {
            Some(
                PLAIN_ENTRIES
                    + placing(earlier_side, self.path.played(plies_back)?) * PLACINGS
                    + placing(side, m),
            )
        };
        [Some(plain), sequel(0, !side), sequel(1, side)].into_iter().filter_map(|index| entries.get(index?))
    }

    #[inline]
    pub(super) fn history_of(&self, node: &Node, m: Move) -> i32 {
        self.history_entries(node.position.turn(), m).map(|entry| i32::from(entry.get())).sum()
    }

    /// Credits a quiet move that has cut off, and blames those that failed before it.
    pub(super) fn learn(&self, visit: &Visit, cutoff: Move, failed: &[Move]) {
        if !is_quiet(cutoff) || visit.aim.depth == Depth::ZERO {
            return;
        }
        let (killers, code) = (&self.host.knowledge.history.killers[self.path.ply()], move_code(cutoff));
        if self.host.machine.search.killers && killers.get()[0] != code {
            killers.set([code, killers.get()[0]]);
        }
        let bonus = (BONUS_PER_PLY * visit.aim.depth.0).min(LARGEST_BONUS);
        for (m, change) in failed.iter().map(|&m| (m, -bonus)).chain([(cutoff, bonus)]) {
            for entry in self.history_entries(visit.node.position.turn(), m) {
                // Steps shrink near the limit, so that old lessons fade.
                let old = i32::from(entry.get());
                entry.set((old + change - old * bonus / LIMIT) as i16);
            }
        }
    }
}
