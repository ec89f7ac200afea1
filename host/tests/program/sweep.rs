//! `sweep` and `merge`.

use std::fs;
use std::path::Path;
use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use crate::common::{Folder, MIDDLEGAME, assert_refused, json, plywire, repeatable, text};
use serde_json::Value;

/// A folder with a position in it, and the arguments of a small sweep of that position.
struct Desk {
    folder: Folder,
    positions: String,
}

impl Desk {
    fn new() -> Desk {
        let folder = Folder::new();
        Desk { positions: folder.write("one.epd", MIDDLEGAME), folder }
    }

    fn args<'a>(&'a self, out: &'a str, more: &[&'a str]) -> Vec<&'a str> {
        [&["sweep", "--positions", &self.positions, "--depth", "4", "--out", out], more].concat()
    }

    fn sweep(&self, out: &str, more: &[&str]) -> Value {
        json(&self.args(&self.folder.path(out), more))
    }

    fn bench(&self, settings: [&str; 2]) -> Value {
        let args = ["bench", "--machine", "chiptest", "--positions", &self.positions, "--depth", "4"];
        repeatable(json(&[&args[..], &["--set", settings[0], "--set", settings[1]]].concat()))
    }
}

const GRID: [&str; 4] = ["--vary", "chip.plies=0..2", "--vary", "chip.count=1,3"];

#[test]
fn a_point_is_a_bench_and_is_compared_with_the_host_alone() {
    let desk = Desk::new();
    let study = desk.sweep("out", &GRID);
    let point = &study["points"][3];
    assert_eq!(point["settings"], serde_json::json!(["chip.plies=1", "chip.count=3"]));
    for (field, value) in desk.bench(["chip.plies=1", "chip.count=3"]).as_object().unwrap() {
        assert!(field == "format" || point[field] == *value, "{field}");
    }
    let alone = desk.bench(["chip.plies=1", "search.handoff=none"]);
    let [ours, theirs] = [point, &alone].map(|run| run["positions"]["total"].as_f64().unwrap());
    assert_eq!(point["extra_positions"], (ours - theirs) / theirs);
    let agrees = point["results"][0]["best_move"] == alone["results"][0]["best_move"];
    assert_eq!(point["move_agreement"], f64::from(agrees));
    assert_eq!(serde_json::from_str::<Value>(&desk.folder.read("out/results.json")).unwrap(), study);
    assert_eq!(desk.folder.read("out/results.csv").lines().count(), 7);
}

#[test]
fn the_best_split_moves_deeper_as_the_link_slows() {
    let desk = Desk::new();
    let study = desk.sweep(
        "out",
        &[
            "--set",
            "chip.clock_mhz=0.01",
            "--set",
            "chip.cycles.load=0",
            "--set",
            "chip.cycles.reply=0",
            "--vary",
            "link.latency_us=0,1000000",
            "--vary",
            "chip.plies=0..3",
        ],
    );
    let seconds = |point: &usize| study["points"][point]["typical_search_seconds"].as_f64().unwrap();
    let best =
        |first: usize| (first..first + 4).min_by(|a, b| seconds(a).total_cmp(&seconds(b))).unwrap() - first;
    assert!(best(0) < best(4), "{} and {}", best(0), best(4));
    assert_eq!(study["best"], best(0));
    assert!(study["warnings"][0].as_str().unwrap().contains("More --positions"));
}

#[test]
fn a_killed_sweep_resumes_without_redoing_a_run() {
    let desk = Desk::new();
    let grid = ["--vary", "chip.plies=0..3", "--vary", "link.latency_us=1..5", "--concurrency", "1"];
    let mut child =
        plywire(&desk.args(&desk.folder.path("out"), &grid)).stdout(Stdio::null()).spawn().unwrap();
    while !Path::new(&desk.folder.path("out/runs/point-1.json")).exists() {
        assert!(child.try_wait().unwrap().is_none_or(|status| status.success()));
        sleep(Duration::from_millis(1));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    // A run that was made again would have other wall times.
    let kept = desk.folder.read("out/runs/point-0.json");
    desk.folder.write("out/runs/point-1.json", "{ damaged");
    let resumed = desk.sweep("out", &grid);
    assert_eq!(desk.folder.read("out/runs/point-0.json"), kept);
    assert_eq!(repeatable(resumed), repeatable(desk.sweep("whole", &grid)));
}

#[test]
fn a_folder_that_holds_something_else_is_left_alone() {
    let desk = Desk::new();
    let (out, grid) = (desk.folder.path("out"), ["--vary", "chip.plies=2"]);
    desk.sweep("out", &grid);
    let before = desk.folder.read("out/results.json");
    assert_refused(&desk.args(&out, &["--vary", "chip.plies=3"]), &["different study", "grid"]);
    assert_refused(
        &desk.args(&out, &[grid[0], grid[1], "--set", "chip.count=2"]),
        &["different study", "machine"],
    );
    desk.folder.write("one.epd", crate::common::START);
    assert_refused(&desk.args(&out, &grid), &["different study", "positions"]);
    assert_eq!(desk.folder.read("out/results.json"), before);

    desk.folder.write("mine/report.html", "mine");
    assert_refused(&desk.args(&desk.folder.path("mine"), &grid), &["report.html"]);
    assert_eq!(desk.folder.read("mine/report.html"), "mine");
}

#[test]
fn a_bad_grid_is_refused_before_any_work() {
    let desk = Desk::new();
    let out = desk.folder.path("out");
    let cases: [(&[&str], &str); 10] = [
        (&["chip.plys=1,2"], "chip.plies"),
        (&["chip.plies=3..1"], "empty"),
        (&["chip.plies="], "empty"),
        (&["chip.plies"], "KEY=A,B,C"),
        (&["chip.plies=1,99"], "99"),
        (&["chip.plies=1,1"], "twice"),
        (&["chip.plies=1", "chip.plies=2"], "twice"),
        (&["evaluation.weights=absent.toml"], "absent.toml"),
        (&["link.latency_us=0..9000000000000000000"], "100,000"),
        (&["link.latency_us=1..1000", "chip.count=1..101"], "101000 points"),
    ];
    for (varied, phrase) in cases {
        let flags: Vec<&str> = varied.iter().flat_map(|&text| ["--vary", text]).collect();
        assert_refused(&desk.args(&out, &flags), &[phrase]);
        assert!(!Path::new(&out).exists(), "{varied:?}");
    }
}

#[test]
fn names_stay_text_in_the_page_and_the_sheets() {
    let desk = Desk::new();
    let board = MIDDLEGAME.trim_end_matches(" 4 10");
    desk.folder.write("one.epd", format!("{board} id \"=1+<script>alert(1)</script>\";"));
    desk.folder.write("=it's.toml", "base = \"chiptest\"\n[chip]\ncount = 1 # <script>");
    let mut command = plywire(&desk.args("out", &["--vary", "chip.plies=2", "--machine", "=it's.toml"]));
    assert!(command.current_dir(desk.folder.path("")).output().unwrap().status.success());

    let page = desk.folder.read("out/report.html");
    assert!(page.contains("=1+&lt;script&gt;alert(1)") && !page.contains("<script"));
    assert!(
        page.contains(r"--machine=&#x27;=it&#x27;\&#x27;&#x27;s.toml&#x27;"),
        "the command is quoted for a shell"
    );
    assert!(desk.folder.read("out/positions.csv").contains("\n'=it's.toml,4,2,'=1+<script>"));
    assert!(desk.folder.read("out/results.csv").contains("\n'=it's.toml,4,2,"));
}

#[test]
fn merged_shards_equal_the_whole() {
    let desk = Desk::new();
    let shard = |part: &str, grid: &[&str], out: &str| {
        let printed = desk.sweep(out, &[grid, &["--shard", part]].concat());
        desk.folder.write(&format!("{out}.json"), printed.to_string())
    };
    let (first, second) = (shard("1/2", &GRID, "first"), shard("2/2", &GRID, "second"));
    let (stranger, out) = (shard("2/2", &GRID[..2], "stranger"), desk.folder.path("merged"));
    assert_refused(&["merge", &first, "--out", &out], &["2/2 is missing"]);
    assert_refused(&["merge", &first, &first, "--out", &out], &["both shard 1/2"]);
    assert_refused(&["merge", &first, &stranger, "--out", &out], &["stranger.json", "grid"]);
    assert_refused(&["merge", &desk.positions, "--out", &out], &["one.epd"]);
    assert!(!Path::new(&out).exists());

    let merged = json(&["merge", &second, &desk.folder.path("first/shard-1-of-2.json"), "--out", &out]);
    assert_eq!(repeatable(merged), repeatable(desk.sweep("whole", &GRID)));
    for file in ["report.html", "results.csv", "positions.csv"] {
        assert_eq!(desk.folder.read(&format!("merged/{file}")), desk.folder.read(&format!("whole/{file}")));
    }
}

#[test]
fn games_are_a_match_against_the_base_machine() {
    let desk = Desk::new();
    let games = ["--games", "2", "--tc", "0.2+0.002", "--seed", "5"];
    let study = desk.sweep("out", &[&["--vary", "chip.plies=1"][..], &games].concat());
    let sides = ["match", "--first", "chiptest", "--first-set", "chip.plies=1", "--second", "chiptest"];
    let played = json(&[&sides[..], &games, &["--clock", "simulated"]].concat());
    for field in ["wins", "draws", "losses", "elo", "elo_error"] {
        assert_eq!(study["points"][0]["match"][field], played[field], "{field}");
    }
    assert!(fs::exists(desk.folder.path("out/plots/elo.svg")).unwrap());
}

#[test]
fn the_saved_machine_repeats_the_study() {
    let desk = Desk::new();
    let first = desk.sweep("first", &["--vary", "chip.plies=2", "--set", "link.latency_us=77"]);
    let saved = desk.folder.path("first/machine.toml");
    let second = desk.sweep("second", &["--vary", "chip.plies=2", "--machine", &saved]);
    assert_eq!(repeatable(first["points"].clone()), repeatable(second["points"].clone()));
    let printed =
        text(&desk.args(&desk.folder.path("second"), &["--vary", "chip.plies=2", "--machine", &saved]));
    assert!(printed.contains("The best split is chip.plies = 2: it reaches depth 4"), "{printed}");
}
