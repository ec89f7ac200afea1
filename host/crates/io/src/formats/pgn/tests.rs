use proptest::prelude::*;

use super::*;
use crate::formats::text::Lines;
use crate::formats::{Entry, epd, fen, moves};

fn entries(text: &str) -> Vec<Entry<Game>> {
    Reader::new(Lines::from_text("games", text)).map(Result::unwrap).collect()
}

/// Each game's moves, or why it was skipped.
fn summary(text: &str) -> Vec<String> {
    let line =
        |game: Game| game.plies().map(|(position, played)| moves::uci(&position, played)).collect::<Vec<_>>();
    entries(text)
        .into_iter()
        .map(|entry| entry.map_or_else(|skip| skip.to_string(), |game| line(game).join(" ")))
        .collect()
}

#[test]
fn notes_and_spellings_leave_the_main_line_alone() {
    for text in [
        "1. e4!? ± {a ) here [%clk 0:01:00]} (1. d4 d5 (1... f5 $2 1-0)) 1. ... c6$1 ; rest\n2. d4 +- *",
        "% escape\n# remark\n[Event \"x\"]\n\n\n[Site \"y\"]\n1.e4 1....c6 N 2.d4*",
        "1. e4 c6 (1... e5 {open} 2. f4 $13}) 2. d4 *",
        "e2-e4 c7c6 {two\n\n[lines]} Pd4",
        "[Event \"x\"]\n0. e4 c6\n1. d4 *",
        "1 e4 1… c6 2\n. d4 ½–½\n-----\n",
    ] {
        assert_eq!(summary(text), ["e2e4 c7c6 d2d4"], "{text}");
    }
}

#[test]
fn a_game_ends_at_its_result_or_the_next_tags() {
    assert_eq!(
        summary("e4 1-0 d4 0-1\n[Round \"3\"]\nc4\n[Round \"4\"] f4"),
        ["e2e4", "d2d4", "c2c4", "f2f4"]
    );
}

#[test]
fn a_double_forfeit_is_castling_unless_it_ends_the_game() {
    let opening = "[Result \"0-0\"]\n1. Nf3 Nf6 2. g3 g6 3. Bg2 Bg7";
    for (rest, last) in
        [("0-0", "f8g7"), ("4. 0-0 0-0", "e1g1"), ("4. 0-0 0-0 0-0", "e8g8"), ("4. 0-0 *", "e1g1")]
    {
        let games = summary(&format!("{opening} {rest}\n[Event \"b\"]\n1. d4 *"));
        assert!(games[0].ends_with(last) && games[1] == "d2d4", "{rest}: {games:?}");
    }
}

#[test]
fn tags_are_written_in_the_standards_order() {
    let names = ["WhiteElo", "Result", "Black", "White", "Clock", "Round", "Date", "Site", "Event"];
    let start = fen::parse("1rk4r/8/8/8/8/8/8/1RK4R w HBhb - 0 1").unwrap();
    let game = Game { tags: names.map(|name| (name.into(), "?".into())).into(), start, ..Game::default() };
    let tags = entries(&write(&game, &[])).remove(0).unwrap().tags;
    let order: Vec<_> = tags.iter().map(|(name, _)| name.as_str()).collect();
    assert_eq!(order.join(" "), "Event Site Date Round White Black Result Clock FEN SetUp Variant WhiteElo");
}

#[test]
fn a_list_of_openings_is_not_one_game() {
    assert_eq!(summary("1. e4 e5\n1. d4\n1. ... d5\n"), ["e2e4 e7e5", "d2d4 d7d5"]);
}

#[test]
fn a_fault_costs_one_game_and_names_its_line() {
    for (fault, reason) in [
        ("1. e4 Sf6 *", "line 2: `Sf6` is not a move"),
        ("1. e4 {lost brace *", "line 2: a comment is never closed"),
        ("1. e4 (1. d4 *", "line 2: a variation is never closed"),
        ("1. e4 {a {b} e5} *", "line 2: `}` closes no comment"),
        ("1. e4 ) e5 *", "line 2: `)` closes no variation"),
        ("1. e4 f5 2. Qh5 -- *", "line 2: a null move is played in check"),
        ("[Variant \"Atomic\"] 1. e4 *", "line 1: `Atomic` is another game than chess"),
        ("[FEN \"8/8/8/8/8/8/8/K7 w\"] *", "line 1: impossible position: a king is missing"),
        (&"(".repeat(1001), "line 2: variations nest deeper than the limit of 1000"),
        (&"Nf3 Nf6 Ng1 Ng8 ".repeat(5001), "line 2: the game is longer than the limit of 20000 plies"),
    ] {
        assert_eq!(summary(&format!("[Event \"a\"]\n{fault}\n[Event \"b\"]\n1. d4 *")), [reason, "d2d4"]);
    }
}

#[test]
fn a_title_costs_no_game() {
    for games in ["[Event \"a\"]\n1. d4 *", "1. d4 *", "1.d4 *"] {
        assert_eq!(summary(&format!("My games (2024)\n\n{games}")), ["line 1: `My` is not a move", "d2d4"]);
    }
}

#[test]
fn play_ends_at_a_null_move_and_the_line_goes_on() {
    let game = entries("1. e4 Z0 2. d4 *").remove(0).unwrap();
    assert_eq!((game.moves.len(), game.after_null_move.len()), (1, 2));
    assert_eq!(fen::write(&game.end), "rnbqkbnr/pppppppp/8/8/3PP3/8/PPP2PPP/RNBQKBNR b KQkq - 0 2");
}

#[test]
fn tags_are_read_with_or_without_escapes() {
    let game = entries("[A \"Cup \\\"]\n[B \"the \"big\" one\"] [C \"a\\\"]b\\\\\"]\n*").remove(0).unwrap();
    assert_eq!(["A", "B", "C"].map(|name| game.tag(name).unwrap()), ["Cup \\", "the \"big\" one", "a\"]b\\"]);
}

#[test]
fn a_tag_may_lack_its_quotes_or_hold_a_line_end() {
    for value in ["A B", "'A B'", "\"A B", "A B\"", "\"A B\r\"", "\"A\r\nB\"", "\"A B\"\r"] {
        let games = entries(&format!("[Event {value}]\n[Site {value}]\n1. e4\n").repeat(2));
        let tags: Vec<_> = games.into_iter().flat_map(|game| game.unwrap().tags).map(|tag| tag.1).collect();
        assert_eq!(tags, ["A B"; 4], "{value}");
    }
    assert_eq!(summary("1. e4\n[Better d4]\ne5 *"), ["line 2: a tag is not `[Name \"value\"]`"]);
}

#[test]
fn a_tag_that_comes_again_may_start_the_next_record() {
    let [one, other] = ["w", "b"].map(|turn| format!("[FEN \"k7/8/8/8/8/8/8/K7 {turn}\"]\n"));
    for (text, records) in [
        (format!("{one}\n{one}"), 2),
        (format!("{one}{other}"), 2),
        (format!("{one}{one}\n[Round 1]"), 1),
        ("[Round 1]\n\n[Site a]\n[Round 2]".into(), 2),
    ] {
        assert_eq!(summary(&text), vec![""; records], "{text}");
    }
}

#[test]
fn only_a_result_that_play_gave_is_earned() {
    let earned = |text: String| entries(&text).remove(0).unwrap().earned_outcome().is_some();
    let forfeits = "Time forfeit|Abandoned|Rules infraction|Crash won on time|Crash won - game abandoned|\
        Game drawn by timeout vs insufficient material|stalled connection|illegal move|+0.1/5 1s, Black disconnects";
    let played = "Normal|adjudication|Crash won by checkmate|Draw by stalemate|White resigns";
    for (causes, is_earned) in [(forfeits, false), (played, true)] {
        for cause in causes.split('|') {
            let games = [format!("[Termination \"{cause}\"] e4 1-0"), format!("e4 {{{cause}}} 1-0")];
            for game in games.into_iter().chain([format!("e4 1-0 {{{cause}}}")]) {
                assert_eq!(earned(format!("[White \"Crash\"] {game}")), is_earned, "{game}");
            }
        }
    }
    let others =
        ["e4 {just on time} e5 1-0", "[Result \"1-0\"] e4 *", "[Result \"1-0\"] e4 0-1", "f3 e5 g4 Qh4 1-0"];
    assert_eq!(others.map(String::from).map(earned), [true, true, false, false]);
}

#[test]
fn variations_give_their_sound_moves() {
    let text = "1. e4 e5 (1... c5 2. c3 (2. Nf3 -- 3. d4) d5 1-0) (1... f6? 2. d4 g5 $4 3. Qh6 a6) 2. d3 (2. f4!?) *";
    let steps = entries(text).remove(0).unwrap().variations().into_iter().map(|step| {
        step.map_or("!".into(), |(plies, position, played)| {
            format!("{plies}{}", moves::uci(&position, played))
        })
    });
    assert_eq!(steps.collect::<Vec<_>>().join(" "), "1c7c5 2c2c3 2g1f3 3d7d5 2d2d4 ! 2f2f4");
}

proptest! {
    #[test]
    fn a_written_game_reads_back(
        start in prop::sample::select(&["r3k2r/1P6/8/8/8/8/6p1/R3K2R b KQkq - 4 9", "1rk4r/8/8/8/8/8/8/1RK4R w HBhb - 0 1"]),
        choices in prop::collection::vec(any::<usize>(), 0..60),
        remark in "[ -~]{0,20}",
    ) {
        let start = fen::parse(start).unwrap();
        let tags = vec![("Event".to_owned(), remark.clone())];
        let mut game = Game { tags, ..Game::from(start) };
        for choice in choices {
            let legal = game.end.legal_moves();
            let Some(index) = choice.checked_rem(legal.len()) else { break };
            game.end.play_unchecked(legal[index]);
            game.moves.push(legal[index]);
        }
        let read = entries(&write(&game, &vec![remark.clone(); 3])).remove(0).unwrap();
        prop_assert_eq!(read.tag("Event"), Some(remark.as_str()));
        prop_assert_eq!((read.moves, read.end), (game.moves, game.end));
    }

    #[test]
    fn any_text_is_read_or_skipped(text in r#"([\[\]{}()"“”\\;$*.…½ \n-]|e4|bm |1|O|é|♘|FEN|4k3/8/8/8/8/8/8/4K3 w - - ){0,40}"#) {
        let last_line = text.lines().count();
        let records = epd::read(Lines::from_text("suite", &text)).filter_map(|entry| entry.unwrap().err());
        for skipped in entries(&text).into_iter().filter_map(Result::err).chain(records) {
            prop_assert!((1..=last_line).contains(&skipped.line));
        }
    }
}
