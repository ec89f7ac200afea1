//! The hidden layer's sums. A move changes two or three inputs, so they are kept up to date and never redone.

use super::pieces::{Input, Pieces};
use super::{Arithmetic, BIAS_ROW, Block, Network};
use crate::moves::Move;
use crate::square::squares;
use crate::{Board, Color, MAX_PLY, Score, Square};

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
        for side in self.levels.chunks_mut(self.network.span).take(2) {
            side.copy_from_slice(self.network.row(BIAS_ROW));
        }
        self.root = Pieces::default();
    }

    /// Brings the first level to a board, by its difference from the last.
    #[inline(always)]
    pub fn set_root<M: Arithmetic>(&mut self, board: &Board) {
        let (old, new) = (self.root, Pieces::of(board));
        self.root = new;
        let (mut lifted, mut placed) = (old.without(new), new.without(old));
        // Most pieces have only moved, so one pass lifts one and puts another down.
        while lifted != 0 && placed != 0 {
            self.swap_in_root::<M>(old.input(Square::lowest(lifted)), new.input(Square::lowest(placed)));
            (lifted, placed) = (lifted & (lifted - 1), placed & (placed - 1));
        }
        for square in squares(lifted) {
            self.change_root(old.input(square), M::subtract);
        }
        for square in squares(placed) {
            self.change_root(new.input(square), M::add);
        }
    }

    #[inline(always)]
    fn swap_in_root<M: Arithmetic>(&mut self, lifted: Input, placed: Input) {
        let (network, span) = (&self.network, self.network.span);
        let (white, black) = self.levels[..2 * span].split_at_mut(span);
        let (lifted, placed) = (network.rows(lifted), network.rows(placed));
        for block in 0..span {
            white[block] = M::add(M::subtract(white[block], lifted[0][block]), placed[0][block]);
            black[block] = M::add(M::subtract(black[block], lifted[1][block]), placed[1][block]);
        }
    }

    #[inline(always)]
    fn change_root(&mut self, Input(rows): Input, change: impl Fn(Block, Block) -> Block) {
        let (white, black) = self.levels.split_at_mut(self.network.span);
        let rows = self.network.row(rows[0]).iter().zip(self.network.row(rows[1]));
        for ((white, black), (&for_white, &for_black)) in white.iter_mut().zip(black).zip(rows) {
            (*white, *black) = (change(*white, for_white), change(*black, for_black));
        }
    }

    /// Fills a level from the one above it, where `mover` has made a move.
    #[inline(always)]
    pub fn make<M: Arithmetic>(&mut self, level: usize, mover: Color, m: Move) {
        let (network, span) = (&self.network, self.network.span);
        let (before, after) = self.levels[2 * span * (level - 1)..][..4 * span].split_at_mut(2 * span);
        let (lifted, placed) = (Input::new(mover, m.mover, m.from), Input::new(mover, m.lands, m.to));
        let (before, (white, black)) = ([&before[..span], &before[span..][..span]], after.split_at_mut(span));
        let (lifted, placed, black) = (network.rows(lifted), network.rows(placed), &mut black[..span]);
        let moved = |side: usize, block: usize| {
            M::add(M::subtract(before[side][block], lifted[side][block]), placed[side][block])
        };
        if let Some(captured) = m.captured {
            let taken = network.rows(Input::new(!mover, captured, m.victim));
            for block in 0..span {
                white[block] = M::subtract(moved(0, block), taken[0][block]);
                black[block] = M::subtract(moved(1, block), taken[1][block]);
            }
        } else {
            for block in 0..span {
                (white[block], black[block]) = (moved(0, block), moved(1, block));
            }
        }
    }

    /// Fills a level from the one above it, after a null move.
    #[inline(always)]
    pub fn pass(&mut self, level: usize) {
        let size = 2 * self.network.span;
        self.levels.copy_within(size * (level - 1)..size * level, size * level);
    }

    #[inline(always)]
    pub fn score<M: Arithmetic>(&self, level: usize, turn: Color) -> Score {
        let span = self.network.span;
        let side = |color: Color| &self.levels[(2 * level + color as usize) * span..][..span];
        self.network.score::<M>(side(turn), side(!turn))
    }
}
