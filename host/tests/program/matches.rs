//! Matches between machines.

use crate::common::Folder;
use serde_json::{Value, json};

const QUICK: &str = "match --first deep-thought --second chiptest --clock simulated --tc 0.1+0.001";

fn quick(folder: &Folder, more: &str) -> Value {
    folder.json(format!("{QUICK} {more}"))
}

#[test]
fn a_simulated_match_repeats_on_any_number_of_threads() {
    let folder = Folder::new();
    let alone = quick(&folder, "--games 4 --pgn a");
    assert_eq!(alone, quick(&folder, "--games 4 --pgn b --concurrency 3"));
    assert_eq!(folder.read("a"), folder.read("b"));
    assert_ne!(alone["first"], quick(&folder, "--games 4 --seed 2")["first"]);
    assert_eq!(alone["forfeits"], json!([]));
    for side in ["first", "second"] {
        assert!(alone[side]["lines"].as_u64() >= alone[side]["moves"].as_u64());
        assert_eq!((&alone[side]["illegal_lines"], &alone[side]["unproven_mates"]), (&json!(0), &json!(0)));
        assert!(alone[side]["chip_share"].as_f64() > Some(0.0));
    }
}

#[test]
fn a_network_is_loaded_before_the_clock_starts() {
    // Over this link the network would take longer than a move may, and the first move would go unsearched.
    let game = "match --clock simulated --depth 1 --games 1 --set link.megabytes_per_second=10";
    let [free, timed] = ["", "--seconds 0.004"].map(|limit| Folder::new().json(format!("{game} {limit}")));
    assert_eq!(timed["first"]["depths"], timed["first"]["moves"]);
    assert_eq!(timed["first"]["positions"], free["first"]["positions"]);
}

#[test]
fn a_pair_shares_its_opening_and_swaps_colours() {
    let folder = Folder::new();
    let report = folder.json("match --first chiptest --second chiptest --depth 2 --games 4 --pgn games");
    assert_eq!((&report["pentanomial"], &report["elo"]), (&json!([0, 0, 2, 0, 0]), &json!(0.0)));
    let games = &folder.json("inspect games")["games"];
    assert_eq!([0, 1].map(|game| &games[game]["tags"]["White"]), ["chiptest (first)", "chiptest (second)"]);
    assert_eq!(games[0]["moves"], games[1]["moves"]);
    assert_ne!(games[1]["moves"], games[2]["moves"]);
}

#[test]
fn a_deeper_search_passes_the_sequential_test_and_ends_the_match_early() {
    let test = "match --first chiptest --second chiptest --depth 1 --first-depth 3 --sprt 0,200";
    let report = Folder::new().json(format!("{test} --games 200"));
    assert_eq!(report["sprt"]["accepted"], "elo1");
    assert!(report["games"].as_u64().is_some_and(|games| games < 200 && games % 2 == 0));
    let [low, elo, high] = ["elo_low", "elo", "elo_high"].map(|field| report[field].as_f64().unwrap());
    assert!(low < elo && 0.0 < elo && elo < high);
    let normalised = Folder::new().json(format!("{test} --sprt-model normalized"));
    assert_eq!([&normalised["sprt"]["model"], &normalised["sprt"]["accepted"]], ["normalized", "elo1"]);
    assert_ne!(normalised["sprt"]["llr"], report["sprt"]["llr"]);
}

#[cfg(target_os = "linux")]
#[test]
fn more_searches_at_once_than_memory_holds_are_refused() {
    let folder = Folder::new();
    let suite = folder.write("suite", "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8;\n".repeat(256));
    let games = folder.write("games", "1. e4 *");
    for command in [
        "match --games 256".to_owned(),
        format!("solve {suite} --depth 1"),
        format!("selfplay --games 256 --out {}", folder.path("own")),
        format!("scaling --depth 1 --positions {suite}"),
        format!("agree {games} --player anyone --depth 1"),
    ] {
        let limited =
            format!("ulimit -v 4000000; exec \"$0\" {command} --concurrency 256 --set host.hash_mb=1024");
        let ended =
            std::process::Command::new("sh").args(["-c", &limited, crate::common::PLYWIRE]).output().unwrap();
        let message = String::from_utf8_lossy(&ended.stderr);
        assert_eq!(ended.status.code(), Some(1), "{command}: {message}");
        assert!(message.contains("lower --concurrency"), "{command}: {message}");
    }
}

#[test]
fn a_match_resumes_from_wherever_its_file_was_cut() {
    let folder = Folder::new();
    let (whole, text) = (quick(&folder, "--games 3 --pgn whole"), folder.read("whole"));
    let last_game = text.rfind("[Event ").unwrap();
    for length in [0, last_game, last_game + 3, text.len() - 40, text.len()] {
        folder.write("cut", &text[..length]);
        assert_eq!(quick(&folder, "--games 3 --pgn cut"), whole, "{length}");
        assert_eq!(folder.read("cut"), text);
    }
}

#[test]
fn stored_games_are_counted_and_not_played_again() {
    let folder = Folder::new();
    quick(&folder, "--games 1 --pgn games");
    folder.write("games", folder.read("games").replace("[WhiteCounts \"", "[WhiteCounts \"illegal_lines=7 "));
    assert_eq!(quick(&folder, "--games 2 --pgn games")["first"]["illegal_lines"], 7);
}

#[test]
fn a_file_with_other_games_is_refused_and_left_alone() {
    let folder = Folder::new();
    quick(&folder, "--games 1 --seed 2 --pgn other");
    for text in [folder.read("other"), "1. e4 e5".into(), "notes".into()] {
        folder.write("games", &text);
        folder.assert_refused(format!("{QUICK} --pgn games"), &["cannot resume", "line 1"]);
        assert_eq!(folder.read("games"), text);
    }
}

#[test]
fn merged_shards_are_the_whole_match() {
    let folder = Folder::new();
    let whole = quick(&folder, "--games 5 --pgn whole");
    quick(&folder, "--games 1 --shard 1/2 --pgn begun");
    for (name, shard) in [("one", "1/2 --pgn begun"), ("two", "2/2"), ("stranger", "2/2 --seed 2")] {
        folder.write(name, quick(&folder, &format!("--games 5 --shard {shard}")).to_string());
    }
    assert_eq!(folder.json("merge two one --out merged"), whole);
    assert_eq!(folder.read("merged/games.pgn"), folder.read("whole"));
    folder.assert_refused("merge one stranger", &["different match"]);
}

#[test]
fn a_machine_too_slow_for_its_clock_loses_on_time() {
    let report = quick(&Folder::new(), "--games 2 --first-tc 0.000001");
    assert_eq!((&report["losses"], &report["first"]["forfeits"]["time"]), (&json!(2), &json!(2)));
}

#[cfg(unix)]
#[test]
fn ctrl_c_reports_and_keeps_the_games_so_far() {
    use std::process::Stdio;
    let folder = Folder::new();
    folder.write("games", "");
    let mut command = folder.plywire(format!("{QUICK} --games 100000 --json --pgn games"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    while folder.read("games").is_empty() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let ended = child.wait_with_output().unwrap();
    let report: Value = serde_json::from_slice(&ended.stdout).unwrap();
    assert_eq!((ended.status.code(), &report["interrupted"]), (Some(1), &json!(true)));
    assert_eq!(report["games"], folder.json("inspect games")["games"].as_array().unwrap().len());
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_ends_the_match_with_a_message() {
    Folder::new().assert_refused(format!("{QUICK} --pgn /dev/full"), &["cannot write /dev/full"]);
}
