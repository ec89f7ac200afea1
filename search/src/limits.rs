//! What a search is asked for, and when it must end.

use chipsim::{Depth, Interrupt};
use shakmaty::Move;

use crate::SimTime;

/// The last iteration of a search that nothing else ends.
pub const MAX_DEPTH: Depth = Depth(100);

/// The limits of one search. The first that is reached ends it; the default has none.
///
/// A search that only depth, positions, mate or simulated time end is exactly repeatable.
///
/// ```
/// use std::ops::ControlFlow;
///
/// use search::{Game, Limits, Searcher, SimTime};
///
/// // The three best moves that Belle finds in a twentieth of one of its own seconds.
/// let limits = Limits { simulated: Some(SimTime::from_seconds(0.05)), lines: 3, ..Limits::default() };
/// let mut belle = Searcher::preset("belle")?;
/// let outcome = belle.search(&Game::default(), &limits, &mut |_| ControlFlow::Continue(()))?;
/// assert_eq!(outcome.lines.len(), 3);
/// assert!(outcome.statistics.elapsed.seconds() < 0.051);
/// # Ok::<(), search::SearchError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Limits {
    /// The last iteration.
    pub depth: Option<Depth>,
    /// The most positions, host's and chips' together.
    pub positions: Option<u64>,
    /// The most simulated time.
    pub simulated: Option<SimTime>,
    /// Look for a mate in so many moves, and end when one is found.
    pub mate: Option<u32>,
    /// Search only these moves at the root. If none of them is legal, all moves are searched.
    pub root_moves: Vec<Move>,
    /// How many best lines to find. Zero means one.
    pub lines: usize,
    /// The limits on positions and simulated time wait for the end of the first iteration, or for a million positions.
    pub finishes_first_iteration: bool,
    /// Centipawns by which the search misjudges some root moves, to play as a weaker player would. A mate is never
    /// misjudged, and the lines have their true scores. A bias counts as at most 2,000 either way.
    pub biases: Vec<(Move, i32)>,
    /// Ends the search from another thread, or at a wall-clock deadline.
    pub interrupt: Interrupt,
}

impl Limits {
    /// A search to a fixed depth.
    pub fn depth(depth: Depth) -> Limits {
        Limits { depth: Some(depth), ..Limits::default() }
    }
}
