//! Matches between machines.

use crate::common::{Folder, assert_refused, json};
use serde_json::{Value, json};

const QUICK: [&str; 9] =
    ["match", "--first", "deep-thought", "--second", "chiptest", "--clock", "simulated", "--tc", "0.1+0.001"];

fn quick(more: &[&str]) -> Value {
    json(&[&QUICK, more].concat())
}

#[test]
fn a_simulated_match_repeats_on_any_number_of_threads() {
    let folder = Folder::new();
    let alone = quick(&["--games", "4", "--pgn", &folder.path("a")]);
    assert_eq!(alone, quick(&["--games", "4", "--pgn", &folder.path("b"), "--concurrency", "3"]));
    assert_eq!(folder.read("a"), folder.read("b"));
    assert_ne!(alone["first"], quick(&["--games", "4", "--seed", "2"])["first"]);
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
    let folder = Folder::new();
    let slow =
        ["--first-set", "link.megabytes_per_second=10", "--second-set", "link.megabytes_per_second=10"];
    let game = ["match", "--clock", "simulated", "--depth", "1", "--games", "1", "--pgn"];
    let free = json(&[&game[..], &[&folder.path("free")], &slow].concat());
    let timed = json(&[&game[..], &[&folder.path("timed"), "--seconds", "0.004"], &slow].concat());
    assert_eq!(timed["first"]["depths"], timed["first"]["moves"]);
    assert_eq!(timed["first"]["positions"], free["first"]["positions"]);
}

#[test]
fn a_pair_shares_its_opening_and_swaps_colours() {
    let folder = Folder::new();
    let pgn = folder.path("games.pgn");
    let report = json(&[
        "match", "--first", "chiptest", "--second", "chiptest", "--depth", "2", "--games", "4", "--pgn", &pgn,
    ]);
    assert_eq!((&report["pentanomial"], &report["elo"]), (&json!([0, 0, 2, 0, 0]), &json!(0.0)));
    let games = &json(&["inspect", &pgn])["games"];
    assert_eq!(
        [&games[0]["tags"]["White"], &games[1]["tags"]["White"]],
        ["chiptest (first)", "chiptest (second)"]
    );
    assert_eq!(games[0]["moves"], games[1]["moves"]);
    assert_ne!(games[1]["moves"], games[2]["moves"]);
}

#[test]
fn a_deeper_search_passes_the_sequential_test_and_ends_the_match_early() {
    let sides =
        ["match", "--first", "chiptest", "--second", "chiptest", "--depth", "1", "--first-depth", "3"];
    let report = json(&[&sides[..], &["--sprt", "0,200", "--games", "200"]].concat());
    assert_eq!(report["sprt"]["accepted"], "elo1");
    assert!(report["games"].as_u64().is_some_and(|games| games < 200 && games % 2 == 0));
    let [low, elo, high] = ["elo_low", "elo", "elo_high"].map(|field| report[field].as_f64().unwrap());
    assert!(low < elo && 0.0 < elo && elo < high);
    let normalised = json(&[&sides[..], &["--sprt", "0,200", "--sprt-model", "normalized"]].concat());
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
        assert!(
            ended.status.code() == Some(1) && message.contains("lower --concurrency"),
            "{command}: {message}"
        );
    }
}

#[test]
fn a_match_resumes_from_wherever_its_file_was_cut() {
    let folder = Folder::new();
    let whole = quick(&["--games", "3", "--pgn", &folder.path("whole")]);
    let text = folder.read("whole");
    let last_game = text.rfind("[Event ").unwrap();
    for length in [0, last_game, last_game + 3, text.len() - 40, text.len()] {
        assert_eq!(
            quick(&["--games", "3", "--pgn", &folder.write("cut", &text[..length])]),
            whole,
            "{length}"
        );
        assert_eq!(folder.read("cut"), text);
    }
}

#[test]
fn stored_games_are_counted_and_not_played_again() {
    let folder = Folder::new();
    quick(&["--games", "1", "--pgn", &folder.path("games")]);
    let marked = folder.read("games").replace("[WhiteCounts \"", "[WhiteCounts \"illegal_lines=7 ");
    assert_eq!(
        quick(&["--games", "2", "--pgn", &folder.write("games", marked)])["first"]["illegal_lines"],
        7
    );
}

#[test]
fn a_file_with_other_games_is_refused_and_left_alone() {
    let folder = Folder::new();
    quick(&["--games", "1", "--seed", "2", "--pgn", &folder.path("other")]);
    for text in [folder.read("other"), "1. e4 e5".into(), "notes".into()] {
        let path = folder.write("games", &text);
        assert_refused(&[&QUICK[..], &["--pgn", &path]].concat(), &["cannot resume", "line 1"]);
        assert_eq!(folder.read("games"), text);
    }
}

#[test]
fn merged_shards_are_the_whole_match() {
    let folder = Folder::new();
    let whole = quick(&["--games", "5", "--pgn", &folder.path("whole")]);
    quick(&["--games", "1", "--shard", "1/2", "--pgn", &folder.path("begun")]);
    let one = folder.write(
        "1.json",
        quick(&["--games", "5", "--shard", "1/2", "--pgn", &folder.path("begun")]).to_string(),
    );
    let two = folder.write("2.json", quick(&["--games", "5", "--shard", "2/2"]).to_string());
    assert_eq!(json(&["merge", &two, &one, "--out", &folder.path("merged")]), whole);
    assert_eq!(folder.read("merged/games.pgn"), folder.read("whole"));
    let stranger =
        folder.write("3.json", quick(&["--games", "5", "--shard", "2/2", "--seed", "2"]).to_string());
    assert_refused(&["merge", &one, &stranger], &["different match"]);
}

#[test]
fn a_machine_too_slow_for_its_clock_loses_on_time() {
    let report = quick(&["--games", "2", "--first-tc", "0.000001"]);
    assert_eq!((&report["losses"], &report["first"]["forfeits"]["time"]), (&json!(2), &json!(2)));
}

#[cfg(unix)]
#[test]
fn ctrl_c_reports_and_keeps_the_games_so_far() {
    let folder = Folder::new();
    let pgn = folder.write("games", "");
    let mut command =
        crate::common::plywire(&[&QUICK[..], &["--games", "100000", "--json", "--pgn", &pgn]].concat());
    let mut child =
        command.stdout(std::process::Stdio::piped()).stderr(std::process::Stdio::null()).spawn().unwrap();
    while folder.read("games").is_empty() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let ended = child.wait_with_output().unwrap();
    let report: Value = serde_json::from_slice(&ended.stdout).unwrap();
    assert_eq!((ended.status.code(), &report["interrupted"]), (Some(1), &json!(true)));
    assert_eq!(report["games"], json(&["inspect", &pgn])["games"].as_array().unwrap().len());
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_ends_the_match_with_a_message() {
    assert_refused(&[&QUICK[..], &["--pgn", "/dev/full"]].concat(), &["cannot write /dev/full"]);
}
