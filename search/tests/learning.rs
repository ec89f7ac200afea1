//! What host and chip learn from a search, and the techniques that build on it.

mod common;

use chipsim::Depth;
use common::*;
use search::{Limits, Outcome};

fn positions(settings: &str) -> u64 {
    (0..6).map(|seed| search(settings, &random_game(seed), 8).statistics.positions()).sum()
}

#[test]
fn each_key_changes_the_search_and_all_together_shrink_it() {
    let size = |settings: &str| search(settings, &game(MIDDLEGAME), 11).statistics.positions();
    let whole = size(&format!("{SELECTIVE} {GRADED}"));
    for setting in GRADED.split_whitespace() {
        assert_ne!(size(&format!("{SELECTIVE} {}", GRADED.replace(setting, ""))), whole, "{setting}");
    }
    assert!(positions(&format!("{SELECTIVE} {GRADED}")) < positions(SELECTIVE));
}

#[test]
fn what_the_history_learns_changes_no_score() {
    let learning = "search.history=true search.learning.threats=true search.learning.captures=true \
        search.learning.other_cutoffs=50 search.learning.fail_lows=50";
    for seed in 0..6 {
        let score =
            |more| search(&format!("{PLAIN} chip.plies=1 {more}"), &random_game(seed), 4).best().score;
        assert_eq!(score(learning), score(""), "{seed}");
    }
}

#[test]
fn a_forgotten_search_leaves_no_lesson() {
    let mut searcher = searcher(&format!("{SELECTIVE} {GRADED}"));
    let mut again = |forgets: bool| {
        if forgets {
            searcher.forget_searches();
        }
        run(&mut searcher, &game(MIDDLEGAME), &Limits::depth(Depth(7)))
    };
    let first = again(true);
    assert_ne!(again(false), first);
    assert_eq!(again(true), first);
}

#[test]
fn no_correction_and_no_skipped_move_hides_a_mate() {
    let settings = format!("{SELECTIVE} {GRADED}");
    let smothered = search(&settings, &game("rq2r2k/pp4pp/8/6N1/2Q5/8/PP3PPP/5K2 w - - 0 1"), 12);
    assert_eq!(smothered.best().mate_in(), Some(4));
}

#[test]
fn a_move_without_a_rival_takes_most_of_the_search() {
    let share = |outcome: Outcome| outcome.best_move_share;
    let free_queen = game("rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w KQkq - 0 3");
    let [clear, open] = [free_queen, game(MIDDLEGAME)].map(|game| share(search(SELECTIVE, &game, 9)));
    assert!(clear > 0.8 && clear <= 1.0 && open < clear, "{clear} {open}");
}
