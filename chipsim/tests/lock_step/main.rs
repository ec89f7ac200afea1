//! The SystemVerilog chip equals the model: in every frame that it sends, and in its state and board on every clock.
//!
//! `LOCK_STEP_CHIPS` sets how many seeded chips join the fixed ones, and `LOCK_STEP_JOBS` the jobs for each.

#[path = "../common/mod.rs"]
mod common;

mod chips;
mod frames;
mod twins;

use std::process::Command;

use chips::Specimen;
use chipsim::rtl::Design;
use twins::{Coverage, Twins};

fn number(variable: &str, default: u64) -> u64 {
    std::env::var(variable).map_or(default, |text| text.parse().expect("a whole number"))
}

fn specimens() -> impl Iterator<Item = Specimen> {
    chips::fixed().into_iter().chain((0..number("LOCK_STEP_CHIPS", 1)).map(chips::seeded))
}

fn jobs() -> u64 {
    number("LOCK_STEP_JOBS", 2000)
}

#[test]
fn the_chip_equals_the_model_on_every_clock() {
    let mut coverage = Coverage::default();
    for specimen in specimens() {
        let mut twins = Twins::new(&specimen, &specimen.design(), &mut coverage);
        if let Err(difference) = frames::exercise(&mut twins, &specimen, jobs()) {
            panic!("{difference}\n{:?}", specimen.settings);
        }
    }
    println!("{coverage:#?}");
    coverage.assert_every_state();
    coverage.assert_every_event();
}

#[test]
fn the_sources_pass_lint_with_every_warning_on() {
    for specimen in specimens() {
        let (folder, Design { top, files }) = (tempfile::tempdir().unwrap(), specimen.design());
        files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
        let mut lint = Command::new("verilator");
        lint.args(["--lint-only", "-Wall", "--assert", "--top-module", top]).current_dir(&folder);
        let output = lint.args(files.iter().map(|(name, _)| name)).output().expect("Verilator is installed");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
}

/// Each is a slip of one token, in a fixed chip that has the logic. Most need a rare position or cycle to show.
/// The first breaks an assertion, which must be what catches it.
#[test]
fn planted_faults_are_caught() {
    let faults = [
        (0, "generator_pkg.sv", "lowest_square(squares & RING_1)", "lowest_square(squares & RING_2)"),
        (0, "generator.sv", "cursor.lands > KNIGHT", "cursor.lands > BISHOP"),
        (0, "port.sv", "cycle >= last_cycle", "cycle > last_cycle"),
        (1, "transposition.sv", "-16'(ply)", "16'(ply)"),
        (1, "mask.sv", "NEXT_VICTIM && !enters_quiets", "NEXT_VICTIM"),
        (2, "history.sv", "!tried.count[3]", "!tried.count[2]"),
    ];
    for (number, (chip, file, right, wrong)) in faults.into_iter().enumerate() {
        let specimen = &chips::fixed()[chip];
        let mut design = specimen.design();
        let (_, text) = design.files.iter_mut().find(|(name, _)| *name == file).unwrap();
        assert_eq!(text.matches(right).count(), 1, "{right}");
        *text = text.replace(right, wrong);
        let mut coverage = Coverage::default();
        let outcome = frames::exercise(&mut Twins::new(specimen, &design, &mut coverage), specimen, jobs());
        let difference = outcome.expect_err(wrong);
        assert!(number > 0 || difference.contains("one_cell_wins"), "{difference}");
        println!("`{wrong}` shows in job {}: {}", coverage.jobs, difference.lines().next().unwrap());
    }
}
