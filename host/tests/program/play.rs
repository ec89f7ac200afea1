//! `play` with piped moves, and `analyse` as a player reads it. `tests/python/test_play.py` plays at a terminal.

use std::fs::File;

use serde_json::{Value, json};

use crate::common::Folder;

const QUICK: &str = "--machine chiptest --depth 2";
/// An unfinished game in format 1, which every later version must resume.
const ADJOURNED: &str = r#"[Event "Casual game"]
[Site "?"]
[Date "2026.12.31"]
[Round "-"]
[White "Plywire (chiptest chip.plies=1)"]
[Black "Jürgen"]
[Result "*"]
[PlywireBook "true"]
[PlywireColour "black"]
[PlywireElo "900"]
[PlywireMachine "chiptest"]
[PlywirePlayFormat "1"]
[PlywireSeed "5"]
[PlywireSettings "'chip.plies=1'"]
[PlywireThought "30.000"]
[Termination "unterminated"]
[TimeControl "3600+3"]

1. e4 {[%clk 0:59:00.000]} 1... c5 {[%clk 0:41:00.900]} 2. Nf3 {[%clk 0:58:00.000]} *
"#;

/// What a game with these lines of input shows, and how it was left.
#[track_caller]
fn play(folder: &Folder, flags: &str, input: &str) -> (String, Value) {
    let input = File::open(folder.write("input", input)).unwrap();
    let output = folder.plywire(format!("play --json {flags}")).stdin(input).output().unwrap();
    let shown = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{shown}");
    (shown, serde_json::from_slice(&output.stdout).unwrap())
}

#[test]
fn a_game_ends_in_every_way() {
    for (flags, input, result, ending) in [
        ("--fen '6k1/5ppp/8/8/8/8/8/R3K3 w'", "ra8", "1-0", "checkmate"),
        ("--moves f3 e5 g4 --colour white --no-book", "", "0-1", "checkmate"),
        ("--fen '7k/8/8/6Q1/8/8/8/4K3 w'", "Qg6", "1/2-1/2", "stalemate"),
        ("--fen '7k/P7/8/8/8/8/8/4K3 w'", "a8\nknight", "1/2-1/2", "insufficient material"),
        ("--fen '7k/8/8/8/8/8/8/R3K3 w - - 99 80'", "Ra2", "1/2-1/2", "fifty-move rule"),
        ("--moves Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1", "Ng8", "1/2-1/2", "repetition"),
        ("--fen '7k/8/8/8/8/8/8/R3K3 w'", "draw", "1/2-1/2", "agreement"),
        ("", "draw\nresign", "0-1", "resignation"),
        ("--tc 0.000000001", "e4", "0-1", "on time"),
    ] {
        let folder = Folder::new();
        let (_, game) = play(&folder, &format!("{QUICK} {flags} --pgn game"), input);
        assert!(
            game["result"] == result && game["ending"].as_str().unwrap().contains(ending),
            "{flags}: {game}"
        );
        assert!(folder.read("game").trim_end().ends_with(result));
    }
}

#[test]
fn piped_moves_get_the_same_replies_however_they_were_saved() {
    let folder = Folder::new();
    let (_, clean) = play(&folder, QUICK, "Nf3\ng3\nBg2\n");
    let (shown, rough) = play(&folder, QUICK, "\u{feff}1. nf3\r\n\r\nhnit\r\nKe2\r\ng2-g3\r\nF1G2");
    assert_eq!((&rough["moves"], clean["moves"].as_array().unwrap().len()), (&clean["moves"], 6));
    assert!(
        shown.contains("Did you mean `hint`?") && shown.contains("your own pawn stands on e2"),
        "{shown}"
    );
    assert_eq!([&clean["pgn"], &rough["pgn"]], ["plywire-1.pgn", "plywire-2.pgn"]);
    assert_eq!(play(&folder, QUICK, "undo\nquit\ne4").1["pgn"], Value::Null);
}

#[test]
fn a_hint_is_at_full_strength_and_moves_nothing() {
    let flags = "--machine chiptest --elo 470 --depth 4 --fen 'kbK5/pp6/1P6/8/8/8/8/R7 w'";
    let (shown, game) = play(&Folder::new(), flags, "hint");
    assert!(shown.contains("Hint: 1. Ra6") && shown.contains("mate in 2 for White"), "{shown}");
    assert_eq!(game["moves"], json!([]));
}

#[test]
fn a_stored_game_resumes_on_its_own_terms() {
    for stored in [ADJOURNED.to_owned(), format!("\u{feff}{}", ADJOURNED.replace('\n', "\r\n"))] {
        let folder = Folder::new();
        folder.write("game", stored);
        let (shown, game) = play(&folder, "--pgn game", "d6");
        for phrase in
            ["You play Black against chiptest chip.plies=1, at Elo 900", "You  40:30", "58:00 simulated"]
        {
            assert!(shown.contains(phrase), "{shown}");
        }
        assert_eq!(game["moves"].as_array().unwrap().len(), 5);
        assert_eq!(folder.read("game").matches("Jürgen").count(), 1);
    }
}

#[test]
fn no_saved_game_is_overwritten() {
    let folder = Folder::new();
    folder.write("game", ADJOURNED);
    for flag in ["--machine belle", "--colour white", "--elo 1000", "--tc 60", "--set chip.plies=2"] {
        folder.assert_spared(format!("play --pgn game {flag}"), "game", flag.split(' ').next().unwrap());
    }
    folder.assert_spared("play --pgn game --moves d4", "game", "began from another");
    for (contents, cause) in [
        ("1. e4 e5 *", "--from"),
        ("Dear diary,", "left alone"),
        (&ADJOURNED.replace("Nf3", "Nf4"), "Nf4 is not legal"),
        (&ADJOURNED.replace("Format \"1", "Format \"2"), "format 2"),
    ] {
        folder.write("other", contents);
        folder.assert_spared("play --pgn other", "other", cause);
    }

    // An edited game stays, and so does a finished one.
    let edited = ADJOURNED.replace("2. Nf3", "(1... e5 $1) 2. Nf3");
    folder.write("game", &edited);
    play(&folder, "--pgn game", "resign");
    let two = folder.read("game");
    assert!(play(&folder, &format!("{QUICK} --pgn game"), "e4").0.contains("a new one follows"));
    assert!(two.starts_with(&edited) && folder.read("game").starts_with(&two));
    assert_eq!(folder.json("inspect game")["games"].as_array().unwrap().len(), 3);
}

#[test]
fn a_move_of_a_game_can_be_analysed_or_played_from() {
    let folder = Folder::new();
    folder.write("games", "1. d4 d4 *\n\n1. f3 e5 2. g4 a6 3. h3 *\n");
    let shown = folder.text(format!("analyse {QUICK} --pgn games --game 2 --move 2..."));
    let expected = "best move  Qh4#\nscore      mate in 1 for Black, at depth 2\nline       2... Qh4#\nplayed     2... a6\n\nHost ";
    assert!(shown.starts_with(expected) && shown.lines().count() == 6, "{shown}");
    let (_, game) = play(&folder, &format!("{QUICK} --from games --game 2 --move 2b"), "Qh4");
    assert_eq!([&game["colour"], &game["result"]], ["black", "0-1"]);
    for (flags, cause) in [("", "line 1"), ("--game 3", "holds 2"), ("--game 2 --move 4", "from 1 to 3b")] {
        folder.assert_refused(format!("analyse {QUICK} --pgn games {flags}"), &[cause]);
    }
}

#[test]
fn analyse_gives_several_lines_and_the_counters_when_asked() {
    let (folder, command) = (Folder::new(), format!("analyse {QUICK} --moves f3 e5 g4 --multipv 3"));
    let result = folder.json(&command)["results"][0].take();
    let lines = result["lines"].as_array().unwrap();
    assert_eq!((lines.len(), &lines[0]["line"], &lines[0]["score_mate"]), (3, &result["line"], &json!(1)));
    assert!(lines[1]["score_cp"].as_i64().unwrap() >= lines[2]["score_cp"].as_i64().unwrap());
    assert_eq!(folder.text(&command).matches("2... ").count(), 3);
    assert!(folder.text(command + " --counters").contains("chip cycles per position"));
}
