//! Neither the model of the array, nor the way of masking, nor a watcher changes a move, a score or a cycle.

use crate::common::strategies::{cases, job, settings};
use crate::common::{chip, moves, noisy_tables, random_position, run};
use chipsim::{ChipModel, Counters, Cycles, Job, Masking, Model, MoveCode, Reply, Settings, Square, State};
use proptest::prelude::*;

/// All that can be seen of a chip at work.
#[derive(Debug, PartialEq)]
struct Work {
    replies: Vec<Reply>,
    /// The last job again, state by state, with its victim and aggressor.
    states: Vec<(State, Square, Square, Cycles)>,
    on_the_tester: Vec<MoveCode>,
    counters: Counters,
}

/// The jobs share a chip, so that what one has learnt orders the next.
fn work(settings: Settings, model: Model, jobs: [Job; 2], seed: u64) -> Work {
    let mut chip = chip(settings, model, &noisy_tables());
    let replies = jobs.map(|job| run(&mut chip, job)).to_vec();
    let mut states = Vec::new();
    chip.watch(&jobs[1], &mut |signals, cycles| {
        states.push((signals.state, signals.victim, signals.aggressor, cycles))
    });
    let on_the_tester = moves(&mut chip, &random_position(seed), false);
    Work { replies, states, on_the_tester, counters: chip.take_counters() }
}

proptest! {
    #![proptest_config(cases(96))]

    #[test]
    fn cells_and_fast(settings in settings(), jobs in [job(300), job(300)], seed: u64) {
        prop_assert_eq!(work(settings, Model::Cells, jobs, seed), work(settings, Model::Fast, jobs, seed));
    }

    /// A plain chip that nobody watches runs a copy of the engine that is compiled without the switches.
    #[test]
    fn watched_and_unwatched(fitted in settings(), job in job(10_000)) {
        let mut plain = Settings::default();
        (plain.units, plain.masking) = (fitted.units, fitted.masking);
        for settings in [plain, fitted] {
            let [mut watched, mut unwatched] = [(); 2].map(|()| chip(settings, Model::Fast, &noisy_tables()));
            prop_assert_eq!(watched.watch(&job, &mut |_, _| {}), run(&mut unwatched, job));
            prop_assert_eq!(watched.take_counters(), unwatched.take_counters());
        }
    }

    #[test]
    fn stack_and_last_move(mut settings in settings(), jobs in [job(10_000), job(10_000)], seed: u64) {
        let [stack, last_move] = [Masking::Stack, Masking::LastMove].map(|masking| {
            settings.masking = masking;
            work(settings, Model::Fast, jobs, seed)
        });
        prop_assert_eq!(stack, last_move);
    }
}
