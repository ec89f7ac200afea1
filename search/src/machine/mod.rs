//! A machine as data.

mod choices;
mod key;
mod sections;
mod value;

use std::sync::LazyLock;

use chipsim::evaluation::Units;
use chipsim::{CycleTable, Cycles, Recapture, Settings, State};
pub use choices::{EvaluationKind, Handoff, Research, Singular, ThinkingClock};
pub use key::{Key, KeyError};
use sections::UnitCycles;
pub use sections::{ChipKeys, EvaluationKeys, HostKeys, LinkKeys, SearchKeys};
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
    /// The evaluation, of host and chip alike.
    pub evaluation: EvaluationKeys,
    cycles: CycleTable,
    unit_cycles: UnitCycles,
}

fn state_key(state: State) -> Key {
    Key::new::<u32>(
        format!("chip.cycles.{}", state.name()),
        (state.about(), "cycles"),
        // Every position ends in one decision, so with this floor time always passes.
        u32::from(state == State::Decide)..=10_000,
        move |machine| machine.cycles[state].0 as u32,
        move |machine, cycles| machine.cycles[state] = Cycles(cycles.into()),
    )
}

impl Machine {
    /// Every key, in the order of a machine file.
    pub fn keys() -> &'static [Key] {
        static KEYS: LazyLock<Vec<Key>> = LazyLock::new(|| {
            let states =
                State::ALL.iter().copied().filter(|&state| state != State::Evaluate).map(state_key).collect();
            let chip = [ChipKeys::keys(), states, UnitCycles::keys()];
            let others = [LinkKeys::keys(), HostKeys::keys(), SearchKeys::keys(), EvaluationKeys::keys()];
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

    /// How many units a part has.
    pub fn units(&self, part: Part) -> u64 {
        u64::from(match part {
            Part::Host => self.host.processors,
            Part::Link => self.link.count,
            Part::Chip => self.chip.count,
        })
    }

    /// The hardware of one chip.
    pub fn chip_settings(&self) -> Settings {
        let (chip, units) = (&self.chip, &self.evaluation);
        let mut settings = Settings::default();
        settings.cycles = self.cycles;
        settings.cycles[State::Evaluate] = self.evaluation_cycles();
        settings.masking = chip.masking;
        settings.multipliers = chip.multipliers;
        settings.units = Units {
            placement: units.placement,
            pawn_structure: units.pawn_structure,
            passed_pawns: units.passed_pawns,
            files: units.files,
            mobility: units.mobility,
        };
        if chip.recapture {
            settings.recapture = self.recapture();
        }
        let switches = &mut settings.switches;
        switches.hint = chip.hint;
        switches.killers = chip.killers;
        switches.history = chip.history;
        switches.check_extension = chip.check_extension;
        switches.null_move = chip.null_move;
        switches.futility = chip.futility;
        switches.reductions = chip.reductions;
        switches.late_move_pruning = chip.late_move_pruning;
        switches.quiet_checks = chip.quiet_checks;
        switches.exchange_pruning = chip.exchange_pruning;
        settings
    }

    pub(crate) fn recapture(&self) -> Recapture {
        Recapture { rule: self.search.recapture, test: self.search.recapture_test }
    }

    /// The units run side by side, so an evaluation takes as long as the slowest.
    fn evaluation_cycles(&self) -> Cycles {
        let (fitted, cycles) = (&self.evaluation, &self.unit_cycles);
        if fitted.kind == EvaluationKind::Net {
            return Cycles(cycles.network.into());
        }
        let units = [
            (fitted.placement, cycles.placement),
            (fitted.pawn_structure, cycles.pawn_structure),
            (fitted.passed_pawns, cycles.passed_pawns),
            (fitted.files, cycles.files),
            (fitted.mobility, cycles.mobility),
        ];
        Cycles(
            units.into_iter().map(|(is_on, cycles)| u64::from(is_on) * u64::from(cycles)).max().unwrap_or(0),
        )
    }
}
