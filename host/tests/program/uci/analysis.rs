//! What an analyst reads in the `info` lines.

use std::time::{Duration, Instant};

use super::gui::{Answer, Gui, field};
use crate::common::{MIDDLEGAME, text};

fn chances(answer: &Answer) -> Option<Vec<u32>> {
    let (_, rest) = answer.lines.iter().rfind(|line| line.contains(" score "))?.split_once(" wdl ")?;
    rest.split(' ').take(3).map(|word| word.parse().ok()).collect()
}

#[test]
fn chances_come_when_asked_and_are_the_movers() {
    let mut gui = Gui::new();
    assert_eq!(chances(&gui.go("depth 3")), None);
    gui.set("UCI_ShowWDL", "true");
    assert_eq!(chances(&gui.go("depth 3")).unwrap().iter().sum::<u32>(), 1000);
    assert!(chances(&gui.opening("e2e4 e7e5 d1g4 d7d5 g4g7 f8g7").go("depth 3")).unwrap()[2] > 900);
    assert_eq!(chances(&gui.setup("k7/P7/K7/8/8/8/8/8 b - - 0 1", "").go("depth 3")), Some(vec![0, 1000, 0]));
}

#[test]
fn chances_yield_to_the_rules() {
    let mut gui = Gui::new();
    gui.set("UCI_ShowWDL", "true");
    let blocked = "rk2n1rn/8/p1p1p1p1/PpPpPpPp/1P1P1P1P/8/8/RK2N1RN w - - 99 90";
    for fen in [blocked, super::rules::PERPETUAL, "7k/8/8/8/8/8/8/KNN5 w - - 0 1"] {
        assert_eq!(chances(&gui.setup(fen, "").go("depth 13")), Some(vec![0, 1000, 0]), "{fen}");
    }
    let bare_king = gui.setup("7k/8/8/7P/7P/7P/3B4/K7 b - - 95 90", "").go("depth 1");
    assert_eq!(chances(&bare_king).unwrap()[0], 0);
}

#[test]
fn bench_counts_the_nodes_of_the_command() {
    let args = ["--machine", "chiptest", "--set", "search.bench_depth=2"];
    let printed = text(&[&["bench"], &args[..]].concat());
    let said = Gui::with(&args).send("bench").until(" nps").concat();
    let nodes = said.split_once(" nodes ").unwrap().0;
    assert!(printed.contains(&format!("\n{nodes} nodes ")), "{said}");
}

#[test]
fn a_search_names_its_root_moves_only_once_it_is_a_few_seconds_old() {
    let (mut gui, started) = (Gui::new(), Instant::now());
    let lines = gui.setup(MIDDLEGAME, "").send("go infinite").until("currmove");
    assert!(started.elapsed() >= Duration::from_secs(3));
    assert!(field(lines.last().unwrap(), "currmovenumber") >= Some(1), "{lines:#?}");
    gui.send("stop").answer();
}

#[test]
fn a_search_that_is_cut_short_marks_a_bound_and_has_a_move_to_ponder_on() {
    let mut gui = Gui::with(&["--set", "search.aspiration_margin=1", "--set", "host.hash_mb=1"]);
    let answers: Vec<Answer> = (4..24)
        .map(|step| gui.send("ucinewgame").setup(MIDDLEGAME, "").go(&format!("nodes {}", 1000 * step)))
        .collect();
    assert!(answers.iter().all(|answer| answer.lines.last().unwrap().contains(" ponder ")));
    assert!(answers.iter().flat_map(|answer| &answer.lines).any(|line| line.contains(" lowerbound ")));
}

#[test]
fn a_drawn_ending_is_scored_as_one_by_search_and_by_eval() {
    let mut gui = Gui::new();
    assert_eq!(gui.setup("8/8/4k3/8/8/3K4/3NN3/8 w - - 0 1", "").go("depth 6").last("cp"), Some(0));
    assert!(gui.ask("eval").ends_with("the host scores this ending 0"));
}
