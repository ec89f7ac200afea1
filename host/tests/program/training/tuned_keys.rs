//! `tune keys`, as a user runs it.

use crate::common::Folder;

const TUNE: &str = "tune keys --set host.hash_mb=1 --out tuned.toml";
const SHALLOW: &str = "tune keys --set host.hash_mb=1 --machine cray-blitz --depth 1";

#[test]
fn a_key_moves_towards_the_side_that_wins() {
    let folder = Folder::new();
    // On the simulated clock, a chip that takes longer over each position sees less.
    let slow = "--machine chiptest --set chip.cycles.decide=2100 --vary chip.cycles.decide=2000";
    let tuned = &folder.json(format!("{TUNE} {slow} --seconds 0.03 --games 16 --rate 0.05"))["keys"][0];
    assert!(tuned["after"].as_i64() < Some(1800) && tuned["before"] == 2100, "{tuned}");
    assert_eq!(folder.json("machines tuned.toml")["machine"]["chip"]["cycles"]["decide"], tuned["after"]);
}

#[test]
fn an_idea_is_credited_with_its_own_wins_alone() {
    let ideas = "--compare chip.cycles.decide=2000,chip.cycles.make=2000 --compare search.retrograde=true";
    let report = Folder::new().json(format!("{TUNE} --machine chiptest --seconds 0.02 --games 32 {ideas}"));
    let [speed, nothing] = [0, 1].map(|idea| report["ideas"][idea]["elo_low"].as_f64().unwrap());
    assert!(speed > 100.0 && nothing < 0.0, "{report}");
}

#[test]
fn it_resumes_to_the_same_file_on_any_number_of_threads() {
    let (folder, vary) = (Folder::new(), format!("{SHALLOW} --vary search.margins.capture_gain=140"));
    let run = |more| {
        folder.json(format!("{vary} --set search.futility=true --compare search.killers=false {more}"))
    };
    run("--games 32 --out whole.toml --concurrency 1");
    assert_eq!(run("--games 1 --out parts.toml --concurrency 2")["games"], 16);
    assert_eq!(run("--games 32 --out parts.toml --concurrency 2")["resumed_games"], 16);
    let whole = folder.read("whole.toml");
    assert_eq!(folder.read("parts.toml"), whole);
    assert!(!whole.contains("# values 150\n"), "the key has not moved");
    folder.assert_refused(format!("{vary} --games 48 --out whole.toml"), &["other settings"]);
    assert_eq!(folder.read("whole.toml"), whole);
}

#[test]
fn what_cannot_be_tuned_is_named() {
    let folder = Folder::new();
    folder.assert_refused(format!("{TUNE} --vary chip.plies=1"), &["--nodes"]);
    folder.write("mine.toml", "base = \"modern\"\n");
    for (vary, phrase) in [
        ("search.lmr=1", "no whole number"),
        ("quiet_gain=5", "search.margins.quiet_gain"),
        ("chip.plies", "KEY=STEP"),
        ("chip.plies=0", "at least 0.5"),
        ("chip.plies=1,chip.plies=2", "twice"),
        ("chip.plies=1 --compare chip.plies=2", "twice"),
        ("chip.plies=1", "cannot resume"),
    ] {
        folder.assert_refused(format!("{SHALLOW} --games 16 --out mine.toml --vary {vary}"), &[phrase]);
    }
}
