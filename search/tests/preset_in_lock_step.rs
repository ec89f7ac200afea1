//! A preset's own chip, with its weights, in the lock step of the chip's library.
//!
//! `LOCK_STEP_MACHINE` names the preset, and `LOCK_STEP_JOBS` sets its jobs.

#[path = "../../chipsim/tests/lock_step/chips.rs"]
#[expect(dead_code, reason = "the preset takes the place of the chips")]
mod chips;
#[path = "../../chipsim/tests/common/mod.rs"]
mod common;
#[path = "../../chipsim/tests/lock_step/frames.rs"]
mod frames;
#[path = "../../chipsim/tests/lock_step/twins.rs"]
#[expect(dead_code, reason = "one chip cannot enter every state")]
mod twins;

use std::env;

use chips::Specimen;
use search::Machine;
use twins::{Coverage, Twins};

#[test]
fn a_preset_s_chip_equals_the_model_on_every_clock() {
    let machine = Machine::preset(&env::var("LOCK_STEP_MACHINE").unwrap_or("fpga".into())).unwrap();
    let jobs = env::var("LOCK_STEP_JOBS").map_or(1000, |text| text.parse().expect("a whole number"));
    let (settings, evaluation) = (machine.chip_settings(), machine.evaluation.built_in().unwrap());
    let specimen = Specimen { seed: 1, settings, evaluation, is_paired: false };

    let mut coverage = Coverage::default();
    let mut twins = Twins::new(&specimen, &specimen.design(), &mut coverage);
    frames::exercise(&mut twins, &specimen, jobs).unwrap_or_else(|difference| panic!("{difference}"));
    println!("{coverage:#?}");
    coverage.assert_every_event();
}
