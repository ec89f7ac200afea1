//! The forms of `go`, and positions that strain a search.

use std::collections::HashSet;

use shakmaty::Position;

use super::gui::{Gui, field};
use crate::common::MIDDLEGAME;

#[test]
fn searchmoves_keeps_the_legal_moves_and_searches_them_fully() {
    let mut gui = Gui::new();
    let answer = gui.go("searchmoves e2e5 b1a3 depth 6");
    assert_eq!((answer.best.as_str(), answer.last("depth")), ("b1a3", Some(6)));
    assert!(answer.messages().contains("e2e5"));
    assert_eq!(gui.go("depth 3 searchmoves 0000").last("depth"), Some(3));
}

#[test]
fn multipv_gives_different_moves_best_first() {
    let answer = Gui::new().set("MultiPV", "3").setup(MIDDLEGAME, "").go("depth 5");
    let lines: Vec<_> = answer.lines.iter().filter(|line| line.contains(" pv ")).rev().take(3).collect();
    let firsts: HashSet<_> = lines.iter().map(|line| &line.split_once(" pv ").unwrap().1[..4]).collect();
    assert_eq!(firsts.len(), 3);
    assert!(lines.is_sorted_by_key(|line| field(line, "cp")), "{lines:#?}");
}

#[test]
fn multipv_gives_no_more_lines_than_there_are_moves() {
    let answer = Gui::new().set("MultiPV", "9").setup("k7/8/8/8/8/8/8/6RK b - - 0 1", "").go("depth 3");
    assert_eq!(answer.last("multipv"), Some(3));
}

#[test]
fn go_mate_ends_with_the_mate() {
    let answer = Gui::new().setup("7k/8/8/8/8/8/R7/1R4K1 w - - 0 1", "").go("mate 2");
    assert_eq!(answer.last("mate"), Some(2));
    assert!(!answer.messages().contains("no mate"));
}

#[test]
fn go_mate_says_when_there_is_none() {
    assert!(Gui::new().go("mate 2").messages().contains("no mate in 2"));
}

#[test]
fn go_nodes_is_kept_and_repeats_in_a_new_game() {
    let mut gui = Gui::new();
    let [first, second] = [(); 2].map(|()| gui.send("ucinewgame").setup(MIDDLEGAME, "").go("nodes 30000"));
    assert!((25_000..=31_000).contains(&first.last("nodes").unwrap()), "{first:#?}");
    assert_eq!((&first.best, first.simulated_seconds()), (&second.best, second.simulated_seconds()));
}

#[test]
fn a_root_with_very_many_moves_is_searched_whole() {
    let mut gui = Gui::new();
    gui.set("MultiPV", "256").setup("6nk/Q5pp/2Q5/4Q3/1Q6/3Q4/5Q2/K1R1Q3 w - - 0 1", "");
    let moves = gui.position.legal_moves().len() as i64;
    assert!(moves > 128);
    assert_eq!(gui.go("depth 1").last("multipv"), Some(moves));
}

#[test]
fn the_clock_ends_an_endless_capture_search() {
    for machine in ["modern", "chiptest", "tester-1986"] {
        let mut gui = Gui::with(&["--machine", machine]);
        gui.setup("6nk/6rr/2QqQq2/2qQqQ2/2QqQq2/2qQqQ2/RR6/KN6 w - - 0 1", "");
        assert!(gui.go("movetime 40").last("depth").is_some());
    }
}

#[test]
fn the_deepest_search_fits_the_stack() {
    let answer =
        Gui::new().setup("7k/8/p1p1p1p1/PpPpPpPp/1P1P1P1P/8/8/K7 w - - 0 1", "").go("depth 500 movetime 700");
    assert!(answer.last("depth") > Some(4));
}

#[test]
fn lines_stay_legal_in_a_crowded_table_shared_by_threads() {
    let mut gui = Gui::new();
    gui.set("Hash", "1").set("Threads", "3").setup(MIDDLEGAME, "");
    assert!(gui.go("nodes 600000").last("nodes") > Some(205_000));
    gui.send("go infinite").assert_still_thinking().send("stop").answer();
    assert_eq!(gui.set("Threads", "1").go("depth 4").last("depth"), Some(4));
}
