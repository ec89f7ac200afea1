//! `tune keys`, as a user runs it.

use crate::common::{Folder, assert_refused, json};

const GAMES: [&str; 8] =
    ["tune", "keys", "--machine", "cray-blitz", "--set", "host.hash_mb=1", "--depth", "1"];

fn args<'a>(vary: &'a str, games: &'a str, out: &'a str) -> Vec<&'a str> {
    [&GAMES[..], &["--vary", vary, "--games", games, "--out", out]].concat()
}

#[test]
fn a_key_moves_towards_the_side_that_wins() {
    // On the simulated clock, a chip that takes longer over each position sees less.
    let (folder, key) = (Folder::new(), "chip.cycles.decide");
    let (out, vary) = (folder.path("tuned.toml"), format!("{key}=2000"));
    let slow = ["--machine", "chiptest", "--set", "chip.cycles.decide=2100", "--set", "host.hash_mb=1"];
    let games = ["--seconds", "0.03", "--games", "16", "--rate", "0.05", "--vary", &vary, "--out", &out];
    let report = json(&[&["tune", "keys"], &slow[..], &games].concat());
    let tuned = &report["keys"][0];
    assert!(tuned["after"].as_i64() < Some(1800) && tuned["before"] == 2100, "{tuned}");
    assert_eq!(json(&["machines", &out])["machine"]["chip"]["cycles"]["decide"], tuned["after"]);
}

#[test]
fn an_idea_is_credited_with_its_own_wins_alone() {
    let folder = Folder::new();
    let machine = ["tune", "keys", "--machine", "chiptest", "--set", "host.hash_mb=1", "--seconds", "0.02"];
    let ideas =
        ["--compare", "chip.cycles.decide=2000,chip.cycles.make=2000", "--compare", "search.retrograde=true"];
    let report =
        json(&[&machine[..], &ideas, &["--games", "32", "--out", &folder.path("ideas.toml")]].concat());
    let [speed, nothing] = [0, 1].map(|idea| report["ideas"][idea]["elo_low"].as_f64().unwrap());
    assert!(speed > 100.0 && nothing < 0.0, "{report}");
}

#[test]
fn it_resumes_to_the_same_file_on_any_number_of_threads() {
    let (folder, vary) = (Folder::new(), "search.margins.capture_gain=140");
    let run = |games, name, threads| {
        let more =
            ["--set", "search.futility=true", "--compare", "search.killers=false", "--concurrency", threads];
        json(&[&args(vary, games, &folder.path(name))[..], &more].concat())
    };
    run("32", "whole.toml", "1");
    assert_eq!(run("1", "parts.toml", "2")["games"], 16);
    assert_eq!(run("32", "parts.toml", "2")["resumed_games"], 16);
    let whole = folder.read("whole.toml");
    assert_eq!(folder.read("parts.toml"), whole);
    assert!(!whole.contains("# values 150\n"), "the key has not moved");
    assert_refused(&args(vary, "48", &folder.path("whole.toml")), &["other settings"]);
    assert_eq!(folder.read("whole.toml"), whole);
}

#[test]
fn what_cannot_be_tuned_is_named() {
    let folder = Folder::new();
    let out = folder.path("tuned.toml");
    for (vary, phrase) in [
        ("search.lmr=1", "no whole number"),
        ("quiet_gain=5", "search.margins.quiet_gain"),
        ("chip.plies", "KEY=STEP"),
        ("chip.plies=0", "at least 0.5"),
        ("chip.plies=1,chip.plies=2", "twice"),
    ] {
        assert_refused(&args(vary, "16", &out), &[phrase]);
    }
    assert_refused(&["tune", "keys", "--vary", "chip.plies=1", "--out", &out], &["--nodes"]);
    assert_refused(
        &[&args("chip.plies=1", "16", &out)[..], &["--compare", "chip.plies=2"]].concat(),
        &["twice"],
    );
    let mine = folder.write("mine.toml", "base = \"modern\"\n");
    assert_refused(&args("chip.plies=1", "16", &mine), &["cannot resume"]);
}
