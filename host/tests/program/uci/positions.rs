//! FENs, moves and their notation.

use shakmaty::{CastlingMode, Chess, EnPassantMode, Position, fen::Fen};

use super::gui::{Gui, after};

fn shown_fen(gui: &mut Gui, position: &str) -> String {
    let shown = gui.send(format!("position {position}")).ask("d");
    shown.lines().find_map(|line| line.strip_prefix("Fen: ")).unwrap_or(&shown).to_owned()
}

#[test]
fn sloppy_positions_are_read_as_meant() {
    let mut gui = Gui::new();
    for (given, meant) in [
        ("6k1/8/8/8/8/8/1P6/6K1 w - - moves b2b4", "6k1/8/8/8/1P6/8/8/6K1 b - - 0 1"),
        ("6k1/8/8/8/8/8/1P6/6K1 b - - 3 0", "6k1/8/8/8/8/8/1P6/6K1 b - - 3 1"),
        ("4k3/8/8/8/8/8/8/R3K3 w KQkq - 0 1", "4k3/8/8/8/8/8/8/R3K3 w Q - 0 1"),
        ("6k1/8/8/1P6/8/8/8/6K1 w - c6 0 1", "6k1/8/8/1P6/8/8/8/6K1 w - - 0 1"),
        ("6k1/8/8/8/8/8/2p5/4K3 b - - 0 1 moves c2c1r", "6k1/8/8/8/8/8/8/2r1K3 w - - 0 2"),
        ("r3k3/8/8/8/8/8/8/4K3 b q - 0 1 moves e8a8", "2kr4/8/8/8/8/8/8/4K3 w - - 1 2"),
    ] {
        assert_eq!(shown_fen(&mut gui, &format!("fen {given}")), meant);
        gui.position = after(meant, "");
        gui.go("depth 3");
    }
}

#[test]
fn a_refused_position_is_explained_and_the_one_before_is_not_searched() {
    let mut gui = Gui::new();
    for (position, cause) in [
        ("fen 6k1/8/8/3B4/8/8/8/6K1 w - - 0 1", "check"),
        ("fen 4k3/8/8/8/8/RRR5/PPPPPPPP/4K3 w - - 0 1", "material"),
        ("fen 6k1/8/8 w", "FEN"),
        ("startpos moves d2d4 d7d5 d4d5", "move 3"),
        ("startpos d2d4", "moves"),
        ("", "startpos"),
    ] {
        gui.opening("").go("depth 1");
        let message = gui.ask(&format!("position {position}"));
        assert!(message.starts_with("info string position refused") && message.contains(cause), "{message}");
        assert_eq!(gui.send("go depth 1").until("bestmove").last().unwrap(), "bestmove 0000");
    }
}

#[test]
fn a_null_move_passes_the_turn_unless_in_check() {
    let mut gui = Gui::new();
    let shown = shown_fen(&mut gui, "startpos moves e2e4 0000 d2d4");
    assert!(shown.starts_with("rnbqkbnr/pppppppp/8/8/3PP3/8/PPP2PPP/RNBQKBNR b KQkq -"), "{shown}");
    let message = gui.ask("position startpos moves e2e4 f7f5 d1h5 0000");
    assert!(message.contains("move 4") && message.contains("cannot pass"), "{message}");
}

#[test]
fn castling_is_written_as_the_gui_expects() {
    const FEN: &str = "r3k3/8/8/8/8/8/8/6K1 b q - 0 1";
    let mut gui = Gui::new();
    assert_eq!(gui.setup(FEN, "").go("depth 2 searchmoves e8a8").best, "e8c8");
    assert_eq!(gui.set("UCI_Chess960", "true").setup(FEN, "").go("depth 2 searchmoves e8a8").best, "e8a8");
}

#[test]
fn chess960_tells_castling_from_a_step_to_the_same_square() {
    let mut gui = Gui::new();
    gui.set("UCI_Chess960", "true");
    let start = "fen 1k6/8/8/8/8/8/8/5K1R w K - 0 1 moves";
    assert_eq!(shown_fen(&mut gui, &format!("{start} f1h1")), "1k6/8/8/8/8/8/8/5RK1 b - - 1 1");
    assert_eq!(shown_fen(&mut gui, &format!("{start} f1g1")), "1k6/8/8/8/8/8/8/6KR b - - 1 1");
}

#[test]
fn a_game_of_thousands_of_plies_is_followed() {
    let (mut position, mut moves) = (Chess::new(), String::new());
    for ply in 0..2_500 {
        let goes_on = |next: &shakmaty::Move| {
            !next.is_capture()
                && !position.clone().play(*next).unwrap().legal_moves().iter().all(|m| m.is_capture())
        };
        let quiet: Vec<_> = position.legal_moves().into_iter().filter(goes_on).collect();
        let chosen = quiet[ply * 31 % quiet.len()];
        moves += &format!("{} ", chosen.to_uci(CastlingMode::Standard));
        position.play_unchecked(chosen);
    }
    let mut gui = Gui::new();
    let expected = Fen::from_position(&position, EnPassantMode::Legal).to_string();
    assert_eq!(shown_fen(&mut gui, &format!("startpos moves {moves}")), expected);
    gui.opening(&moves).go("depth 3");
}
