//! Self-play, extraction and the tuners, as a user runs them.

use std::collections::HashSet;
use std::sync::LazyLock;

use crate::common::{Folder, START};

const SELFPLAY: &str = "selfplay --move-positions 300 --set host.hash_mb=1";
const EXTRACT: &str = "extract games.pgn --out out.epd";
const ONE_ROUND: &str = "--machine chiptest --rounds 1 --out w.toml";

/// A folder that holds forty games of self-play, as `games.pgn`.
fn with_games() -> Folder {
    static GAMES: LazyLock<String> = LazyLock::new(|| {
        let folder = Folder::new();
        folder.json(format!("{SELFPLAY} --games 40 --out games.pgn"));
        folder.read("games.pgn")
    });
    let folder = Folder::new();
    folder.write("games.pgn", &*GAMES);
    folder
}

/// A drawn game of 44 plies without a check or a capture to make, in which no position comes twice.
fn quiet_game() -> String {
    let pawns = "a3 a6 b3 b6 c3 c6 d3 d6 e3 e6 f3 f6 g3 g6 h3 h6";
    let pieces = "Ra2 Ra7 Rb2 Rb7 Rc2 Rc7 Rd2 Rd7 Re2 Re7 Rf2 Rf7 Rg2 Rg7 Rhh2 Rhh7";
    format!(
        "[Result \"1/2-1/2\"]\n\n{pawns} {pieces} Kd2 Kd7 Kc2 Kc7 Kb2 Kb7 Ka2 Ka7 Ka1 Ka8 Qd2 Qd7 1/2-1/2\n\n"
    )
}

fn position_lines(folder: &Folder, name: &str) -> Vec<String> {
    folder.read(name).lines().filter(|line| !line.starts_with('#')).map(String::from).collect()
}

#[test]
fn selfplay_resumes_from_any_cut_to_the_same_file() {
    let folder = Folder::new();
    for name in ["games.pgn", "positions.epd"] {
        let play =
            |threads| folder.json(format!("{SELFPLAY} --games 5 --out {name} --concurrency {threads}"));
        play(1);
        let whole = folder.read(name);
        folder.write(name, &whole[..whole.len() / 2]);
        assert!((1..5).contains(&play(3)["resumed_games"].as_u64().unwrap()));
        assert_eq!(folder.read(name), whole);
    }
}

#[test]
fn selfplay_leaves_other_files_alone() {
    let folder = with_games();
    let line = format!("{SELFPLAY} --games 50 --seed 2 --out games.pgn");
    for contents in ["my own notes\n", &folder.read("games.pgn")] {
        folder.write("games.pgn", contents);
        folder.assert_refused(&line, &["cannot resume", "self-play"]);
        assert_eq!(folder.read("games.pgn"), contents);
    }
}

#[test]
fn selfplay_straight_to_positions_selects_what_extract_does() {
    let folder = with_games();
    folder.json(format!("{SELFPLAY} --games 40 --out direct.epd"));
    let tally = folder.json("extract games.pgn --out extracted.epd");
    assert_eq!([&tally["games"], &tally["skipped"]], [40, 0]);
    let [direct, extracted] = ["direct.epd", "extracted.epd"].map(|name| position_lines(&folder, name));
    assert_ne!(direct, extracted, "extract shuffles");
    assert_eq!(HashSet::<_>::from_iter(direct), HashSet::from_iter(extracted));
}

#[test]
fn extract_applies_each_filter() {
    let folder = Folder::new();
    let unfinished = quiet_game().replace("1/2-1/2", "*");
    let others = "1. e4 e5 1-0\n\n1. d4 {Black loses on time} 1-0\n\n";
    folder.write("games.pgn", [&quiet_game(), others, &unfinished, &quiet_game()].concat());
    let tally = folder.json(EXTRACT);
    let counts = ["games", "short_games", "unfinished_games", "forfeited_games", "positions", "duplicates"];
    assert_eq!(counts.map(|name| &tally[name]), [5, 1, 1, 1, 10, 10]);
    // Plies 10 to 33 remain: the opening and the last ten are left out.
    assert_eq!(folder.json(format!("{EXTRACT} --per-game 99"))["positions"], 24);
    assert_eq!(folder.json(format!("{EXTRACT} --per-game 99 --last-ply 20"))["positions"], 11);
    assert!(position_lines(&folder, "out.epd").iter().all(|line| line.contains(" [0.5]; game ")));
    folder.assert_refused(format!("{EXTRACT} --short-game 44"), &["no position"]);
}

#[test]
fn extract_leaves_out_checks_and_plays_out_captures() {
    let folder = Folder::new();
    folder.write("games.pgn", "1. e4 d5 2. Bb5+ c6 3. Nf3 cxb5 0-1\n");
    folder.json(format!("{EXTRACT} --short-game 0 --first-ply 3 --end-plies 0 --last-ply 5"));
    let lines = position_lines(&folder, "out.epd");
    // In the position with Black to move, White's bishop is taken.
    let white_bishops = lines.iter().map(|line| line.split(' ').next().unwrap().matches('B').count());
    assert_eq!((lines.len(), white_bishops.min()), (2, Some(1)), "{lines:?}");
}

#[test]
fn a_game_with_an_illegal_move_is_skipped_and_counted_with_its_line() {
    let folder = Folder::new();
    folder.write("games.pgn", quiet_game() + "1. e4 e5 2. Ke3 1-0\n");
    assert_eq!(folder.json(EXTRACT)["skipped"], 1);
    let warnings = String::from_utf8(folder.plywire(EXTRACT).output().unwrap().stderr).unwrap();
    assert!(warnings.contains("line 5") && warnings.contains("Ke3"), "{warnings}");
}

#[test]
fn each_tuner_reports_plots_and_writes_weights_that_a_machine_loads() {
    let folder = with_games();
    folder.json(EXTRACT);
    for (tuner, measure) in [
        ("masters games.pgn --games 6", "agreement"),
        ("masters games.pgn --games 6 --values-depth 2", "error_cp"),
        ("climb games.pgn --games 3 --depth 1 --weight knight_centre", "agreement"),
        ("outcomes out.epd", "mean_squared_error"),
    ] {
        let tune = |more| (folder.json(format!("tune {tuner} {ONE_ROUND} {more}")), folder.read("w.toml"));
        let (report, weights) = tune("");
        assert_eq!(report["measure"], measure);
        assert_eq!(report["before"], report["rounds"][0]["held_out"]);
        assert_eq!(report["after"], report["rounds"][1]["held_out"]);
        assert!(folder.read("w.svg").contains("held out"));
        folder.json("analyse --depth 2 --set evaluation.weights=w.toml");
        assert_eq!(tune("--concurrency 3"), (report, weights));
    }
}

#[test]
fn shares_decide_how_much_each_file_counts() {
    let folder = with_games();
    folder.json(EXTRACT);
    folder.write("swapped.epd", folder.read("out.epd").replace("[1.0]", "[0-1]").replace("[0.0]", "[1-0]"));
    let [mostly_true, even, mostly_swapped] = ["3,1", "1,1", "1,3"].map(|shares| {
        let line = format!("tune outcomes out.epd swapped.epd --shares {shares} --scale 400 {ONE_ROUND}");
        folder.json(line)["rounds"][0]["training"].as_f64().unwrap()
    });
    assert!(mostly_true < even && (mostly_true.midpoint(mostly_swapped) - even).abs() < 1e-9);
}

#[test]
fn useless_data_is_refused_and_the_old_weights_stay() {
    let folder = Folder::new();
    folder.write("w.toml", "old");
    for (tuner, data, message) in [
        ("outcomes", String::new(), "holds no positions"),
        ("outcomes", format!("{START}\n"), "has no result"),
        ("outcomes", format!("{START} [0.5]\n").repeat(100), "the same result"),
        ("outcomes", format!("{START} [1.0]\n{START} [0.0]\n").repeat(100), "singular"),
        ("masters", quiet_game(), "no game has a winner"),
        ("masters", quiet_game().replace("1/2-1/2", "1-0"), "too small"),
    ] {
        folder.write("data", data);
        folder.assert_refused(format!("tune {tuner} data --out w.toml"), &[message]);
    }
    assert_eq!(folder.read("w.toml"), "old");
}

#[test]
fn mistaken_arguments_are_refused_before_the_work() {
    let folder = with_games();
    for (line, message) in [
        ("climb --machine chiptest --out w.toml --weight rook_opn", "did you mean `rook_open`"),
        ("climb --machine chiptest --out w.toml --weight rook_open", "evaluation.files off"),
        ("masters --out games.pgn", "also an input"),
        ("masters --out no/w.toml", "does not exist"),
        ("masters --out w.toml --from best", "material, starting"),
        ("outcomes --out w.toml --shares 1,2", "2 shares"),
    ] {
        folder.assert_refused(format!("tune {line} games.pgn"), &[message]);
    }
}
