//! `plywire book`, and the engine playing from what it makes.

use std::fs::{self, File};

use crate::common::Folder;

const GAMES: &str = "1. e4 e5 1-0\n\n1. e4 c5 1/2-1/2\n\n1. d4 d5 0-1\n\n";

fn folder_with(games: &str) -> Folder {
    let folder = Folder::new();
    folder.write("games", games);
    folder
}

/// Each entry's key, move and weight. Moves are written in octal, as rank and file of origin and target.
fn entries(folder: &Folder) -> Vec<(u64, u16, u16)> {
    let bytes = fs::read(folder.path("book")).unwrap();
    let entries = bytes.as_chunks().0.iter().map(|&entry| u128::from_be_bytes(entry));
    entries.map(|bits| ((bits >> 64) as u64, (bits >> 48) as u16, (bits >> 32) as u16)).collect()
}

#[test]
fn a_book_has_polyglots_keys_in_order_and_weights_by_result() {
    let folder = folder_with(GAMES);
    let report = folder.json("book games --out book");
    assert_eq!([&report["games"], &report["entries"]], [3, 5]);
    let (start, e4, d4) = (0x463b_9618_1691_fc9c, 0x823c_9b50_fd11_4196, 0x830e_b9b2_0758_d1de);
    let expected =
        [(start, 0o1434, 5), (start, 0o1333, 1), (e4, 0o6242, 2), (e4, 0o6444, 1), (d4, 0o6343, 3)];
    assert_eq!(entries(&folder), expected);
}

#[test]
fn variations_and_forfeits_weigh_as_draws() {
    let folder = folder_with("1. e4 (1. d4 d5) 1-0\n1. c4 {Black loses on time} 1-0");
    folder.json("book games --plies 1 --out book");
    let weights: Vec<_> = entries(&folder).iter().map(|&(_, code, weight)| (code, weight)).collect();
    assert_eq!(weights, [(0o1434, 3), (0o1232, 2), (0o1333, 2)]);
    assert_eq!(folder.json("book games --main-lines --out book")["entries"], 2);
}

#[test]
fn plies_and_games_limit_a_book_and_an_empty_one_is_refused() {
    let folder = folder_with(GAMES);
    assert_eq!(folder.json("book games --plies 1 --out book")["entries"], 2);
    assert_eq!(folder.json("book games --min-games 2 --out book")["entries"], 1);
    folder.assert_refused("book games --min-games 3 --out book", &["3 or more of the 3 games"]);
    assert_eq!(entries(&folder).len(), 1);
}

#[test]
fn a_book_move_that_repeats_a_position_is_searched_instead() {
    let folder = folder_with("1. Nf3 Nf6 2. Ng1 Ng8 *");
    folder.json("book games --out book");
    let is_from_book = |moves: &str| {
        let options = "setoption name OwnBook value true\nsetoption name Book File value book";
        let input = folder.write("in", format!("{options}\nposition startpos moves {moves}\ngo depth 1\n"));
        let said = folder.plywire("").stdin(File::open(input).unwrap()).output().unwrap().stdout;
        String::from_utf8(said).unwrap().contains("book move")
    };
    assert_eq!(["g1f3 g8f6", "g1f3 g8f6 f3g1"].map(is_from_book), [true, false]);
}
