//! The keys that choose among named alternatives.

use chipsim::evaluation::Evaluation;
use chipsim::{Masking, RecaptureRule, RecaptureTest};

use super::value::choices;

/// How the work is divided between host and chip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Handoff {
    /// The host does everything in software.
    None,
    /// The host searches, and asks the chip for each move.
    Moves,
    /// The chip searches the last plies and the captures.
    Plies,
}

/// The nodes that the host keeps from the chip, because a rule that the chip lacks is near.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeepFromChip {
    /// The chip gets every node within its plies.
    Nothing,
    /// Those at which a side could castle within the depth left.
    Castling,
    /// Those at which a move repeats a position, or a check may lead to that.
    Repetition,
    /// Both kinds.
    Both,
}

/// The form of the singular extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Singular {
    /// No move is extended for being singular.
    Off,
    /// Test the best move of every principal and fail-high node, after searching it.
    DeepThought,
    /// Test the hash move, before searching it.
    HashMove,
}

/// When a node's moves are searched together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parallel {
    /// Young Brothers Wait. A node that is expected to fail high waits for three moves.
    YoungBrothers,
    /// Hsu's delayed branching. A node that is expected to fail high never branches.
    DelayedBranching,
    /// Young Brothers Wait, while idle chips search what will most likely be needed next.
    Speculative,
}

/// What comes first after a reduced search has beaten alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Research {
    /// Restore the depth, then widen the window.
    DepthFirst,
    /// Widen the window, then restore the depth: Blunder's older order.
    WindowFirst,
}

/// The clock that a machine spends when it plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ThinkingClock {
    /// The computer's.
    Wall,
    /// The machine's own.
    Simulated,
}

/// The kind of evaluation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EvaluationKind {
    /// A sum of table entries.
    Linear,
    /// A network.
    Net,
}

impl EvaluationKind {
    /// The kind that an evaluation is of.
    pub fn of(evaluation: &Evaluation) -> EvaluationKind {
        if matches!(evaluation, Evaluation::Net(_)) { EvaluationKind::Net } else { EvaluationKind::Linear }
    }
}

choices!(Handoff { None = "none", Moves = "moves", Plies = "plies" });
choices!(KeepFromChip { Nothing = "nothing", Castling = "castling", Repetition = "repetition", Both = "both" });
choices!(Singular { Off = "off", DeepThought = "deep-thought", HashMove = "hash-move" });
choices!(Parallel { YoungBrothers = "young-brothers", DelayedBranching = "delayed-branching", Speculative = "speculative" });
choices!(Research { DepthFirst = "depth-first", WindowFirst = "window-first" });
choices!(ThinkingClock { Wall = "wall", Simulated = "simulated" });
choices!(EvaluationKind { Linear = "linear", Net = "net" });
choices!(Masking { Stack = "stack", LastMove = "last-move" });
choices!(RecaptureRule { Off = "off", AnyCapture = "any-capture", SameSquare = "same-square" });
choices!(RecaptureTest { Neither = "neither", Window = "window", RootScore = "root-score" });
