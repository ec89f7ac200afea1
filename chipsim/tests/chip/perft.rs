//! The chip counts the same legal lines as `shakmaty` does without castling rights.

use crate::common::{MODELS, board, fen, position, random_position};
use chipsim::{Chip, Depth, Model, Settings};
use shakmaty::Chess;

fn assert_same_count(chip: &mut Chip, position: &Chess, depth: u8) {
    let lines = chip.perft(&board(position), Depth(depth.into()));
    assert_eq!(lines, shakmaty::perft(position, depth.into()), "{} to depth {depth}", fen(position));
}

#[test]
fn random_positions() {
    for (model, seeds, depth) in [(Model::Fast, 600, 3), (Model::Cells, 100, 2)] {
        let mut chip = Chip::new(Settings::default(), model);
        (0..seeds).for_each(|seed| assert_same_count(&mut chip, &random_position(seed), depth));
    }
}

#[test]
fn special_moves() {
    let fens = [
        // En passant: baring the king along the rank, taking a checker, from both sides, on the edge.
        "8/8/8/K2pP2r/8/8/8/7k w - d6 0 1",
        "8/8/8/3pP3/4K3/8/8/7k w - d6 0 1",
        "7k/8/8/8/2pPp3/8/8/K7 b - d3 0 1",
        "7k/8/8/pP5P/8/8/8/K7 w - a6 0 1",
        // Promotion: three ways for one pawn, and a square that a pawn and a piece both reach.
        "n1r3k1/1P6/8/8/8/8/6p1/K4N1R w - - 0 1",
        "7R/1P6/8/8/8/k7/8/K7 w - - 0 1",
        // Double check, mate and stalemate.
        "4k3/8/5N2/8/1q6/8/8/K3R3 b - - 0 1",
        "7k/6Q1/5K2/8/8/8/8/8 b - - 0 1",
        "7k/8/5KQ1/8/8/8/8/8 b - - 0 1",
    ];
    for model in MODELS {
        let mut chip = Chip::new(Settings::default(), model);
        for fen in fens {
            (0..=3).for_each(|depth| assert_same_count(&mut chip, &position(fen), depth));
        }
    }
}

#[test]
fn learnt_ordering_loses_and_repeats_no_move() {
    let mut settings = Settings::default();
    (settings.switches.killers, settings.switches.history) = (true, true);
    let mut chip = crate::common::chip(settings, Model::Fast, &crate::common::noisy_tables());
    for position in (0..200).map(random_position) {
        crate::common::run(&mut chip, chipsim::Job::new(board(&position), Depth(3), chipsim::Window::FULL));
        assert_same_count(&mut chip, &position, 3);
    }
}
