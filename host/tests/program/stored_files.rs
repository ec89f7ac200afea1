//! What each version wrote still opens. Those files are never changed: a new format brings a migration, and a
//! folder of its own. The tests here are of version 0.1.0.

mod version_0_1_1;

use std::fs::{self, File};
use std::path::PathBuf;

use crate::common::{Folder, MIDDLEGAME, plywire};
use serde_json::{Value, json};

const STORED: &str = "tests/fixtures/0.1.0";
const MATCH: &str = "match --first machine.toml --second short-machine.toml --depth 1 --clock simulated";
const SWEEP: &str = "sweep --machine machine.toml --positions suite.epd --depth 2 --vary chip.plies=0,1";
const SELFPLAY: &str = "selfplay --machine machine.toml --move-positions 100";

fn stored(name: &str) -> String {
    fs::read_to_string(format!("{STORED}/{name}")).unwrap()
}

/// A folder with a copy of every stored file, in which commands run.
struct Desk(Folder);

impl Desk {
    fn new() -> Desk {
        Desk::of(STORED)
    }

    fn of(version: &str) -> Desk {
        let (folder, mut paths) = (Folder::new(), vec![PathBuf::from(version)]);
        while let Some(path) = paths.pop() {
            if path.is_dir() {
                paths.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
            } else {
                folder.write(path.strip_prefix(version).unwrap().to_str().unwrap(), fs::read(&path).unwrap());
            }
        }
        Desk(folder)
    }

    /// The JSON of a command, or its message if it fails.
    fn attempt(&self, command: &str) -> Result<Value, String> {
        let args: Vec<_> = command.split(' ').chain(["--json"]).collect();
        let output = plywire(&args).current_dir(self.0.path("")).output().unwrap();
        serde_json::from_slice(&output.stdout).map_err(|_| String::from_utf8(output.stderr).unwrap())
    }

    fn run(&self, command: &str) -> Value {
        self.attempt(command).unwrap()
    }
}

/// Asserts that `new` has each field of `old`, at any depth, and that `agree` holds for their values.
fn assert_covers(new: &Value, old: &Value, path: &str, agree: fn(&Value, &Value) -> bool) {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            for (name, field) in old {
                let path = format!("{path}.{name}");
                assert_covers(new.get(name).unwrap_or_else(|| panic!("{path} is gone")), field, &path, agree);
            }
        }
        (Value::Array(items), Value::Array(earlier)) if agree(&json!(items.len()), &json!(earlier.len())) => {
            items.iter().zip(earlier).for_each(|(new, old)| assert_covers(new, old, path, agree));
        }
        _ => assert!(agree(new, old), "{path} was {old} and is {new}"),
    }
}

#[test]
fn a_machine_keeps_every_key() {
    let mut file: Value = toml::from_str(&stored("machine.toml")).unwrap();
    file.as_object_mut().unwrap().remove("format");
    assert_covers(&Desk::new().run("machines machine.toml")["machine"], &file, "machine", Value::eq);
}

#[test]
fn a_machine_with_a_base_keeps_its_own_keys() {
    let chip =
        json!({"count": 3, "clock_mhz": 8.0, "masking": "stack", "killers": true, "cycles": {"make": 2}});
    let keys = json!({"chip": chip, "link": {"latency_us": 2.5}});
    assert_covers(&Desk::new().run("machines short-machine.toml")["machine"], &keys, "machine", Value::eq);
}

#[test]
fn weights_and_networks_give_the_scores_that_they_gave() {
    let folder = Folder::new();
    let input = folder.write("input", format!("position fen {MIDDLEGAME} moves f4d6\neval\n"));
    for (name, score) in [("weights.toml", "-338"), ("network.net", "-17")] {
        let mut engine = plywire(&["--set", &format!("evaluation.weights={STORED}/{name}")]);
        let shown =
            String::from_utf8(engine.stdin(File::open(&input).unwrap()).output().unwrap().stdout).unwrap();
        assert_eq!(
            shown.lines().find_map(|line| line.strip_prefix("total")).map(str::trim),
            Some(score),
            "{name}"
        );
    }
}

#[test]
fn every_position_reaches_the_tuner() {
    let lines = ["positions.epd", "scores.epd"].map(stored).concat();
    let report =
        Desk::new().run("tune net positions.epd scores.epd --width 16 --rounds 1 --hold-out 0.5 --out x.net");
    let read = ["training", "held_out"].map(|part| report["positions"][part].as_u64().unwrap() as usize);
    assert_eq!(read[0] + read[1], lines.lines().filter(|line| !line.starts_with('#')).count());
}

#[test]
fn self_play_knows_its_files() {
    let desk = Desk::new();
    for (name, contents) in [("selfplay.pgn", "pgn"), ("scores.epd", "scores")] {
        let tally = desk.run(&format!("{SELFPLAY} --write {contents} --out {name} --games 3"));
        assert_eq!((&tally["resumed_games"], &tally["games"]), (&json!(2), &json!(3)));
        assert!(desk.0.read(name).starts_with(&stored(name)));
        assert_eq!(desk.run(&format!("inspect {name}"))["skipped"], json!([]));
    }
}

#[test]
fn a_match_gives_its_report_again() {
    let (desk, report) = (Desk::new(), stored("match.json").parse().unwrap());
    assert_covers(&desk.run(&format!("{MATCH} --games 2 --pgn match.pgn")), &report, "match", Value::eq);
    let merged = desk.run("merge match-shard.json");
    assert_covers(&merged, &json!({"games": 2, "wins": 2, "endings": {"checkmate": 2}}), "shard", Value::eq);
}

#[test]
fn a_study_gives_its_results_again() {
    let (desk, results) = (Desk::new(), stored("study/results.json").parse::<Value>().unwrap());
    for command in [&format!("{SWEEP} --out study"), "merge sweep-shard.json --out merged"] {
        assert_covers(&desk.run(command)["points"], &results["points"], command, Value::eq);
    }
}

#[test]
fn the_work_of_another_version_is_reported_and_not_continued() {
    let desk = Desk::new();
    for name in ["match.pgn", "study/study.json"] {
        desk.0.write(name, stored(name).replace("\"0.1.0\"", "\"0.0.9\""));
    }
    let (games, sweep) = (format!("{MATCH} --pgn match.pgn --games"), format!("{SWEEP} --out study"));
    assert_eq!(desk.run(&format!("{games} 2"))["version"], "0.0.9");
    assert_eq!(desk.run(&sweep)["study"]["version"], "0.0.9");
    fs::remove_file(desk.0.path("study/runs/point-1.json")).unwrap();
    for command in [&format!("{games} 4"), &sweep, "merge sweep-shard.json --out study"] {
        assert!(desk.attempt(command).unwrap_err().contains("Plywire 0.0.9 began"), "{command}");
    }
}

#[test]
fn self_play_of_another_version_is_counted_and_not_continued() {
    let (desk, command) = (Desk::new(), format!("{SELFPLAY} --out new.pgn --games"));
    desk.run(&format!("{command} 1"));
    let version = format!("version {}", env!("CARGO_PKG_VERSION"));
    desk.0.write("new.pgn", desk.0.read("new.pgn").replace(&version, "version 0.0.9"));
    assert_eq!(desk.run(&format!("{command} 1"))["resumed_games"], 1);
    assert!(desk.attempt(&format!("{command} 2")).unwrap_err().contains("Plywire 0.0.9 began"));
}

#[test]
fn self_play_that_was_cut_off_goes_on_after_its_last_whole_game() {
    let (desk, before) = (Desk::new(), stored("unfinished/positions.epd"));
    let command = format!(
        "{SELFPLAY} --set evaluation.weights=network.net --openings suite.epd --short-game 0 --first-ply 0 \
         --end-plies 1 --out unfinished/positions.epd --games"
    );
    assert_eq!(desk.run(&format!("{command} 3"))["resumed_games"], 2);
    assert_eq!(desk.run(&format!("{command} 4"))["resumed_games"], 3);
    let whole = &before[..before.find("games 2\n").unwrap()];
    assert!(desk.0.read("unfinished/positions.epd").starts_with(whole));
    assert_eq!(desk.run("inspect unfinished/positions.epd")["skipped"], json!([]));
}

#[test]
fn a_match_that_was_cut_off_completes_its_last_pair_from_the_same_opening() {
    let (desk, before) = (Desk::new(), stored("unfinished/match.pgn"));
    let command = format!("{MATCH} --time-margin 0.25 --pgn unfinished/match.pgn --games");
    assert_eq!(desk.run(&format!("{command} 4"))["games"], 4);
    assert_eq!(desk.run(&format!("{command} 5"))["games"], 5);
    assert!(desk.0.read("unfinished/match.pgn").starts_with(&before[..before.rfind("[Event").unwrap()]));
    let games = &desk.run("inspect unfinished/match.pgn")["games"];
    let [third, fourth] = [2, 3].map(|game| &games[game]["moves"].as_array().unwrap()[..8]);
    assert_eq!(third, fourth);
}

#[test]
fn a_study_gets_the_run_that_it_lacks() {
    let desk = Desk::new();
    fs::remove_file(desk.0.path("study/runs/point-1.json")).unwrap();
    assert_eq!(desk.run(&format!("{SWEEP} --out study"))["points"][1]["machine"]["chip"]["plies"], 1);
    assert_eq!(desk.0.read("study/runs/point-0.json"), stored("study/runs/point-0.json"));
}

#[test]
fn a_study_of_the_bench_positions_is_still_that_of_its_command() {
    let (desk, command) = (Desk::new(), "sweep --depth 2 --vary chip.plies=0,1 --out eight");
    let bench = desk.run("bench --machine chiptest --depth 1");
    let line = |(number, found): (usize, &Value)| {
        let fields: Vec<_> = found["fen"].as_str().unwrap().split(' ').collect();
        format!(
            "{} hmvc {}; fmvn {}; id \"built-in {number}\";\n",
            fields[..4].join(" "),
            fields[4],
            fields[5]
        )
    };
    desk.0.write("eight.epd", (1..).zip(bench["results"].as_array().unwrap()).map(line).collect::<String>());
    let first = desk.run(&format!("{command} --positions eight.epd"));
    assert_eq!(desk.run(command)["points"], first["points"]);
}

#[test]
fn a_shard_merges_with_one_of_today() {
    let desk = Desk::new();
    let games = format!("{MATCH} --games 4 --openings suite.epd --no-adjudication");
    for (kind, command) in [("match", games.as_str()), ("sweep", SWEEP)] {
        desk.0.write("today.json", desk.run(&format!("{command} --shard 2/2")).to_string());
        let whole = desk.run(&format!("merge unfinished/{kind}-shard-1.json today.json --out {kind}"));
        assert!(whole["games"] == 4 || whole["points"].as_array().unwrap().len() == 2, "{whole}");
    }
}

#[test]
fn a_training_goes_on_from_its_checkpoint() {
    let desk = Desk::new();
    let command = "tune net scores.epd positions.epd --from network.net --rounds 3 --hold-out 0.5 \
                   --out unfinished/trained.net --round-weights rounds";
    assert_eq!(desk.run(command)["rounds"].as_array().unwrap().len(), 4);
    let trained = [1, 2].map(|round| fs::exists(desk.0.path(&format!("rounds/round-0{round}.net"))).unwrap());
    assert_eq!(trained, [false, true]);
}

/// Users' files hold these. A new key or setting at its default must not move them.
#[test]
fn fingerprints_stay_as_they_are() {
    let desk = Desk::new();
    let shard = desk.run("match --first machine.toml --second machine.toml --depth 1 --games 1 --shard 1/1");
    desk.run(&format!("{SELFPLAY} --out new.pgn --games 1"));
    let games = desk.0.read("new.pgn");
    let settings = &games.split_once("settings ").unwrap().1[..16];
    assert_eq!(
        [shard["match"]["fingerprint"].as_str().unwrap(), settings],
        ["f518e1fce82df4c3", "a142d9d51bf743ca"]
    );
}

#[test]
fn a_run_has_its_fields_in_their_order() {
    let desk = Desk::new();
    let run = stored("study/runs/point-0.json");
    fs::remove_dir_all(desk.0.path("study")).unwrap();
    desk.run("merge sweep-shard.json --out study");
    let shape =
        |text: &str| text.lines().map(|line| line.split(':').next().unwrap().to_owned()).collect::<Vec<_>>();
    assert_eq!(shape(&desk.0.read("study/runs/point-0.json")), shape(&run));
}

#[test]
fn a_study_does_not_miss_a_key_that_came_later() {
    let desk = Desk::new();
    let mut study: Value = stored("study/study.json").parse().unwrap();
    study["machine"]["chip"].as_object_mut().unwrap().remove("multipliers").unwrap();
    desk.0.write("study/study.json", study.to_string());
    assert_eq!(desk.run(&format!("{SWEEP} --out study"))["points"].as_array().unwrap().len(), 2);
}

#[test]
fn a_script_finds_every_field_that_it_found() {
    let (desk, results) = (Desk::new(), stored("results.json").parse::<Value>().unwrap());
    let same_type = |new: &Value, old: &Value| {
        new.is_null() || old.is_null() || std::mem::discriminant(new) == std::mem::discriminant(old)
    };
    for (command, result) in results.as_object().unwrap() {
        assert_covers(&desk.run(command), result, command, same_type);
    }
}
