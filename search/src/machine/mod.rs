//! A machine as data.

mod chip;
mod choices;
mod file;
mod key;
mod need;
mod parameters;
mod pruning;
mod sections;
mod value;

use std::sync::LazyLock;

pub use chip::ChipKeys;
use chipsim::pruning::{Ideas, Pruning};
use chipsim::{CycleTable, Recapture};
pub use choices::{EvaluationKind, Handoff, KeepFromChip, Parallel, Research, Singular, ThinkingClock};
pub use file::{Entry, MachineFile};
pub use key::{Key, KeyError, Trial};
pub(crate) use parameters::Parameters;
use sections::UnitCycles;
pub use sections::{EvaluationKeys, GradeKeys, HostKeys, LearningKeys, LinkKeys, SearchKeys};
use strsim::damerau_levenshtein;
pub use value::Value;

/// The keys of earlier versions, which stored files still hold. Each was off at 0.
const REMOVED_KEYS: [&str; 2] = ["search.probcut_margin", "search.exchange_leeway"];

/// Host, link and chips, and how they search. The default is the plainest machine.
///
/// ```
/// use search::{Machine, Value};
///
/// // A key can be written as a field, or by the name that files and the command line use.
/// let mut machine = Machine::preset("chiptest")?;
/// machine.chip.count = 4;
/// machine.set("chip.cycles.make", &Value::Integer(2))?;
/// assert!(machine.set("chip.plies", &Value::Integer(99)).is_err());
/// # Ok::<(), search::SearchError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Machine {
    /// The chips.
    pub chip: ChipKeys,
    /// The links.
    pub link: LinkKeys,
    /// The host's hardware.
    pub host: HostKeys,
    /// The host's search.
    pub search: SearchKeys,
    /// How the host prunes and reduces.
    pub pruning: Pruning,
    /// The ideas by which the chips prune and reduce. Their margins are the host's.
    pub chip_ideas: Ideas,
    /// The terms of the host's graded reductions.
    pub grades: GradeKeys,
    /// What the host learns from its search.
    pub learning: LearningKeys,
    /// The evaluation, of host and chip alike.
    pub evaluation: EvaluationKeys,
    cycles: CycleTable,
    unit_cycles: UnitCycles,
}

impl Machine {
    /// Every key, in the order of a machine file.
    ///
    /// ```
    /// use search::Machine;
    ///
    /// let (two, six) = (Machine::preset("deep-thought")?, Machine::preset("deep-thought-6")?);
    /// let changed = Machine::keys().iter().filter(|key| key.get(&two) != key.get(&six));
    /// assert!(changed.map(|key| &key.name).eq(["chip.count"]));
    /// # Ok::<(), search::LoadError>(())
    /// ```
    pub fn keys() -> &'static [Key] {
        static KEYS: LazyLock<Vec<Key>> = LazyLock::new(|| {
            let chip = [ChipKeys::keys(), pruning::chip_keys(), chip::state_keys(), UnitCycles::keys()];
            let others = [
                LinkKeys::keys(),
                HostKeys::keys(),
                SearchKeys::keys(),
                pruning::host_keys(),
                pruning::margin_keys(),
                GradeKeys::keys(),
                LearningKeys::keys(),
                EvaluationKeys::keys(),
            ];
            chip.into_iter().chain(others).flatten().collect()
        });
        &KEYS
    }

    /// The key with a dotted name.
    ///
    /// # Errors
    /// If there is none. The error names the nearest.
    pub fn key(name: &str) -> Result<&'static Key, KeyError> {
        if REMOVED_KEYS.contains(&name) {
            return Err(KeyError::Removed(name.into()));
        }
        Machine::keys().iter().find(|key| key.name == name).ok_or_else(|| {
            let distance = |key: &&Key| distance(name, &key.name);
            let nearest =
                Machine::keys().iter().min_by_key(distance).map(|key| key.name.clone()).unwrap_or_default();
            KeyError::Unknown { name: name.into(), nearest }
        })
    }

    /// Sets one key.
    ///
    /// # Errors
    /// If the key is unknown, or does not take the value.
    pub fn set(&mut self, name: &str, value: &Value) -> Result<(), KeyError> {
        Machine::key(name)?.set(self, value)
    }

    /// Checks the ranges of fields that were written directly.
    pub(crate) fn validate(&self) -> Result<(), KeyError> {
        let mut scratch = Machine::default();
        Machine::keys().iter().try_for_each(|key| key.set(&mut scratch, &key.get(self)))
    }

    /// The lines that it can search at once.
    pub(crate) fn parallel_lines(&self) -> usize {
        match self.search.handoff {
            Handoff::Plies if self.host.shares_jobs => self.most_jobs() + self.host.processors as usize,
            Handoff::Plies => self.most_jobs(),
            Handoff::Moves => 1,
            Handoff::None => self.host.processors as usize,
        }
    }

    /// The jobs that its chips hold at once.
    pub(crate) fn most_jobs(&self) -> usize {
        (self.chip.count * self.chip.queue_depth) as usize
    }

    pub(crate) fn chips_in_use(&self) -> usize {
        match self.search.handoff {
            Handoff::Plies => self.chip.count as usize,
            Handoff::Moves => 1,
            Handoff::None => 0,
        }
    }

    pub(crate) fn recapture(&self) -> Recapture {
        Recapture { rule: self.search.recapture, test: self.search.recapture_test }
    }
}

/// How far a name that was typed lies from a key's. It may be misspelt, cut short, or given in the wrong section.
fn distance(typed: &str, key: &str) -> (usize, usize) {
    let typed = format!("{typed:.100}").to_lowercase();
    let to_beginning = |typed: &str, key: &str| {
        let ends =
            key.match_indices('_').map(|(end, _)| end).chain(key.starts_with(typed).then_some(typed.len()));
        let cut_short = ends.map(|end| 1 + damerau_levenshtein(typed, &key[..end]));
        cut_short.fold(damerau_levenshtein(typed, key), usize::min)
    };
    let [typed_leaf, leaf] = [&typed, key].map(|name| name.rsplit('.').next().unwrap_or_default());
    (to_beginning(&typed, key).min(2 + to_beginning(typed_leaf, leaf)), damerau_levenshtein(&typed, key))
}
