//! Searches the opening position on Deep Thought, and prints each iteration on the machine's own clock.

use std::ops::ControlFlow;

use search::chipsim::Depth;
use search::{Game, Limits, SearchError, Searcher};

fn main() -> Result<(), SearchError> {
    let mut deep_thought = Searcher::preset("deep-thought")?;
    deep_thought.search(&Game::default(), &Limits::depth(Depth(7)), &mut |outcome| {
        let (line, work) = (outcome.best(), &outcome.statistics);
        let (positions, seconds) = (work.positions(), work.elapsed.seconds());
        println!("depth {}: {}, after {positions} positions in {seconds:.3} s", line.depth.0, line.moves[0]);
        ControlFlow::Continue(())
    })?;
    Ok(())
}
