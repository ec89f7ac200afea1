//! A static exchange is worth what one counts by hand: pawn 100, knight and bishop 325, rook 500, queen 975.

use crate::common::{board, code, position};
use chipsim::see;
use shakmaty::uci::UciMove;

#[test]
fn exchanges_counted_by_hand() {
    let cases = [
        ("a free pawn", "7k/8/8/3p4/8/8/8/K2R4 w - - 0 1", "d1d5", 100),
        ("a guarded pawn", "7k/8/4p3/3p4/8/8/8/K2R4 w - - 0 1", "d1d5", 100 - 500),
        ("a rook behind a rook", "3r3k/8/8/3p4/8/8/3R4/K2R4 w - - 0 1", "d2d5", 100),
        ("a queen behind a defending bishop", "q6k/1b6/8/3n4/8/2N5/8/1K1R4 w - - 0 1", "c3d5", 325 - 325),
        ("a queen that had better not retake", "3q3k/8/8/3p4/8/2N5/8/K2R4 w - - 0 1", "c3d5", 100),
        ("a king that retakes", "8/8/4k3/3p4/8/8/8/K2R4 w - - 0 1", "d1d5", 100 - 500),
        ("a king that may not", "8/8/4k3/3p4/8/2N5/8/K2R4 w - - 0 1", "d1d5", 100),
        ("a quiet move to a safe square", "7k/8/8/8/8/8/8/K2R4 w - - 0 1", "d1d5", 0),
        ("a quiet move to a pawn's", "7k/8/4p3/8/8/8/8/K2R4 w - - 0 1", "d1d5", -500),
        ("Black takes a guarded knight", "7k/8/4p3/3N4/8/8/8/K2R4 b - - 0 1", "e6d5", 325 - 100),
    ];
    for (what, fen, text, worth) in cases {
        let position = position(fen);
        let m = code(text.parse::<UciMove>().unwrap().to_move(&position).unwrap());
        assert!(see(&board(&position), m, worth), "{what} is worth less than {worth}");
        assert!(!see(&board(&position), m, worth + 1), "{what} is worth more than {worth}");
    }
}
