//! The output that the README and the docs print is the program's.
//!
//! An example is an indented block that begins with `$ ` and a command. Under it stand some lines of the output, in
//! runs with `...` between them. To refresh them: `SNAPSHOTS=overwrite cargo test --test program manual::`.

use std::fs::{self, File};
use std::path::PathBuf;

use crate::common::Folder;

const INDENT: &str = "    ";
const GAP: &str = "...";

/// What `plywire ...` or `printf '...' | plywire ...` prints in an empty folder, with its warnings first.
fn output_of(command: &str) -> String {
    let folder = Folder::new();
    let (pipe, arguments) = command.split_once("plywire").expect("an example runs plywire");
    let input = shlex::split(pipe).unwrap().get(1).map(|text| text.replace("\\n", "\n"));
    let input = File::open(folder.write("input", input.unwrap_or_default())).unwrap();
    let output = folder.plywire(arguments).stdin(input).output().unwrap();
    assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8([output.stderr, output.stdout].concat()).unwrap()
}

/// The output's own lines for those that are shown. Each run begins at the line that begins most like its first.
fn excerpt<'a>(output: &'a str, shown: &[&'a str]) -> Vec<&'a str> {
    let (lines, mut next): (Vec<_>, _) = (output.lines().collect(), 0);
    let runs = shown.split(|&line| line == GAP).map(|run| {
        let Some(first) = run.first() else { return Vec::new() };
        let likeness = |&at: &usize| lines[at].chars().zip(first.chars()).take_while(|(a, b)| a == b).count();
        let start = (next..lines.len()).rev().max_by_key(likeness).unwrap_or(next);
        next = (start + run.len()).min(lines.len());
        // A wall figure further down may widen a column, so spacing alone is no change.
        let is_same = |one: &str, other: &str| one.split_whitespace().eq(other.split_whitespace());
        let pairs = lines[start..next].iter().zip(run);
        pairs.map(|(&line, &old)| if is_same(line, old) { old } else { line }).collect()
    });
    runs.collect::<Vec<Vec<_>>>().join(&GAP)
}

/// A paragraph of a page, with the program's output in it if it is an example.
fn refreshed(paragraph: &str) -> Option<String> {
    let mut lines = paragraph.lines().map(|line| line.strip_prefix(INDENT));
    let command = lines.next()??.strip_prefix("$ ")?;
    let (shown, output) = (lines.collect::<Option<Vec<_>>>()?, output_of(command));
    let lines: String = excerpt(&output, &shown).iter().map(|line| format!("\n{INDENT}{line}")).collect();
    Some(format!("{INDENT}$ {command}{lines}{}", if paragraph.ends_with('\n') { "\n" } else { "" }))
}

#[test]
fn every_example_shows_what_the_program_prints() {
    let docs = fs::read_dir("../docs").unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let mut examples = 0;
    for path in pages.chain([PathBuf::from("../README.md")]) {
        let page = fs::read_to_string(&path).unwrap();
        let paragraphs = page.split("\n\n").map(|paragraph| {
            refreshed(paragraph).inspect(|_| examples += 1).unwrap_or_else(|| paragraph.to_owned())
        });
        let page = paragraphs.collect::<Vec<_>>().join("\n\n");
        snapbox::assert_data_eq!(page, snapbox::Data::read_from(&path, None).raw());
    }
    assert!(examples >= 3, "only {examples} examples were found");
}

#[test]
fn an_excerpt_follows_the_output() {
    let output = "title\nrate 20\nunit\nrate 30\ncycles 9\nend";
    let shown = ["rate 10", "units", GAP, "cycles 8"];
    assert_eq!(excerpt(output, &shown), ["rate 20", "unit", GAP, "cycles 9"]);
}
