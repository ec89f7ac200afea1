//! Killers and history: a quiet move that refuted one line often refutes its neighbours.

use std::cell::Cell;

use chipsim::{Depth, MAX_PLY, MoveCode};
use shakmaty::{Move, Position};

use super::moves::NodeContext;
use super::{Node, Strand};
use crate::translate::{is_quiet, move_code};

/// Each entry stays between this and its negative.
const LIMIT: i32 = 8192;
/// A piece on a square.
const PLACINGS: usize = 6 * 64;
/// An origin and a destination.
const ROUTES: usize = 64 * 64;

pub(super) struct History {
    killers: [Cell<[MoveCode; 2]>; MAX_PLY],
    /// The plain entries, and then one for each move as a sequel to each other.
    entries: Vec<Cell<i16>>,
}

impl History {
    pub fn new(keeps_history: bool) -> History {
        let entries = if keeps_history { 2 * ROUTES + 4 * PLACINGS * PLACINGS } else { 0 };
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

fn placing(m: Move) -> usize {
    (m.role() as usize - 1) * 64 + m.to() as usize
}

/// The rows of the history that bear on one node: the plain one, and the sequels to the last two moves.
pub(super) struct HistoryRows<'a> {
    plain: &'a [Cell<i16>],
    sequels: [&'a [Cell<i16>]; 2],
}

impl<'a> HistoryRows<'a> {
    #[inline(always)]
    fn entries(&self, m: Move) -> [Option<&'a Cell<i16>>; 3] {
        let [last, before] = self.sequels;
        [self.plain.get(usize::from(move_code(m).0) % ROUTES), last.get(placing(m)), before.get(placing(m))]
    }

    #[inline(always)]
    pub fn history(&self, m: Move) -> i32 {
        let [plain, last, before] = self.entries(m);
        let value = |entry: Option<&Cell<i16>>| entry.map_or(0, |entry| i32::from(entry.get()));
        value(plain) + value(last) + value(before)
    }
}

impl<'a> Strand<'a> {
    /// A row that does not exist is empty.
    #[inline]
    pub(super) fn history_rows(&self, node: &Node) -> HistoryRows<'a> {
        let (entries, side) = (&self.host.memory.history.entries, node.position.turn() as usize);
        let row = |start: usize, length: usize| entries.get(start..start + length).unwrap_or_default();
        let sequel = |plies_back: usize| {
            let number = |earlier| (2 * side + plies_back) * PLACINGS + placing(earlier);
            self.path
                .played(plies_back)
                .map_or(&[][..], |earlier| row(2 * ROUTES + number(earlier) * PLACINGS, PLACINGS))
        };
        HistoryRows { plain: row(side * ROUTES, ROUTES), sequels: [sequel(0), sequel(1)] }
    }

    /// Credits a quiet move that has cut off, and blames those that failed before it.
    pub(super) fn update_history(&self, context: &NodeContext, cutoff: Move, failed: &[Move]) {
        if !is_quiet(cutoff) || context.target.depth == Depth::ZERO {
            return;
        }
        let (killers, code) = (&self.host.memory.history.killers[self.path.ply()], move_code(cutoff));
        let keys = &self.host.machine.search;
        if keys.killers && killers.get()[0] != code {
            killers.set([code, killers.get()[0]]);
        }
        let rows = self.history_rows(context.node);
        let bonus =
            (keys.history_bonus as i32 * context.target.depth.0).min(keys.history_largest_bonus as i32);
        for (m, change) in failed.iter().map(|&m| (m, -bonus)).chain([(cutoff, bonus)]) {
            for entry in rows.entries(m).into_iter().flatten() {
                // Steps shrink near the limit, so that old values fade.
                let old = i32::from(entry.get());
                entry.set((old + change - old * bonus / LIMIT) as i16);
            }
        }
    }
}
