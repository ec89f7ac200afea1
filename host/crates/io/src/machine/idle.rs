//! Keys that are set or varied, and cannot act.

use std::collections::HashMap;
use std::fmt;
use std::path::Path;

use anyhow::{Result, bail};
use chipsim::evaluation::Tables;
use search::weights::Weights;
use search::{EvaluationKind, Machine, Trial};

use super::Description;
use crate::{output, weights};

/// A key that cannot act, and what it lacks.
#[derive(Clone, Debug, PartialEq)]
pub struct IdleKey {
    pub name: String,
    lack: String,
}

impl fmt::Display for IdleKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` cannot act here: it needs {}", self.name, self.lack)
    }
}

/// The refusal to vary some keys.
#[derive(Debug, thiserror::Error)]
#[error("{}; so varying it would show nothing", .0.iter().map(IdleKey::to_string).collect::<Vec<_>>().join("; "))]
pub struct IdleKeys(pub Vec<IdleKey>);

/// Refuses to vary keys that can act on none of a trial's machines.
pub fn refuse_idle<'a>(
    keys: impl IntoIterator<Item = &'a str>,
    machines: impl IntoIterator<Item = Machine>,
    trial: Trial,
) -> Result<()> {
    let idle = idle_keys(keys, machines, trial);
    if !idle.is_empty() {
        bail!(IdleKeys(idle));
    }
    Ok(())
}

impl Description {
    /// The keys that the user has changed, and that can act on none of the machines made from this one.
    pub fn idle_keys(&self, trial: Trial, machines: impl IntoIterator<Item = Machine>) -> Vec<IdleKey> {
        idle_keys(self.changed_keys.iter().map(String::as_str), machines, trial)
    }

    /// Warns of [`Description::idle_keys`].
    pub fn warn(&self, trial: Trial, machines: impl IntoIterator<Item = Machine>) {
        for key in self.idle_keys(trial, machines) {
            output::note(format_args!("warning: {}: {key}", self.name));
        }
    }
}

fn idle_keys<'a>(
    keys: impl IntoIterator<Item = &'a str>,
    machines: impl IntoIterator<Item = Machine>,
    trial: Trial,
) -> Vec<IdleKey> {
    // Each key stays here, with what it lacks on the first machine, until it acts on one.
    let mut idle: Vec<_> = keys.into_iter().flat_map(Machine::key).map(|key| (key, None)).collect();
    let (mut machines, mut known_tables) = (machines.into_iter(), HashMap::new());
    while !idle.is_empty()
        && let Some(machine) = machines.next()
    {
        let tables =
            known_tables.entry(machine.evaluation.weights.clone()).or_insert_with(|| tables(&machine));
        idle.retain_mut(|(key, first_lack)| {
            let lack = key.lack(&machine, tables.as_ref()).or_else(|| key.lack_in(trial, &machine));
            lack.map(|lack| first_lack.get_or_insert(lack)).is_some()
        });
    }
    idle.into_iter().filter_map(|(key, lack)| Some(IdleKey { name: key.name.clone(), lack: lack? })).collect()
}

/// A pipe can be read only once, and a bad file is reported by whoever needs it.
fn tables(Machine { evaluation: keys, .. }: &Machine) -> Option<Tables> {
    let name = Some(&keys.weights).filter(|_| keys.kind == EvaluationKind::Linear)?;
    let from_file = || Path::new(name).is_file().then(|| weights::load_linear(name).ok())?;
    Some(Weights::built_in(name).or_else(from_file)?.tables())
}
