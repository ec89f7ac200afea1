//! What a player needs beyond a good search: castling, misjudged moves, and searches that are cut short.

mod common;

use chipsim::{Bound, Depth};
use common::*;
use search::{Game, Limits, SimTime};
use shakmaty::Position;

fn positions(most: u64) -> Limits {
    Limits { positions: Some(most), ..Limits::default() }
}

#[test]
fn a_short_mate_by_castling_is_found_at_once() {
    let game = game("2K1k2r/8/4r3/4P3/8/6B1/8/8 b k - 0 1");
    let mate = |more| search(&format!("{SELECTIVE} {more}"), &game, 4).best().mate_in();
    assert_eq!((mate(""), mate("search.castling_checks=true")), (None, Some(2)));
}

#[test]
fn a_bias_changes_the_choice_but_neither_the_score_nor_a_mate() {
    let plain = format!("{PLAIN} search.handoff=none");
    let with_favourite = |game: &Game, is_biased| {
        let (favourite, mut limits) = (game.position().legal_moves()[0], Limits::depth(Depth(3)));
        if is_biased {
            limits.biases = vec![(favourite, 1500)];
        } else {
            limits.root_moves = vec![favourite];
        }
        let outcome = run(&mut searcher(&plain), game, &limits);
        (best(&outcome), outcome.best().score)
    };
    let middlegame = game(MIDDLEGAME);
    assert_eq!(with_favourite(&middlegame, true), with_favourite(&middlegame, false));
    assert_ne!(with_favourite(&middlegame, true).0, best(&search(&plain, &middlegame, 3)));
    assert_eq!(with_favourite(&game("6k1/5ppp/8/8/8/8/7P/R3K3 w - - 0 1"), true).0, "a1a8");
}

#[test]
fn the_first_iteration_can_be_let_finish() {
    for chips in ["chip.count=1", "chip.count=4"] {
        let mut limits = Limits { simulated: Some(SimTime::from_seconds(1e-6)), ..Limits::default() };
        let depths = [false, true].map(|finishes| {
            limits.finishes_first_iteration = finishes;
            run(&mut searcher(chips), &game(MIDDLEGAME), &limits).best().depth
        });
        assert_eq!(depths, [Depth::ZERO, Depth(1)]);
    }
}

#[test]
fn an_endless_first_iteration_is_not_waited_for() {
    let queens = game("6nk/6rr/2QqQq2/2qQqQ2/2QqQq2/2qQqQ2/RR6/KN6 w - - 0 1");
    for chips in ["chip.count=1", "chip.count=4"] {
        let mut limits = Limits::default();
        (limits.simulated, limits.finishes_first_iteration) = (Some(SimTime::from_seconds(1e-6)), true);
        let positions = run(&mut searcher(chips), &queens, &limits).statistics.positions();
        assert!((1_000_000..5_000_000).contains(&positions), "{chips}: {positions}");
    }
}

#[test]
fn a_search_that_is_cut_short_keeps_its_order_and_a_reply_and_marks_bounds() {
    let mut bounds = 0;
    for seed in 0..60 {
        let mut limits = positions(3_000 + 200 * seed);
        limits.lines = 1 + 2 * (seed % 2) as usize;
        let settings = format!("{SELECTIVE} search.aspiration_depth=2 search.aspiration_margin=1");
        let outcome = run(&mut searcher(&settings), &random_game(seed), &limits);
        let line = outcome.best();
        assert!(outcome.lines.is_sorted_by(|a, b| (a.depth, a.score) >= (b.depth, b.score)), "{seed}");
        assert!(line.moves.len() >= 2 || line.mate_in() == Some(1) || line.depth < Depth(3), "{seed}");
        bounds += usize::from(line.bound == Bound::Lower);
    }
    assert!(bounds > 0);
}

#[test]
fn mop_up_lets_a_chip_with_one_unit_mate_with_a_rook() {
    let mates = |settings| {
        let (mut game, mut searcher) = (game("8/8/8/3k4/8/8/8/KR6 w - - 0 1"), searcher(settings));
        while !game.position().is_game_over() && game.position().halfmoves() < 100 {
            game.play(run(&mut searcher, &game, &Limits::depth(Depth(5))).best_move().unwrap());
        }
        game.position().is_checkmate()
    };
    assert_eq!([mates(""), mates("evaluation.mop_up=true")], [false, true]);
}
