//! A chip model of one's own, beside the built-in one: `cargo run --example soft_core`.
//!
//! The same `Simulator` goes into `search::Searcher::new`, which puts the model under a whole search.

mod model;

use chipsim::evaluation::Tables;
use chipsim::{Backend, Board, ChipFailure, Depth, Job, Rack, Reply, Request, Settings, Simulator, Window};

fn main() -> Result<(), ChipFailure> {
    let soft_core = Backend::Custom(&|_, _| Ok(Box::new(model::SoftCore::default())));
    for backend in [Backend::default(), soft_core] {
        let mut rack = Rack::new(1, &Settings::default(), Simulator::new(backend, 0))?;
        rack.broadcast(Request::load_tables(&Tables::material()).map(|request| request.encode()))?;
        let (answer, _) =
            rack.ask(Request::Job(Job::new(Board::start(), Depth(4), Window::FULL)).encode())?;
        let Reply { best, positions, cycles, .. } = Reply::decode(&answer.ok_or("a job has a reply")?)?;
        println!("{backend:?}: {best} after {positions} positions and {} cycles", cycles.0);
    }
    Ok(())
}
