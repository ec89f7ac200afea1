//! Making a network and playing with it, as a user does.

use std::fs;
use std::sync::LazyLock;

use crate::common::{Folder, assert_refused, json, plywire};
use serde_json::Value;

fn selfplay(out: &str, games: &str) -> Value {
    let fast =
        ["--machine", "baseline", "--write", "scores", "--move-positions", "100", "--set", "host.hash_mb=1"];
    json(&[&["selfplay", "--out", out, "--games", games], &fast[..]].concat())
}

static SCORES: LazyLock<String> = LazyLock::new(|| {
    let folder = Folder::new();
    selfplay(&folder.path("scores.epd"), "120");
    folder.read("scores.epd")
});

fn training<'a>(data: &'a str, out: &'a str, more: &[&'a str]) -> Vec<&'a str> {
    [&["tune", "net", data, "--out", out, "--rounds", "3", "--batch", "64", "--hold-out", "0.3"], more]
        .concat()
}

fn evaluation(settings: &[&str]) -> (Value, Value) {
    let sets = settings.iter().flat_map(|setting| ["--set", setting]);
    let run = json(&["bench", "--depth", "1"].into_iter().chain(sets).collect::<Vec<_>>());
    let keys = &run["machine"]["evaluation"];
    assert_eq!(run["cycles"]["multiply"] != 0, keys["kind"] == "net");
    (keys["kind"].clone(), keys["weights"].clone())
}

#[test]
fn scores_resume_from_a_cut_and_are_counted() {
    let folder = Folder::new();
    let tally = selfplay(&folder.write("scores.epd", &SCORES[..SCORES.len() - 9000]), "120");
    assert_eq!(folder.read("scores.epd"), *SCORES);
    assert_eq!(tally["positions"], SCORES.lines().filter(|line| line.contains("; ce ")).count());
}

#[test]
fn moves_take_a_few_bytes_a_position_resume_and_train_the_same_network() {
    let folder = Folder::new();
    let play = |out: &str, games: &str| {
        json(&[
            "selfplay",
            "--machine",
            "baseline",
            "--out",
            out,
            "--games",
            games,
            "--write",
            "moves",
            "--move-positions",
            "100",
            "--set",
            "host.hash_mb=1",
        ])
    };
    let (moves, scores) = (folder.path("games.txt"), folder.write("scores.epd", &*SCORES));
    let positions = SCORES.lines().filter(|line| line.contains("; ce ")).count();
    assert_eq!(play(&moves, "120")["positions"], positions);
    let whole = folder.read("games.txt");
    assert!(whole.len() < 8 * positions && whole.contains(" at 100 positions a move\n"));
    for cut in [whole.len() - 3, whole.len() - 200] {
        assert_eq!(play(&folder.write("games.txt", &whole[..cut]), "120")["positions"], positions);
        assert_eq!(folder.read("games.txt"), whole);
    }
    play(&folder.write("short.txt", &whole[..150]), "1");
    assert!(whole.starts_with(&folder.read("short.txt")));

    let [from_moves, from_scores] = [(moves, "moves.net"), (scores, "scores.net")].map(|(data, out)| {
        json(&training(&data, &folder.path(out), &["--width", "16"]));
        fs::read(folder.path(out)).unwrap()
    });
    assert!(from_moves == from_scores);
    let foreseen = folder.path("foreseen.net");
    json(&training(&folder.path("games.txt"), &foreseen, &["--width", "16", "--foresight", "0.8"]));
    assert!(fs::read(&foreseen).unwrap() != from_moves);
    let lines = folder.path("scores.epd");
    assert_refused(&training(&lines, &foreseen, &["--foresight", "0.8"]), &["scores.epd", "--write moves"]);
    let later = folder.write("later.txt", whole.replacen("format 1", "format 2", 1));
    assert_refused(&training(&later, &folder.path("later.net"), &[]), &["later.txt", "format 2"]);
}

#[test]
fn a_trained_network_learns_and_plays() {
    let folder = Folder::new();
    let (data, out) = (folder.write("scores.epd", &*SCORES), folder.path("mine.net"));
    let report = json(&training(&data, &out, &["--width", "16", "--result-share", "0"]));
    let figure = |value: &Value| value.as_f64().unwrap();
    assert!(figure(&report["after"]) < figure(&report["before"]), "{report}");
    assert!(figure(&report["rounds"][3]["training"]) < figure(&report["rounds"][0]["training"]) / 2.0);
    assert!((0.1..15.0).contains(&figure(&report["quantisation"]["mean_error_cp"])), "{report}");
    assert!(folder.read("mine.svg").contains("held out"));
    assert_eq!(evaluation(&[&format!("evaluation.weights={out}")]).0, "net");

    let wider = json(&training(
        &data,
        &folder.path("wider.net"),
        &["--from", &out, "--width", "32", "--result-share", "0"],
    ));
    assert!((figure(&wider["before"]) / figure(&report["quantisation"]["held_out"]) - 1.0).abs() < 0.01);
    assert_refused(
        &training(&data, &out, &["--from", &folder.path("wider.net"), "--width", "16"]),
        &["cannot start"],
    );
}

#[test]
fn neither_threads_nor_an_interruption_change_the_network() {
    let folder = Folder::new();
    let (data, whole, broken) =
        (folder.write("scores.epd", &*SCORES), folder.path("whole.net"), folder.path("broken.net"));
    let expected = json(&training(&data, &whole, &["--width", "16", "--concurrency", "1"]));

    // A folder in the place of the second round's file stops the run there.
    let rounds = folder.path("rounds");
    fs::create_dir_all(folder.path("rounds/round-02.net")).unwrap();
    let stopped =
        plywire(&training(&data, &broken, &["--width", "16", "--round-weights", &rounds])).output().unwrap();
    assert!(!stopped.status.success() && fs::exists(folder.path("broken.net.checkpoint")).unwrap());
    assert_refused(
        &training(&data, &broken, &["--width", "16", "--seed", "2"]),
        &["cannot resume", "other settings"],
    );

    let resumed = plywire(&training(&data, &broken, &["--width", "16", "--concurrency", "3", "--json"]))
        .output()
        .unwrap();
    assert!(!String::from_utf8_lossy(&resumed.stderr).contains("round 1"));
    assert_eq!(serde_json::from_slice::<Value>(&resumed.stdout).unwrap()["rounds"], expected["rounds"]);
    assert_eq!(fs::read(&broken).unwrap(), fs::read(&whole).unwrap());
    assert!(!fs::exists(folder.path("broken.net.checkpoint")).unwrap());
}

#[test]
fn too_little_data_and_a_wrong_width_are_refused() {
    let folder = Folder::new();
    let data = folder.write("one.epd", "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1 [1.0]; ce 90;\n");
    assert_refused(&training(&data, &folder.path("out.net"), &[]), &["too small"]);
    assert_refused(&training(&data, &folder.path("out.net"), &["--width", "20"]), &["multiple of 16"]);
}

#[test]
fn kind_and_weights_follow_each_other_unless_both_are_given() {
    assert_eq!(evaluation(&["evaluation.weights=masters"]), ("linear".into(), "masters".into()));
    assert_eq!(evaluation(&["evaluation.kind=linear"]), ("linear".into(), "outcomes".into()));
    assert_eq!(evaluation(&["evaluation.kind=net"]), ("net".into(), "foresight".into()));
    let both = ["bench", "--set", "evaluation.weights=masters", "--set", "evaluation.kind=net"];
    assert_refused(&both, &["evaluation.kind", "linear weights"]);
}

#[test]
fn a_cut_or_foreign_file_is_refused_by_name() {
    let folder = Folder::new();
    let whole = include_bytes!("../../../search/weights/selfplay.net");
    for (name, contents, cause) in
        [("cut", &whole[..9000], "cut short"), ("other.net", b"GIF89a", "no Plywire network")]
    {
        let setting = format!("evaluation.weights={}", folder.write(name, contents));
        assert_refused(&["bench", "--set", &setting], &[name, cause]);
    }
}
