//! A key of a machine: its name, unit, range, and the way to its field.

use super::value::Setting;
use crate::{Machine, Value};

/// Why a key could not be set.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum KeyError {
    /// No key has this name.
    #[error("unknown key `{name}`; did you mean `{nearest}`?")]
    Unknown {
        /// The name given.
        name: String,
        /// The key that is spelled most like it.
        nearest: String,
    },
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

type Getter = Box<dyn Fn(&Machine) -> Value + Send + Sync>;
type Setter = Box<dyn Fn(&mut Machine, &Value) -> Option<()> + Send + Sync>;

/// One key of a machine.
pub struct Key {
    /// The dotted name, such as `chip.cycles.make`.
    pub name: String,
    /// One sentence on what it means.
    pub about: &'static str,
    /// Its unit, or nothing.
    pub unit: &'static str,
    /// The values that it takes, in words.
    pub allowed: String,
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
            getter: Box::new(move |machine| get(machine).write()),
            setter: Box::new(move |machine, value| {
                T::read(value, &range).map(|setting| set(machine, setting))
            }),
        }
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

/// Declares a section of the machine: its struct, its defaults and its keys, from one list.
macro_rules! section {
    (
        #[doc = $section_about:literal]
        $type:ident $name:literal at $section:ident {
            $(#[doc = $about:literal] $field:ident: $kind:ty = $default:expr $(, $range:expr, $unit:literal)?;)*
        }
    ) => {
        #[doc = $section_about]
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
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
                ),)*]
            }
        }
    };
}
pub(super) use section;
