//! What a probe shows of the array and the stack is what the chip goes on to do.

use crate::common::strategies::{cases, job, settings};
use crate::common::{board, chip, noisy_tables, position};
use chipsim::{Depth, Job, Model, Reason, Settings, Signals, State, Window};
use proptest::prelude::*;

fn watch(settings: Settings, job: &Job) -> Vec<Signals> {
    let mut seen = Vec::new();
    chip(settings, Model::Fast, &noisy_tables()).watch(job, &mut |signals, _| seen.push(*signals));
    seen
}

proptest! {
    #![proptest_config(cases(96))]

    #[test]
    fn the_victim_that_is_shown_is_the_one_that_radiates_next(job in job(300)) {
        let seen = watch(Settings::default(), &job);
        for (now, signals) in seen.iter().enumerate().filter(|(_, signals)| signals.state == State::FindAggressor) {
            let is_its_victim = |earlier: &&Signals| {
                // A position's first find-victim comes before its ply is counted.
                let is_first = earlier.reason == Some(Reason::FirstVictim);
                earlier.state == State::FindVictim
                    && earlier.board == signals.board
                    && (earlier.ply == signals.ply || is_first && earlier.ply + 1 == signals.ply)
            };
            let victim = seen[..now].iter().rfind(is_its_victim).unwrap().look_up.unwrap().choice.unwrap();
            let look_up = signals.look_up.unwrap();
            prop_assert_eq!(look_up.senders, 1 << victim.index());
            prop_assert_eq!(look_up.answers & look_up.masked, 0);
            if let Some(next) = seen.get(now + 1).filter(|next| next.state == State::Make) {
                prop_assert_eq!(look_up.choice, Some(next.subject.from()));
            }
        }
    }

    #[test]
    fn each_decision_fits_the_window_that_is_shown(settings in settings(), job in job(300)) {
        for signals in watch(settings, &job) {
            let Signals { score, alpha, beta, .. } = signals;
            match signals.reason {
                Some(Reason::CutsOff | Reason::StandsPat) => prop_assert!(score >= beta, "{signals:?}"),
                Some(Reason::RaisesAlpha) => prop_assert!(score == alpha && score < beta, "{signals:?}"),
                Some(Reason::NoBetter) => prop_assert!(score <= alpha, "{signals:?}"),
                _ => {}
            }
        }
    }
}

#[test]
fn a_ray_ends_at_the_first_piece_or_at_the_edge() {
    let board = board(&position("7k/8/8/p7/8/8/8/R1K5 w - - 0 1"));
    let look_up = watch(Settings::default(), &Job::new(board, Depth(1), Window::FULL))[1].look_up.unwrap();
    let rays: Vec<_> = look_up.rays(&board).iter().map(|(from, to)| format!("{from}{to}")).collect();
    assert_eq!(rays, ["a1c1", "a1a5", "c1b1", "c1d1", "c1b2", "c1c2", "c1d2"]);
    assert_eq!(look_up.choice.unwrap().to_string(), "a5");
}
