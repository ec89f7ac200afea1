//! Whether stored work is of the same machine, whichever version stored it.

use std::collections::BTreeMap;

use chipsim::evaluation::Evaluation;
use search::{Key, Machine};
use serde_json::Value;

use super::{PRESETS, to_json};
use crate::files::Fingerprint;
use crate::formats::digest;

/// A paragraph for each preset of version 0.1.0: its name, and the keys that were not at their defaults.
const PRESETS_0_1: &str = include_str!("presets-0.1.0.txt");

/// The keys in some version's [`to_json`] that are not at their defaults. A key that a later version adds
/// leaves them as they were.
pub fn choices(machine: &Value) -> BTreeMap<&'static str, String> {
    let defaults = to_json(&Machine::default());
    let choice = |key: &'static Key| {
        let value = find(machine, key).filter(|&value| Some(value) != find(&defaults, key))?;
        Some((key.name.as_str(), value.to_string()))
    };
    Machine::keys().iter().filter_map(choice).collect()
}

/// The machine of some version's [`to_json`].
pub fn from_json(stored: &Value) -> anyhow::Result<Machine> {
    let mut machine = Machine::default();
    for key in Machine::keys() {
        if let Some(value) = find(stored, key) {
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            machine.set(&key.name, &search::Value::Text(text))?;
        }
    }
    Ok(machine)
}

/// A digest of a machine's choices and of its weights.
pub fn fingerprint(machine: &Machine, evaluation: &Evaluation) -> Fingerprint {
    let mut values = values(evaluation);
    // Tables that a later version adds are zero in earlier weights.
    values.truncate(values.iter().rposition(|&value| value != 0).map_or(0, |last| last + 1));
    let weights =
        Fingerprint::default().with("weights", digest(values.into_iter().flat_map(i16::to_le_bytes)));
    choices(&to_json(machine))
        .into_iter()
        .fold(weights, |fingerprint, (key, value)| fingerprint.with(key, value))
}

/// What version 0.1.0 knew a machine by: its choices as text, and a digest of the frames that loaded its weights.
pub fn identity_0_1(machine: &Machine, evaluation: &Evaluation) -> (String, u64) {
    const PER_FRAME: usize = 28;
    let head = |first: u64| match evaluation {
        Evaluation::Net(network) => 10 | (network.width() as u64) << 16 | first << 32,
        _ => 1 | (first / 2) << 16,
    };
    let mut values = values(evaluation);
    values.resize(values.len().next_multiple_of(PER_FRAME), 0);
    let frames = (0..).step_by(PER_FRAME).zip(values.chunks(PER_FRAME)).flat_map(|(first, values)| {
        head(first).to_le_bytes().into_iter().chain(values.iter().flat_map(|value| value.to_le_bytes()))
    });
    (format!("{:?}", choices(&to_json(machine))), digest(frames))
}

/// The machine that the same flags gave in version 0.1.0: what it shares with the nearest preset is as that
/// preset had it then. This is a guess, for a fingerprint to confirm.
pub fn as_in_0_1(machine: &Machine) -> Machine {
    let shared = |preset: &Machine| -> Vec<&Key> {
        Machine::keys().iter().filter(|key| key.get(preset) == key.get(machine)).collect()
    };
    let nearest = presets_0_1().map(|[then, now]| (then, shared(&now))).max_by_key(|(_, keys)| keys.len());
    let (then, keys) = nearest.expect("there were presets");
    let mut earlier = machine.clone();
    for key in keys {
        earlier.set(&key.name, &key.get(&then)).expect("a key takes a preset's value");
    }
    earlier
}

/// Each preset of version 0.1.0, as it was and as it is.
fn presets_0_1() -> impl Iterator<Item = [Machine; 2]> {
    let words: Vec<&str> = PRESETS_0_1.split_whitespace().collect();
    let both = |preset: &[&str]| {
        let mut then = Machine::default();
        preset[1..].iter().try_for_each(|setting| super::set(&mut then, setting).map(drop))?;
        anyhow::Ok([then, super::load(preset[0], &[])?])
    };
    let presets = words.chunk_by(|_, next| next.contains('=')).map(both);
    presets.collect::<anyhow::Result<Vec<_>>>().expect("no preset or key is ever removed").into_iter()
}

/// The machine that the same flags gave in the version whose [`to_json`] is `stored`.
pub fn as_when_stored(machine: &Machine, stored: &Value) -> Machine {
    let earlier = as_in_0_1(machine);
    if choices(&to_json(&earlier)) == choices(stored) {
        return earlier;
    }
    without_later_keys(machine, |key| find(stored, key).is_none())
}

/// A preset may set keys that came after some work was begun with it. The work goes on with those at their
/// defaults. Later keys that are not as a preset has them are the user's choice, and make another machine.
fn without_later_keys(machine: &Machine, is_later: impl Fn(&Key) -> bool) -> Machine {
    let later = || Machine::keys().iter().filter(|key| is_later(key));
    let mut presets = PRESETS.iter().filter_map(|preset| super::load(preset.name, &[]).ok());
    let mut earlier = machine.clone();
    if presets.any(|preset| later().all(|key| key.get(&preset) == key.get(machine))) {
        for key in later() {
            earlier.set(&key.name, &key.get(&Machine::default())).expect("a key takes its default");
        }
    }
    earlier
}

fn find<'a>(machine: &'a Value, key: &Key) -> Option<&'a Value> {
    key.name.split('.').try_fold(machine, |table, name| table.get(name))
}

fn values(evaluation: &Evaluation) -> Vec<i16> {
    match evaluation {
        Evaluation::Linear(tables) => tables.entries().as_flattened().to_vec(),
        Evaluation::Net(network) => network.values().collect(),
        _ => unreachable!("`weights::load` gives tables or a network"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::machine::load;

    #[test]
    fn a_later_key_is_dropped_if_a_preset_set_it_and_kept_if_the_user_did() {
        let clock = |settings: &[String]| {
            let machine = load("modern", settings).unwrap();
            without_later_keys(&machine, |key| key.name == "chip.clock_mhz").chip.clock_mhz
        };
        assert_eq!(clock(&[]), Machine::default().chip.clock_mhz);
        assert_eq!(clock(&["chip.clock_mhz=123.25".into()]), 123.25);
    }

    #[test]
    fn a_preset_goes_back_to_what_it_was_and_the_users_keys_stay() {
        for [then, now] in presets_0_1() {
            assert_eq!(to_json(&as_in_0_1(&now)), to_json(&then));
        }
        let earlier = as_in_0_1(&load("chiptest", &["host.job_us=7".into()]).unwrap());
        assert_eq!((earlier.host.position_us, earlier.host.job_us), (11.5, 7.0));
    }

    #[test]
    fn a_key_at_its_default_is_no_choice() {
        let mut machine = Machine::default();
        machine.chip.count = 3;
        assert_eq!(choices(&to_json(&machine)), [("chip.count", "3".to_owned())].into());
    }
}
