//! A machine as data.

mod chip;
mod choices;
mod key;
mod pruning;
mod sections;
mod value;

use std::sync::LazyLock;

pub use chip::ChipKeys;
use chipsim::pruning::{Ideas, Pruning};
use chipsim::{CycleTable, Recapture};
pub use choices::{EvaluationKind, Handoff, KeepFromChip, Parallel, Research, Singular, ThinkingClock};
pub use key::{Key, KeyError};
use sections::UnitCycles;
pub use sections::{EvaluationKeys, GradeKeys, HostKeys, LearningKeys, LinkKeys, SearchKeys};
pub use value::Value;

use crate::Part;

/// Host, link and chips, and how they search. The default is the plainest machine.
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
        Machine::keys().iter().find(|key| key.name == name).ok_or_else(|| {
            // A key given without its section, or in the wrong one, is still recognised.
            let leaf = |name: &str| name.rsplit('.').next().unwrap_or_default().to_owned();
            let distance = |key: &&Key| {
                let whole = strsim::damerau_levenshtein(name, &key.name);
                (whole.min(2 + strsim::damerau_levenshtein(&leaf(name), &leaf(&key.name))), whole)
            };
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

    /// Whether the host evaluates its inner nodes.
    pub fn needs_static_evaluation(&self) -> bool {
        self.pruning.on.read_evaluation() || self.search.lmr_improving
    }

    /// How many units a part has.
    pub fn units(&self, part: Part) -> u64 {
        u64::from(match part {
            Part::Host => self.host.processors,
            Part::Link => self.link.count,
            Part::Chip => self.chip.count,
        })
    }

    pub(crate) fn recapture(&self) -> Recapture {
        Recapture { rule: self.search.recapture, test: self.search.recapture_test }
    }
}
