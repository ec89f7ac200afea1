//! A disk that fills up in mid-run costs no earlier result.

#![cfg(unix)]

use std::fs;
use std::process::Command;

use crate::common::{Folder, PLYWIRE, json};

const SELFPLAY: [&str; 5] = ["selfplay", "--machine", "chiptest", "--move-positions", "100"];

/// Runs a command that must fail because no file may grow past about 4 kB.
fn run_out_of_room(args: &[&str]) {
    let script = "trap '' XFSZ; ulimit -f 8; exec \"$@\"";
    let output = Command::new("sh").args(["-c", script, "sh", PLYWIRE]).args(args).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{args:?}: {message}");
    assert!(message.contains("error: cannot"), "{args:?}: {message}");
}

#[test]
fn a_file_that_grows_keeps_whole_games_and_resumes() {
    let quick_match = ["match", "--first", "chiptest", "--second", "chiptest", "--depth", "1"];
    for (command, flag) in [(&SELFPLAY[..], "--out"), (&quick_match, "--pgn")] {
        let folder = Folder::new();
        let (cut, whole) = (folder.path("cut.pgn"), folder.path("whole.pgn"));
        let into = |path| [command, &["--games", "16", flag, path]].concat();
        run_out_of_room(&into(&cut));
        let games = json(&["inspect", &cut])["games"].as_array().unwrap().clone();
        assert!(!games.is_empty() && games.iter().all(|game| game["result"] != "*"));
        json(&into(&cut));
        json(&into(&whole));
        assert_eq!(folder.read("cut.pgn"), folder.read("whole.pgn"));
    }
}

#[test]
fn a_file_that_is_replaced_stays_as_it_was() {
    let folder = Folder::new();
    let (games, out) = (folder.path("games.pgn"), folder.write("out", "earlier"));
    json(&[&SELFPLAY[..], &["--games", "16", "--out", &games]].concat());
    for args in [
        &["extract", &games, "--per-game", "99", "--out", &out][..],
        &["trace", "--machine", "chiptest", "--depth", "5", "--timeline", &out],
        &["trace", "--machine", "chiptest", "--depth", "3", "--vcd", &out],
        &["trace", "--machine", "chiptest", "--depth", "2", "--html", &out],
    ] {
        run_out_of_room(args);
        assert_eq!(folder.read("out"), "earlier");
        assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2);
    }
}
