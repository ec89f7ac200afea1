//! The network gives the score of its formula however its accumulators were reached, and pays by its width.

use crate::common::strategies::{cases, job, settings};
use crate::common::{MODELS, board, noisy_tables, position, random_position, run, tell};
use chipsim::evaluation::{Evaluation, Evaluator, Network, Units};
use chipsim::{Chip, ChipModel, Depth, FrameError, Job, Model, Request, Score, Settings, State, Window};
use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use shakmaty::{Chess, Position};

/// Its accumulators fall below, inside and above their active range.
fn network(width: usize) -> Network {
    let mut random = ChaCha8Rng::seed_from_u64(width as u64);
    let limit = |index: usize| if index / width > Network::INPUTS { 127 } else { 90 };
    let values: Vec<i16> = (0..Network::length(width).unwrap())
        .map(|index| random.random_range(-limit(index)..=limit(index)))
        .collect();
    Network::new(width, &values).unwrap()
}

fn chip(settings: Settings, model: Model, network: &Network) -> Chip {
    let mut chip = Chip::new(settings, model);
    Request::load(&network.clone().into()).for_each(|request| tell(&mut chip, request));
    chip
}

/// The documented formula, from nothing.
fn formula(network: &Network, position: &Chess) -> Score {
    let (width, values) = (network.width(), network.values().map(i64::from).collect::<Vec<_>>());
    let mut output = 255 * values[771 * width];
    for (row, viewer) in [(769, position.turn()), (770, !position.turn())] {
        for neuron in 0..width {
            let weights = position.board().iter().map(|(square, piece)| {
                let square = viewer.fold_wb(square, square.flip_vertical());
                let input = 384 * usize::from(piece.color != viewer)
                    + 64 * (piece.role as usize - 1)
                    + square as usize;
                values[input * width + neuron]
            });
            let accumulator = values[768 * width + neuron] + weights.sum::<i64>();
            output += accumulator.clamp(0, 255).pow(2) * values[row * width + neuron];
        }
    }
    Score((output * 400 / (255 * 255 * 64)) as i32)
}

#[test]
fn vector_and_scalar_code_give_the_formula_after_any_earlier_board() {
    for width in [16, 48, 128, 256] {
        let network = network(width);
        let [mut vector, mut scalar] = [(); 2].map(|()| Evaluator::new(Units::ALL));
        vector.adopt(&network.clone().into());
        scalar.adopt(&network.clone().into());
        for position in (0..200).map(random_position) {
            let (board, expected) = (board(&position), formula(&network, &position));
            assert_eq!((vector.evaluate(&board), scalar.evaluate_scalar(&board)), (expected, expected));
        }
    }
}

#[test]
fn the_twins_agree_where_sums_wrap() {
    let length = Network::length(1024).unwrap();
    let values: Vec<i16> = (0..length).map(|index| if index / 1024 > 768 { 127 } else { 30_011 }).collect();
    let mut evaluator = Evaluator::new(Units::ALL);
    evaluator.adopt(&Network::new(1024, &values).unwrap().into());
    for board in (0..50).map(|seed| board(&random_position(seed))) {
        assert_eq!(evaluator.evaluate(&board), evaluator.evaluate_scalar(&board));
    }
}

#[test]
fn each_piece_that_changes_costs_a_pass_for_every_multipliers_worth_of_accumulators() {
    // The pawn has two steps and a capture, and the king two moves. Black then has nothing to take.
    let start = board(&position("7k/8/8/8/8/3n4/4P3/K7 w - - 0 1"));
    let moved = board(&position("7k/8/8/8/8/3n4/4P3/1K6 w - - 0 1"));
    for (multipliers, passes) in [(96, 1), (95, 2), (16, 6)] {
        let mut settings = Settings::default();
        settings.multipliers = multipliers;
        for model in MODELS {
            let mut chip = chip(settings, model, &network(48));
            let mut visits = |job| {
                let positions = run(&mut chip, job).positions;
                let ledger = chip.take_counters().ledger;
                assert_eq!(ledger[State::Multiply].0, passes * ledger[State::Evaluate].0);
                assert_eq!(ledger[State::Accumulate].0 % passes, 0);
                (positions, ledger[State::Accumulate].0 / passes)
            };
            let stands_pat =
                |board| Job::new(board, Depth::ZERO, Window::above(-Score::EVALUATION_LIMIT - 1));
            assert_eq!(visits(stands_pat(start)), (0, 4), "a new chip puts down every piece");
            assert_eq!(visits(stands_pat(start)), (0, 0), "the same board again costs nothing");
            assert_eq!(visits(stands_pat(moved)), (0, 2), "the king is lifted and put down");
            let every_move = Job::new(start, Depth(1), Window::FULL);
            assert_eq!(
                visits(every_move),
                (5, 2 + 4 * 2 + 3),
                "the king goes back; one of five moves captures"
            );
        }
    }
}

#[test]
fn loading_tables_ends_a_network() {
    let job = Job::new(board(&random_position(3)), Depth(2), Window::FULL);
    let mut changed = chip(Settings::default(), Model::Fast, &network(16));
    Request::load(&Evaluation::from(noisy_tables())).for_each(|request| tell(&mut changed, request));
    assert_eq!(
        run(&mut changed, job),
        run(&mut crate::common::chip(Settings::default(), Model::Fast, &noisy_tables()), job)
    );
}

#[test]
fn a_frame_outside_any_network_is_refused() {
    let mut chip = Chip::new(Settings::default(), Model::Fast);
    for (width, first, field) in
        [(0, 0, "width"), (24, 0, "width"), (1040, 0, "width"), (16, 12_337, "first value")]
    {
        let frame = Request::LoadNetwork { width, first, values: [0; 28] }.encode();
        assert_eq!(chip.receive(&frame, &mut |_| true), Err(FrameError::Field(field)));
    }
}

proptest! {
    #![proptest_config(cases(48))]

    /// Width 128 has unrolled code of its own.
    #[test]
    fn neurons_without_weights_change_no_search(settings in settings(), job in job(2000)) {
        let usual = network(128);
        let rows: Vec<i16> = usual.values().collect();
        let mut padded: Vec<i16> = rows.chunks(128).flat_map(|row| [row, &[0; 16]].concat()).collect();
        padded.truncate(Network::length(144).unwrap());
        let [usual, wider] = [usual, Network::new(144, &padded).unwrap()].map(|network| {
            let reply = run(&mut chip(settings, Model::Fast, &network), job);
            (reply.score, reply.best, reply.positions)
        });
        prop_assert_eq!(usual, wider);
    }

    #[test]
    fn cells_and_fast_agree(settings in settings(), jobs in [job(300), job(300)]) {
        let [fast, cells] = MODELS.map(|model| {
            let mut chip = chip(settings, model, &network(32));
            (jobs.map(|job| run(&mut chip, job)), chip.take_counters())
        });
        prop_assert_eq!(fast, cells);
    }
}
