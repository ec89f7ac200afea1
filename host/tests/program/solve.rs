//! Test suites.

use crate::common::{Folder, repeatable};
use serde_json::json;

const FORK: &str = "q3k3/8/8/3N4/8/8/7P/4K3 w - -";
const MATE_IN_TWO: &str = "7k/8/8/8/8/8/R7/1R2K3 w - -";

#[test]
fn each_kind_of_answer_is_marked() {
    let suite = format!(
        "{FORK} bm Nc7+; id \"fork\";\n{FORK} bm h3; id \"wrong\";\n{FORK} am Nc7+; id \"avoid\";\n{FORK} am h3;\n\
         {MATE_IN_TWO} dm 2; id \"mate\";\n{MATE_IN_TWO} dm 1; id \"too soon\";\n{FORK} id \"no answer\";\n"
    );
    let folder = Folder::new();
    folder.write("suite", suite);
    let marks = folder.json("solve suite --depth 4");
    assert_eq!([&marks["solved"], &marks["total"], &marks["skipped"]], [3, 6, 1]);
    assert_eq!(marks["failures"], json!(["wrong", "avoid", "too soon"]));
    assert_eq!(marks["results"][4]["score_mate"], 2);
    assert!(
        folder
            .text("solve suite --depth 4")
            .contains("failed: wrong, avoid, too soon\nsolved 3 of 6, 1 skipped")
    );
    assert_eq!(repeatable(folder.json("solve suite --depth 4 --concurrency 3")), repeatable(marks));
}

#[test]
fn the_time_to_solution_is_that_of_the_iteration_which_found_it() {
    let folder = Folder::new();
    folder.write("suite", format!("{FORK} bm Nc7+;"));
    let solve = |limit: &str| folder.json(format!("solve suite --machine chiptest {limit}"));
    let timed = solve("--seconds 0.2");
    let solution = &timed["results"][0]["solution"];
    assert!(solution["depth"].as_u64() < timed["results"][0]["depth"].as_u64());
    let just_enough = solve(&format!("--depth {}", solution["depth"]));
    assert_eq!(solution["positions"], just_enough["results"][0]["positions"]);
}

#[test]
fn any_mate_as_short_solves_a_mate_whatever_move_the_file_gives() {
    let folder = Folder::new();
    folder.write("suite", format!("{MATE_IN_TWO} bm Ke1-e2; ce +M2;"));
    let solved = |moves| folder.json(format!("solve suite --mate {moves}"))["solved"].take();
    assert_eq!(["", "2", "1"].map(solved), [1, 1, 0]);
}

#[test]
fn a_file_without_problems_is_refused() {
    let folder = Folder::new();
    for (contents, cause) in
        [("", "holds no positions"), (FORK, "line 1: there is nothing to solve"), ("1. e4 *", "not EPD")]
    {
        folder.write("suite", contents);
        folder.assert_refused("solve suite --depth 1", &[cause]);
    }
}
