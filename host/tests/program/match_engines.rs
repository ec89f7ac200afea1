//! Matches against other programs, which may do anything.
#![cfg(unix)]

use crate::common::{Folder, PLYWIRE, START};
use serde_json::{Value, json};

const MOCK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/mock-engine.sh");
const MATE_IN_ONE: &str = "6k1/5ppp/8/8/8/8/8/R3K3 w - -";

/// A program as the side of a match, quoted for a command line.
fn side(words: &[&str]) -> String {
    let side = format!("uci:{}", shlex::try_join(words.iter().copied()).unwrap());
    shlex::try_quote(&side).unwrap().into_owned()
}

/// An engine that answers `go` by running a shell command, and writes what it hears to `log`.
fn mock(on_go: &str) -> String {
    side(&["sh", MOCK, on_go, "log"])
}

/// A match from one position, with `engine` as the first side.
fn against(folder: &Folder, engine: &str, fen: &str, more: &str) -> Value {
    folder.write("one.epd", fen);
    folder
        .json(format!("match --first {engine} --second chiptest --second-depth 1 --openings one.epd {more}"))
}

#[test]
fn an_engine_that_misbehaves_forfeits_each_game_and_the_match_goes_on() {
    for (on_go, cause, reason) in [
        ("exit 3", "crash", "exit status: 3"),
        ("echo bestmove e2e5", "illegal_move", "played `e2e5` in"),
        ("echo bestmove", "illegal_move", "played `` in"),
        ("echo bestmove 0000", "illegal_move", "played `0000` in"),
    ] {
        let report = against(&Folder::new(), &mock(on_go), START, "--games 2 --first-depth 1");
        assert_eq!([&report["losses"], &report["first"]["forfeits"][cause]], [2, 2], "{on_go}");
        assert_eq!(report["second"]["forfeits"][cause], 0);
        assert!(report["forfeits"][1]["reason"].as_str().unwrap().contains(reason), "{report}");
    }
}

#[test]
fn an_engine_that_never_moves_hangs_whether_it_is_silent_or_not() {
    for on_go in ["exec sleep 600", "exec yes info nodes 1"] {
        let report = against(&Folder::new(), &mock(on_go), START, "--games 1 --first-tc 0.01");
        assert_eq!(report["endings"], json!({"hang": 1}), "{on_go}");
    }
}

#[test]
fn a_late_move_loses_on_time_unless_the_margin_covers_it() {
    for (limit, seconds) in [("--first-tc", 0.02), ("--first-seconds", 0.2)] {
        let slow = mock(&format!("sleep {seconds}; echo bestmove a1a8"));
        for (margin, result) in [("", "losses"), ("--time-margin 60", "wins")] {
            let limits = format!("--games 1 {limit} 0.01 {margin}");
            assert_eq!(against(&Folder::new(), &slow, MATE_IN_ONE, &limits)[result], 1, "{limits}");
        }
    }
}

#[test]
fn a_side_that_cannot_mate_does_not_win_on_time_even_once_the_game_is_stored() {
    let (folder, slow) = (Folder::new(), mock("sleep 0.05; echo bestmove b2b3"));
    let play = |fen, more| against(&folder, &slow, fen, &format!("--games 1 --first-tc 0.01 {more}"));
    let [played, stored] = [(); 2].map(|()| play("8/8/8/3k4/8/8/1R6/1K6 w - -", "--pgn games"));
    assert_eq!((&played["draws"], &played["forfeits"][0]["side"]), (&json!(1), &json!("first")));
    assert_eq!(stored, played);
    assert_eq!(play("8/7p/8/3k4/8/8/1R6/1K6 w - -", "")["losses"], 1);
}

#[test]
fn the_last_exact_score_is_the_moves_and_a_field_after_the_line_is_no_move() {
    let folder = Folder::new();
    let claims = "echo info depth 2 score cp 50 pv a1a8 ebf 1.5; echo info depth 3 score cp 2000 upperbound; \
                  echo bestmove a1a8";
    let report = against(&folder, &mock(claims), MATE_IN_ONE, "--games 1 --first-depth 3 --pgn games");
    assert_eq!([&report["first"]["lines"], &report["first"]["illegal_lines"]], [1, 0]);
    assert!(folder.read("games").contains("Ra8# {+0.50/2}"));
}

#[test]
fn a_mate_in_a_comment_counts_plies() {
    for (moves, comment) in [(3, "{+M5/1}"), (-2, "{-M4/1}")] {
        let folder = Folder::new();
        let engine = mock(&format!("echo info depth 1 score mate {moves}; echo bestmove a1a8"));
        against(&folder, &engine, MATE_IN_ONE, "--games 1 --first-depth 1 --pgn games");
        assert!(folder.read("games").contains(comment));
    }
}

#[test]
fn plywire_is_known_by_the_machine_that_its_options_choose() {
    let (folder, engine) = (Folder::new(), side(&[PLYWIRE]));
    for games in [1, 2] {
        let flags =
            format!("--first-set Machine=belle --second chiptest --depth 1 --games {games} --pgn games");
        let report = folder.json(format!("match --first {engine} {flags}"));
        assert_eq!(report["first"]["engine"], concat!("Plywire ", env!("CARGO_PKG_VERSION"), " (belle)"));
    }
}

#[test]
fn the_games_of_two_engines_are_never_pooled() {
    let (folder, script) = (Folder::new(), std::fs::read_to_string(MOCK).unwrap());
    let build = |name| folder.write("rival", script.replace("${3:-}", &format!("id name {name}")));
    let games =
        |more| format!("match --first 'uci:sh rival exit' --second chiptest --depth 1 --games {more}");
    build("Rival 1");
    assert_eq!(folder.json(games("1 --pgn games"))["first"]["engine"], "Rival 1");
    assert_eq!(folder.json(games("2 --pgn games"))["games"], 2);
    folder.write("one", folder.json(games("4 --shard 1/2")).to_string());
    build("Rival 2");
    folder.write("two", folder.json(games("4 --shard 2/2")).to_string());
    for command in [games("2 --pgn games"), games("4 --pgn games"), "merge one two".into()] {
        folder.assert_refused(command, &["Rival 1", "Rival 2"]);
    }
    // This one has another name each time that it starts.
    build("Rival $$");
    folder.assert_refused(games("2"), &["played the earlier games"]);
}

#[test]
fn an_engines_complaints_are_shown_once() {
    let engine =
        mock("echo info string all is well; echo info string ERROR: no network; echo no tea >&2; exit");
    let line = format!("match --first {engine} --first-set 'Skill Level=0' --depth 1 --games 2");
    let said = String::from_utf8(Folder::new().plywire(line).output().unwrap().stderr).unwrap();
    let mut complaints: Vec<_> = said.lines().filter_map(|line| line.split(" says: ").nth(1)).collect();
    complaints.sort_unstable();
    assert_eq!(complaints, ["ERROR: no network", "level 0 is for children", "no tea"]);
}

#[test]
fn chess960_rights_are_sent_by_their_files() {
    let folder = Folder::new();
    let engine = side(&["sh", MOCK, "exit", "log", "option name UCI_Chess960 type check default false"]);
    against(&folder, &engine, "rk5r/8/8/8/8/8/8/RK5R w KQkq -", "--games 1 --first-depth 1");
    assert!(folder.read("log").contains("UCI_Chess960 value true\n"));
    assert!(folder.read("log").contains("position fen rk5r/8/8/8/8/8/8/RK5R w HAha - 0 1\n"));
}

#[test]
fn illegal_lines_and_unproven_mates_are_counted() {
    let claims = "echo info score cp 9 pv a1a8 g8h8; echo info score mate 1 pv a1a7; \
                  echo info score mate 2 lowerbound pv a1a7; echo info depth 3 score mate 1 nodes 40 pv a1a8; \
                  echo bestmove a1a8";
    let report = against(&Folder::new(), &mock(claims), MATE_IN_ONE, "--games 1 --first-depth 3");
    let counts = ["lines", "illegal_lines", "announced_mates", "unproven_mates", "positions", "depths"];
    assert_eq!(counts.map(|count| report["first"][count].as_u64().unwrap()), [4, 1, 2, 1, 40, 3]);
    assert!(report["first"]["first_fault"].as_str().unwrap().contains("`a1a8 g8h8`"));
    assert_eq!(report["wins"], 1);
}

#[test]
fn an_engine_is_told_its_options_the_game_and_its_limits() {
    let folder = Folder::new();
    let more = "--games 1 --first-set 'skill level=7' --first-tc 40/5+0.5 --first-nodes 99";
    against(&folder, &mock("exit"), "1. e4 e5 2. Nf3 Nf6 3. Be2 Be7 4. O-O O-O *", more);
    let expected = [
        "uci",
        "setoption name OwnBook value false",
        "setoption name Skill Level value 7",
        "ucinewgame",
        "isready",
        "position startpos moves e2e4 e7e5 g1f3 g8f6 f1e2 f8e7 e1g1 e8g8",
        "go wtime 5000 btime 5000 winc 500 binc 500 movestogo 40 nodes 99",
    ];
    assert_eq!(folder.read("log").lines().collect::<Vec<_>>(), expected);
}

#[test]
fn a_machine_plays_the_same_games_through_uci() {
    let folder = Folder::new();
    folder.write("960.epd", "rk5r/pppp1ppp/8/8/8/8/PPP1PPPP/RK5R w HAha -");
    let rest = "--second chiptest --depth 3 --games 2 --openings 960.epd";
    let [inside, outside] = ["deep-thought", &side(&[PLYWIRE, "--machine", "deep-thought"])]
        .map(|first| folder.json(format!("match --first {first} {rest}")));
    assert_eq!(inside["second"], outside["second"]);
    assert_eq!(inside["first"]["positions"], outside["first"]["positions"]);
    assert_eq!(outside["forfeits"], json!([]));
}

#[test]
fn a_side_that_cannot_play_is_refused() {
    let engine = mock("");
    for (first, causes) in [
        ("uci:no-such-engine".into(), &["cannot start `no-such-engine`"][..]),
        ("uci:true".into(), &["does not speak UCI"]),
        (format!("{engine} --first-set Skil=1"), &["no option `Skil`", "Skill Level"]),
        (format!("{engine} --first-set 'OwnBook=1\nquit'"), &["NAME=VALUE"]),
        (format!("{engine} --first-set 'Skill Level=10'"), &["from 0 to 9"]),
        (format!("{engine} --clock simulated"), &["no simulated clock"]),
    ] {
        Folder::new().assert_refused(format!("match --first {first}"), causes);
    }
}
