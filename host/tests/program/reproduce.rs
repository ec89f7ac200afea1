//! `reproduce`, `scaling` and `agree`, on small searches.

use crate::common::{Folder, MIDDLEGAME, assert_refused, json, repeatable, text};
use serde_json::Value;

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn column<'a>(rows: &'a Value, name: &str) -> Vec<&'a Value> {
    rows.as_array().unwrap().iter().map(|row| &row[name]).collect()
}

#[test]
fn the_slow_figures_wait_to_be_asked_for() {
    let figures = json(&["reproduce", "--depth", "1"])["figures"].take();
    let ids = [
        "generator",
        "tester-1986",
        "chiptest",
        "deep-thought",
        "deep-thought-6",
        "branching",
        "belle",
        "hitech",
        "cray-blitz",
    ];
    assert_eq!(column(&figures, "id"), ids);
    let roles = column(&figures, "role");
    assert_eq!(
        [roles[0], roles[1], roles[3], roles[4], roles[8]],
        ["input", "fitted", "predicted", "predicted", "input"]
    );
    assert_refused(&["reproduce", "--only", "deep-blue"], &["deep-blue", "deep-thought"]);
}

#[test]
fn a_rate_is_what_bench_measures() {
    let flags = ["--depth", "3", "--set", "chip.clock_mhz=1"];
    let figures =
        json(&[&["reproduce", "--only", "generator,chiptest"], &flags[..]].concat())["figures"].take();
    let run = json(&[&["bench", "--machine", "chiptest"], &flags[..]].concat());
    assert_eq!(figures[0]["model"], 500_000.0);
    assert_eq!(figures[1]["model"], run["simulated_positions_per_second"]);
}

#[test]
fn a_dearer_link_lowers_the_rate() {
    let report = json(&["reproduce", "--only", "deep-thought", "--depth", "3"]);
    let latency = report["sensitivity"]
        .as_array()
        .unwrap()
        .iter()
        .find(|row| row["cost"] == "link.latency_us")
        .unwrap();
    let [halved, unchanged, doubled] = ["halved", "unchanged", "doubled"].map(|name| number(&latency[name]));
    assert!(halved > unchanged && unchanged > doubled, "{latency}");
}

#[test]
fn the_slow_figures_come_with_their_details() {
    let report =
        json(&["reproduce", "--only", "next-generation,elo-per-ply", "--depth", "4", "--games", "2"]);
    let (figures, rung) = (&report["figures"], &report["self_play"][0]);
    assert!(number(&figures[0]["useful"]) > 0.0);
    assert_eq!(number(&rung["wins"]) + number(&rung["draws"]) + number(&rung["losses"]), 2.0);
    assert_eq!((&figures[1]["model"], number(&rung["published_score"])), (&rung["elo"], 0.6));
}

#[test]
fn speed_up_is_the_ratio_of_two_runs() {
    let folder = Folder::new();
    let (positions, plot) = (folder.write("one.epd", MIDDLEGAME), folder.path("curve.svg"));
    let search =
        ["--machine", "deep-thought", "--set", "chip.plies=2", "--depth", "5", "--positions", &positions];
    let seconds =
        |chips| number(&json(&[&["bench", "--set", chips], &search[..]].concat())["simulated_seconds"]);
    let scaling =
        |flags: &[&str]| repeatable(json(&[&["scaling", "--chips", "4,2"], &search[..], flags].concat()));

    let points = scaling(&["--concurrency", "1", "--plot", &plot])["points"].take();
    assert_eq!(column(&points, "chips"), [2, 4]);
    assert!(
        (number(&points[1]["speed_up"]) - seconds("chip.count=1") / seconds("chip.count=4")).abs() < 1e-9
    );
    assert!(
        (points[1]["chip_time"].as_object().unwrap().values().map(number).sum::<f64>() - 1.0).abs() < 1e-9
    );
    assert_eq!(scaling(&["--concurrency", "3"])["points"], points);
    assert!(folder.read("curve.svg").contains("deep-thought, to depth 5"));
    assert_refused(&["scaling", "--chips", "0"], &["chip.count"]);
}

#[test]
fn agreement_counts_one_player_s_choices() {
    let folder = Folder::new();
    // Black mates at the first chance, then misses the same mate, then has only one move, then sits out.
    let games = [
        ("Ann", "Deep Thought", "f3 e5 g4 Qh4#"),
        ("Ann", "DEEP THOUGHT 2", "f3 e5 g4 a6"),
        ("Bo", "Deep Thought", "e4 f5 Qh5+ g6"),
        ("Ann", "Bo", "f3 e5 g4 Qh4#"),
    ];
    let pgn = games
        .map(|(white, black, moves)| format!("[White \"{white}\"]\n[Black \"{black}\"]\n\n{moves} *\n\n"));
    let file = folder.write("games.pgn", pgn.concat());
    let agree = ["agree", &file, "--player", "deep thought", "--skip-plies", "2", "--depth", "2"];
    let agreement = json(&agree);
    assert_eq!(["games", "moves", "agreed"].map(|name| &agreement[name]), [3, 2, 1]);
    assert!(text(&agree).contains("1 of 2 moves: 50.0%"));
    assert_refused(&["agree", &file, "--player", "Belle", "--depth", "1"], &["games.pgn", "Belle"]);
}
