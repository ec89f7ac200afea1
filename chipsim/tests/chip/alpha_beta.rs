//! With pruning off, a chip's score is that of a plain alpha-beta search on `shakmaty`.

use std::cmp::Reverse;

use crate::common::strategies::{cases, exact_settings, settings, window};
use crate::common::{board, chip, code, is_tactical, noisy_tables, position, random_position, run};
use chipsim::evaluation::Evaluator;
use chipsim::{Bound, Depth, Job, Model, Score, Window};
use proptest::prelude::*;
use shakmaty::{Chess, Position};

/// The score, held within the window. Past the last ply come only captures and escapes from check.
fn alpha_beta(
    evaluator: &mut Evaluator,
    position: &Chess,
    depth: i32,
    ply: usize,
    mut window: Window,
) -> Score {
    let mut moves = position.legal_moves();
    if depth <= 0 && !position.is_check() {
        window.alpha = window.alpha.max(evaluator.evaluate(&board(position)));
        moves.retain(|m| is_tactical(*m));
    } else if moves.is_empty() {
        window.alpha = window.alpha.max(if position.is_check() { -Score::mate_at(ply) } else { Score::DRAW });
    }
    // Any order gives the same score; this one gives it sooner.
    moves.sort_by_key(|m| (Reverse(m.capture()), m.role()));
    for m in moves {
        if window.alpha < window.beta {
            let child = position.clone().play(m).unwrap();
            window.alpha = window.alpha.max(-alpha_beta(evaluator, &child, depth - 1, ply + 1, -window));
        }
    }
    window.alpha.min(window.beta)
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn score_bound_and_move(settings in exact_settings(), seed: u64, depth in 0..=3, window in window()) {
        let (position, tables) = (random_position(seed), noisy_tables());
        let mut evaluator = Evaluator::new(settings.units);
        evaluator.load(0, tables.entries());
        let reply = run(&mut chip(settings, Model::Fast, &tables), Job::new(board(&position), Depth(depth), window));

        let truth = alpha_beta(&mut evaluator, &position, depth, 0, Window::FULL);
        prop_assert_eq!(reply.bound, window.bound(truth));
        match reply.bound {
            Bound::Upper => prop_assert!((truth..=window.alpha).contains(&reply.score)),
            Bound::Lower => prop_assert!((window.beta..=truth).contains(&reply.score)),
            Bound::Exact => prop_assert_eq!(reply.score, truth),
        }
        let moves = position.legal_moves();
        if depth > 0 && reply.bound != Bound::Upper && !moves.is_empty() {
            let best = moves.into_iter().find(|&m| code(m) == reply.best).unwrap();
            let child = position.play(best).unwrap();
            prop_assert!(-alpha_beta(&mut evaluator, &child, depth - 1, 1, Window::FULL) >= reply.score);
        }
    }

    /// No position comes up at two depths of so short a search, so an entry is never better than the search.
    #[test]
    fn a_table_changes_no_score_at_depth_four(mut settings in exact_settings(), seed: u64) {
        let job = Job::new(board(&random_position(seed)), Depth(4), Window::above(Score(seed as i8 as i32)));
        let [without, with] = [0, 16].map(|hash_kb| {
            settings.hash_kb = hash_kb;
            run(&mut chip(settings, Model::Fast, &noisy_tables()), job).bound
        });
        prop_assert_eq!(with, without);
    }

    /// In a deeper search, a leaf could find the entry of a ply at full width.
    #[test]
    fn a_table_in_the_quiescence_search_changes_no_score_at_depth_two(mut settings in exact_settings(), seed: u64) {
        let job = Job::new(board(&random_position(seed)), Depth(2), Window::FULL);
        let [without, with] = [false, true].map(|is_on| {
            (settings.hash_kb, settings.switches.quiescence_table) = (16, is_on);
            run(&mut chip(settings, Model::Fast, &noisy_tables()), job).score
        });
        prop_assert_eq!(with, without);
    }

    #[test]
    fn an_exhaustive_job_finds_a_quiet_mate_on_any_chip(settings in settings()) {
        // 1. Ra6 bxa6 2. b7, and the rook is given up by a move that neither checks nor captures.
        let mut job = Job::new(board(&position("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1")), Depth(3), Window::FULL);
        (job.exhaustive, job.ply) = (true, 5);
        let reply = run(&mut chip(settings, Model::Fast, &noisy_tables()), job);
        prop_assert_eq!((reply.score, reply.best.to_string()), (Score::mate_at(8), "a1a6".into()));
    }
}
