//! Self-play, extraction and the tuners, as a user runs them.

use std::collections::HashSet;
use std::sync::LazyLock;

use crate::common::{Folder, START, assert_refused, json, plywire};
use serde_json::Value;

const FAST: [&str; 4] = ["--move-positions", "300", "--set", "host.hash_mb=1"];

fn selfplay(out: &str, games: &str, more: &[&str]) -> Value {
    json(&[&["selfplay", "--out", out, "--games", games], &FAST[..], more].concat())
}

static GAMES: LazyLock<String> = LazyLock::new(|| {
    let folder = Folder::new();
    selfplay(&folder.path("games.pgn"), "40", &[]);
    folder.read("games.pgn")
});

/// A drawn game of 44 plies without a check or a capture to make, in which no position comes twice.
fn quiet_game() -> String {
    let pawns = "a3 a6 b3 b6 c3 c6 d3 d6 e3 e6 f3 f6 g3 g6 h3 h6";
    let pieces = "Ra2 Ra7 Rb2 Rb7 Rc2 Rc7 Rd2 Rd7 Re2 Re7 Rf2 Rf7 Rg2 Rg7 Rhh2 Rhh7";
    format!(
        "[Result \"1/2-1/2\"]\n\n{pawns} {pieces} Kd2 Kd7 Kc2 Kc7 Kb2 Kb7 Ka2 Ka7 Ka1 Ka8 Qd2 Qd7 1/2-1/2\n\n"
    )
}

fn position_lines(text: &str) -> Vec<&str> {
    text.lines().filter(|line| !line.starts_with('#')).collect()
}

#[test]
fn selfplay_resumes_from_any_cut_to_the_same_file() {
    let folder = Folder::new();
    for name in ["games.pgn", "positions.epd"] {
        let path = folder.path(name);
        selfplay(&path, "5", &["--concurrency", "1"]);
        let whole = folder.read(name);
        folder.write(name, &whole[..whole.len() / 2]);
        let resumed = selfplay(&path, "5", &["--concurrency", "3"])["resumed_games"].as_u64().unwrap();
        assert!((1..5).contains(&resumed));
        assert_eq!(folder.read(name), whole);
    }
}

#[test]
fn selfplay_leaves_other_files_alone() {
    let folder = Folder::new();
    for contents in ["my own notes\n", &GAMES] {
        let path = folder.write("games.pgn", contents);
        let args = [&["selfplay", "--out", &path, "--games", "50", "--seed", "2"], &FAST[..]].concat();
        assert_refused(&args, &["cannot resume", "self-play"]);
        assert_eq!(folder.read("games.pgn"), contents);
    }
}

#[test]
fn selfplay_straight_to_positions_selects_what_extract_does() {
    let folder = Folder::new();
    selfplay(&folder.path("direct.epd"), "40", &[]);
    let tally =
        json(&["extract", &folder.write("games.pgn", &*GAMES), "--out", &folder.path("extracted.epd")]);
    assert_eq!((&tally["games"], &tally["skipped"]), (&40.into(), &0.into()));
    let (direct, extracted) = (folder.read("direct.epd"), folder.read("extracted.epd"));
    let (direct, extracted) = (position_lines(&direct), position_lines(&extracted));
    assert_ne!(direct, extracted, "extract shuffles");
    assert_eq!(HashSet::<_>::from_iter(direct), HashSet::from_iter(extracted));
}

#[test]
fn extract_applies_each_filter() {
    let folder = Folder::new();
    let unfinished = quiet_game().replace("1/2-1/2", "*");
    let others = "1. e4 e5 1-0\n\n1. d4 {Black loses on time} 1-0\n\n";
    let games = folder.write("games.pgn", [&quiet_game(), others, &unfinished, &quiet_game()].concat());
    let extract =
        |more: &[&str]| json(&[&["extract", &games, "--out", &folder.path("out.epd")], more].concat());
    let tally = extract(&[]);
    let counts = ["games", "short_games", "unfinished_games", "forfeited_games", "positions", "duplicates"]
        .map(|name| &tally[name]);
    assert_eq!(counts, [5, 1, 1, 1, 10, 10]);
    // Plies 10 to 33 remain: the opening and the last ten are left out.
    assert_eq!(extract(&["--per-game", "99"])["positions"], 24);
    assert_eq!(extract(&["--per-game", "99", "--last-ply", "20"])["positions"], 11);
    assert!(position_lines(&folder.read("out.epd")).iter().all(|line| line.contains(" [0.5]; game ")));
    assert_refused(
        &["extract", &games, "--out", &folder.path("out.epd"), "--short-game", "44"],
        &["no position"],
    );
}

#[test]
fn extract_leaves_out_checks_and_plays_out_captures() {
    let folder = Folder::new();
    let games = folder.write("games.pgn", "1. e4 d5 2. Bb5+ c6 3. Nf3 cxb5 0-1\n");
    let filters = ["--short-game", "0", "--first-ply", "3", "--end-plies", "0", "--last-ply", "5"];
    json(&[&["extract", &games, "--out", &folder.path("out.epd")], &filters[..]].concat());
    let text = folder.read("out.epd");
    let lines = position_lines(&text);
    assert_eq!(lines.len(), 2, "{text}");
    // In the position with Black to move, White's bishop is taken.
    let white_bishops = |line: &&str| line.split(' ').next().unwrap().matches('B').count();
    assert_eq!(lines.iter().map(white_bishops).min(), Some(1), "{text}");
}

#[test]
fn a_game_with_an_illegal_move_is_skipped_and_counted_with_its_line() {
    let folder = Folder::new();
    let games = folder.write("games.pgn", format!("{}1. e4 e5 2. Ke3 1-0\n", quiet_game()));
    let args = ["extract", &games, "--out", &folder.path("out.epd")];
    assert_eq!(json(&args)["skipped"], 1);
    let warnings = String::from_utf8(plywire(&args).output().unwrap().stderr).unwrap();
    assert!(warnings.contains("line 5") && warnings.contains("Ke3"), "{warnings}");
}

#[test]
fn each_tuner_reports_plots_and_writes_weights_that_a_machine_loads() {
    let folder = Folder::new();
    let (games, positions, out) =
        (folder.write("games.pgn", &*GAMES), folder.path("p.epd"), folder.path("w.toml"));
    json(&["extract", &games, "--out", &positions]);
    let tuners: [(&[&str], &str); 4] = [
        (&["masters", &games, "--games", "6"], "agreement"),
        (&["masters", &games, "--games", "6", "--values-depth", "2"], "error_cp"),
        (&["climb", &games, "--games", "3", "--depth", "1", "--weight", "knight_centre"], "agreement"),
        (&["outcomes", &positions], "mean_squared_error"),
    ];
    for (tuner, measure) in tuners {
        let args = [&["tune"], tuner, &["--machine", "chiptest", "--rounds", "1", "--out", &out]].concat();
        let (report, weights) = (json(&args), folder.read("w.toml"));
        assert_eq!(report["measure"], measure);
        assert_eq!(report["before"], report["rounds"][0]["held_out"]);
        assert_eq!(report["after"], report["rounds"][1]["held_out"]);
        assert!(folder.read("w.svg").contains("held out"));
        json(&["analyse", "--depth", "2", "--set", &format!("evaluation.weights={out}")]);
        let again = json(&[&args[..], &["--concurrency", "3"]].concat());
        assert_eq!((again, folder.read("w.toml")), (report, weights));
    }
}

#[test]
fn shares_decide_how_much_each_file_counts() {
    let folder = Folder::new();
    json(&["extract", &folder.write("games.pgn", &*GAMES), "--out", &folder.path("true.epd")]);
    let swapped = folder.read("true.epd").replace("[1.0]", "[0-1]").replace("[0.0]", "[1-0]");
    let files = [folder.path("true.epd"), folder.write("swapped.epd", swapped)];
    let error = |shares| {
        let args =
            ["tune", "outcomes", &files[0], &files[1], "--shares", shares, "--out", &folder.path("w.toml")];
        let report =
            json(&[&args[..], &["--machine", "chiptest", "--rounds", "1", "--scale", "400"]].concat());
        report["rounds"][0]["training"].as_f64().unwrap()
    };
    let (mostly_true, even, mostly_swapped) = (error("3,1"), error("1,1"), error("1,3"));
    assert!(mostly_true < even && (mostly_true.midpoint(mostly_swapped) - even).abs() < 1e-9);
}

#[test]
fn useless_data_is_refused_and_the_old_weights_stay() {
    let folder = Folder::new();
    let out = folder.write("w.toml", "old");
    for (tuner, data, message) in [
        ("outcomes", String::new(), "holds no positions"),
        ("outcomes", format!("{START}\n"), "has no result"),
        ("outcomes", format!("{START} [0.5]\n").repeat(100), "the same result"),
        ("outcomes", format!("{START} [1.0]\n{START} [0.0]\n").repeat(100), "singular"),
        ("masters", quiet_game(), "no game has a winner"),
        ("masters", quiet_game().replace("1/2-1/2", "1-0"), "too small"),
    ] {
        assert_refused(&["tune", tuner, &folder.write("data", data), "--out", &out], &[message]);
    }
    assert_eq!(folder.read("w.toml"), "old");
}

#[test]
fn mistaken_arguments_are_refused_before_the_work() {
    let folder = Folder::new();
    let (games, out) = (folder.write("games.pgn", &*GAMES), folder.path("w.toml"));
    let climb = ["tune", "climb", &games, "--machine", "chiptest", "--out", &out, "--weight"];
    assert_refused(&[&climb[..], &["rook_opn"]].concat(), &["did you mean `rook_open`"]);
    assert_refused(&[&climb[..], &["rook_open"]].concat(), &["evaluation.files off"]);
    assert_refused(&["tune", "masters", &games, "--out", &games], &["also an input"]);
    assert_refused(&["tune", "masters", &games, "--out", &folder.path("no/w.toml")], &["does not exist"]);
    assert_refused(&["tune", "masters", &games, "--out", &out, "--from", "best"], &["material, starting"]);
    assert_refused(&["tune", "outcomes", &games, "--out", &out, "--shares", "1,2"], &["2 shares"]);
}
