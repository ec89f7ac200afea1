//! The rules that the chip lacks still decide the game.

use super::gui::Gui;
use crate::common::START;

/// White, a rook up, cannot escape the checks on e1 and h4.
pub const PERPETUAL: &str = "7k/QR4pp/8/8/7q/8/6P1/6K1 b - - 0 1";

#[test]
fn the_rules_give_the_move_and_its_score() {
    let shuffle = "c8c7 h1g1 c7c8 g1h1 c8c7 h1g1 c7c8";
    let (pinned, push) =
        ("q1k4r/6pp/8/8/2p5/8/1P4PP/2R4K w - - 0 1", "b2b4 h8g8 h1g1 g8h8 g1h1 h8g8 h1g1 g8h8");
    for (fen, moves, limits, best, (unit, score)) in [
        // Mate on the hundredth ply is mate.
        ("7k/8/5K2/8/8/8/8/6Q1 w - - 99 120", "", "depth 5", "g1g7", ("mate", 1)),
        // The losing side takes a third repetition.
        ("1kr5/pp6/8/8/8/8/6PP/7K b - - 0 1", shuffle, "depth 6", "g1h1", ("cp", 0)),
        // The pawn on c4 cannot take en passant, so the position after b2b4 is the first of three.
        (pinned, push, "depth 4 searchmoves g1h1", "g1h1", ("cp", 0)),
        // A perpetual check is found above the chip.
        (PERPETUAL, "", "depth 13", "h4e1", ("cp", 0)),
        // A finished game has no move.
        (START, "f2f4 e7e6 g2g4 d8h4", "depth 4", "0000", ("mate", 0)),
        ("k7/P7/K7/8/8/8/8/8 b - - 0 1", "", "wtime 1000 btime 1000", "0000", ("cp", 0)),
    ] {
        let answer = Gui::new().setup(fen, moves).go(limits);
        assert_eq!((answer.best.as_str(), answer.last(unit)), (best, Some(score)), "{fen}");
    }
}

#[test]
fn a_remembered_mate_does_not_outlast_the_fifty_moves() {
    let mut gui = Gui::new();
    assert_eq!(gui.setup("7k/8/8/8/8/8/R7/1R4K1 w - - 0 70", "").go("depth 12").last("mate"), Some(2));
    assert_eq!(gui.setup("7k/8/8/8/8/8/R7/1R4K1 w - - 98 70", "").go("depth 12").last("cp"), Some(0));
}

#[test]
fn a_root_that_has_stood_three_times_still_gets_a_move() {
    let answer = Gui::new().opening(&"b1c3 b8c6 c3b1 c6b8 ".repeat(2)).go("depth 4");
    assert_eq!(answer.last("depth"), Some(4));
}

#[test]
fn the_host_castles_to_mate() {
    for machine in ["modern", "chiptest", "tester-1986"] {
        let mut gui = Gui::with(&["--machine", machine]);
        let answer = gui.setup("r3k2K/1b1q4/n7/8/8/8/8/8 b q - 0 1", "").go("depth 3");
        assert_eq!((answer.best.as_str(), answer.last("mate")), ("e8c8", Some(1)), "{machine}");
    }
}

#[test]
fn a_mate_that_castling_escapes_is_not_announced() {
    let mut gui = Gui::with(&["--machine", "chiptest"]);
    let mut mate_with = |rights: &str| {
        gui.setup(&format!("1k6/8/n7/6p1/r7/1r6/P6P/4K2R b {rights} - 0 1"), "").go("depth 5").last("mate")
    };
    assert_eq!(mate_with("-"), Some(2));
    assert_ne!(mate_with("K"), Some(2));
}
