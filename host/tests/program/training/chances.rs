//! `plywire chances`.

use crate::common::{Folder, assert_refused, json};

/// White has won a queen by the seventh ply, which is the first that is scored.
const WON: &str = "1. e4 e5 2. Nf3 Qh4 3. Nxh4 a6 4. Nf3 1-0\n\n";
const DRAWN: &str = "1. e4 e5 2. Nf3 Nc6 3. Nc3 Nf6 4. Bb5 1/2-1/2\n\n";

#[test]
fn each_position_is_held_out_once_and_counted_for_the_side_that_is_ahead() {
    let folder = Folder::new();
    let games = folder.write("games.pgn", [WON, DRAWN, "1. d4 *\n\n"].concat().repeat(2));
    let fit = json(&["chances", &games, "--nodes", "500"]);
    assert_eq!([&fit["games"], &fit["positions"]], [4, 4]);
    let [level, ahead] = &fit["held_out"].as_array().unwrap()[..] else { panic!("{fit}") };
    assert_eq!([&level["observed"][1], &ahead["observed"][0]], [1.0, 1.0]);
    assert!(level["predicted"][1].as_f64() > Some(0.9), "{fit}");
    assert!(ahead["predicted"][0].as_f64() > Some(0.9), "{fit}");
}

#[test]
fn too_few_finished_games_are_refused() {
    assert_refused(&["chances", &Folder::new().write("games.pgn", WON)], &["needs 4 games"]);
}
