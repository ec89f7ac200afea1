//! Test suites.

use crate::common::{Folder, assert_refused, json, repeatable, text};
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
    let solve = ["solve", &folder.write("suite.epd", suite), "--depth", "4"];
    let marks = json(&solve);
    assert_eq!([&marks["solved"], &marks["total"], &marks["skipped"]], [3, 6, 1]);
    assert_eq!(marks["failures"], json!(["wrong", "avoid", "too soon"]));
    assert_eq!(marks["results"][4]["score_mate"], 2);
    assert!(text(&solve).contains("failed: wrong, avoid, too soon\nsolved 3 of 6, 1 skipped"));
    assert_eq!(repeatable(json(&[&solve[..], &["--concurrency", "3"]].concat())), repeatable(marks));
}

#[test]
fn the_time_to_solution_is_that_of_the_iteration_which_found_it() {
    let folder = Folder::new();
    let suite = folder.write("suite.epd", format!("{FORK} bm Nc7+;"));
    let solve =
        |limit: &[&str]| repeatable(json(&[&["solve", &suite, "--machine", "chiptest"], limit].concat()));
    let timed = solve(&["--seconds", "0.2"]);
    let solution = &timed["results"][0]["solution"];
    assert!(solution["depth"].as_u64() < timed["results"][0]["depth"].as_u64());
    let just_enough = solve(&["--depth", &solution["depth"].to_string()]);
    assert_eq!(solution["positions"], just_enough["results"][0]["positions"]);
}

#[test]
fn any_mate_as_short_solves_a_mate_whatever_move_the_file_gives() {
    let folder = Folder::new();
    let suite = folder.write("mates.epd", format!("{MATE_IN_TWO} bm Ke1-e2; ce +M2;"));
    let solved = |mate: &[&str]| json(&[&["solve", &suite], mate].concat())["solved"].clone();
    assert_eq!([solved(&["--mate"]), solved(&["--mate", "2"]), solved(&["--mate", "1"])], [1, 1, 0]);
}

#[test]
fn a_file_without_problems_is_refused() {
    let folder = Folder::new();
    for (contents, cause) in
        [("", "holds no positions"), (FORK, "line 1: there is nothing to solve"), ("1. e4 *", "not EPD")]
    {
        assert_refused(&["solve", &folder.write("suite", contents), "--depth", "1"], &[cause]);
    }
}
