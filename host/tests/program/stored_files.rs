//! What each version wrote still opens. Those files are never changed: a new format brings a migration, and a
//! folder of its own. The tests here are of version 0.1.0, or of both.

mod version_0_1_1;

use std::fs::{self, File};

use crate::common::{Folder, MIDDLEGAME, plywire, repeatable};
use serde_json::{Value, json};

const STORED: &str = "tests/fixtures/0.1.0";
const BOTH: [&str; 2] = [STORED, version_0_1_1::STORED];
const MATCH: &str = "match --first machine.toml --second short-machine.toml --depth 1 --clock simulated";
const SWEEP: &str = "sweep --machine machine.toml --positions suite.epd --depth 2 --vary chip.plies=0,1";
const SELFPLAY: &str = "selfplay --machine machine.toml --move-positions 100";

fn stored(name: &str) -> String {
    fs::read_to_string(format!("{STORED}/{name}")).unwrap()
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
    for folder in BOTH.map(Folder::copy_of) {
        let mut file: Value = toml::from_str(&folder.read("machine.toml")).unwrap();
        file.as_object_mut().unwrap().remove("format");
        assert_covers(&folder.json("machines machine.toml")["machine"], &file, "machine", Value::eq);
    }
}

#[test]
fn a_machine_with_a_base_keeps_its_own_keys() {
    let chip =
        json!({"count": 3, "clock_mhz": 8.0, "masking": "stack", "killers": true, "cycles": {"make": 2}});
    let keys = json!({"chip": chip, "link": {"latency_us": 2.5}});
    assert_covers(
        &Folder::copy_of(STORED).json("machines short-machine.toml")["machine"],
        &keys,
        "machine",
        Value::eq,
    );
}

#[test]
fn weights_and_networks_give_the_scores_that_they_gave() {
    let folder = Folder::new();
    let input = folder.write("input", format!("position fen {MIDDLEGAME} moves f4d6\neval\n"));
    for (name, score) in [("weights.toml", "-338"), ("network.net", "-17"), ("../0.2.0/network.net", "-6")] {
        let mut engine = plywire(&["--set", &format!("evaluation.weights={STORED}/{name}")]);
        let shown =
            String::from_utf8(engine.stdin(File::open(&input).unwrap()).output().unwrap().stdout).unwrap();
        let total = shown.lines().find_map(|line| line.strip_prefix("total"));
        assert_eq!(total.map(str::trim), Some(score), "{name}");
    }
}

#[test]
fn every_position_reaches_the_tuner() {
    let lines = ["positions.epd", "scores.epd"].map(stored).concat();
    let report = Folder::copy_of(STORED)
        .json("tune net positions.epd scores.epd --width 16 --rounds 1 --hold-out 0.5 --out x.net");
    let read = ["training", "held_out"].map(|part| report["positions"][part].as_u64().unwrap() as usize);
    assert_eq!(read[0] + read[1], lines.lines().filter(|line| !line.starts_with('#')).count());
}

#[test]
fn a_match_gives_its_report_again() {
    for (folder, second) in BOTH.map(Folder::copy_of).into_iter().zip(["short-machine", "machine"]) {
        let (command, report) = (MATCH.replace("short-machine", second), folder.read("match.json"));
        let again = folder.json(format!("{command} --games 2 --pgn match.pgn"));
        assert_covers(&again, &repeatable(report.parse().unwrap()), "match", Value::eq);
    }
    let merged = Folder::copy_of(STORED).json("merge match-shard.json");
    assert_covers(&merged, &json!({"games": 2, "wins": 2, "endings": {"checkmate": 2}}), "shard", Value::eq);
}

#[test]
fn a_study_gives_its_results_again() {
    let (folder, results) = (Folder::copy_of(STORED), stored("study/results.json").parse::<Value>().unwrap());
    for command in [&format!("{SWEEP} --out study"), "merge sweep-shard.json --out merged"] {
        assert_covers(&folder.json(command)["points"], &results["points"], command, Value::eq);
    }
}

#[test]
fn a_study_of_a_key_that_has_been_removed_is_shown_but_not_begun() {
    let (folder, rename) =
        (Folder::copy_of(STORED), |text: &str| text.replace("chip.plies", "search.probcut_margin"));
    folder.write("study/study.json", rename(&stored("study/study.json")));
    // Each value of a key of the host has its own run without a chip.
    folder.write("study/runs/reference-1.json", stored("study/runs/reference-0.json"));
    let sweep = rename(SWEEP);
    let shown = folder.json(format!("{sweep} --out study"));
    assert_eq!(shown["points"][1]["settings"], json!(["search.probcut_margin=1"]));
    folder.assert_spared(format!("{sweep} --out new"), "new", "has been removed");
}

#[test]
fn games_are_reported_as_far_as_they_go_and_never_continued() {
    let folder = Folder::copy_of(STORED);
    for (command, file, games) in [
        (format!("{MATCH} --pgn"), "match.pgn", 2),
        (format!("{MATCH} --time-margin 0.25 --pgn"), "unfinished/match.pgn", 3),
        (format!("{SELFPLAY} --out"), "selfplay.pgn", 2),
        (format!("{SELFPLAY} --write scores --out"), "scores.epd", 2),
        (format!("{SELFPLAY} --out"), "unfinished/positions.epd", 2),
    ] {
        assert_eq!(folder.json(format!("{command} {file} --games {games}"))["games"], games);
        folder.assert_spared(format!("{command} {file} --games 4"), file, "Plywire 0.1.0 began");
        assert_eq!(folder.read(file), stored(file));
    }
}

#[test]
fn a_match_that_two_versions_played_is_reported() {
    let (folder, games) = (Folder::copy_of(STORED), stored("match.pgn"));
    let (first, second) = games.split_at(games.rfind("[Event ").unwrap());
    let second = second.replace("0.1.0", "0.1.1").replace("Plywire match ", "Plywire match 0");
    folder.write("match.pgn", format!("{first}{second}"));
    assert_eq!(folder.json(format!("{MATCH} --games 2 --pgn match.pgn"))["games"], 2);
}

#[test]
fn work_is_not_reported_for_a_command_that_asks_for_other_work() {
    let folder = Folder::copy_of(STORED);
    let deeper = format!("{MATCH} --games 2 --first-depth 2 --pgn match.pgn");
    folder.assert_spared(&deeper, "match.pgn", "machine.toml at depth 1");
    let moves = format!("{SELFPLAY} --games 2 --write moves --out scores.epd");
    folder.assert_spared(&moves, "scores.epd", "labelled positions");
    let larger = format!("{SWEEP} --set chip.count=2 --out study");
    folder.assert_spared(&larger, "study/results.json", "--machine machine.toml --vary chip.plies=0,1");
}

#[test]
fn a_study_is_reported_though_its_machine_has_changed_and_is_never_continued() {
    let (folder, sweep) = (Folder::copy_of(STORED), format!("{SWEEP} --out study"));
    folder.write("machine.toml", "base = \"belle\"");
    let study: Value = stored("study/study.json").parse().unwrap();
    assert_eq!(folder.json(&sweep)["study"]["machine"], study["machine"]);
    fs::remove_file(folder.path("study/runs/point-1.json")).unwrap();
    folder.assert_spared(&sweep, "study/results.json", "Plywire 0.1.0 began");
    assert_eq!(folder.json("merge sweep-shard.json --out study")["study"]["version"], "0.1.0");
}

#[test]
fn a_shard_does_not_merge_with_one_of_today() {
    let folder = Folder::copy_of(STORED);
    let games = format!("{MATCH} --games 4 --openings suite.epd --no-adjudication");
    for (kind, command) in [("match", games.as_str()), ("sweep", SWEEP)] {
        folder.write("today.json", folder.json(format!("{command} --shard 2/2")).to_string());
        let shard = format!("unfinished/{kind}-shard-1.json");
        folder.assert_spared(format!("merge {shard} today.json --out {kind}"), &shard, "another version");
    }
}

#[test]
fn a_checkpoint_gives_its_network() {
    let (folder, file) = (Folder::copy_of(STORED), "unfinished/trained.net.checkpoint");
    let train = "tune net scores.epd positions.epd --rounds 3 --hold-out 0.5 --from";
    folder.assert_spared(format!("{train} network.net --out unfinished/trained.net"), file, "--from");
    let first_loss = |start| {
        folder.json(format!("{train} {start} --out new.net"))["rounds"][0]["training"].as_f64().unwrap()
    };
    // The file ends with its last round's two losses and a checksum.
    let bytes = fs::read(folder.path(file)).unwrap();
    let reached = f64::from(f32::from_le_bytes(bytes[bytes.len() - 12..][..4].try_into().unwrap()));
    assert!((first_loss(file) - reached).abs() < (first_loss("network.net") - reached).abs() / 4.0);
}

/// Users' files hold these. A new key or setting at its default must not move them.
#[test]
fn fingerprints_stay_as_they_are() {
    let folder = Folder::copy_of(STORED);
    let shard =
        folder.json("match --first machine.toml --second machine.toml --depth 1 --games 1 --shard 1/1");
    folder.json(format!("{SELFPLAY} --out new.pgn --games 1"));
    let games = folder.read("new.pgn");
    let settings = &games.split_once("settings ").unwrap().1[..16];
    assert_eq!(shard["match"]["fingerprint"], "f518e1fce82df4c3");
    assert_eq!(settings, "a142d9d51bf743ca");
}

#[test]
fn a_run_has_its_fields_in_their_order() {
    let folder = Folder::copy_of(STORED);
    let run = stored("study/runs/point-0.json");
    fs::remove_dir_all(folder.path("study")).unwrap();
    folder.json("merge sweep-shard.json --out study");
    let shape =
        |text: &str| text.lines().map(|line| line.split(':').next().unwrap().to_owned()).collect::<Vec<_>>();
    assert_eq!(shape(&folder.read("study/runs/point-0.json")), shape(&run));
}

#[test]
fn a_script_finds_every_field_that_it_found() {
    let (folder, results) = (Folder::copy_of(STORED), stored("results.json").parse::<Value>().unwrap());
    let same_type = |new: &Value, old: &Value| {
        new.is_null() || old.is_null() || std::mem::discriminant(new) == std::mem::discriminant(old)
    };
    for (command, result) in results.as_object().unwrap() {
        assert_covers(&folder.json(command), result, command, same_type);
    }
}
