//! How much of a search should the chip get? Times ChipTest with each split, on a fast link and on a slow one.

use std::ops::ControlFlow;

use search::chipsim::{Depth, Simulator};
use search::{Game, Limits, Machine, SearchError, Searcher};

fn main() -> Result<(), SearchError> {
    let mut machine = Machine::preset("chiptest")?;
    let evaluation = machine.evaluation.built_in()?;
    println!("latency (us)  chip's plies  simulated seconds");
    for latency_us in [0.5, 500.0] {
        for plies in 0..=4 {
            (machine.link.latency_us, machine.chip.plies) = (latency_us, plies);
            let mut searcher = Searcher::new(machine.clone(), evaluation.clone(), Simulator::default())?;
            let outcome = searcher
                .search(&Game::default(), &Limits::depth(Depth(5)), &mut |_| ControlFlow::Continue(()))?;
            println!("{latency_us:12}  {plies:12}  {:17.3}", outcome.statistics.elapsed.seconds());
        }
    }
    Ok(())
}
