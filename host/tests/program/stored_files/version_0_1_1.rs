//! The files of version 0.1.1.

use serde_json::{Value, json};

use super::Desk;

pub const STORED: &str = "tests/fixtures/0.1.1";

#[test]
fn a_device_keeps_its_keys() {
    let desk = Desk::of(STORED);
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
fn a_tuning_of_keys_is_reported_and_is_a_machine() {
    let desk = Desk::of(STORED);
    let command = "tune keys --machine machine.toml --vary search.history_bonus=40 --compare chip.killers=true \
                   --rate 0.5 --nodes 2000 --games 16 --seed 2 --out tuned.toml";
    let report = desk.run(command);
    assert_eq!([&report["resumed_games"], &report["keys"][0]["after"]], [16, 106]);
    let tuned = desk.run("machines tuned.toml");
    assert_eq!(tuned["machine"]["search"]["history_bonus"], report["keys"][0]["after"]);
    desk.0.write("tuned.toml", desk.0.read("tuned.toml").replace("0.1.1", "0.0.9"));
    assert_eq!(desk.run(command), report);
    desk.assert_refused(&command.replace("games 16", "games 32"), "tuned.toml", "Plywire 0.0.9 began");
}
