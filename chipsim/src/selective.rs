//! The margins of the selective search. Host and chip share them, so that moving the split between the
//! two moves work and not judgement.

use std::sync::LazyLock;

use crate::{Depth, Role, Score};

/// Hands the list of margins to a macro: each with its meaning, default, range and unit. The [`Margins`], their
/// keys in a machine file and the parameters of the Verilog chip are all made from it.
#[doc(hidden)]
#[macro_export]
macro_rules! with_margins {
    ($then:ident) => {
        $then! {
            /// No node with more depth left than this prunes by margin or by move count.
            pruning_depth = 7, 0..=31, "plies";
            /// Reverse futility: how far the evaluation may slip for each ply left.
            slip_per_ply = 50, 0..=1000, "centipawns";
            /// Reverse futility: how far it may slip for the square of the plies left.
            slip_per_squared_ply = 15, 0..=1000, "centipawns";
            /// Reverse futility: how much of the evaluation's lead over beta the node returns.
            lead_kept = 16, 0..=16, "sixteenths";
            /// Futility: what a quiet move may gain with no ply left.
            quiet_gain = 70, 0..=1000, "centipawns";
            /// Futility: what it may gain for each ply left.
            quiet_gain_per_ply = 60, 0..=1000, "centipawns";
            /// Futility in the quiescence search: what a capture may gain beyond its victim.
            capture_gain = 150, 0..=1000, "centipawns";
            /// Late move pruning: the moves that are searched, beyond the square of the plies left.
            early_moves = 8, 0..=255, "moves";
            /// Exchange pruning: what a quiet move may lose, for the square of the plies left.
            quiet_loss_per_squared_ply = 20, 0..=1000, "centipawns";
            /// Exchange pruning: what a capture may lose, for each ply left.
            capture_loss_per_ply = 90, 0..=1000, "centipawns";
            /// The least depth at which a null move is tried.
            null_move_depth = 2, 1..=31, "plies";
            /// How much less deep a null move is searched, at any depth.
            null_move_reduction = 3, 1..=16, "plies";
            /// It is searched another ply less deep for every so many plies left.
            null_move_divisor = 4, 1..=32, "plies";
            /// An evaluation this far above beta takes one more ply off the null move's search.
            null_move_surplus = 200, 1..=10_000, "centipawns";
            /// The least depth at which late moves are reduced.
            reduction_depth = 3, 1..=31, "plies";
            /// The moves that a node with a null window searches before it reduces any.
            unreduced_moves = 3, 1..=62, "moves";
            /// A late move is reduced by ln(depth) ln(move number), divided by this.
            reduction_divisor = 250, 100..=10_000, "hundredths";
        }
    };
}

macro_rules! margins {
    ($(#[doc = $about:literal] $name:ident = $default:literal, $range:expr, $unit:literal;)*) => {
        /// The numbers by which a search prunes and reduces.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub struct Margins {
            $(#[doc = $about] pub $name: i32,)*
        }

        impl Margins {
            const USUAL: Margins = Margins { $($name: $default,)* };
        }
    };
}
with_margins!(margins);

impl Default for Margins {
    fn default() -> Margins {
        Margins::USUAL
    }
}

impl Margins {
    /// Reverse futility: an evaluation this far above beta will not slip below it in the plies left.
    #[inline]
    pub fn is_safely_above(
        &self,
        evaluation: Score,
        beta: Score,
        Depth(depth): Depth,
        improving: bool,
    ) -> bool {
        let slip =
            self.slip_per_ply * (depth - i32::from(improving)) + self.slip_per_squared_ply * depth * depth;
        depth <= self.pruning_depth && evaluation - slip >= beta
    }

    /// Reverse futility: the score of a node that is safely above beta. A guess should not claim too much.
    #[inline]
    pub fn score_above(&self, evaluation: Score, beta: Score) -> Score {
        beta + (((evaluation.0 - beta.0) * self.lead_kept) >> 4)
    }

    /// Futility: the most that a quiet move is expected to bring in the plies left.
    #[inline]
    pub fn best_after_quiet(&self, evaluation: Score, Depth(depth): Depth) -> Score {
        evaluation + (self.quiet_gain + self.quiet_gain_per_ply * depth)
    }

    /// Futility: no quiet move will lift an evaluation this far below alpha in the plies left.
    #[inline]
    pub fn quiet_is_futile(&self, evaluation: Score, alpha: Score, depth: Depth) -> bool {
        depth.0 <= self.pruning_depth && self.best_after_quiet(evaluation, depth) <= alpha
    }

    /// Futility in the quiescence search: the most that winning `captured` is expected to bring.
    #[inline]
    pub fn best_after_capture(&self, evaluation: Score, captured: Role) -> Score {
        (evaluation + (captured.worth() + self.capture_gain)).min(Score::EVALUATION_LIMIT)
    }

    /// Late move pruning: with good ordering, a quiet move this late is very rarely the best.
    #[inline]
    pub fn quiet_is_too_late(&self, moves_searched: usize, Depth(depth): Depth, improving: bool) -> bool {
        depth <= self.pruning_depth
            && moves_searched as i32 >= (self.early_moves + depth * depth) >> u32::from(!improving)
    }

    /// Exchange pruning: the least gain (it is a loss) at which a move is still searched.
    #[inline]
    pub fn least_exchange(&self, Depth(depth): Depth, is_quiet: bool) -> i32 {
        -depth * if is_quiet { self.quiet_loss_per_squared_ply * depth } else { self.capture_loss_per_ply }
    }

    /// The depth of the search after a null move: the further above beta, the less proof is needed.
    #[inline]
    pub fn depth_after_null_move(&self, depth: Depth, evaluation: Score, beta: Score) -> Depth {
        let has_surplus = evaluation - self.null_move_surplus >= beta;
        depth - (self.null_move_reduction + depth.0 / self.null_move_divisor + i32::from(has_surplus))
    }

    /// The plies by which a late move is reduced, before any adjustment. Moves are numbered from 1.
    #[inline]
    pub fn late_move_reduction(&self, Depth(depth): Depth, move_number: usize) -> i32 {
        static LOGARITHMS: LazyLock<[f64; 64]> = LazyLock::new(|| std::array::from_fn(|n| (n as f64).ln()));
        if depth < self.reduction_depth || move_number as i32 <= self.unreduced_moves {
            return 0;
        }
        let product = LOGARITHMS[depth.clamp(0, 63) as usize] * LOGARITHMS[move_number.min(63)];
        ((100.0 * product / f64::from(self.reduction_divisor) + 0.5) as i32).max(1)
    }
}

/// The default of [`Margins::pruning_depth`].
pub const PRUNING_DEPTH: Depth = Depth(Margins::USUAL.pruning_depth);
/// The default of [`Margins::null_move_depth`].
pub const NULL_MOVE_DEPTH: Depth = Depth(Margins::USUAL.null_move_depth);
/// The default of [`Margins::reduction_depth`].
pub const REDUCTION_DEPTH: Depth = Depth(Margins::USUAL.reduction_depth);
/// The default of [`Margins::unreduced_moves`].
pub const UNREDUCED_MOVES: usize = Margins::USUAL.unreduced_moves as usize;

macro_rules! with_usual_margins {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[doc = concat!("[`Margins::", stringify!($name), "`] with the default margins.")]
        #[deprecated(note = "margins are settings of a chip; use the method of `Margins`")]
        pub fn $name($($argument: $type),*) -> $result {
            Margins::USUAL.$name($($argument),*)
        }
    )*};
}

with_usual_margins! {
    is_safely_above(evaluation: Score, beta: Score, depth: Depth, improving: bool) -> bool;
    quiet_is_futile(evaluation: Score, alpha: Score, depth: Depth) -> bool;
    best_after_capture(evaluation: Score, captured: Role) -> Score;
    quiet_is_too_late(moves_searched: usize, depth: Depth, improving: bool) -> bool;
    least_exchange(depth: Depth, is_quiet: bool) -> i32;
    late_move_reduction(depth: Depth, move_number: usize) -> i32;
}

/// [`Margins::depth_after_null_move`] with the default margins, and for an evaluation below beta too.
#[deprecated(note = "margins are settings of a chip; use `Margins::depth_after_null_move`")]
pub fn null_move_depth(depth: Depth, evaluation: Score, beta: Score) -> Depth {
    let Margins { null_move_reduction, null_move_surplus, .. } = Margins::USUAL;
    depth - (null_move_reduction + depth.0 / 4 + ((evaluation.0 - beta.0) / null_move_surplus).min(1))
}
