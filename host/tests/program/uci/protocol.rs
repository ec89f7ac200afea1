//! The order of commands and replies.

use std::io::Write;
use std::process::Stdio;

use super::gui::{Gui, after};
use crate::common::{MIDDLEGAME, plywire};

const MATE_IN_ONE: &str = "7k/8/5K2/8/8/8/8/6Q1 w - - 0 1";

#[test]
fn isready_is_answered_during_a_search_and_does_not_end_it() {
    let mut gui = Gui::new();
    gui.send("go infinite").assert_still_thinking().assert_still_thinking().send("stop").answer();
}

#[test]
fn an_analysis_that_has_run_out_of_depth_waits_for_stop() {
    let mut gui = Gui::new();
    gui.setup("k7/8/8/8/8/8/8/6NK b - - 0 1", "").send("go infinite depth 2").until("depth 2");
    gui.assert_still_thinking().send("stop").answer();
}

#[test]
fn a_mate_found_while_pondering_waits_for_the_hit() {
    let mut gui = Gui::new();
    gui.setup(MATE_IN_ONE, "").send("go ponder wtime 900 btime 900").until("mate 1");
    assert_eq!(gui.assert_still_thinking().send("ponderhit").answer().best, "g1g7");
}

#[test]
fn the_clock_stands_still_until_the_ponder_hit() {
    for machine in ["modern", "chiptest"] {
        let mut gui = Gui::with(&["--machine", machine]);
        gui.send("go ponder wtime 40 btime 40").assert_still_thinking().send("ponderhit").answer();
    }
}

#[test]
fn a_missed_ponder_is_answered_before_the_next_search() {
    let mut gui = Gui::new();
    gui.opening("c2c4 c7c5")
        .send("go ponder wtime 60000 btime 60000\nstop\nposition startpos moves c2c4\ngo depth 3");
    gui.answer();
    gui.position = after(crate::common::START, "c2c4");
    assert_eq!(gui.answer().last("depth"), Some(3));
}

#[test]
fn signals_sent_while_idle_are_not_remembered() {
    let mut gui = Gui::new();
    gui.send("stop\nponderhit\ngo ponder movetime 1").assert_still_thinking().send("stop").answer();
}

#[test]
fn every_go_that_is_stopped_at_once_gets_one_legal_move() {
    let mut gui = Gui::new();
    gui.setup(MIDDLEGAME, "").send("go infinite\nstop\n".repeat(30));
    for _ in 0..30 {
        gui.answer();
    }
    assert_eq!(gui.ask(""), "");
}

#[test]
fn a_second_go_ends_a_search_that_nothing_else_would() {
    let mut gui = Gui::new();
    gui.send("go\ngo depth 2").answer();
    assert_eq!(gui.answer().last("depth"), Some(2));
}

#[test]
fn quit_ends_any_search() {
    for go in ["", "go infinite", "go depth 99", "go ponder movetime 5"] {
        let words = Gui::new().send(go).send("quit").last_words();
        assert_eq!(words.last().is_some_and(|line| line.starts_with("bestmove")), !go.is_empty());
    }
}

#[test]
fn the_end_of_input_leaves_no_orphan() {
    for go in ["", "go", "go infinite", "go ponder wtime 5000"] {
        let words = Gui::new().send(go).hang_up().last_words();
        assert_eq!(words.is_empty(), go.is_empty());
    }
}

#[test]
fn a_closed_output_ends_the_search_and_the_program() {
    let mut process = plywire(&[]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    process.stdout = None;
    let mut input = process.stdin.take().unwrap();
    input.write_all(b"go infinite\n").unwrap();
    assert!(process.wait().unwrap().success());
}

#[test]
fn a_piped_script_runs_each_search_to_its_end() {
    let mut gui = Gui::new();
    gui.send("go depth 5\nucinewgame\ngo depth 4").hang_up();
    assert_eq!([gui.answer().last("depth"), gui.answer().last("depth")], [Some(5), Some(4)]);
    assert!(gui.last_words().is_empty());
}

#[test]
fn untidy_and_foreign_lines_do_no_harm() {
    let mut gui = Gui::new();
    gui.position = after(crate::common::START, "g2g3");
    gui.send(b"\xef\xbb\xbf\r\n\t\ncaf\xe9\rd\rplease \tposition startpos\tmoves   g2g3\r");
    assert!(gui.go("\tdepth  2\r").messages().contains("is no command"));
}

#[test]
fn d_eval_and_perft_describe_the_position() {
    let mut gui = Gui::new();
    assert!(gui.ask("d").contains("Key: 463B96181691FC9C"));
    let counts = gui.send("go perft 3").until("Nodes searched");
    assert!(counts.contains(&"e2e4: 600".to_owned()) && counts.contains(&"Nodes searched: 8902".to_owned()));
    let shown = gui.opening("e2e4 f7f6 d1h5").ask("d");
    assert!(shown.contains("5  . . . . . . . Q") && shown.ends_with("Checkers: h5"), "{shown}");
    let evaluation = gui.setup("4k3/8/8/8/8/8/4P3/Q3K3 w - - 0 1", "").ask("eval");
    let total = evaluation.lines().find(|line| line.contains("total")).unwrap();
    assert!(total.split_whitespace().any(|word| word.parse().is_ok_and(|score: i32| score > 700)), "{total}");
}

#[test]
fn stop_ends_a_perft_without_a_false_total() {
    let said = Gui::new().send("go perft 15\nstop").hang_up().last_words();
    assert_eq!(said, ["info string perft was stopped before its end"]);
}
