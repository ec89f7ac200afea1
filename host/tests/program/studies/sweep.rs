//! `sweep` and `merge`.

use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use crate::common::{Folder, MIDDLEGAME, START, repeatable};
use serde_json::{Value, json};

const SWEEP: &str = "sweep --positions one.epd --depth 4";
const GRID: &str = "--vary chip.plies=0..2 --vary chip.count=1,3";

fn with_position() -> Folder {
    let folder = Folder::new();
    folder.write("one.epd", MIDDLEGAME);
    folder
}

#[test]
fn a_point_is_a_bench_and_is_compared_with_the_host_alone() {
    let folder = with_position();
    let study = folder.json(format!("{SWEEP} {GRID} --out out"));
    let point = &study["points"][3];
    assert_eq!(point["settings"], json!(["chip.plies=1", "chip.count=3"]));
    let bench = "bench --machine chiptest --positions one.epd --depth 4 --set chip.plies=1 --set";
    for (field, value) in repeatable(folder.json(format!("{bench} chip.count=3"))).as_object().unwrap() {
        assert!(field == "format" || point[field] == *value, "{field}");
    }
    let alone = folder.json(format!("{bench} search.handoff=none"));
    let [ours, theirs] = [point, &alone].map(|run| run["positions"]["total"].as_f64().unwrap());
    assert_eq!(point["extra_positions"], (ours - theirs) / theirs);
    let agrees = point["results"][0]["best_move"] == alone["results"][0]["best_move"];
    assert_eq!(point["move_agreement"], f64::from(agrees));
    assert_eq!(folder.read("out/results.json").parse::<Value>().unwrap(), study);
    assert_eq!(folder.read("out/results.csv").lines().count(), 7);
}

#[test]
fn the_best_split_moves_deeper_as_the_link_slows() {
    let slow_chip = "--set chip.clock_mhz=0.01 --set chip.cycles.load=0 --set chip.cycles.reply=0";
    let grid = "--vary link.latency_us=0,1000000 --vary chip.plies=0..3";
    let study = with_position().json(format!("{SWEEP} {slow_chip} {grid} --out out"));
    let seconds = |point: &usize| study["points"][point]["typical_search_seconds"].as_f64().unwrap();
    let best =
        |first: usize| (first..first + 4).min_by(|a, b| seconds(a).total_cmp(&seconds(b))).unwrap() - first;
    assert!(best(0) < best(4), "{} and {}", best(0), best(4));
    assert_eq!(study["best"], best(0));
    assert!(study["warnings"][0].as_str().unwrap().contains("More --positions"));
}

#[test]
fn a_killed_sweep_resumes_without_redoing_a_run() {
    let folder = with_position();
    let into = |out| {
        format!("{SWEEP} --vary chip.plies=0..3 --vary link.latency_us=1..5 --concurrency 1 --out {out}")
    };
    let mut child = folder.plywire(into("out")).stdout(Stdio::null()).spawn().unwrap();
    while !folder.has("out/runs/point-1.json") {
        assert!(child.try_wait().unwrap().is_none_or(|status| status.success()));
        sleep(Duration::from_millis(1));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    // A run that was made again would have other wall times.
    let kept = folder.read("out/runs/point-0.json");
    folder.write("out/runs/point-1.json", "{ damaged");
    let resumed = folder.json(into("out"));
    assert_eq!(folder.read("out/runs/point-0.json"), kept);
    assert_eq!(repeatable(resumed), repeatable(folder.json(into("whole"))));
}

#[test]
fn a_folder_that_holds_something_else_is_left_alone() {
    let (folder, sweep) = (with_position(), format!("{SWEEP} --vary chip.plies=2 --out out"));
    folder.run(&sweep);
    let before = folder.read("out/results.json");
    folder.assert_refused(sweep.replace("plies=2", "plies=3"), &["different study", "grid"]);
    folder.assert_refused(format!("{sweep} --set chip.count=2"), &["different study", "machine"]);
    folder.write("one.epd", START);
    folder.assert_refused(&sweep, &["different study", "positions"]);
    assert_eq!(folder.read("out/results.json"), before);

    folder.write("mine/report.html", "mine");
    folder.assert_spared(sweep.replace("--out out", "--out mine"), "mine/report.html", "report.html");
}

#[test]
fn a_bad_grid_is_refused_before_any_work() {
    let folder = with_position();
    for (grid, phrase) in [
        ("chip.plys=1,2", "chip.plies"),
        ("chip.plies=3..1", "empty"),
        ("chip.plies=", "empty"),
        ("chip.plies", "KEY=A,B,C"),
        ("chip.plies=1,99", "99"),
        ("chip.plies=1,1", "twice"),
        ("chip.plies=1 --vary chip.plies=2", "twice"),
        ("evaluation.weights=absent.toml", "absent.toml"),
        ("link.latency_us=0..9000000000000000000", "100,000"),
        ("link.latency_us=1..1000 --vary chip.count=1..101", "101000 points"),
    ] {
        folder.assert_refused(format!("{SWEEP} --vary {grid} --out out"), &[phrase]);
        assert!(!folder.has("out"), "{grid}");
    }
}

#[test]
fn names_stay_text_in_the_page_and_the_sheets() {
    let (folder, board) = (Folder::new(), MIDDLEGAME.trim_end_matches(" 4 10"));
    folder.write("one.epd", format!("{board} id \"=1+<script>alert(1)</script>\";"));
    folder.write("=it's.toml", "base = \"chiptest\"\n[chip]\ncount = 1 # <script>");
    folder.run(format!("{SWEEP} --vary chip.plies=2 --machine \"=it's.toml\" --out out"));

    let page = folder.read("out/report.html");
    assert!(page.contains("=1+&lt;script&gt;alert(1)") && !page.contains("<script"));
    let quoted_for_a_shell = r"--machine=&#x27;=it&#x27;\&#x27;&#x27;s.toml&#x27;";
    assert!(page.contains(quoted_for_a_shell));
    assert!(folder.read("out/positions.csv").contains("\n'=it's.toml,4,2,'=1+<script>"));
    assert!(folder.read("out/results.csv").contains("\n'=it's.toml,4,2,"));
}

#[test]
fn merged_shards_equal_the_whole() {
    let folder = with_position();
    for (name, grid, shard) in
        [("first", GRID, 1), ("second", GRID, 2), ("stranger", "--vary chip.plies=0..2", 2)]
    {
        let printed = folder.text(format!("{SWEEP} {grid} --shard {shard}/2 --out {name} --json"));
        folder.write(&format!("{name}.json"), printed);
    }
    folder.assert_refused("merge first.json --out merged", &["2/2 is missing"]);
    folder.assert_refused("merge first.json first.json --out merged", &["both shard 1/2"]);
    folder.assert_refused("merge first.json stranger.json --out merged", &["stranger.json", "grid"]);
    folder.assert_refused("merge one.epd --out merged", &["one.epd"]);
    assert!(!folder.has("merged"));

    let merged = folder.json("merge second.json first/shard-1-of-2.json --out merged");
    assert_eq!(repeatable(merged), repeatable(folder.json(format!("{SWEEP} {GRID} --out whole"))));
    for file in ["report.html", "results.csv", "positions.csv"] {
        assert_eq!(folder.read(&format!("merged/{file}")), folder.read(&format!("whole/{file}")));
    }
}

#[test]
fn games_are_a_match_against_the_base_machine() {
    let (folder, games) = (with_position(), "--games 2 --tc 0.2+0.002 --seed 5");
    let study = folder.json(format!("{SWEEP} --vary chip.plies=1 {games} --out out"));
    let sides = "--first chiptest --first-set chip.plies=1 --second chiptest";
    let played = folder.json(format!("match {sides} {games} --clock simulated"));
    for field in ["wins", "draws", "losses", "elo", "elo_error"] {
        assert_eq!(study["points"][0]["match"][field], played[field], "{field}");
    }
    assert!(folder.has("out/plots/elo.svg"));
}

#[test]
fn the_saved_machine_repeats_the_study() {
    let (folder, sweep) = (with_position(), format!("{SWEEP} --vary chip.plies=2"));
    let points = |line: &str| repeatable(folder.json(line)["points"].take());
    let again = format!("{sweep} --machine first/machine.toml --out second");
    assert_eq!(points(&format!("{sweep} --set link.latency_us=77 --out first")), points(&again));
    let printed = folder.text(&again);
    assert!(printed.contains("The best split is chip.plies = 2: it reaches depth 4"), "{printed}");
}
