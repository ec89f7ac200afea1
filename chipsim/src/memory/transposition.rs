//! The chip's transposition table: one 64-bit entry a row, and the newest always wins.
//!
//! If the quiescence search uses the table, its many cheap entries have a second bank, so that they push out no
//! deeper one. A probe reads the row of both banks at once.

use crate::chess::{Board, Bound, Depth, MoveCode, Score};
use crate::settings::Settings;

const ENTRIES_PER_KILOBYTE: usize = 128;
/// The top bits of an entry repeat those of its key.
const CHECK: u64 = !0 << 38;
/// The rotations of the key's rounds, three for each plane of the board. All differ, since a round that is
/// repeated undoes most of its own spreading.
const ROTATIONS: [[u32; 2]; 12] = [
    [7, 26],
    [13, 47],
    [3, 37],
    [11, 53],
    [19, 42],
    [5, 29],
    [17, 38],
    [23, 59],
    [9, 31],
    [14, 43],
    [21, 55],
    [1, 35],
];

/// A hash of the whole board, made of exclusive-ors alone. Unlike a Zobrist key it needs no random table, no
/// stack and no start-up for a job's root: in hardware it is twelve levels of gates behind the board.
#[derive(Clone, Copy)]
pub(crate) struct Key(u64);

impl Key {
    pub fn of(board: &Board) -> Key {
        let mut key = board.turn as u64 | board.passing_file().map_or(0, |file| file as u64 + 1) << 1;
        for (plane, rounds) in board.packed().into_iter().zip(ROTATIONS.as_chunks::<3>().0) {
            key = spread(key, &rounds[0]) ^ plane;
            key = rounds[1..].iter().fold(key, spread);
        }
        Key(key)
    }
}

fn spread(key: u64, &[near, far]: &[u32; 2]) -> u64 {
    key ^ key.rotate_left(near) ^ key.rotate_left(far)
}

/// What a search of a position found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub best: MoveCode,
    pub score: Score,
    pub bound: Bound,
    pub depth: Depth,
}

/// Mates are counted from the root in a search, and from the position itself in the table.
fn shifted(score: Score, plies: i32) -> Score {
    score + if score.is_decisive() { score.0.signum() * plies } else { 0 }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct TranspositionTable {
    /// Row by row, with the banks side by side.
    words: Vec<u64>,
    rows: usize,
    has_second_bank: bool,
    /// The words that the last job wrote, as it found them. This serves the simulator, not the chip.
    journal: Vec<(usize, u64)>,
    is_journaled: Vec<bool>,
}

impl TranspositionTable {
    pub fn rows_for(settings: &Settings) -> usize {
        (settings.hash_kb as usize * ENTRIES_PER_KILOBYTE) >> u8::from(settings.switches.quiescence_table)
    }

    pub fn new(settings: &Settings) -> Option<TranspositionTable> {
        let (rows, has_second_bank) = (Self::rows_for(settings), settings.switches.quiescence_table);
        let mut table = TranspositionTable { rows, has_second_bank, ..TranspositionTable::default() };
        let words = rows << u8::from(has_second_bank);
        table.words.try_reserve_exact(words).ok()?;
        table.journal.try_reserve_exact(words).ok()?;
        table.is_journaled.try_reserve_exact(words).ok()?;
        table.words.resize(words, 0);
        table.is_journaled.resize(words, false);
        Some(table)
    }

    pub fn is_fitted(&self) -> bool {
        self.rows > 0
    }

    /// Where the entry of a position and a depth belongs.
    fn place(&self, Key(key): Key, depth: Depth) -> usize {
        let row = ((u64::from(key as u32) * self.rows as u64) >> 32) as usize;
        if self.has_second_bank { 2 * row + usize::from(depth == Depth::ZERO) } else { row }
    }

    /// The deeper entry, if both banks hold the position.
    pub fn probe(&self, key: Key, ply: usize) -> Option<Entry> {
        self.read(key, Depth(1), ply).or_else(|| self.read(key, Depth::ZERO, ply))
    }

    #[inline(always)]
    fn read(&self, key: Key, depth: Depth, ply: usize) -> Option<Entry> {
        let word = self.words[self.place(key, depth)];
        let bound = Bound::ALL[(word as usize >> 36 & 3).checked_sub(1)?];
        ((word ^ key.0) & CHECK == 0).then(|| Entry {
            best: MoveCode(word as u16 & 0x7fff),
            depth: Depth((word >> 15 & 31) as i32),
            score: shifted(Score(((word >> 20) as i16).into()), -(ply as i32)),
            bound,
        })
    }

    /// The bound is stored plus one, so that a cleared row holds no entry.
    #[inline(always)]
    pub fn store(&mut self, key: Key, ply: usize, entry: Entry) {
        let place = self.place(key, entry.depth);
        if !std::mem::replace(&mut self.is_journaled[place], true) {
            self.journal.push((place, self.words[place]));
        }
        self.words[place] = u64::from(entry.best.0 & 0x7fff)
            | (entry.depth.0 as u64 & 31) << 15
            | u64::from(shifted(entry.score, ply as i32).0 as u16) << 20
            | (entry.bound as u64 + 1) << 36
            | key.0 & CHECK;
    }

    pub fn begin_job(&mut self) {
        self.journal.drain(..).for_each(|(place, _)| self.is_journaled[place] = false);
    }

    pub fn rewind(&mut self) {
        self.journal.iter().for_each(|&(place, word)| self.words[place] = word);
    }

    pub fn clear(&mut self) {
        self.begin_job();
        self.words.fill(0);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use shakmaty::{Chess, EnPassantMode, Position};

    use super::*;
    use crate::chess::Color;
    use crate::settings::Switches;

    fn table(hash_kb: u32, quiescence_table: bool) -> TranspositionTable {
        let switches = Switches { quiescence_table, ..Switches::default() };
        TranspositionTable::new(&Settings { hash_kb, switches, ..Settings::default() }).unwrap()
    }

    fn visit(position: &Chess, depth: u32, see: &mut impl FnMut(Board)) {
        let (pieces, turn) = (position.board(), position.turn().fold_wb(Color::White, Color::Black));
        let roles = shakmaty::Role::ALL.map(|role| pieces.by_role(role).0);
        let passing_file = position.ep_square(EnPassantMode::Always).map(|square| square.file().into());
        see(Board::of_legal_position(roles, pieces.black().0, turn, passing_file));
        for m in position.legal_moves().into_iter().filter(|_| depth > 0) {
            visit(&position.clone().play(m).unwrap(), depth - 1, see);
        }
    }

    #[test]
    fn near_positions_differ_in_row_or_check_and_fill_the_rows_evenly() {
        let (table, mut seen) = (table(256, false), HashMap::new());
        visit(&Chess::new(), 4, &mut |board| {
            let key = Key::of(&board);
            assert_eq!(*seen.entry((table.place(key, Depth(1)), key.0 & CHECK)).or_insert(board), board);
        });
        let mut is_used = vec![false; table.rows];
        seen.keys().for_each(|&(row, _)| is_used[row] = true);
        let empty = is_used.iter().filter(|&&is_used| !is_used).count() as f64 / is_used.len() as f64;
        let by_chance = (-(seen.len() as f64) / is_used.len() as f64).exp();
        assert!(empty < 1.2 * by_chance, "{empty} of the rows are empty, and chance leaves {by_chance}");
    }

    #[test]
    fn a_mate_keeps_its_distance_from_the_position() {
        let (mut table, key) = (table(3, false), Key::of(&Board::start()));
        let entry = |score| Entry { best: MoveCode(77), score, bound: Bound::Lower, depth: Depth(31) };
        assert_eq!(table.probe(key, 0), None);
        for (stored, read) in [(Score::mate_at(7), Score::mate_at(13)), (Score(-300), Score(-300))] {
            table.store(key, 4, entry(-stored));
            assert_eq!(table.probe(key, 10), Some(entry(-read)));
        }
    }

    #[test]
    fn the_quiescence_search_pushes_out_no_deeper_entry() {
        let (mut table, start) = (table(1, true), Key::of(&Board::start()));
        let entry = |depth| Entry { best: MoveCode(77), score: Score(5), bound: Bound::Exact, depth };
        table.store(start, 0, entry(Depth(1)));
        visit(&Chess::new(), 3, &mut |board| {
            let key = Key::of(&board);
            table.store(key, 0, entry(Depth::ZERO));
            assert_eq!(table.probe(key, 0), Some(entry(Depth((board == Board::start()).into()))));
        });
        assert_eq!((table.probe(start, 0), table.words.len()), (Some(entry(Depth(1))), ENTRIES_PER_KILOBYTE));
    }
}
