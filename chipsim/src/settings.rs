//! How a chip is built.

use crate::evaluation::Units;
use crate::selective::Margins;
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

/// Hands the list of switches to a macro: each with its meaning, whether it prunes (and so can miss a mate), and
/// the key of the host's search that does the same, if that can change a score. The [`Switches`], their keys in
/// a machine file and the parameters of the Verilog chip are all made from it.
#[doc(hidden)]
#[macro_export]
macro_rules! with_switches {
    ($then:ident) => {
        $then! {
            /// A job names the host's hash move, and the chip tries it first.
            hint, prunes: false;
            /// The chip keeps two killers a ply.
            killers, prunes: false;
            /// The chip orders quiet moves by a history table.
            history, prunes: false;
            /// The chip searches checks a ply deeper.
            check_extension, prunes: false, host: check_extension;
            /// The chip tries a null move.
            null_move, prunes: true, host: null_move;
            /// The chip prunes where the evaluation is far from the window.
            futility, prunes: true, host: futility;
            /// The chip reduces late quiet moves.
            reductions, prunes: true, host: lmr;
            /// The chip skips the latest quiet moves.
            late_move_pruning, prunes: true, host: late_move_pruning;
            /// The chip spares quiet checks from futility and late move pruning.
            quiet_checks, prunes: true, host: quiet_checks;
            /// The chip skips moves that lose a static exchange.
            exchange_pruning, prunes: true, host: exchange_pruning;
            /// A skipped move counts for what it might bring, so the chip may skip a node's first move too.
            skip_bounds, prunes: true, host: skip_bounds;
        }
    };
}

macro_rules! switches {
    ($(#[doc = $about:literal] $name:ident, prunes: $prunes:literal $(, host: $host:ident)?;)*) => {
        /// What a chip has beyond ChipTest's engine. All are off by default.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[non_exhaustive]
        pub struct Switches {
            $(#[doc = $about] pub $name: bool,)*
        }

        impl Switches {
            /// The same switches without those that can miss a mate.
            pub(crate) fn exhaustive(self) -> Switches {
                Switches { $($name: self.$name & !$prunes,)* }
            }
        }
    };
}
with_switches!(switches);

/// A chip's hardware. The default is ChipTest's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// The cost of each state.
    pub cycles: CycleTable,
    /// How tried moves are masked.
    pub masking: Masking,
    /// Whether the generator masks the moves that cannot evade a check.
    pub check_evasion: bool,
    /// The evaluation units that are fitted.
    pub units: Units,
    /// The accumulators of a network that one pass serves. Zero counts as one.
    pub multipliers: u32,
    /// Ordering, pruning and the check extension.
    pub switches: Switches,
    /// The numbers by which it prunes and reduces.
    pub margins: Margins,
    /// The recapture extension.
    pub recapture: Recapture,
    /// The size of the transposition table in kilobytes, at 8 bytes an entry. Zero fits none.
    pub hash_kb: u32,
    /// Whether the Verilog chip is built to blend middlegame and endgame. The model always can.
    pub taper: bool,
    /// Whether the Verilog chip is built to obey the tester's frames. The model always does.
    pub tester: bool,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            cycles: CycleTable::default(),
            masking: Masking::default(),
            check_evasion: true,
            units: Units::default(),
            multipliers: 0,
            switches: Switches::default(),
            margins: Margins::default(),
            recapture: Recapture::default(),
            hash_kb: 0,
            taper: false,
            tester: false,
        }
    }
}
