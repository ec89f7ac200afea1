//! Castling, draws and mates are right on every machine, although the chip is blind to the first two.

mod common;

use chipsim::{Depth, Score};
use common::*;
use search::{Cause, Game, Limits, Outcome};
use shakmaty::Position;

const MACHINES: [&str; 5] =
    ["search.handoff=none", "search.handoff=moves", "chip.plies=1", "chip.plies=1 chip.count=3", SELECTIVE];
/// Castling long checks the king and attacks the rook.
const CASTLING_FORK: &str = "3k4/8/8/8/8/8/1r6/R3K3 w Q - 0 1";
/// A queen and a rook down, White checks for ever.
const PERPETUAL: &str = "1k6/1p6/8/Q7/8/8/PP4rq/K7 w - - 0 1";

fn on_every_machine(game: &Game, depth: i32, check: impl Fn(&Outcome) -> bool) {
    for settings in MACHINES {
        let outcome = search(settings, game, depth);
        assert!(check(&outcome), "{settings}: {:?}", outcome.lines);
    }
}

fn mates(game: &Game, outcome: &Outcome) -> bool {
    outcome
        .best()
        .moves
        .iter()
        .fold(game.position().clone(), |position, &m| position.play(m).unwrap())
        .is_checkmate()
}

#[test]
fn the_host_castles() {
    on_every_machine(&game(CASTLING_FORK), 4, |outcome| {
        best(outcome) == "e1c1" && outcome.best().score > Score(400)
    });
}

#[test]
fn a_perpetual_check_is_a_draw() {
    on_every_machine(&game(PERPETUAL), 7, |outcome| {
        best(outcome) == "a5d8" && outcome.best().score == Score::DRAW
    });
}

#[test]
fn a_position_from_the_game_must_have_stood_twice() {
    let start = "1k5r/ppp4q/8/8/8/8/PPP5/1KN5 b - - 0 1";
    let round = "b8a8 c1b3 a8b8 b3c1";
    let once = game_after(start, "b8a8 c1b3 a8b8");
    on_every_machine(&once, 2, |outcome| outcome.best().score < Score(-500));
    let twice = game_after(start, &format!("{round} b8a8 c1b3 a8b8"));
    on_every_machine(&twice, 2, |outcome| best(outcome) == "b3c1" && outcome.best().score == Score::DRAW);
    assert_eq!(game_after(start, &format!("{round} {round}")).occurrences(), 3);
}

#[test]
fn the_fiftieth_move_draws_unless_it_mates() {
    on_every_machine(&game("8/8/4k3/8/8/8/8/K6Q w - - 99 90"), 3, |outcome| {
        outcome.best().score == Score::DRAW
    });
    on_every_machine(&game("k7/8/1K6/8/8/8/8/7R w - - 99 90"), 3, |outcome| {
        outcome.best().mate_in() == Some(1)
    });
}

#[test]
fn a_lone_bishop_is_a_draw() {
    on_every_machine(&game("8/8/4k3/8/8/2B5/8/K7 w - - 0 1"), 3, |outcome| {
        outcome.best().score == Score::DRAW
    });
}

#[test]
fn a_mate_comes_with_its_whole_line() {
    let game = game("r5k1/5ppp/8/8/8/8/3R1PPP/3R2K1 w - - 0 1");
    on_every_machine(&game, 4, |outcome| outcome.best().mate_in() == Some(2) && mates(&game, outcome));
    let on_the_chip = search("chip.plies=6", &game, 4);
    assert!(on_the_chip.best().mate_in() == Some(2) && mates(&game, &on_the_chip));
}

#[test]
fn a_chips_mate_that_castling_escapes_is_not_announced() {
    // 1. Rb1 threatens mate on b8. Only castling gets away.
    let after = |rights| game(&format!("4k2r/R6p/8/8/8/3K4/8/R7 w {rights} - 0 1"));
    let mate_in = |rights| search("chip.plies=6", &after(rights), 4).best().mate_in();
    assert_eq!((mate_in("-"), mate_in("k")), (Some(2), None));
}

#[test]
fn a_search_for_mate_prunes_nothing_and_ends_when_it_finds_one() {
    // The key move is a quiet sacrifice that leaves Black in zugzwang.
    let game = game("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1");
    for (moves, found) in [(1, None), (2, Some(2))] {
        let limits = Limits { mate: Some(moves), ..Limits::default() };
        let outcome = run(&mut searcher(SELECTIVE), &game, &limits);
        assert_eq!(outcome.best().mate_in(), found);
        assert_eq!(mates(&game, &outcome), found.is_some());
    }
}

#[test]
fn a_search_for_mate_sees_that_the_mover_is_mated() {
    let limits = Limits { mate: Some(2), ..Limits::default() };
    for settings in MACHINES {
        let outcome =
            run(&mut searcher(settings), &game("1r4k1/6pp/7N/3Q4/8/7P/1q3PPK/8 b - - 0 1"), &limits);
        assert_eq!(outcome.best().mate_in(), Some(-2), "{settings}");
    }
}

#[test]
fn several_lines_are_distinct_and_in_order() {
    let mut limits = Limits::depth(Depth(6));
    limits.lines = 4;
    let lines = run(&mut searcher(SELECTIVE), &game(MIDDLEGAME), &limits).lines;
    let first_moves: std::collections::HashSet<_> = lines.iter().map(|line| line.moves[0]).collect();
    assert_eq!(first_moves.len(), 4);
    assert!(lines.is_sorted_by(|a, b| a.score >= b.score) && lines.iter().all(|line| line.depth == Depth(6)));
}

#[test]
fn an_audit_names_the_rule_that_the_chip_lacked() {
    let audit = |fen, depth| {
        searcher("chip.plies=5").audit(&game(fen), &Limits::depth(Depth(depth)), 1.0, 0).unwrap()
    };
    let causes = |audit: &search::Audit| audit.wrong_by_cause.map(|jobs| jobs > 0);
    let castling = audit("1r1k4/8/8/8/8/8/1P6/R3K3 b Q - 0 1", 2);
    assert_eq!((causes(&castling), castling.findings[0].causes[0]), ([true, false, false], Cause::Castling));
    assert_eq!(best(&castling.outcome), "b8b2");
    assert_ne!(best(&castling.corrected), "b8b2");
    assert_eq!(causes(&audit(PERPETUAL, 4)), [false, true, false]);
    assert_eq!(causes(&audit("8/8/4k3/8/8/8/8/K6Q w - - 97 90", 3)), [false, false, true]);
}
