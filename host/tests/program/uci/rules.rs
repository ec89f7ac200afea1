//! The rules that the chip lacks still decide the game.

use super::gui::Gui;

/// White, a rook up, cannot escape the checks on e1 and h4.
pub const PERPETUAL: &str = "7k/QR4pp/8/8/7q/8/6P1/6K1 b - - 0 1";

#[test]
fn mate_on_the_hundredth_ply_is_mate() {
    let answer = Gui::new().setup("7k/8/5K2/8/8/8/8/6Q1 w - - 99 120", "").go("depth 5");
    assert_eq!((answer.best.as_str(), answer.last("mate")), ("g1g7", Some(1)));
}

#[test]
fn a_remembered_mate_does_not_outlast_the_fifty_moves() {
    let mut gui = Gui::new();
    assert_eq!(gui.setup("7k/8/8/8/8/8/R7/1R4K1 w - - 0 70", "").go("depth 12").last("mate"), Some(2));
    assert_eq!(gui.setup("7k/8/8/8/8/8/R7/1R4K1 w - - 98 70", "").go("depth 12").last("cp"), Some(0));
}

#[test]
fn the_losing_side_takes_a_third_repetition() {
    let shuffle = "c8c7 h1g1 c7c8 g1h1 c8c7 h1g1 c7c8";
    let answer = Gui::new().setup("1kr5/pp6/8/8/8/8/6PP/7K b - - 0 1", shuffle).go("depth 6");
    assert_eq!((answer.best.as_str(), answer.last("cp")), ("g1h1", Some(0)));
}

#[test]
fn an_illegal_en_passant_does_not_hide_a_repetition() {
    // The pawn on c4 is pinned, so the position after b2b4 is the first of three.
    let shuffle = "b2b4 h8g8 h1g1 g8h8 g1h1 h8g8 h1g1 g8h8";
    let answer =
        Gui::new().setup("q1k4r/6pp/8/8/2p5/8/1P4PP/2R4K w - - 0 1", shuffle).go("depth 4 searchmoves g1h1");
    assert_eq!(answer.last("cp"), Some(0));
}

#[test]
fn a_root_that_has_stood_three_times_still_gets_a_move() {
    let answer = Gui::new().opening(&"b1c3 b8c6 c3b1 c6b8 ".repeat(2)).go("depth 4");
    assert_eq!(answer.last("depth"), Some(4));
}

#[test]
fn a_perpetual_check_is_found_above_the_chip() {
    let answer = Gui::new().setup(PERPETUAL, "").go("depth 13");
    assert_eq!((answer.best.as_str(), answer.last("cp")), ("h4e1", Some(0)));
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
