//! The pruning ideas, each with its switch, its margins and its test. Host and chip share them, so that moving
//! the split between the two moves work and not judgement.
//!
//! The list in this file gives the keys of a machine and the parameters of the Verilog chip too.
//!
//! ```
//! use chipsim::pruning::{Idea, Pruning, StaticEvaluation};
//! use chipsim::{Depth, Score, Window};
//!
//! let (a_rook_up, window) = (StaticEvaluation { score: Score(500), improving: false }, Window::above(Score(0)));
//! let mut pruning = Pruning::default();
//! assert_eq!(pruning.reverse_futility(a_rook_up, window, Depth(2)), None);
//! pruning.on[Idea::Futility] = true;
//! assert_eq!(pruning.reverse_futility(a_rook_up, window, Depth(2)), Some(Score(500)));
//! ```

mod declaration;

use std::sync::LazyLock;

pub use declaration::{Declaration, Ideas, Margin};

use crate::chess::{Depth, Role, Score, Window};

declaration::ideas! {
    Futility {
        chip: futility, host: futility, reads_evaluation: true,
        does: "prunes where the evaluation is far from the window";
        /// No node with more depth left than this prunes by margin or by move count.
        pruning_depth = 7, 0..=31, "plies", also LateMovePruning, also SeePruning;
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
    }
    LateMovePruning {
        chip: late_move_pruning, host: late_move_pruning, reads_evaluation: true,
        does: "skips the latest quiet moves";
        /// Late move pruning: the moves that are searched, beyond the square of the plies left.
        early_moves = 8, 0..=255, "moves";
    }
    SeePruning {
        chip: exchange_pruning, host: exchange_pruning, reads_evaluation: false,
        does: "skips moves that lose a static exchange";
        /// Exchange pruning: what a quiet move may lose, for the square of the plies left.
        quiet_loss_per_squared_ply = 20, 0..=1000, "centipawns";
        /// Exchange pruning: what a capture may lose, for each ply left.
        capture_loss_per_ply = 90, 0..=1000, "centipawns";
    }
    NullMove {
        chip: null_move, host: null_move, reads_evaluation: true,
        does: "tries a null move";
        /// The least depth at which a null move is tried.
        null_move_depth = 2, 1..=31, "plies";
        /// How much less deep a null move is searched, at any depth.
        null_move_reduction = 3, 1..=16, "plies";
        /// It is searched another ply less deep for every so many plies left.
        null_move_divisor = 4, 1..=32, "plies";
        /// An evaluation this far above beta takes one more ply off the null move's search.
        null_move_surplus = 200, 1..=10_000, "centipawns";
    }
    LateMoveReductions {
        chip: reductions, host: lmr, reads_evaluation: false,
        does: "reduces late quiet moves";
        /// The least depth at which late moves are reduced.
        reduction_depth = 3, 1..=31, "plies";
        /// The moves that a node with a null window searches before it reduces any.
        unreduced_moves = 3, 1..=62, "moves";
        /// A late move is reduced by ln(depth) ln(move number), divided by this.
        reduction_divisor = 250, 100..=10_000, "hundredths";
    }
    QuietChecks {
        chip: quiet_checks, host: quiet_checks, reads_evaluation: false,
        does: "spares quiet checks from futility and late move pruning";
    }
    SkipBounds {
        chip: skip_bounds, host: skip_bounds, reads_evaluation: false,
        does: "counts a skipped move for what it might bring, and so may skip a node's first move too";
    }
}

/// How one search prunes. The default prunes nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pruning {
    /// The ideas that it uses.
    pub on: Ideas,
    /// Their margins.
    pub margins: Margins,
}

/// The evaluation of a node that is not in check.
#[derive(Clone, Copy, Debug)]
pub struct StaticEvaluation {
    /// From the mover's side.
    pub score: Score,
    /// Whether it is above the mover's evaluation two plies ago.
    pub improving: bool,
}

/// Whether a guess may settle a node: it is no principal one, and no mate is in question.
#[inline]
pub fn admits_guess(window: Window) -> bool {
    !window.is_open() && !window.beta.is_decisive()
}

/// Whether an evaluation suggests a cutoff, at a node that a guess may settle.
#[inline]
pub fn suggests_cutoff(evaluation: Score, window: Window) -> bool {
    admits_guess(window) && evaluation >= window.beta
}

/// The node's score, if its null move cuts off. A mate after a null move is no mate.
#[inline]
pub fn null_move_cutoff(score: Score, beta: Score) -> Option<Score> {
    (score >= beta).then_some(if score.is_win() { beta } else { score })
}

/// What a node is worth at least, if SEE pruning at `threshold` skips its first move.
#[inline]
pub fn see_bound(evaluation: Score, threshold: i32, alpha: Score) -> Score {
    (evaluation + threshold).max(-Score::EVALUATION_LIMIT).min(alpha)
}

impl Pruning {
    pub(crate) const NONE: Pruning = Pruning { on: Ideas::NONE, margins: Margins::DEFAULT };

    /// Reverse futility pruning: the score of a node that is too far above beta to fall below it in the plies left.
    #[inline]
    pub fn reverse_futility(
        &self,
        StaticEvaluation { score, improving }: StaticEvaluation,
        window: Window,
        Depth(depth): Depth,
    ) -> Option<Score> {
        let Margins { pruning_depth, slip_per_ply, slip_per_squared_ply, lead_kept, .. } = self.margins;
        let rfp_margin = slip_per_ply * (depth - i32::from(improving)) + slip_per_squared_ply * depth * depth;
        let prunes = self.on[Idea::Futility]
            && suggests_cutoff(score, window)
            && depth <= pruning_depth
            && score - rfp_margin >= window.beta;
        // A guess should not claim too much.
        prunes.then(|| window.beta + (((score.0 - window.beta.0) * lead_kept) >> 4))
    }

    /// The depth to which a null move is searched, if one is due: the further above beta, the less proof is needed.
    #[inline]
    pub fn null_move(&self, evaluation: Score, window: Window, depth: Depth) -> Option<Depth> {
        let margins = &self.margins;
        let is_due = self.on[Idea::NullMove]
            && suggests_cutoff(evaluation, window)
            && depth.0 >= margins.null_move_depth;
        is_due.then(|| {
            let has_surplus = evaluation - margins.null_move_surplus >= window.beta;
            depth
                - (margins.null_move_reduction + depth.0 / margins.null_move_divisor + i32::from(has_surplus))
        })
    }

    /// Whether a node whose score so far is `best` may skip a move. Until a move has escaped mate none is skipped,
    /// or else the skipped one counts as an escape. So a mate that a search reports is forced.
    ///
    /// `may_skip_first` says that the mover has pieces and an evaluation, and that the move is not the hash move.
    #[inline]
    pub fn may_skip(&self, best: Score, window: Window, may_skip_first: impl FnOnce() -> bool) -> bool {
        !best.is_loss()
            || self.on[Idea::SkipBounds]
                && best == -Score::INFINITE
                && admits_guess(window)
                && may_skip_first()
    }

    /// Whether futility or late move pruning calls off the quiet moves that are left after `searched` moves. It may
    /// raise `best` to what they might bring. The futility margin is that of `margin_depth`.
    #[inline]
    pub fn ends_quiets(
        &self,
        evaluation: Option<StaticEvaluation>,
        alpha: Score,
        (depth, margin_depth): (Depth, Depth),
        searched: usize,
        best: &mut Score,
    ) -> bool {
        let Some(StaticEvaluation { score, improving }) = evaluation else {
            // In the quiescence search, one escape from check is enough.
            return self.on[Idea::LateMovePruning] && depth == Depth::ZERO;
        };
        if let Some(hope) = self.futility(score, alpha, margin_depth) {
            if self.on[Idea::SkipBounds] {
                *best = hope.max(*best);
            }
            return true;
        }
        !best.is_loss() && self.lmp(searched, depth, improving)
    }

    /// Futility pruning: the most that a quiet move is expected to bring, if that does not beat alpha.
    #[inline]
    fn futility(&self, evaluation: Score, alpha: Score, Depth(depth): Depth) -> Option<Score> {
        let futility_margin = self.margins.quiet_gain + self.margins.quiet_gain_per_ply * depth;
        let hope = evaluation + futility_margin;
        (self.on[Idea::Futility] && depth <= self.margins.pruning_depth && hope <= alpha).then_some(hope)
    }

    /// Late move pruning: with good ordering, a quiet move this late is very rarely the best.
    #[inline]
    fn lmp(&self, searched: usize, Depth(depth): Depth, improving: bool) -> bool {
        self.on[Idea::LateMovePruning]
            && searched > 0
            && depth <= self.margins.pruning_depth
            && searched as i32 >= (self.margins.early_moves + depth * depth) >> u32::from(!improving)
    }

    /// Delta pruning, the futility of the quiescence search: the most that winning `captured` is expected to bring,
    /// if that does not beat alpha.
    #[inline]
    pub fn delta(&self, evaluation: Score, captured: Role, alpha: Score) -> Option<Score> {
        let hope = (evaluation + (captured.worth() + self.margins.capture_gain)).min(Score::EVALUATION_LIMIT);
        (self.on[Idea::Futility] && hope <= alpha).then_some(hope)
    }

    /// SEE pruning: the least result of its exchange at which a move is still searched.
    #[inline]
    pub fn see_threshold(&self, Depth(depth): Depth, is_quiet: bool) -> Option<i32> {
        let Margins { quiet_loss_per_squared_ply, capture_loss_per_ply, .. } = self.margins;
        let loss_per_ply = if is_quiet { quiet_loss_per_squared_ply * depth } else { capture_loss_per_ply };
        self.on[Idea::SeePruning].then_some(-depth * loss_per_ply)
    }

    /// Late move reductions: the plies to take off, before any adjustment and whether or not the idea is on.
    /// Moves are numbered from 1.
    #[inline]
    pub fn lmr(&self, Depth(depth): Depth, move_number: usize) -> i32 {
        static LOGARITHMS: LazyLock<[f64; 64]> = LazyLock::new(|| std::array::from_fn(|n| (n as f64).ln()));
        let Margins { reduction_depth, unreduced_moves, reduction_divisor, .. } = self.margins;
        if depth < reduction_depth || move_number as i32 <= unreduced_moves {
            return 0;
        }
        let product = LOGARITHMS[depth.clamp(0, 63) as usize] * LOGARITHMS[move_number.min(63)];
        ((100.0 * product / f64::from(reduction_divisor) + 0.5) as i32).max(1)
    }
}
