//! `UCI_Elo` and `Seed`.

use std::collections::HashSet;

use shakmaty::Position;

use super::gui::{Answer, Gui, field};
use crate::common::{MIDDLEGAME, START};

const FIVE_MINUTES: &str = "wtime 300000 btime 300000";

fn partner(rating: &str) -> Gui {
    let mut gui = Gui::new();
    gui.set("Hash", "1").set("UCI_LimitStrength", "true").set("UCI_Elo", rating);
    gui
}

/// A new game of the engine against itself, for at most so many plies.
fn play(gui: &mut Gui, fen: &str, plies: usize) -> Vec<Answer> {
    let mut answers = Vec::new();
    gui.send("ucinewgame").setup(fen, "");
    while answers.len() < plies && !gui.position.is_game_over() {
        answers.push(gui.go(FIVE_MINUTES));
        gui.setup(fen, &moves(&answers));
    }
    answers
}

fn moves(answers: &[Answer]) -> String {
    answers.iter().map(|answer| answer.best.as_str()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_rating_counts_only_while_the_strength_is_limited() {
    let mut gui = partner("1000");
    assert!(gui.go("nodes 20000").last("nodes") < Some(1_000));
    assert!(gui.set("UCI_LimitStrength", "false").go("nodes 20000").last("nodes") > Some(19_000));
}

#[test]
fn a_lower_rating_sees_less_on_the_same_clock_whatever_the_threads() {
    let positions = [("1000", "1"), ("1800", "1"), ("1800", "2"), ("2400", "2")].map(|(rating, threads)| {
        partner(rating).set("Threads", threads).set("Seed", "1").go(FIVE_MINUTES).last("nodes")
    });
    assert!(positions[0] < positions[1] && positions[2] < positions[3], "{positions:?}");
    assert_eq!(positions[1], positions[2]);
}

#[test]
fn late_moves_get_the_positions_of_early_ones() {
    let answers = play(partner("1600").set("Seed", "1"), MIDDLEGAME, 40);
    let positions = |moves: &[Answer]| moves.iter().filter_map(|answer| answer.last("nodes")).sum::<i64>();
    assert!(2 * positions(&answers[30..]) > positions(&answers[..10]));
    assert!(answers.iter().all(|answer| answer.last("depth") > Some(0)));
}

#[test]
fn games_differ_and_the_announced_seed_repeats_one() {
    let mut gui = partner("1000");
    let games = [(); 5].map(|()| play(&mut gui, START, 6));
    assert!(games.iter().map(|game| moves(game)).collect::<HashSet<_>>().len() > 2);
    let messages = games[0][0].messages();
    let seed = messages.lines().find_map(|line| line.strip_prefix("the Seed of this game is ")).unwrap();
    assert_eq!(moves(&play(gui.set("Seed", seed), START, 6)), moves(&games[0]));
}

#[test]
fn it_errs_with_several_lines_too_and_shows_them_in_their_true_order() {
    let mut gui = partner("470");
    gui.set("MultiPV", "2").opening("e2e4 e7e5");
    let mut choices = HashSet::new();
    for seed in 1..=8 {
        let lines =
            gui.set("Seed", &seed.to_string()).send("ucinewgame").send("go depth 1").until("bestmove");
        let scores: Vec<i64> = lines.iter().filter_map(|line| field(line, "cp")).collect();
        assert!(scores.len() == 2 && scores[0] >= scores[1], "{lines:#?}");
        choices.insert(lines.last().unwrap().split(' ').nth(1).unwrap().to_owned());
    }
    assert!(choices.len() > 2, "{choices:?}");
}

#[test]
fn a_weak_player_leaves_the_book_early() {
    let is_from_book = |rating| {
        let answer = partner(rating).set("OwnBook", "true").opening("e2e4 e7e5 g1f3 b8c6").go(FIVE_MINUTES);
        answer.messages().contains("book move")
    };
    assert_eq!(["1200", "2000"].map(is_from_book), [false, true]);
}

#[test]
fn the_weakest_player_mates_with_a_queen() {
    let mut gui = partner("470");
    play(gui.set("Seed", "1"), "8/8/8/3k4/8/8/8/KQ6 w - - 0 1", 40);
    assert!(gui.position.is_checkmate());
}
