//! The files of version 0.1.1.

use serde_json::{Value, json};

use crate::common::Folder;

pub const STORED: &str = "tests/fixtures/0.1.1";

#[test]
fn a_device_keeps_its_keys() {
    let folder = Folder::copy_of(STORED);
    let cost = folder.json("synth --estimate --machine machine.toml --device device.toml");
    assert_eq!([&cost["device"], &cost["fits"]], [&json!("device"), &json!(true)]);
}

#[test]
fn a_study_and_its_shard_give_their_answer_again() {
    let folder = Folder::copy_of(STORED);
    let stored: Value = folder.read("study/results.json").parse().unwrap();
    let answer = |results: &Value| {
        let points = results["points"].as_array().unwrap().iter();
        let figures =
            points.map(|point| ["simulated_seconds", "positions", "time_ratio"].map(|name| &point[name]));
        json!([results["tied"], figures.collect::<Vec<_>>()])
    };
    let sweep = "sweep --machine machine.toml --device device.toml --depth 1 --vary chip.count=1,2 --budget 32 \
                 --precision 0.1 --out study";
    let [again, merged] = [sweep, "merge sweep-shard.json --out merged"].map(|command| folder.json(command));
    assert_eq!([answer(&again), answer(&merged)], [answer(&stored), answer(&stored)]);
    assert_eq!([&again["limited_by"], &again["gains"]], [&stored["limited_by"], &stored["gains"]]);
    // A shard holds no experiments on the best point, and this version's search must not supply them.
    assert_eq!(merged["limited_by"], Value::Null);
}

#[test]
fn self_play_knows_its_file() {
    let command =
        "selfplay --machine machine.toml --move-positions 100 --write scores --games 2 --out scores.epd";
    assert_eq!(Folder::copy_of(STORED).json(command)["resumed_games"], 2);
}

#[test]
fn scored_games_teach_what_their_labelled_lines_do() {
    let folder = Folder::copy_of(STORED);
    let [from_moves, from_lines] = ["moves.txt", "scores.epd"].map(|data| {
        folder.json(format!("tune net {data} --width 16 --rounds 1 --hold-out 0.5 --out {data}.net"));
        std::fs::read(folder.path(&format!("{data}.net"))).unwrap()
    });
    assert!(from_moves == from_lines);
}

#[test]
fn a_tuning_of_keys_is_reported_and_is_a_machine() {
    let folder = Folder::copy_of(STORED);
    let command = "tune keys --machine machine.toml --vary search.history_bonus=40 --compare chip.killers=true \
                   --rate 0.5 --nodes 2000 --games 16 --seed 2 --out tuned.toml";
    let report = folder.json(command);
    assert_eq!([&report["resumed_games"], &report["keys"][0]["after"]], [16, 106]);
    let tuned = folder.json("machines tuned.toml");
    assert_eq!(tuned["machine"]["search"]["history_bonus"], report["keys"][0]["after"]);
    folder.write("tuned.toml", folder.read("tuned.toml").replace("0.1.1", "0.0.9"));
    assert_eq!(folder.json(command), report);
    folder.assert_spared(command.replace("games 16", "games 32"), "tuned.toml", "Plywire 0.0.9 began");
}
