//! What the host knows of endings, and how that yields to the rules. The results are those of the Syzygy tables.

mod common;

use std::ops::ControlFlow::{Break, Continue};

use chipsim::{Depth, Score};
use common::*;
use search::{Game, Limits, Outcome, Searcher, SimTime};
use shakmaty::Position;

const ENDINGS: &str = "search.endings=true search.retrograde=true host.position_us=0.25";
const SAAVEDRA: &str = "8/2P5/8/8/3r4/8/2K5/k7 w - - 0 1";
const BISHOP_AND_KNIGHT: &str = "8/K7/8/8/5B2/3N4/2k5/8 w - - 0 1";

fn positions(most: u64) -> Limits {
    Limits { positions: Some(most), ..Limits::default() }
}

fn solver() -> Searcher {
    searcher(&format!("{SELECTIVE} {ENDINGS}"))
}

/// A search that ends as soon as it knows the result.
fn solve(searcher: &mut Searcher, game: &Game, lines: usize) -> Outcome {
    let mut limits = positions(2_000_000);
    limits.lines = lines;
    let mut on_iteration =
        |outcome: &Outcome| if outcome.best().score.is_decisive() { Break(()) } else { Continue(()) };
    searcher.search(game, &limits, &mut on_iteration).unwrap()
}

#[test]
fn a_capture_into_a_dead_draw_is_seen_for_what_it_is() {
    let game = game("8/5k2/8/7p/2K3P1/3B4/8/8 w - - 0 1");
    assert_eq!(best(&search(SELECTIVE, &game, 4)), "g4h5");
    assert_eq!(best(&search(&format!("{SELECTIVE} {ENDINGS}"), &game, 8)), "g4g5");
}

#[test]
fn an_ending_that_no_rule_decides_stays_the_chips() {
    let jobs = |fen| search(&format!("{SELECTIVE} {ENDINGS}"), &game(fen), 5).statistics.jobs;
    assert!(jobs("8/5pk1/r7/8/8/8/5PPK/1R6 w - - 0 1") > 0);
    assert_eq!(jobs("8/8/4k3/8/8/3K4/3NN3/8 w - - 0 1"), 0);
}

#[test]
fn retrograde_analysis_finds_a_long_mate_and_pays_its_time() {
    let mut searcher = solver();
    let mut search = || run(&mut searcher, &game(BISHOP_AND_KNIGHT), &positions(300_000));
    let (first, second) = (search(), search());
    assert!(first.best().mate_in() > Some(20), "{:?}", first.best());
    assert_eq!(second.best().mate_in(), first.best().mate_in());
    assert!(first.statistics.elapsed.seconds() > 0.5);
    searcher.clear();
    assert_eq!(run(&mut searcher, &game(BISHOP_AND_KNIGHT), &positions(300_000)), first);
}

#[test]
fn retrograde_analysis_keeps_to_the_simulated_clock() {
    let limits = Limits { simulated: Some(SimTime::from_seconds(0.02)), ..Limits::default() };
    let outcome = run(&mut solver(), &game(BISHOP_AND_KNIGHT), &limits);
    assert!(outcome.statistics.elapsed.seconds() < 0.0201 && outcome.best().depth > Depth(1));
}

#[test]
fn a_long_mate_is_not_announced_past_the_fiftieth_move() {
    let late = game(&BISHOP_AND_KNIGHT.replace(" 0 1", " 80 90"));
    let mut searcher = solver();
    assert!(run(&mut searcher, &late, &positions(300_000)).best().score < Score(100));
}

#[test]
fn near_the_fiftieth_move_only_the_quickest_capture_wins() {
    let mut searcher = solver();
    let mut at = |plies| solve(&mut searcher, &game(&format!("1k6/8/5KQ1/8/8/4r3/8/8 w - - {plies} 100")), 2);
    let (in_time, too_late) = (at(88), at(92));
    assert_eq!(best(&in_time), "g6g8");
    assert!(in_time.lines[0].score.is_win() && in_time.lines[1].score == Score::DRAW, "{:?}", in_time.lines);
    assert_eq!((best(&too_late).as_str(), too_late.best().score), ("g6g8", Score::DRAW));
}

#[test]
fn a_mate_goes_round_the_positions_that_have_stood_twice() {
    let mut game = game_after("8/8/8/8/8/k1K5/8/5Q2 w - - 0 1", "c3d2 a3a2 d2c3 a2a3 c3d2 a3a2");
    let mut searcher = solver();
    let without_history = run(&mut searcher, &Game::new(game.position().clone()), &positions(300_000));
    assert_eq!(without_history.best().mate_in(), Some(2));
    let line = run(&mut searcher, &game, &Limits::depth(Depth(1))).best().clone();
    assert!(line.mate_in() > Some(2), "{line:?}");
    for m in line.moves {
        game.play(m);
        assert!(!game.is_drawn());
    }
    assert!(game.position().is_checkmate());
}

#[test]
fn a_win_that_must_pass_through_a_third_repetition_is_a_draw() {
    // However the king wanders from the checks, it must come back to c2, and the rook to d4.
    let mut searcher = solver();
    let scores = ["c2b3 d4d3", "c2b3 d4d3 b3c2 d3d4", "c2b3 d4d3 b3c2 d3d4 c2b3 d4d3"]
        .map(|moves| solve(&mut searcher, &game_after(SAAVEDRA, moves), 1).best().score);
    assert!(scores[0].is_win() && scores[1].is_win() && scores[2] == Score::DRAW, "{scores:?}");
}

#[test]
fn endings_with_pawns_are_solved_with_en_passant_and_underpromotion() {
    let mut searcher = solver();
    let mut winning_moves = |fen| {
        let lines = solve(&mut searcher, &game(fen), 20).lines.into_iter().filter(|line| line.score.is_win());
        let mut moves: Vec<String> = lines.map(|line| line.moves[0].to_string()).collect();
        moves.sort();
        moves
    };
    assert_eq!(winning_moves(SAAVEDRA), ["Kc2-b3", "Kc2-c3", "c7-c8=R"]);
    assert_eq!(winning_moves("8/8/8/8/1p6/8/P2k4/1K6 w - - 0 1"), ["Kb1-b2"]);
}

#[test]
fn a_first_return_to_the_root_is_no_draw() {
    let (game, mut limits) = (game("8/8/3k4/8/2K5/8/2P5/8 w - - 0 1"), Limits::depth(Depth(14)));
    limits.root_moves =
        game.position().legal_moves().into_iter().filter(|m| m.to_string() == "Kc4-d4").collect();
    let outcome = run(&mut searcher(&format!("{SELECTIVE} search.endings=true")), &game, &limits);
    assert!(best(&outcome) == "c4d4" && outcome.best().score > Score(100), "{:?}", outcome.lines);
}
