//! News of a search between the ends of its iterations.

use chipsim::Depth;
use shakmaty::Move;

use crate::Line;

/// Hears how a search is getting on. It is called on the search's thread, and changes nothing in the search.
pub trait Watcher: Send + Sync {
    /// The search of a root move begins. Moves are numbered from 1, in the order of their search.
    fn root_move(&self, depth: Depth, number: usize, m: Move);

    /// The score of a line, ranked from 0, has fallen outside its aspiration window.
    fn bound(&self, rank: usize, line: &Line);

    /// So many positions have been searched. This comes with every position of the host's, so it must be quick.
    fn positions(&self, positions: u64);
}
