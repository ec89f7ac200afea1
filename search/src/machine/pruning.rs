//! The keys of the pruning ideas, which [`chipsim::pruning`] declares.

use chipsim::pruning::{Idea, Margin, Margins};

use super::Key;
use super::key::StaticEvaluation::Reads;
use super::need::Need::{self, Any, Fitted, Holds, On};
use super::need::{CHIP_PLIES, JOBS, STEPPED_LMR};

/// What a chip and a host need for an idea, beside its switch.
fn needs(idea: Idea) -> [&'static [Need]; 2] {
    const CHIP_PASSES: Need = Holds("`chip.plies` of at least `search.margins.null_move_depth`", |machine| {
        machine.chip.plies as i32 >= machine.pruning.margins.null_move_depth
    });
    const CHIP_REDUCES: Need =
        Holds("`chip.plies` of at least `search.margins.reduction_depth`", |machine| {
            machine.chip.plies as i32 >= machine.pruning.margins.reduction_depth
        });
    match idea {
        Idea::NullMove => [&[JOBS, CHIP_PASSES], &[]],
        Idea::LateMoveReductions => [&[JOBS, CHIP_REDUCES], &[]],
        Idea::QuietChecks => [
            &[CHIP_PLIES, Any(&[On("chip.futility"), On("chip.late_move_pruning")])],
            &[Any(&[On("search.futility"), On("search.late_move_pruning"), On("search.history_pruning")])],
        ],
        Idea::SkipBounds => [
            &[CHIP_PLIES, Any(&[On("chip.futility"), On("chip.exchange_pruning")])],
            &[Any(&[On("search.futility"), On("search.exchange_pruning")])],
        ],
        _ => [&[JOBS], &[]],
    }
}

/// A margin needs one of the ideas that it serves, on either side. The keys are made once, so little is leaked.
fn margin_needs(margin: &Margin) -> &'static [Need] {
    let sides = margin.serves.iter().flat_map(|&idea| {
        let host = match idea {
            // Graded reductions have terms of their own.
            Idea::LateMoveReductions => STEPPED_LMR,
            _ => On(format!("search.{}", idea.declaration().host_key).leak()),
        };
        [host, Fitted(format!("chip.{}", idea.declaration().chip_key).leak())]
    });
    vec![Any(sides.collect::<Vec<_>>().leak())].leak()
}

pub(super) fn chip_keys() -> Vec<Key> {
    let key = |&idea: &Idea| {
        Key::new::<bool>(
            format!("chip.{}", idea.declaration().chip_key),
            (idea.declaration().on_chip, ""),
            (),
            move |machine| machine.chip_ideas[idea],
            move |machine, is_on| machine.chip_ideas[idea] = is_on,
        )
        .needs(needs(idea)[0])
    };
    Idea::ALL.iter().map(key).collect()
}

pub(super) fn host_keys() -> Vec<Key> {
    let key = |&idea: &Idea| {
        Key::new::<bool>(
            format!("search.{}", idea.declaration().host_key),
            (idea.declaration().on_host, ""),
            (),
            move |machine| machine.pruning.on[idea],
            move |machine, is_on| machine.pruning.on[idea] = is_on,
        )
        .needs(needs(idea)[1])
        // A chip evaluates for any skipping. The host does so for an exchange only where it needs a bound.
        .evaluation((idea.declaration().reads_evaluation || idea == Idea::SkipBounds).then_some(Reads))
    };
    Idea::ALL.iter().map(key).collect()
}

pub(super) fn margin_keys() -> Vec<Key> {
    let key = |margin: &'static Margin| {
        Key::new::<i32>(
            format!("search.margins.{}", margin.name),
            (margin.about, margin.unit),
            margin.range.clone(),
            |machine| (margin.get)(&machine.pruning.margins),
            |machine, value| (margin.set)(&mut machine.pruning.margins, value),
        )
        .needs(margin_needs(margin))
    };
    Margins::ALL.iter().map(key).collect()
}
