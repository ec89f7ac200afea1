//! The models of a chip.

/// The model of the 8x8 array. Both give the same moves, scores and cycles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Model {
    /// Bitboards and look-up tables.
    #[default]
    Fast,
    /// 64 cells with transmitters, receivers and an arbiter tree.
    Cells,
}
