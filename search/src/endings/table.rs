//! White's wins in one ending, found by working back from the mates and the exits, a ply each pass.
//!
//! White wins where some move leads to a loss, and Black loses where every move leads to a win. One word stands for
//! all 64 squares of the black king, which makes a pass quick.

use std::collections::HashMap;

use shakmaty::Color::{self, Black, White};
use shakmaty::{Bitboard, ByColor, Role, Square, attacks};

use super::layout::{Layout, Men, king_steps};

/// The most layouts of one step. It takes so little time that a clock need not interrupt it.
pub(crate) const STEP_LAYOUTS: usize = 1024;
/// The plies of the longest mate with three men and no pawn.
const LONGEST_SMALL_MATE: u8 = 32;
/// Without pawns, the board is turned until the white king stands on one of these.
const TRIANGLE: [u32; 10] = [0, 1, 9, 2, 10, 18, 3, 11, 19, 27];

/// What a table tells of a win.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Metric {
    /// Only that it is one. With four men, none needs more than fifty moves from a capture or pawn move.
    Result,
    /// The plies to the next capture, pawn move or mate (DTZ).
    Zeroing,
    /// The plies to mate (DTM), in an ending without pawns.
    Mate,
}

/// What a table is of. A pawn never goes back, so each of its squares makes another ending.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Ending {
    pub men: Men,
    pub metric: Metric,
}

pub(super) type Tables = HashMap<Ending, Table>;
/// An answer, or the ending that must be solved first.
pub(super) type Known<T> = Result<T, Ending>;

pub(super) struct Table {
    ending: Ending,
    /// What a square of each man's counts in an index, and then one of the white king's.
    strides: [usize; 3],
    has_pawns: bool,
    /// By the side to move and by layout, the squares of the black king for which White wins.
    wins: ByColor<Vec<Bitboard>>,
    /// The same by layout and square, in plies.
    plies: ByColor<Vec<u8>>,
    /// Absent when all wins are found.
    pass: Option<Pass>,
}

/// One visit to every layout, which finds the wins of one length.
#[derive(Default)]
struct Pass {
    plies: u8,
    visited: usize,
    /// Whose positions it looks at, and whose it has added to.
    sides: ByColor<bool>,
    has_grown: ByColor<bool>,
    /// These wins must not count before the next pass.
    found: Vec<(Color, usize, Bitboard)>,
    /// By layout, [`Layout::unchecked`].
    unchecked: Vec<Bitboard>,
    /// By layout, the squares on which Black, to move, is not known to be safe.
    unsafe_places: Vec<Bitboard>,
}

impl Ending {
    pub fn of(layout: Layout, metric: Metric) -> Ending {
        let men = layout.men.map(|man| {
            man.map(|(piece, square)| (piece, if piece.role == Role::Pawn { square } else { Square::A1 }))
        });
        Ending { men, metric }
    }
}

/// The finished table of a layout. A bare king needs none.
pub(super) fn table_of(tables: &Tables, layout: Layout, metric: Metric) -> Known<Option<&Table>> {
    let ending = Ending::of(layout, metric);
    let table = |_| tables.get(&ending).filter(|table| table.is_finished()).ok_or(ending);
    layout.men_of(White).next().map(table).transpose()
}

impl Table {
    pub fn new(ending: Ending) -> Table {
        let has_pawns = ending.men.iter().flatten().any(|(piece, _)| piece.role == Role::Pawn);
        let [first, second] =
            ending.men.map(|man| usize::from(man.is_some_and(|man| man.0.role != Role::Pawn)));
        let strides = [first << (6 * second), second, 1 << (6 * (first + second))];
        let size = strides[2] * if has_pawns { 64 } else { TRIANGLE.len() };
        let wins = ByColor::new_with(|_| vec![Bitboard::EMPTY; size]);
        let plies =
            ByColor::new_with(|_| vec![0; if ending.metric == Metric::Result { 0 } else { 64 * size }]);
        let mut table = Table { ending, strides, has_pawns, wins, plies, pass: None };
        let legal = |layout: Layout| match layout.occupied().count() > layout.men.iter().flatten().count() {
            true => (layout.unchecked(), layout.places()),
            false => (Bitboard::EMPTY, Bitboard::EMPTY),
        };
        let (unchecked, unsafe_places) = (0..size).map(|index| legal(table.layout(index))).unzip();
        let sides = ByColor { white: false, black: true };
        table.pass = Some(Pass { sides, unchecked, unsafe_places, ..Pass::default() });
        table
    }

    pub fn is_finished(&self) -> bool {
        self.pass.is_none()
    }

    fn layout(&self, index: usize) -> Layout {
        let (king, mut men) = (index >> self.strides[2].ilog2(), self.ending.men);
        for (man, stride) in men.iter_mut().zip(self.strides) {
            if let (Some((_, square)), Some(shift)) = (man, stride.checked_ilog2()) {
                *square = Square::new(index as u32 >> shift & 63);
            }
        }
        Layout { king: Square::new(if self.has_pawns { king as u32 } else { TRIANGLE[king] }), men }
    }

    /// A layout's index, and how the board is turned for it.
    #[inline]
    fn locate(&self, layout: Layout) -> (usize, Turn) {
        let turn = if self.has_pawns { Turn::default() } else { Turn::of(layout.king) };
        let king = turn.square(layout.king);
        let king = if self.has_pawns { king } else { king % 8 * (king % 8 + 1) / 2 + king / 8 };
        let man = |place: usize| layout.men[place].map_or(0, |man| turn.square(man.1) * self.strides[place]);
        (king * self.strides[2] + man(0) + man(1), turn)
    }

    /// The squares of the black king for which White wins. A table of mates counts only those of under `plies`.
    fn wins_within(&self, mover: Color, layout: Layout, plies: u8) -> Bitboard {
        let (index, turn) = self.locate(layout);
        let is_soon = |&king: &Square| self.plies[mover][64 * index + king as usize] < plies;
        let wins = self.wins[mover][index];
        turn.back(if self.ending.metric == Metric::Mate {
            wins.into_iter().filter(is_soon).collect()
        } else {
            wins
        })
    }

    /// The plies of White's win, if it has one. A table of results gives 0.
    pub fn plies(&self, mover: Color, layout: Layout, king: Square) -> Option<u8> {
        let (index, turn) = self.locate(layout);
        let plies = self.plies[mover].get(64 * index + turn.square(king)).copied().unwrap_or(0);
        turn.back(self.wins[mover][index]).contains(king).then_some(plies)
    }

    /// Takes the analysis a little further, and returns the number of layouts that it has visited.
    pub fn step(&mut self, tables: &Tables) -> Known<usize> {
        let Some(mut pass) = self.pass.take() else { return Ok(0) };
        let mut indexes = pass.visited..pass.unchecked.len().min(pass.visited + STEP_LAYOUTS);
        let count = indexes.len();
        let visited = indexes.try_for_each(|index| self.visit(index, &mut pass, tables));
        self.pass = if pass.visited < pass.unchecked.len() { Some(pass) } else { self.next_pass(pass) };
        visited.map(|()| count)
    }

    fn next_pass(&mut self, mut pass: Pass) -> Option<Pass> {
        for (mover, index, kings) in pass.found.drain(..) {
            self.wins[mover][index] |= kings;
            kings.for_each(|king| self.plies[mover][64 * index + king as usize] = pass.plies);
        }
        let plies = pass.plies + 1;
        let may_exit = |mover: Color| match self.ending.metric {
            Metric::Mate => plies <= LONGEST_SMALL_MATE + 2 && mover.is_white() == (plies % 2 == 1),
            _ => plies == 1,
        };
        let sides = ByColor::new_with(|mover| pass.has_grown[!mover] || may_exit(mover));
        (sides.white || sides.black).then_some(Pass {
            plies,
            visited: 0,
            sides,
            has_grown: ByColor::default(),
            ..pass
        })
    }

    fn visit(&mut self, index: usize, pass: &mut Pass, tables: &Tables) -> Known<()> {
        for mover in Color::ALL {
            let open = mover.fold_wb(&pass.unchecked, &pass.unsafe_places)[index] & !self.wins[mover][index];
            if !pass.sides[mover] || open.is_empty() {
                continue;
            }
            let (layout, counts_on) = (self.layout(index), self.ending.metric == Metric::Mate);
            // Unless the count goes on past an exit, what it leads to is the same in every pass.
            let exits = match counts_on || pass.plies <= 1 {
                true => self.exits(mover, layout, pass.plies, tables)?,
                false => Bitboard::EMPTY,
            };
            let mut found = match mover {
                White => open & (exits | self.quiet_wins(layout, index)),
                Black => open & !(exits | self.quiet_escapes(layout, index, &pass.unchecked)),
            };
            if pass.plies == 0 {
                let stalemates = found & pass.unchecked[index];
                pass.unsafe_places[index] &= !stalemates;
                found &= !stalemates;
            } else if mover == Black && !counts_on {
                pass.unsafe_places[index] &= !exits;
            }
            pass.has_grown[mover] |= found.any();
            if self.ending.metric == Metric::Result {
                self.wins[mover][index] |= found;
            } else if found.any() {
                pass.found.push((mover, index, found));
            }
        }
        pass.visited += 1;
        Ok(())
    }

    /// The squares of the black king for which White has an exit that wins, or Black one that is not known to lose.
    fn exits(&self, mover: Color, layout: Layout, plies: u8, tables: &Tables) -> Known<Bitboard> {
        let metric = if self.ending.metric == Metric::Mate { Metric::Mate } else { Metric::Result };
        let wins = |mover, layout| -> Known<Bitboard> {
            let table = if plies == 0 { None } else { table_of(tables, layout, metric)? };
            Ok(table.map_or(Bitboard::EMPTY, |table| table.wins_within(mover, layout, plies)))
        };
        let holds = |layout: Layout| wins(White, layout).map(|wins| layout.unchecked() & !wins);
        let mut kings = Bitboard::EMPTY;
        for exit in layout.exits(mover) {
            let good = |layout| if mover == White { wins(Black, layout) } else { holds(layout) };
            let refuted = |layout| if mover == White { holds(layout) } else { wins(Black, layout) };
            kings |= exit.clear & good(exit.after)? & !exit.passed.map_or(Ok(Bitboard::EMPTY), refuted)?;
        }
        for (_, _, prey) in layout.men_of(White).filter(|_| mover == Black) {
            kings |= king_steps(holds(layout.without(prey))? & prey);
        }
        Ok(kings)
    }

    /// Joins what `after` says of the indexes that a side's pieces can move to, where the black king is not in the way.
    #[inline]
    fn piece_moves(
        &self,
        mover: Color,
        layout: Layout,
        index: usize,
        after: impl Fn(usize) -> Bitboard,
    ) -> Bitboard {
        let (occupied, mut kings) = (layout.occupied(), Bitboard::EMPTY);
        for (place, piece, from) in layout.men_of(mover).filter(|(_, piece, _)| piece.role != Role::Pawn) {
            let stride = self.strides[place];
            for to in attacks::attacks(from, piece, occupied) & !occupied {
                kings |= after(index - from as usize * stride + to as usize * stride)
                    & !attacks::between(from, to);
            }
        }
        kings
    }

    fn quiet_wins(&self, layout: Layout, index: usize) -> Bitboard {
        let by_pieces = self.piece_moves(White, layout, index, |after| self.wins.black[after]);
        (attacks::king_attacks(layout.king) & !layout.occupied()).into_iter().fold(by_pieces, |wins, king| {
            let (after, turn) = self.locate(Layout { king, ..layout });
            wins | turn.back(self.wins.black[after])
        })
    }

    fn quiet_escapes(&self, layout: Layout, index: usize, unchecked: &[Bitboard]) -> Bitboard {
        let holds = |after: usize| unchecked[after] & !self.wins.white[after];
        king_steps(holds(index)) | self.piece_moves(Black, layout, index, holds)
    }
}

/// A symmetry of the board: the bits to flip in a square's number, and whether files then become ranks.
#[derive(Clone, Copy, Default)]
struct Turn {
    flips: usize,
    transposes: bool,
}

impl Turn {
    /// The one that brings a king into the triangle.
    #[inline]
    fn of(king: Square) -> Turn {
        let king = king as usize;
        let flips = 7 * (king >> 2 & 1) + 56 * (king >> 5);
        Turn { flips, transposes: (king ^ flips) / 8 > (king ^ flips) % 8 }
    }

    #[inline]
    fn square(self, square: Square) -> usize {
        let square = square as usize ^ self.flips;
        if self.transposes { square % 8 * 8 + square / 8 } else { square }
    }

    #[inline]
    fn back(self, squares: Bitboard) -> Bitboard {
        let squares = if self.transposes { squares.flip_diagonal() } else { squares };
        let squares = if self.flips & 7 == 0 { squares } else { squares.flip_horizontal() };
        if self.flips & 56 == 0 { squares } else { squares.flip_vertical() }
    }
}

#[cfg(test)]
impl Table {
    pub fn longest_win(&self) -> Option<u8> {
        self.plies.white.iter().copied().max()
    }
}
