//! What a chip learns in one job and keeps for the next: killers, the history table, and its last board.

use crate::array::{PRIORITY_BITS, Priorities};
use crate::evaluation::Pieces;
use crate::moves::Move;
use crate::{Color, Depth, MAX_PLY, MoveCode};

/// History values stay strictly between this and its negative.
const HISTORY_LIMIT: i32 = 1 << 13;
const BONUS_PER_PLY: i32 = 256;

/// A chip's state between jobs. A job is a pure function of its frame and of this.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Memory {
    killers: [[MoveCode; 2]; MAX_PLY],
    /// By side, piece and destination.
    history: [[[i16; 64]; 6]; 2],
    /// The top bits of `history`, wired to the arbiter.
    priorities: [Priorities; 2],
    /// What the network's accumulators were left at. Their values follow from this.
    pub(crate) pieces: Pieces,
}

impl Default for Memory {
    fn default() -> Memory {
        let middle = std::array::from_fn(|bit| [if priority(0) >> bit & 1 == 1 { u64::MAX } else { 0 }; 6]);
        Memory {
            killers: [[MoveCode::NONE; 2]; MAX_PLY],
            history: [[[0; 64]; 6]; 2],
            priorities: [middle; 2],
            pieces: Pieces::default(),
        }
    }
}

#[inline(always)]
fn priority(history: i32) -> u32 {
    (((history + HISTORY_LIMIT) << PRIORITY_BITS) / (2 * HISTORY_LIMIT)) as u32
}

impl Memory {
    #[inline(always)]
    pub(crate) fn killers(&self, ply: usize) -> [MoveCode; 2] {
        self.killers[ply]
    }

    #[inline(always)]
    pub(crate) fn add_killer(&mut self, ply: usize, code: MoveCode) {
        let killers = &mut self.killers[ply];
        if killers[0] != code {
            *killers = [code, killers[0]];
        }
    }

    #[inline(always)]
    pub(crate) fn priorities(&self, side: Color) -> &Priorities {
        &self.priorities[side as usize]
    }

    /// Raises a move that cut off, or lowers one that failed to. Steps shrink near the limit.
    #[inline(always)]
    pub(crate) fn update_history(&mut self, side: Color, m: Move, depth: Depth, cut_off: bool) {
        let step = (BONUS_PER_PLY * depth.0).min(HISTORY_LIMIT / 2);
        let entry = &mut self.history[side as usize][m.mover as usize][m.to.index()];
        let old = i32::from(*entry);
        let moved = old + if cut_off { step } else { -step } - old * step / HISTORY_LIMIT;
        let new = moved.clamp(1 - HISTORY_LIMIT, HISTORY_LIMIT - 1);
        *entry = new as i16;
        let changed = u64::from(priority(old) ^ priority(new));
        for (bit, planes) in self.priorities[side as usize].iter_mut().enumerate() {
            planes[m.mover as usize] ^= (changed >> bit & 1) << m.to.index();
        }
    }
}
