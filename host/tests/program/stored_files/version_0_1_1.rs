//! The files of version 0.1.1.

use serde_json::{Value, json};

use super::{Desk, assert_covers};

const STORED: &str = "tests/fixtures/0.1.1";

#[test]
fn a_machine_and_a_device_keep_their_keys() {
    let desk = Desk::of(STORED);
    let mut file: Value = toml::from_str(&desk.0.read("machine.toml")).unwrap();
    file.as_object_mut().unwrap().remove("format");
    assert_covers(&desk.run("machines machine.toml")["machine"], &file, "machine", Value::eq);
    let cost = desk.run("synth --estimate --machine machine.toml --device device.toml");
    assert_eq!([&cost["device"], &cost["fits"]], [&json!("device"), &json!(true)]);
}

#[test]
fn a_study_and_its_shard_give_their_answer_again() {
    let desk = Desk::of(STORED);
    let stored: Value = desk.0.read("study/results.json").parse().unwrap();
    let answer = |results: &Value| {
        let points = results["points"].as_array().unwrap().iter();
        let figures =
            points.map(|point| ["simulated_seconds", "positions", "time_ratio"].map(|name| &point[name]));
        json!([results["tied"], results["limited_by"], results["gains"], figures.collect::<Vec<_>>()])
    };
    let sweep = "sweep --machine machine.toml --device device.toml --depth 1 --vary chip.count=1,2 --budget 32 \
                 --precision 0.1 --out study";
    for command in [sweep, "merge sweep-shard.json --out merged"] {
        assert_eq!(answer(&desk.run(command)), answer(&stored), "{command}");
    }
}

#[test]
fn a_match_gives_its_report_again() {
    let desk = Desk::of(STORED);
    let mut report: Value = desk.0.read("match.json").parse().unwrap();
    report.as_object_mut().unwrap().remove("wall_seconds");
    let command = "match --first machine.toml --second machine.toml --depth 1 --clock simulated --games 2 --pgn match.pgn";
    assert_covers(&desk.run(command), &report, "match", Value::eq);
}

#[test]
fn self_play_knows_its_file() {
    let command =
        "selfplay --machine machine.toml --move-positions 100 --write scores --games 2 --out scores.epd";
    assert_eq!(Desk::of(STORED).run(command)["resumed_games"], 2);
}

#[test]
fn scored_games_teach_what_their_labelled_lines_do() {
    let desk = Desk::of(STORED);
    let [from_moves, from_lines] = ["moves.txt", "scores.epd"].map(|data| {
        desk.run(&format!("tune net {data} --width 16 --rounds 1 --hold-out 0.5 --out {data}.net"));
        std::fs::read(desk.0.path(&format!("{data}.net"))).unwrap()
    });
    assert!(from_moves == from_lines);
}

#[test]
fn a_tuning_of_keys_resumes_and_is_a_machine() {
    let desk = Desk::of(STORED);
    let command = "tune keys --machine machine.toml --vary search.history_bonus=40 --compare chip.killers=true \
                   --rate 0.5 --nodes 2000 --games 16 --seed 2 --out tuned.toml";
    let report = desk.run(command);
    assert_eq!([&report["resumed_games"], &report["keys"][0]["after"]], [16, 106]);
    let tuned = desk.run("machines tuned.toml");
    assert_eq!(tuned["machine"]["search"]["history_bonus"], report["keys"][0]["after"]);
}
