//! A chip model of one's own stands under a search, and its failure ends the search with an error.

mod common;
#[path = "../../chipsim/examples/soft_core/model.rs"]
mod soft_core;

use std::ops::ControlFlow;

use chipsim::{
    Answer, Backend, Chip, ChipModel, Counters, Cycles, Depth, Frame, LinkError, Model, Score, Simulator,
    State, Supervisor,
};
use common::*;
use search::{Limits, SearchError};
use soft_core::{CYCLES_A_POSITION, SoftCore};

#[test]
fn a_search_on_the_example_finds_a_mate_and_pays_its_cycles_on_any_threads() {
    let backend = Backend::Custom(&|_, _| Ok(Box::new(SoftCore::default())));
    let mate_in_two = game("r2qkb1r/pp2nppp/3p4/2pNN1B1/2BnP3/3P4/PPP2PPP/R2bK2R w KQkq - 1 10");
    for settings in ["chip.plies=2", "chip.plies=1 chip.count=4 chip.job_budget=50"] {
        let [inline, threaded] = [0, 3].map(|threads| {
            let searcher = &mut searcher_on(settings, Simulator::new(backend, threads));
            run(searcher, &mate_in_two, &Limits::depth(Depth(4)))
        });
        assert_eq!((best(&inline).as_str(), inline.lines[0].score), ("d5f6", Score::mate_at(3)));
        let chips = &inline.statistics.chips;
        assert!(chips.positions() > 0);
        assert_eq!(chips.ledger[State::Make].0, CYCLES_A_POSITION * chips.positions());
        assert_eq!(inline.statistics, threaded.statistics);
    }
}

/// A chip that ends the first of the rack's threads to run it.
struct Fatal(Chip);

impl ChipModel for Fatal {
    fn answer(&mut self, frame: &Frame, supervisor: Supervisor) -> Answer {
        assert_ne!(std::thread::current().name(), Some("chip"));
        self.0.answer(frame, supervisor)
    }

    fn cancel_at(&mut self, cancel: &Frame, cycle: Cycles, supervisor: Supervisor) -> Answer {
        self.0.cancel_at(cancel, cycle, supervisor)
    }

    fn counters(&mut self) -> &mut Counters {
        self.0.counters()
    }
}

fn failure(settings: &str, simulator: Simulator) -> SearchError {
    let mut searcher = searcher_on(settings, simulator);
    searcher.search(&game(MIDDLEGAME), &Limits::default(), &mut |_| ControlFlow::Continue(())).unwrap_err()
}

#[test]
fn a_dead_chip_thread_is_an_error() {
    let backend = Backend::Custom(&|settings, _| Ok(Box::new(Fatal(Chip::new(*settings, Model::Fast)))));
    for (settings, threads) in
        [("", 1), ("search.handoff=moves", 1), ("chip.count=8", 1), ("chip.count=8", 3)]
    {
        let error = failure(settings, Simulator::new(backend, threads));
        assert!(matches!(error, SearchError::Link(LinkError::ThreadDied)), "{settings}");
    }
}

#[test]
fn a_model_that_cannot_be_built_says_why() {
    let error = failure("", Simulator::new(Backend::Custom(&|_, _| Err("no board answers".into())), 0));
    assert!(error.to_string().contains("no board answers"), "{error}");
}
