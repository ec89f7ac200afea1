//! A job stops exactly at its cycle limit or its budget, and soon after its supervisor says so.

use crate::common::strategies::{cases, job, settings};
use crate::common::{MIDDLEGAME, board, chip, noisy_tables, position, run};
use chipsim::{ChipModel, Cycles, Depth, Ending, Job, Model, Reply, Request, Score, Settings, State, Window};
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

        let (load, reply) = (settings.cycles[State::Load].0 as usize, settings.cycles[State::Reply].0 as usize);
        let searched = states.len() - reply;
        let limit = at.index(searched);
        prop_assume!(searched > load + 1);
        job.cycle_limit = Some(Cycles(limit as u64));
        let mut chip = chip(settings, Model::Fast, &noisy_tables());
        let cut = run(&mut chip, job);
        states.drain(limit.max(load + 1)..searched);
        prop_assert_eq!((cut.ending, cut.cycles.0), (Ending::Cancelled, states.len() as u64));
        prop_assert!(cut.positions <= whole.positions);
        let ledger = chip.take_counters().ledger;
        for &state in State::ALL {
            prop_assert_eq!(ledger[state].0, states.iter().filter(|&&seen| seen == state).count() as u64);
        }

        job.cycle_limit = Some(Cycles(searched as u64));
        prop_assert_eq!(on_a_new_chip(settings, job), whole);
    }

    /// One chip runs the job to its end before it hears of the cancel. The other never goes past that cycle.
    #[test]
    fn a_cancelled_job_keeps_what_it_had_learnt_by_then(settings in settings(), mut job in job(3000), at: Index) {
        let [mut ahead, mut stopped] = [(); 2].map(|()| chip(settings, Model::Fast, &noisy_tables()));
        let whole_job = job;
        job.budget = 100;
        prop_assert_eq!(run(&mut ahead, job), run(&mut stopped, job));

        let cycle = Cycles(at.index(run(&mut ahead, whole_job).cycles.0 as usize) as u64);
        let [cancel, strangers] = [job.tag, !job.tag].map(|tag| Request::Cancel(tag).encode());
        prop_assert_eq!(ahead.cancel_at(&strangers, cycle, &mut |_| true).unwrap(), None);
        (job.budget, job.cycle_limit) = (whole_job.budget, Some(cycle));
        prop_assert_eq!(ahead.cancel_at(&cancel, cycle, &mut |_| true).unwrap(), Some(run(&mut stopped, job).encode()));
        prop_assert_eq!(run(&mut ahead, whole_job), run(&mut stopped, whole_job));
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

#[test]
fn a_lesson_counts_from_the_last_cycle_of_its_state() {
    for (state, hash_kb) in [(State::Learn, 0), (State::Store, 1)] {
        let mut settings = Settings::default();
        (settings.switches.killers, settings.hash_kb, settings.cycles[state]) =
            (hash_kb == 0, hash_kb, Cycles(2));
        let job = crate::ledger::job(crate::ledger::KINGS_IN_CORNERS, 1, Window::above(Score(-500)));
        let written = on_a_new_chip(settings, job).cycles.0 - settings.cycles[State::Reply].0;
        for (limit, recalls) in [(written - 1, 0), (written, 1)] {
            let (mut chip, mut cut) = (chip(settings, Model::Fast, &noisy_tables()), job);
            cut.cycle_limit = Some(Cycles(limit));
            run(&mut chip, cut);
            run(&mut chip, job);
            assert_eq!(chip.take_ledger()[State::Recall], Cycles(recalls), "{state:?}");
        }
    }
}
