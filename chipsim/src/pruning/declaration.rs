//! What the list of pruning ideas is turned into: types for the search, and data for keys and Verilog.

use std::ops::{Index, IndexMut, RangeInclusive};

use super::{Idea, Margins};

/// What is declared of an [`Idea`].
#[derive(Debug)]
pub struct Declaration {
    /// The name of its key under `[chip]`, and of its Verilog parameter.
    pub chip_key: &'static str,
    /// The name of its key under `[search]`.
    pub host_key: &'static str,
    /// A sentence on what the chip does with it.
    pub on_chip: &'static str,
    /// A sentence on what the host does with it.
    pub on_host: &'static str,
    /// Whether a search must evaluate its inner nodes for it.
    pub reads_evaluation: bool,
}

/// What is declared of one field of the [`Margins`].
#[derive(Debug)]
pub struct Margin {
    /// The name of its field, of its key under `[search.margins]`, and of its Verilog parameter.
    pub name: &'static str,
    /// A sentence on what it means.
    pub about: &'static str,
    /// The values that it takes.
    pub range: RangeInclusive<i32>,
    /// Its unit.
    pub unit: &'static str,
    /// The ideas that read it.
    pub serves: &'static [Idea],
    /// Reads its field.
    pub get: fn(&Margins) -> i32,
    /// Writes its field.
    pub set: fn(&mut Margins, i32),
}

/// A switch for each [`Idea`]. All are off by default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ideas([bool; Idea::ALL.len()]);

impl Ideas {
    /// A search that prunes nothing.
    pub const NONE: Ideas = Ideas([false; Idea::ALL.len()]);

    /// Whether an idea that is on needs the static evaluation of inner nodes.
    #[inline]
    pub fn read_evaluation(&self) -> bool {
        Idea::ALL.iter().fold(false, |any, &idea| any | (self[idea] & idea.declaration().reads_evaluation))
    }
}

impl FromIterator<Idea> for Ideas {
    fn from_iter<I: IntoIterator<Item = Idea>>(on: I) -> Ideas {
        let mut ideas = Ideas::NONE;
        on.into_iter().for_each(|idea| ideas[idea] = true);
        ideas
    }
}

impl Index<Idea> for Ideas {
    type Output = bool;

    #[inline]
    fn index(&self, idea: Idea) -> &bool {
        &self.0[idea as usize]
    }
}

impl IndexMut<Idea> for Ideas {
    fn index_mut(&mut self, idea: Idea) -> &mut bool {
        &mut self.0[idea as usize]
    }
}

/// Makes [`Idea`], [`Margins`] and their declarations from one list.
macro_rules! ideas {
    ($(
        $idea:ident {
            chip: $chip:ident, host: $host:ident, reads_evaluation: $reads:literal, does: $does:literal;
            $(#[doc = $about:literal] $margin:ident = $default:literal, $range:expr, $unit:literal $(, also $also:ident)*;)*
        }
    )*) => {
        /// A way to prune or reduce that both host and chip know. Each has its own switch for it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Idea {
            $(#[doc = concat!("The search ", $does, ".")] $idea,)*
        }

        impl Idea {
            /// Every idea.
            pub const ALL: &[Idea] = &[$(Idea::$idea),*];

            /// Its keys, its meaning and its needs.
            #[inline]
            pub fn declaration(self) -> &'static Declaration {
                match self {
                    $(Idea::$idea => &Declaration {
                        chip_key: stringify!($chip),
                        host_key: stringify!($host),
                        on_chip: concat!("The chip ", $does, "."),
                        on_host: concat!("The host ", $does, "."),
                        reads_evaluation: $reads,
                    },)*
                }
            }
        }

        /// The numbers by which a search prunes and reduces.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Margins {
            $($(#[doc = $about] pub $margin: i32,)*)*
        }

        impl Margins {
            /// Every margin.
            pub const ALL: &[Margin] = &[$($(Margin {
                name: stringify!($margin),
                about: $about.trim_ascii(),
                range: $range,
                unit: $unit,
                serves: &[Idea::$idea $(, Idea::$also)*],
                get: |margins| margins.$margin,
                set: |margins, value| margins.$margin = value,
            },)*)*];

            const DEFAULT: Margins = Margins { $($($margin: $default,)*)* };
        }
    };
}
pub(super) use ideas;

impl Default for Margins {
    fn default() -> Margins {
        Margins::DEFAULT
    }
}
