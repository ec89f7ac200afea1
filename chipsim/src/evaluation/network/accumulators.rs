//! The hidden layer's sums. A move changes two or three inputs, so they are kept up to date and never redone.

use super::pieces::{Input, Pieces};
use super::{BIAS_ROW, Network, Rows};
use crate::arithmetic::{Arithmetic, Block};
use crate::chess::{Board, Color, MAX_PLY, Move, Score, Square, squares};

/// A network, with a level of accumulators for a root and for each ply below it. Unmake goes back a level.
#[derive(Clone, Debug)]
pub(crate) struct Accumulators {
    network: Network,
    /// Each level holds White's accumulators, then Black's.
    levels: Box<[Block]>,
    /// What the first level stands for.
    root: Pieces,
}

impl Accumulators {
    pub fn new(network: Network) -> Accumulators {
        let levels = vec![Block::default(); (MAX_PLY + 1) * 2 * network.span].into();
        let mut accumulators = Accumulators { network, levels, root: Pieces::default() };
        accumulators.empty_root();
        accumulators
    }

    pub fn network(&self) -> &Network {
        &self.network
    }

    /// See [`Network::write`].
    pub fn write(&mut self, first: usize, values: &[i16]) {
        self.network.write(first, values);
        self.empty_root();
    }

    fn empty_root(&mut self) {
        self.network.with_rows(|rows| {
            self.levels
                .chunks_mut(rows.span)
                .take(2)
                .for_each(|side| side.copy_from_slice(rows.row(BIAS_ROW)));
        });
        self.root = Pieces::default();
    }

    /// Brings the first level to a board, by its difference from the last.
    #[inline(always)]
    pub fn set_root<M: Arithmetic>(&mut self, board: &Board) {
        let (old, new) = (self.root, Pieces::of(board));
        self.root = new;
        self.network.with_rows(
            #[inline(always)]
            |rows| replace_pieces::<M>(rows, &mut self.levels[..2 * rows.span], old, new),
        );
    }

    /// Fills a level from the one above it, where `mover` has made a move.
    #[inline(always)]
    pub fn make<M: Arithmetic>(&mut self, level: usize, mover: Color, m: Move) {
        self.network.with_rows(
            #[inline(always)]
            |rows| {
                let size = 2 * rows.span;
                let (before, after) = self.levels[size * (level - 1)..][..2 * size].split_at_mut(size);
                follow_move::<M>(rows, before, after, mover, m);
            },
        );
    }

    /// Fills a level from the one above it, after a null move.
    #[inline(always)]
    pub fn pass(&mut self, level: usize) {
        let size = 2 * self.network.span;
        self.levels.copy_within(size * (level - 1)..size * level, size * level);
    }

    #[inline(always)]
    pub fn score<M: Arithmetic>(&self, level: usize, turn: Color) -> Score {
        self.network.with_rows(
            #[inline(always)]
            |rows| {
                let side =
                    |color: Color| &self.levels[(2 * level + color as usize) * rows.span..][..rows.span];
                rows.score::<M>(side(turn), side(!turn))
            },
        )
    }
}

#[inline(always)]
fn replace_pieces<M: Arithmetic>(rows: Rows, level: &mut [Block], old: Pieces, new: Pieces) {
    let (mut lifted, mut placed) = (old.without(new), new.without(old));
    // Most pieces have only moved, so one pass lifts one and puts another down.
    while lifted != 0 && placed != 0 {
        swap_piece::<M>(rows, level, old.input(Square::lowest(lifted)), new.input(Square::lowest(placed)));
        (lifted, placed) = (lifted & (lifted - 1), placed & (placed - 1));
    }
    for square in squares(lifted) {
        change_piece(rows, level, old.input(square), M::subtract);
    }
    for square in squares(placed) {
        change_piece(rows, level, new.input(square), M::add);
    }
}

#[inline(always)]
fn swap_piece<M: Arithmetic>(rows: Rows, level: &mut [Block], lifted: Input, placed: Input) {
    let (white, black) = level.split_at_mut(rows.span);
    let (lifted, placed) = (rows.of(lifted), rows.of(placed));
    for block in 0..rows.span {
        white[block] = M::add(M::subtract(white[block], lifted[0][block]), placed[0][block]);
        black[block] = M::add(M::subtract(black[block], lifted[1][block]), placed[1][block]);
    }
}

#[inline(always)]
fn change_piece(rows: Rows, level: &mut [Block], piece: Input, change: impl Fn(Block, Block) -> Block) {
    let ((white, black), piece) = (level.split_at_mut(rows.span), rows.of(piece));
    for block in 0..rows.span {
        white[block] = change(white[block], piece[0][block]);
        black[block] = change(black[block], piece[1][block]);
    }
}

#[inline(always)]
fn follow_move<M: Arithmetic>(rows: Rows, before: &[Block], after: &mut [Block], mover: Color, m: Move) {
    let (before, (white, black)) =
        (<[_; 2]>::from(before.split_at(rows.span)), after.split_at_mut(rows.span));
    let lifted = rows.of(Input::new(mover, m.mover, m.from));
    let placed = rows.of(Input::new(mover, m.lands, m.to));
    let moved = |side: usize, block: usize| {
        M::add(M::subtract(before[side][block], lifted[side][block]), placed[side][block])
    };
    if let Some(captured) = m.captured {
        let taken = rows.of(Input::new(!mover, captured, m.victim));
        for block in 0..rows.span {
            white[block] = M::subtract(moved(0, block), taken[0][block]);
            black[block] = M::subtract(moved(1, block), taken[1][block]);
        }
    } else {
        for block in 0..rows.span {
            (white[block], black[block]) = (moved(0, block), moved(1, block));
        }
    }
}
