//! The margins of the selective search. Host and chip share them, so that moving the split between the
//! two moves work and not judgement.

use std::sync::LazyLock;

use crate::{Depth, Role, Score};

/// No node with more depth left than this prunes by margin or by move count.
pub const PRUNING_DEPTH: Depth = Depth(7);
/// The least depth at which a null move is worth its cost.
pub const NULL_MOVE_DEPTH: Depth = Depth(2);
/// The least depth at which late moves are reduced.
pub const REDUCTION_DEPTH: Depth = Depth(3);
/// The moves that a node with a null window searches before it reduces any.
pub const UNREDUCED_MOVES: usize = 3;

const SLIP_PER_PLY: i32 = 50;
const SLIP_PER_SQUARED_PLY: i32 = 15;
const QUIET_GAIN: i32 = 70;
const QUIET_GAIN_PER_PLY: i32 = 60;
const EARLY_MOVES: i32 = 8;
const CAPTURE_BONUS: i32 = 150;
const QUIET_LOSS_PER_SQUARED_PLY: i32 = 20;
const CAPTURE_LOSS_PER_PLY: i32 = 90;
const SURPLUS_PER_NULL_PLY: i32 = 200;
const REDUCTION_DIVISOR: f64 = 2.5;

/// Reverse futility: an evaluation this far above beta will not slip below it in the plies left.
#[inline]
pub fn is_safely_above(evaluation: Score, beta: Score, depth: Depth, improving: bool) -> bool {
    let slip = SLIP_PER_PLY * (depth.0 - i32::from(improving)) + SLIP_PER_SQUARED_PLY * depth.0 * depth.0;
    depth <= PRUNING_DEPTH && evaluation - slip >= beta
}

/// Futility: no quiet move will lift an evaluation this far below alpha in the plies left.
#[inline]
pub fn quiet_is_futile(evaluation: Score, alpha: Score, depth: Depth) -> bool {
    depth <= PRUNING_DEPTH && evaluation + (QUIET_GAIN + QUIET_GAIN_PER_PLY * depth.0) <= alpha
}

/// Futility in the capture search: the most that winning `captured` is expected to bring.
#[inline]
pub fn best_after_capture(evaluation: Score, captured: Role) -> Score {
    (evaluation + (captured.worth() + CAPTURE_BONUS)).min(Score::EVALUATION_LIMIT)
}

/// Late move pruning: with good ordering, a quiet move this late is very rarely the best.
#[inline]
pub fn quiet_is_too_late(moves_searched: usize, depth: Depth, improving: bool) -> bool {
    depth <= PRUNING_DEPTH
        && moves_searched as i32 >= (EARLY_MOVES + depth.0 * depth.0) / (2 - i32::from(improving))
}

/// Exchange pruning: the least gain (it is a loss) at which a move is still searched.
#[inline]
pub fn least_exchange(depth: Depth, is_quiet: bool) -> i32 {
    if is_quiet { -QUIET_LOSS_PER_SQUARED_PLY * depth.0 * depth.0 } else { -CAPTURE_LOSS_PER_PLY * depth.0 }
}

/// The depth of the search after a null move: the further above beta, the less proof is needed.
#[inline]
pub fn null_move_depth(depth: Depth, evaluation: Score, beta: Score) -> Depth {
    depth - (3 + depth.0 / 4 + ((evaluation.0 - beta.0) / SURPLUS_PER_NULL_PLY).min(1))
}

/// The plies by which a late move is reduced, before any adjustment. Moves are numbered from 1.
#[inline]
pub fn late_move_reduction(depth: Depth, move_number: usize) -> i32 {
    static TABLE: LazyLock<[[u8; 64]; 64]> = LazyLock::new(|| {
        std::array::from_fn(|depth| {
            std::array::from_fn(|number| {
                let reduces = Depth(depth as i32) >= REDUCTION_DEPTH && number > UNREDUCED_MOVES;
                let plies = (depth as f64).ln() * (number as f64).ln() / REDUCTION_DIVISOR;
                if reduces { plies.round().max(1.0) as u8 } else { 0 }
            })
        })
    });
    TABLE[depth.0.clamp(0, 63) as usize][move_number.min(63)].into()
}
