//! A job stops exactly at its cycle limit or its budget, and soon after its supervisor says so.

mod common;

use chipsim::{Cycles, Depth, Ending, Job, Model, Reply, Request, Settings, State, Window};
use common::strategies::{cases, job, settings};
use common::{MIDDLEGAME, board, chip, noisy_tables, position, run};
use proptest::prelude::*;
use proptest::sample::Index;

fn on_a_new_chip(settings: Settings, job: Job) -> Reply {
    run(&mut chip(settings, Model::Fast, &noisy_tables()), job)
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn a_limit_cuts_the_same_work_short(settings in settings(), mut job in job(2000), at: Index) {
        let mut states = Vec::new();
        let whole = chip(settings, Model::Fast, &noisy_tables())
            .watch(&job, &mut |signals, cycles| states.extend((0..cycles.0).map(|_| signals.state)));
        prop_assert_eq!(whole, on_a_new_chip(settings, job));
        prop_assert_eq!(whole.cycles.0, states.len() as u64);

        let limit = at.index(states.len());
        job.cycle_limit = Some(Cycles(limit as u64));
        let mut chip = chip(settings, Model::Fast, &noisy_tables());
        let cut = run(&mut chip, job);
        prop_assert_eq!((cut.ending, Some(cut.cycles)), (Ending::Cancelled, job.cycle_limit));
        prop_assert!(cut.positions <= whole.positions);
        let ledger = chip.take_counters().ledger;
        for &state in State::ALL {
            prop_assert_eq!(ledger[state].0, states[..limit].iter().filter(|&&seen| seen == state).count() as u64);
        }

        job.cycle_limit = Some(whole.cycles);
        prop_assert_eq!(on_a_new_chip(settings, job), whole);
    }

    #[test]
    fn a_budget_is_spent_to_the_last_position(settings in settings(), mut job in job(5000)) {
        let whole = on_a_new_chip(settings, job);
        prop_assume!(whole.ending == Ending::Searched && whole.positions > 1);
        job.budget = whole.positions as u32;
        prop_assert_eq!(on_a_new_chip(settings, job), whole);
        job.budget -= 1;
        let short = on_a_new_chip(settings, job);
        prop_assert_eq!((short.ending, short.positions), (Ending::OverBudget, whole.positions - 1));
    }
}

#[test]
fn a_supervisor_ends_a_job_that_would_take_years() {
    let job = Job::new(board(&position(MIDDLEGAME)), Depth(31), Window::FULL);
    let mut chip = chip(Settings::default(), Model::Fast, &noisy_tables());
    let mut reports = Vec::new();
    let answer = chip.receive(&Request::Job(job).encode(), &mut |cycles| {
        reports.push(cycles);
        reports.len() < 3
    });
    let reply = Reply::decode(&answer.unwrap().unwrap()).unwrap();
    assert_eq!((reply.ending, reports.len()), (Ending::Cancelled, 3));
    assert!(reports[0] < reports[1] && reports[1] < reports[2] && reports[2] <= reply.cycles);
}
