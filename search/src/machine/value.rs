//! The values of keys, and the types that can hold them.

use std::fmt;
use std::ops::RangeInclusive;

use chipsim::Depth;

/// A key's value, as a machine file spells it.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Value {
    Bool(bool),
    Integer(i64),
    Float(f64),
    /// Text is also accepted for the other kinds, if it spells one: that is how a command line sets them.
    Text(String),
}

/// Text is shown without quotes.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Bool(value) => write!(f, "{value}"),
            Value::Integer(value) => write!(f, "{value}"),
            Value::Float(value) => write!(f, "{value:?}"),
            Value::Text(value) => f.write_str(value),
        }
    }
}

/// A type that a key can have.
pub(super) trait Setting: Sized {
    /// What limits the values beyond their type.
    type Range;

    fn read(value: &Value, range: &Self::Range) -> Option<Self>;
    fn write(&self) -> Value;
    fn allowed(range: &Self::Range) -> String;
}

impl Setting for bool {
    type Range = ();

    fn read(value: &Value, (): &()) -> Option<bool> {
        value.to_string().parse().ok()
    }

    fn write(&self) -> Value {
        Value::Bool(*self)
    }

    fn allowed((): &()) -> String {
        "true or false".into()
    }
}

macro_rules! whole_numbers {
    ($($type:ty),*) => {$(
        impl Setting for $type {
            type Range = RangeInclusive<$type>;

            fn read(value: &Value, range: &Self::Range) -> Option<$type> {
                value.to_string().replace('_', "").parse().ok().filter(|number| range.contains(number))
            }

            fn write(&self) -> Value {
                Value::Integer((*self).into())
            }

            fn allowed(range: &Self::Range) -> String {
                format!("a whole number from {} to {}", range.start(), range.end())
            }
        }
    )*};
}
whole_numbers!(u32, i32);

impl Setting for Depth {
    type Range = RangeInclusive<i32>;

    fn read(value: &Value, range: &Self::Range) -> Option<Depth> {
        i32::read(value, range).map(Depth)
    }

    fn write(&self) -> Value {
        self.0.write()
    }

    fn allowed(range: &Self::Range) -> String {
        i32::allowed(range)
    }
}

impl Setting for f64 {
    type Range = RangeInclusive<f64>;

    fn read(value: &Value, range: &Self::Range) -> Option<f64> {
        value.to_string().replace('_', "").parse().ok().filter(|number| range.contains(number))
    }

    fn write(&self) -> Value {
        Value::Float(*self)
    }

    fn allowed(range: &Self::Range) -> String {
        format!("a number from {} to {}", range.start(), range.end())
    }
}

impl Setting for String {
    type Range = ();

    fn read(value: &Value, (): &()) -> Option<String> {
        if let Value::Text(text) = value { Some(text.clone()) } else { None }
    }

    fn write(&self) -> Value {
        Value::Text(self.clone())
    }

    fn allowed((): &()) -> String {
        "text".into()
    }
}

/// Gives the variants of an enum their names in machine files.
macro_rules! choices {
    ($type:ident { $($variant:ident = $name:literal),* }) => {
        impl $crate::machine::value::Setting for $type {
            type Range = ();

            fn read(value: &$crate::Value, (): &()) -> Option<$type> {
                match value.to_string().as_str() {
                    $($name => Some($type::$variant),)*
                    _ => None,
                }
            }

            fn write(&self) -> $crate::Value {
                $crate::Value::Text(match self { $($type::$variant => $name,)* }.into())
            }

            fn allowed((): &()) -> String {
                format!("one of {}", [$($name),*].join(", "))
            }
        }
    };
}
pub(super) use choices;
