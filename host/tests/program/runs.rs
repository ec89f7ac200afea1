//! `bench`, `analyse` and `perft`.

use crate::common::{Folder, MIDDLEGAME, assert_refused, json, repeatable, text};
use serde_json::{Value, json};

fn sum<'a>(counts: impl IntoIterator<Item = &'a Value>) -> u64 {
    counts.into_iter().map(|count| count.as_u64().unwrap()).sum()
}

fn search_cycles(run: &Value) -> f64 {
    (run["busy_cycles"].as_u64().unwrap() - sum(run["loading_cycles"].as_object().unwrap().values())) as f64
}

#[test]
fn only_wall_fields_depend_on_the_simulator() {
    for (preset, depth) in [("tester-1986", "2"), ("chiptest", "3"), ("deep-thought-6", "3"), ("modern", "5")]
    {
        let search =
            ["analyse", "--fen", MIDDLEGAME, "--machine", preset, "--set", "chip.plies=1", "--depth", depth];
        let run = |flags: &[&str]| repeatable(json(&[&search, flags].concat()));
        let inline = run(&[]);
        assert!(inline["busy_cycles"].as_u64() > Some(1000), "{preset} left its chips idle");
        for flags in [["--link", "threads"], ["--threads", "3"], ["--model", "cells"]] {
            assert_eq!(run(&flags), inline, "{preset} with {flags:?}");
        }
    }
}

#[test]
fn the_example_machines_search_alike_on_any_simulator() {
    for name in ["pcie", "ethernet", "on-die"] {
        let file = format!("../docs/machines/{name}.toml");
        let search = ["analyse", "--fen", MIDDLEGAME, "--machine", &file, "--depth", "7"];
        let run = repeatable(json(&search));
        assert!(run["jobs"].as_u64() > Some(100), "{name} left its chips idle");
        assert_eq!(repeatable(json(&[&search[..], &["--threads", "2"]].concat())), run, "{name}");
    }
}

#[test]
fn a_run_adds_up() {
    let run = json(&["bench", "--machine", "deep-thought", "--set", "chip.plies=2", "--depth", "4"]);
    let (positions, results) = (&run["positions"], run["results"].as_array().unwrap());
    let figure = |pointer| run.pointer(pointer).unwrap().as_f64().unwrap();
    assert_eq!(positions["total"], sum([&positions["host"], &positions["chip"]]));
    assert_eq!(positions["total"], sum(positions["by_ply"].as_array().unwrap()));
    assert_eq!(positions["total"], sum(results.iter().map(|result| &result["positions"])));
    assert_eq!(run["busy_cycles"], sum(run["cycles"].as_object().unwrap().values()));

    let seconds = figure("/simulated_seconds") - figure("/loading_seconds");
    let chip_seconds = seconds * figure("/machine/chip/count");
    let busy_seconds = search_cycles(&run) / (figure("/machine/chip/clock_mhz") * 1e6);
    let shares = ["/utilisation/chip", "/chip_waiting/work", "/chip_waiting/link", "/chip_waiting/host"];
    let should_be_one = [
        figure("/simulated_positions_per_second") * seconds / figure("/positions/total"),
        figure("/utilisation/chip") * chip_seconds / busy_seconds,
        shares.map(figure).iter().sum(),
    ];
    assert!(should_be_one.iter().all(|figure| (figure - 1.0).abs() < 1e-6), "{should_be_one:?}");
}

#[test]
fn the_cycles_of_a_position_leave_the_loading_out() {
    let bench = ["bench", "--machine", "modern", "--depth", "5"];
    let (run, shown) = (json(&bench), text(&bench));
    assert!(run["cycles"]["write"].as_u64() > Some(0));
    assert_eq!(run["cycles"]["write"], run["loading_cycles"]["write"]);
    let expected = format!(" {:.2}", search_cycles(&run) / run["positions"]["chip"].as_f64().unwrap());
    assert!(shown.lines().any(|row| row.starts_with("chip cycles per position") && row.ends_with(&expected)));
    assert!(!shown.contains("  write"), "{shown}");
}

#[test]
fn a_search_owes_nothing_to_the_one_before() {
    let folder = Folder::new();
    let file = folder.write("twice.epd", format!("{MIDDLEGAME}\n{MIDDLEGAME}\n"));
    let run = json(&["bench", "--positions", &file, "--depth", "6"]);
    assert_eq!(run["results"][0]["fen"], MIDDLEGAME);
    assert_eq!(run["results"][0], run["results"][1]);
}

#[test]
fn bench_sets_machines_side_by_side_and_ends_as_openbench_reads() {
    let bench = ["bench", "--machine", "chiptest", "--machine", "belle", "--set", "search.bench_depth=2"];
    let runs = json(&bench)["runs"].take();
    assert_eq!([&runs[0]["results"][0]["depth"], &runs[1]["results"][7]["depth"]], [2, 2]);
    let shown = text(&bench);
    assert_eq!(shown.split_whitespace().take(3).collect::<Vec<_>>(), ["machine", "chiptest", "belle"]);
    let nodes = sum([&runs[0]["positions"]["total"], &runs[1]["positions"]["total"]]);
    let last_line = shown.lines().last().unwrap();
    let per_second =
        last_line.strip_prefix(&format!("{nodes} nodes ")).and_then(|rest| rest.strip_suffix(" nps"));
    assert!(per_second.is_some_and(|figure| figure.parse::<u64>().is_ok()), "{last_line}");
}

#[test]
fn analyse_plays_the_moves_and_finds_a_mate() {
    let result = json(&["analyse", "--moves", "f3 e5", "g2g4", "--depth", "3"])["results"][0].take();
    assert_eq!((&result["line"], &result["score_mate"]), (&json!(["d8h4"]), &json!(1)));
    assert_eq!(result.get("score_cp"), None);
    let mated = json(&["analyse", "--moves", "f3", "e5", "g4", "Qh4#", "--depth", "3"])["results"][0].take();
    assert_eq!((&mated["best_move"], &mated["score_mate"]), (&Value::Null, &json!(0)));
}

#[test]
fn seconds_are_simulated() {
    let run =
        json(&["analyse", "--machine", "chiptest", "--set", "chip.clock_mhz=0.001", "--seconds", "3600"]);
    let seconds = run["simulated_seconds"].as_f64().unwrap();
    assert!((3599.0..3601.0).contains(&seconds), "{seconds}");
}

#[test]
fn only_the_host_castles_in_perft() {
    let count = |fen, flags: &[&str]| {
        json(&[&["perft", "--fen", fen, "--depth", "2"], flags].concat())["nodes"].take()
    };
    let (with_rights, without) =
        ("r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1", "r3k2r/8/8/8/8/8/8/R3K2R w - - 0 1");
    assert_eq!([count(with_rights, &[]), count(without, &[])], [568, 482]);
    for model in ["fast", "cells"] {
        assert_eq!(count(with_rights, &["--on", "chip", "--model", model]), 482);
    }
}

#[test]
fn chess960_keeps_a_right_that_chess_would_drop() {
    let perft = ["perft", "--fen", "7k/8/8/8/8/8/8/2R1K3 w Q - 0 1", "--depth", "1"];
    assert_eq!(json(&perft)["nodes"], 15);
    assert_eq!(json(&[&perft[..], &["--chess960"]].concat())["nodes"], 16);
}

#[test]
fn bad_input_is_refused_by_its_cause() {
    assert_refused(&["analyse", "--fen", "8/8/8/8/8/8/8/8 w - - 0 1", "--depth", "1"], &["--fen"]);
    assert_refused(&["analyse", "--moves", "e4", "e4", "--depth", "1"], &["move 2", "e4"]);
    assert_refused(&["analyse"], &["--depth", "--seconds"]);
    assert_refused(&["analyse", "--seconds", "NaN"], &["--seconds"]);
    assert_refused(&["bench", "--depth", "0"], &["--depth"]);
    assert_refused(&["bench", "--positions", "gone.epd"], &["gone.epd"]);
    assert_refused(&["bench", "--set", "evaluation.weights=gone.toml"], &["gone.toml"]);
    assert_refused(&["bench", "--link", "inline", "--threads", "2"], &["--link inline", "--threads 2"]);
    assert_refused(&["--json"], &["UCI has no JSON"]);
    assert_refused(&["--machine", "chiptest", "bench"], &["after the command"]);
}

#[test]
fn a_verified_null_move_sees_a_zugzwang() {
    let best = |setting| {
        let fen = "4B3/8/p7/k2N4/7p/K6p/PP5P/2q5 w - - 0 1";
        json(&["analyse", "--fen", fen, "--depth", "16", "--set", setting])["results"][0]["best_move"].take()
    };
    assert_eq!(best("search.null_move_verification=true"), "e8a4");
    assert_ne!(best("search.null_move_verification=false"), "e8a4");
}
