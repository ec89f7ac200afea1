//! The hidden layer's sums. A move changes two or three inputs, so they are kept up to date and never redone.

use super::pieces::{Input, Pieces};
use super::{Arithmetic, BIAS_ROW, Block, Network};
use crate::moves::Move;
use crate::square::squares;
use crate::{Board, Color, MAX_PLY, Score};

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
        for square in squares(old.without(new)) {
            self.change_root(old.input(square), M::subtract);
        }
        for square in squares(new.without(old)) {
            self.change_root(new.input(square), M::add);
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
        for side in 0..2 {
            let (before, after) = (&before[side * span..][..span], &mut after[side * span..][..span]);
            let (lifted, placed) = (network.row(lifted.0[side]), network.row(placed.0[side]));
            let moved = |block: usize| M::add(M::subtract(before[block], lifted[block]), placed[block]);
            if let Some(captured) = m.captured {
                let taken = network.row(Input::new(!mover, captured, m.victim).0[side]);
                for (block, after) in after.iter_mut().enumerate() {
                    *after = M::subtract(moved(block), taken[block]);
                }
            } else {
                for (block, after) in after.iter_mut().enumerate() {
                    *after = moved(block);
                }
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
