//! `audit`.

use crate::common::{Folder, MIDDLEGAME, assert_refused, json, text};
use serde_json::Value;

const CAUSES: [&str; 3] = ["castling", "repetition", "fifty_move"];
const PERPETUAL: &str = "6k1/6p1/8/7Q/8/8/qr4PP/7K w - - 0 1";

fn command<'a>(depth: &'a str, more: &[&'a str]) -> Vec<&'a str> {
    [&["audit", "--machine", "chiptest", "--set", "chip.plies=4", "--depth", depth], more].concat()
}

fn causes(audit: &Value) -> Vec<&'static str> {
    CAUSES.into_iter().filter(|cause| audit["wrong_jobs"][cause] != 0).collect()
}

#[test]
fn castling_out_of_a_mate_is_found_and_shown() {
    let args = command("4", &["--fen", "r3k3/1R6/p3p3/8/4R3/B7/8/6K1 w q - 0 1", "--examples", "1"]);
    let audit = json(&args);
    assert_eq!(causes(&audit), ["castling"]);
    let [example] = &audit["examples"].as_array().unwrap()[..] else { panic!("{}", audit["examples"]) };
    assert_eq!(example["blind"]["score_mate"], -1);
    assert_eq!(example["sighted"]["line"][0], "e8c8");
    assert!(text(&args).contains(example["fen"].as_str().unwrap()));
}

#[test]
fn without_castling_rights_there_is_no_castling_fault() {
    let audit = json(&command("4", &["--fen", "r3k3/1R6/p3p3/8/4R3/B7/8/6K1 w - - 0 1"]));
    assert_ne!(audit["jobs"], 0);
    assert_eq!(audit["wrong_jobs"]["castling"], 0);
}

#[test]
fn a_perpetual_check_is_a_fault_of_repetition() {
    let audit = json(&command("5", &["--fen", PERPETUAL]));
    assert_eq!(causes(&audit), ["repetition"]);
    assert_eq!(audit["examples"][0]["sighted"]["score_cp"], 0);
}

#[test]
fn a_draw_by_fifty_moves_changes_the_move() {
    // Only a pawn move keeps the win, and the chip cannot know it.
    let audit = json(&command("3", &["--fen", "7k/8/8/8/8/8/P7/KQ6 w - - 98 80"]));
    assert_eq!(causes(&audit), ["fifty_move"]);
    assert_eq!(audit["changed_moves"], 1);
    assert!(audit["changes"][0]["sighted"]["line"][0].as_str().unwrap().starts_with("a2"));
}

#[test]
fn a_game_brings_its_history() {
    let folder = Folder::new();
    let moves = "1. Qe8+ Kh7 2. Qh5+ Kg8 3. Qe8+ Kh7 4. Qh5+ *";
    let games = folder.write("games.pgn", format!("[SetUp \"1\"]\n[FEN \"{PERPETUAL}\"]\n\n{moves}\n"));
    let audit = |more: &[&str]| json(&command("1", &[&["--positions", &games], more].concat()));
    let whole = audit(&["--concurrency", "1"]);
    assert_eq!(whole["searches"], 7);
    assert_eq!(causes(&whole), ["repetition"]);
    let root = whole["examples"][0]["root_fen"].as_str().unwrap();
    assert!(causes(&json(&command("1", &["--fen", root]))).is_empty(), "the position alone shows nothing");
    assert_eq!(audit(&["--concurrency", "3"]), whole);
    assert_eq!(audit(&["--every", "3"])["searches"], 3);
}

#[test]
fn a_sample_is_seeded() {
    let jobs = |more: &[&str]| {
        json(&command("3", &[&["--fen", MIDDLEGAME], more].concat()))["jobs"].as_u64().unwrap()
    };
    let (all, some) = (jobs(&[]), jobs(&["--sample", "0.25"]));
    assert!(0 < some && some < all / 2, "{some} of {all}");
    assert_eq!(jobs(&["--sample", "0.25"]), some);
    assert_refused(&command("3", &["--sample", "0"]), &["above 0"]);
}

#[test]
fn keeping_nodes_from_the_chip_buys_fewer_wrong_jobs_with_the_hosts_work() {
    let castles_away = "r3k3/1R6/p3p3/8/4R3/B7/8/6K1 w q - 0 1";
    for (rule, depth, fen) in [("castling", "4", castles_away), ("repetition", "5", PERPETUAL)] {
        let keep = format!("search.keep_from_chip={rule}");
        let args = command(depth, &["--fen", fen, "--set", &keep]);
        let (kept, blind) = (json(&args), json(&command(depth, &["--fen", fen])));
        let count = |field: &Value| field.as_u64().unwrap();
        assert!(count(&kept["wrong_jobs"][rule]) < count(&blind["wrong_jobs"][rule]), "{rule}");
        assert!(count(&kept["host_positions"]) > count(&blind["host_positions"]), "{rule}");
        for field in ["wrong_jobs", "simulated_seconds"] {
            assert_eq!(kept["keeping_nothing"][field], blind[field]);
        }
        assert!(text(&args).contains("positions on the host"));
    }
}
