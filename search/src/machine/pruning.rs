//! The keys of the pruning ideas, which [`chipsim::pruning`] declares.

use chipsim::pruning::{Idea, Margin, Margins};

use super::Key;

pub(super) fn chip_keys() -> Vec<Key> {
    let key = |&idea: &Idea| {
        Key::new::<bool>(
            format!("chip.{}", idea.declaration().chip_key),
            (idea.declaration().on_chip, ""),
            (),
            move |machine| machine.chip_ideas[idea],
            move |machine, is_on| machine.chip_ideas[idea] = is_on,
        )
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
    };
    Margins::ALL.iter().map(key).collect()
}
