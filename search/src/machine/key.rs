//! A key of a machine: its name, unit, range and needs, and the way to its field.

use chipsim::evaluation::Tables;

use super::need::{Need, PARALLEL};
use super::value::Setting;
use crate::{Machine, Value};

/// Why a key could not be set.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum KeyError {
    /// No key has this name.
    #[error("unknown key `{name}`; did you mean `{nearest}`?")]
    Unknown {
        /// The name given.
        name: String,
        /// The key that is spelled most like it.
        nearest: String,
    },
    /// An earlier version had this key.
    #[error("`{0}` has been removed, since it gained nothing in games")]
    Removed(String),
    /// The value has the wrong type, or is out of range.
    #[error("`{name}` must be {allowed}, not `{value}`")]
    Refused {
        /// The key.
        name: String,
        /// The value given.
        value: String,
        /// The values that the key takes.
        allowed: String,
    },
}

/// What a key changes.
#[derive(Clone, Copy)]
pub(super) enum Effect {
    Search,
    /// Only the simulated time. A parallel search depends on that too.
    Timing,
    /// Only the chip's circuits, and none of its cycles.
    Area,
    /// How a player spends a game's clock.
    TimeManagement,
    /// How a command runs the machine, where nothing else says so.
    Command,
}

/// What a key that is on does with the static evaluation of the host's inner nodes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum StaticEvaluation {
    Reads,
    Corrects,
}

/// What a command can show of a machine, beside its searches.
#[derive(Clone, Copy, Debug)]
pub struct Trial {
    /// It measures or limits the simulated time.
    pub sees_time: bool,
    /// It may play games with a time control.
    pub has_time_control: bool,
    /// It builds the chip, or estimates its area.
    pub sees_area: bool,
    /// It lets the machine choose its clock and its depth.
    pub leaves_choices: bool,
}

impl Trial {
    /// All commands together.
    pub const ANY: Trial =
        Trial { sees_time: true, has_time_control: true, sees_area: true, leaves_choices: true };
    /// The commands that search.
    pub const SEARCH: Trial = Trial { sees_area: false, ..Trial::ANY };
}

type Getter = Box<dyn Fn(&Machine) -> Value + Send + Sync>;
type Setter = Box<dyn Fn(&mut Machine, &Value) -> Option<()> + Send + Sync>;

/// One key of a machine.
///
/// ```
/// use search::{Machine, Value};
///
/// let key = Machine::key("chip.clock_mhz")?;
/// assert_eq!((key.unit, key.get(&Machine::default())), ("MHz", Value::Float(4.0)));
/// # Ok::<(), search::KeyError>(())
/// ```
pub struct Key {
    /// The dotted name, such as `chip.cycles.make`.
    pub name: String,
    /// One sentence on what it means.
    pub about: &'static str,
    /// Its unit, or nothing.
    pub unit: &'static str,
    /// The values that it takes, in words.
    pub allowed: String,
    need: Need,
    effect: Effect,
    pub(super) static_evaluation: Option<StaticEvaluation>,
    getter: Getter,
    setter: Setter,
}

impl Key {
    pub(super) fn new<T: Setting<Range: Send + Sync + 'static>>(
        name: String,
        (about, unit): (&'static str, &'static str),
        range: T::Range,
        get: impl Fn(&Machine) -> T + Send + Sync + 'static,
        set: impl Fn(&mut Machine, T) + Send + Sync + 'static,
    ) -> Key {
        Key {
            name,
            about: about.trim(),
            unit,
            allowed: T::allowed(&range),
            need: Need::All(&[]),
            effect: Effect::Search,
            static_evaluation: None,
            getter: Box::new(move |machine| get(machine).write()),
            setter: Box::new(move |machine, value| {
                T::read(value, &range).map(|setting| set(machine, setting))
            }),
        }
    }

    pub(super) fn needs(self, needs: &'static [Need]) -> Key {
        Key { need: Need::All(needs), ..self }
    }

    pub(super) fn changes(self, effect: Effect) -> Key {
        Key { effect, ..self }
    }

    pub(super) fn evaluation(self, how: impl Into<Option<StaticEvaluation>>) -> Key {
        Key { static_evaluation: how.into(), ..self }
    }

    /// What it needs in order to act, in words. They are empty for a key that acts on every machine.
    pub fn need(&self) -> String {
        self.need.words()
    }

    /// What a machine lacks for this key to act, in words. `tables` are its linear weights, where they are known.
    ///
    /// ```
    /// use search::Machine;
    ///
    /// let (chiptest, modern) = (Machine::preset("chiptest")?, Machine::preset("modern")?);
    /// let graded = Machine::key("search.lmr_graded")?;
    /// assert_eq!(graded.lack(&chiptest, None).as_deref(), Some("`search.lmr`"));
    /// assert_eq!(graded.lack(&modern, None), None);
    /// # Ok::<(), search::SearchError>(())
    /// ```
    pub fn lack(&self, machine: &Machine, tables: Option<&Tables>) -> Option<String> {
        self.need.lack(machine, tables)
    }

    /// What a trial of a machine lacks to show what this key does, in words.
    pub fn lack_in(&self, trial: Trial, machine: &Machine) -> Option<String> {
        let lack = match self.effect {
            Effect::Timing if !trial.sees_time && PARALLEL.lack(machine, None).is_some() => {
                "a limit of time, since it changes only the simulated time"
            }
            Effect::TimeManagement if !trial.has_time_control => "games with a time control",
            Effect::Area if !trial.sees_area => {
                "`synth` or `sweep`, since it changes only the chip's circuits"
            }
            Effect::Command if !trial.leaves_choices => "a command that leaves the choice to the machine",
            _ => return None,
        };
        Some(lack.to_owned())
    }

    /// The key's value in a machine.
    pub fn get(&self, machine: &Machine) -> Value {
        (self.getter)(machine)
    }

    pub(super) fn set(&self, machine: &mut Machine, value: &Value) -> Result<(), KeyError> {
        (self.setter)(machine, value).ok_or_else(|| KeyError::Refused {
            name: self.name.clone(),
            value: value.to_string(),
            allowed: self.allowed.clone(),
        })
    }
}

/// Declares a section of the machine: its struct, its defaults and its keys, from one list. After `=>` a key says
/// what it `needs`, what it `changes` if not the search, and what it does with the static `evaluation`.
macro_rules! section {
    (
        #[doc = $section_about:literal]
        $type:ident $name:literal at $section:ident {
            $(
                #[doc = $about:literal] $field:ident: $kind:ty = $default:expr $(, $range:expr, $unit:literal)?
                $(=> $($clause:ident($argument:expr)),+)?;
            )*
        }
    ) => {
        #[doc = $section_about]
        #[derive(Clone, Debug, PartialEq)]
        pub struct $type {
            $(#[doc = $about] pub $field: $kind,)*
        }

        impl Default for $type {
            fn default() -> $type {
                $type { $($field: $default,)* }
            }
        }

        impl $type {
            pub(super) fn keys() -> Vec<$crate::Key> {
                vec![$($crate::Key::new::<$kind>(
                    concat!($name, ".", stringify!($field)).into(),
                    ($about, concat!($($unit)?)),
                    { $($range)? },
                    |machine| Clone::clone(&machine.$section.$field),
                    |machine, value| machine.$section.$field = value,
                )$($(.$clause($argument))+)?,)*]
            }
        }
    };
}
pub(super) use section;
