//! Killers and history: a move that refuted one line often refutes its neighbours.

use std::cell::Cell;

use chipsim::{MAX_PLY, MoveCode};
use shakmaty::{Bitboard, Color, Move};

use crate::machine::Machine;
use crate::rules::{Path, is_quiet, move_code};

/// Each entry stays between this and its negative.
pub(super) const HISTORY_LIMIT: i32 = 8192;
/// A piece on a square.
const PLACINGS: usize = 6 * 64;
/// An origin and a destination.
const ROUTES: usize = 64 * 64;
/// Each of a route's squares may be attacked or not.
const PLAIN_ROW: usize = 4 * ROUTES;
/// A placing, and what it takes: nothing, or one of five roles.
const TACTICAL_ROW: usize = 6 * PLACINGS;

type Row<'a> = &'a [Cell<i16>];

/// A table that the machine lacks is empty.
pub(super) struct History {
    killers: [Cell<[MoveCode; 2]>; MAX_PLY],
    plain: Vec<Cell<i16>>,
    /// An entry for each move after each other one.
    continuation: Vec<Cell<i16>>,
    tactical: Vec<Cell<i16>>,
}

impl History {
    pub fn new(machine: &Machine) -> History {
        let table = |is_kept: bool, entries: usize| vec![Cell::new(0); if is_kept { entries } else { 0 }];
        History {
            killers: std::array::from_fn(|_| Cell::default()),
            plain: table(machine.search.history, 2 * PLAIN_ROW),
            continuation: table(machine.search.history, 4 * PLACINGS * PLACINGS),
            tactical: table(machine.learning.captures, 2 * TACTICAL_ROW),
        }
    }

    pub fn forget_killers(&self) {
        self.killers.iter().for_each(|killers| killers.set([MoveCode::NONE; 2]));
    }

    pub fn forget(&mut self) {
        for table in [&mut self.plain, &mut self.continuation, &mut self.tactical] {
            table.fill(Cell::new(0));
        }
    }

    pub fn killers(&self, ply: usize) -> [MoveCode; 2] {
        self.killers[ply].get()
    }

    pub fn add_killer(&self, ply: usize, code: MoveCode) {
        let [first, _] = self.killers(ply);
        if first != code {
            self.killers[ply].set([code, first]);
        }
    }

    /// The rows of the node so many plies above the path's end, in which `mover` is to move.
    #[inline]
    pub fn rows<'a>(&'a self, path: &Path, plies_up: usize, mover: Color) -> HistoryRows<'a> {
        let side = mover as usize;
        let row = |table: &'a [Cell<i16>], number: usize, length: usize| {
            table.get(number * length..(number + 1) * length).unwrap_or_default()
        };
        let after = |plies_back: usize| {
            let number = |earlier| (2 * side + plies_back) * PLACINGS + placing(earlier);
            path.played(plies_up + plies_back)
                .map_or(&[][..], |earlier| row(&self.continuation, number(earlier), PLACINGS))
        };
        HistoryRows {
            plain: row(&self.plain, side, PLAIN_ROW),
            continuation: [after(0), after(1)],
            tactical: row(&self.tactical, side, TACTICAL_ROW),
            threats: path.threats(plies_up),
        }
    }
}

#[inline]
pub(super) fn placing(m: Move) -> usize {
    (m.role() as usize - 1) * 64 + m.to() as usize
}

/// Moves an entry towards a limit. Steps shrink near it, so that old values fade.
#[inline]
pub(super) fn nudge(entry: &Cell<i16>, change: i32, limit: i32) {
    let (old, change) = (i32::from(entry.get()), change.clamp(-limit, limit));
    entry.set((old + change - old * change.abs() / limit) as i16);
}

#[inline]
fn value(entry: Option<&Cell<i16>>) -> i32 {
    entry.map_or(0, |entry| entry.get().into())
}

/// The rows of the history that bear on one node.
pub(super) struct HistoryRows<'a> {
    plain: Row<'a>,
    /// After the last two moves.
    continuation: [Row<'a>; 2],
    tactical: Row<'a>,
    threats: Bitboard,
}

impl<'a> HistoryRows<'a> {
    #[inline]
    fn plain_entry(&self, m: Move) -> Option<&'a Cell<i16>> {
        let route = usize::from(move_code(m).0) % ROUTES;
        let is_attacked = |square: usize| (self.threats.0 >> square & 1) as usize;
        self.plain.get((is_attacked(route % 64) + 2 * is_attacked(route / 64)) * ROUTES + route)
    }

    #[inline]
    fn quiet_entries(&self, m: Move) -> [Option<&'a Cell<i16>>; 3] {
        let [last, before] = self.continuation;
        [self.plain_entry(m), last.get(placing(m)), before.get(placing(m))]
    }

    #[inline]
    fn tactical_entry(&self, m: Move) -> Option<&'a Cell<i16>> {
        self.tactical.get(6 * placing(m) + m.capture().map_or(0, |role| role as usize))
    }

    #[inline]
    pub fn of_quiet(&self, m: Move) -> i32 {
        let [plain, last, before] = self.quiet_entries(m);
        value(plain) + value(last) + value(before)
    }

    #[inline]
    pub fn of_tactical(&self, m: Move) -> i32 {
        value(self.tactical_entry(m))
    }

    #[inline]
    pub fn of(&self, m: Move) -> i32 {
        if is_quiet(m) { self.of_quiet(m) } else { self.of_tactical(m) }
    }

    #[inline]
    pub fn change(&self, m: Move, change: i32) {
        let entries = if is_quiet(m) { self.quiet_entries(m) } else { [self.tactical_entry(m), None, None] };
        entries.into_iter().flatten().for_each(|entry| nudge(entry, change, HISTORY_LIMIT));
    }

    /// Changes only the entry that holds for a quiet move whatever came before it.
    #[inline]
    pub fn change_plain(&self, m: Move, change: i32) {
        self.plain_entry(m).into_iter().for_each(|entry| nudge(entry, change, HISTORY_LIMIT));
    }
}
