//! How a chip is built.

use crate::evaluation::Units;
use crate::{CycleTable, Recapture};

/// The model of the 8x8 array. Both give the same moves, scores and cycles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Model {
    /// Bitboards and look-up tables.
    #[default]
    Fast,
    /// 64 cells with transmitters, receivers and an arbiter tree.
    Cells,
}

/// How the generator leaves out the moves already tried. Both give the same sequence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Masking {
    /// Belle's way: mask words, kept for each ply.
    Stack,
    /// Hsu's way: the mask is rebuilt from the last move.
    #[default]
    LastMove,
}

/// What a chip has beyond ChipTest's engine. All are off by default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Switches {
    /// Try first the move that the job suggests.
    pub hint: bool,
    /// Try two quiet moves that cut off at this ply before the other quiet moves.
    pub killers: bool,
    /// Order quiet moves by a history table.
    pub history: bool,
    /// Search checks a ply deeper.
    pub check_extension: bool,
    /// Cut off when even a pass keeps the score above the window.
    pub null_move: bool,
    /// Prune where the evaluation is far from the window.
    pub futility: bool,
    /// Search late quiet moves less deep.
    pub reductions: bool,
    /// Skip the latest quiet moves.
    pub late_move_pruning: bool,
    /// Spare the quiet moves that give a direct check from futility and late move pruning.
    pub quiet_checks: bool,
    /// Skip moves that lose a static exchange.
    pub exchange_pruning: bool,
}

impl Switches {
    /// The same switches without those that can miss a mate.
    pub(crate) fn exhaustive(self) -> Switches {
        let Switches { hint, killers, history, check_extension, .. } = self;
        Switches { hint, killers, history, check_extension, ..Switches::default() }
    }
}

/// A chip's hardware. The default is ChipTest's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// The cost of each state.
    pub cycles: CycleTable,
    /// How tried moves are masked.
    pub masking: Masking,
    /// The evaluation units that are fitted.
    pub units: Units,
    /// The accumulators of a network that one pass serves. Zero counts as one.
    pub multipliers: u32,
    /// Ordering, pruning and the check extension.
    pub switches: Switches,
    /// The recapture extension.
    pub recapture: Recapture,
}
