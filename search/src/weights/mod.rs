//! Evaluations: linear [`Weights`], which expand into the chip's tables, and [networks](network).

pub mod features;
mod file;
pub mod network;
mod seal;

use chipsim::evaluation::Tables;
pub use seal::Seal;

use crate::load_error::LoadError;

/// The weights that need no file: each name with the text of its file.
pub const BUILT_IN: [(&str, &str); 5] = [
    ("material", include_str!("../../weights/material.toml")),
    ("starting", include_str!("../../weights/starting.toml")),
    ("masters", include_str!("../../weights/masters.toml")),
    ("placement", include_str!("../../weights/placement.toml")),
    ("outcomes", include_str!("../../weights/outcomes.toml")),
];
/// What an empty name stands for.
const DEFAULT: &str = "starting";
/// The names of a [`Pair`]'s two values.
pub const PHASES: [&str; 2] = ["middlegame", "endgame"];
/// The largest size of a weight or a table entry, in centipawns.
pub const LIMIT: f64 = i16::MAX as f64;

/// A middlegame and an endgame value, in centipawns.
pub type Pair = [f64; 2];

/// Everything that a weights file holds.
///
/// ```
/// use search::chipsim::Simulator;
/// use search::weights::{self, Weights};
/// use search::{Machine, Searcher};
///
/// // Deep Thought, with twice its love of open files.
/// let mut keen = Weights::built_in("masters").expect("they are built in");
/// for (feature, phase) in weights::select("rook_open")? {
///     keen.named[feature][phase] *= 2.0;
/// }
/// let searcher = Searcher::new(Machine::preset("deep-thought")?, keen.tables(), Simulator::default())?;
/// # Ok::<(), search::SearchError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Weights {
    /// One pair for each of [`features::all`].
    pub named: Vec<Pair>,
    /// One pair for each entry of the tables, added to what the named weights put there.
    pub corrections: Vec<Pair>,
}

impl Weights {
    /// Weights that score every position 0.
    pub fn zero() -> Weights {
        Weights { named: vec![[0.0; 2]; features::all().count()], corrections: vec![[0.0; 2]; Tables::LEN] }
    }

    /// The built-in weights of a name. An empty name stands for `starting`.
    pub fn built_in(name: &str) -> Option<Weights> {
        let name = if name.is_empty() { DEFAULT } else { name };
        let (_, text) = BUILT_IN.iter().find(|(known, _)| *known == name)?;
        Some(Weights::parse(text).expect("a test reads all built-in weights"))
    }

    /// Reads the text of a weights file.
    ///
    /// ```
    /// use search::weights::Weights;
    ///
    /// let heavy = Weights::parse("format = 1\nbase = 'material'\nplacement.pawn.endgame = 140")?;
    /// assert_eq!(heavy.named[0], [100.0, 140.0]);
    /// assert_eq!(Weights::parse(&heavy.to_toml("Heavy pawns."))?, heavy);
    /// # Ok::<(), search::LoadError>(())
    /// ```
    ///
    /// # Errors
    /// If it is no TOML, has a later format, or holds an unknown name or a value out of range.
    pub fn parse(text: &str) -> Result<Weights, LoadError> {
        file::parse(text)
    }

    /// Every entry of the tables, before rounding.
    pub fn expanded(&self) -> Vec<Pair> {
        let mut entries = self.corrections.clone();
        for (feature, [middlegame, endgame]) in features::all().zip(&self.named) {
            for (entry, factor) in feature.spread() {
                entries[entry][0] += factor * middlegame;
                entries[entry][1] += factor * endgame;
            }
        }
        entries
    }

    /// The chip's tables: each entry is rounded to a whole centipawn, and saturates at 16 bits.
    pub fn tables(&self) -> Tables {
        let mut tables = Tables::zero();
        for (entry, pair) in tables.entries_mut().iter_mut().zip(self.expanded()) {
            *entry = pair.map(|value| value.round() as i16);
        }
        tables
    }

    /// The weights as a file keeps them: named ones to a tenth of a centipawn, corrections to a whole one.
    pub fn rounded(&self) -> Weights {
        // Adding zero turns -0 into 0.
        let round = |pairs: &[Pair], steps: f64| {
            let round = |value: f64| (value.clamp(-LIMIT, LIMIT) * steps).round() / steps + 0.0;
            pairs.iter().map(|pair| pair.map(round)).collect()
        };
        Weights { named: round(&self.named, 10.0), corrections: round(&self.corrections, 1.0) }
    }

    /// Two sets of weights joined value by value.
    pub fn combined(&self, other: &Weights, join: impl Fn(f64, f64) -> f64) -> Weights {
        let join = |own: &[Pair], other: &[Pair]| {
            own.iter()
                .zip(other)
                .map(|(own, other)| [join(own[0], other[0]), join(own[1], other[1])])
                .collect()
        };
        Weights {
            named: join(&self.named, &other.named),
            corrections: join(&self.corrections, &other.corrections),
        }
    }

    /// The text of a weights file that starts with `remark` as a comment.
    pub fn to_toml(&self, remark: &str) -> String {
        file::write(&self.rounded(), remark)
    }
}

/// The feature and phase of the weights that a name such as `rook_open` or `rook_open.endgame` means.
///
/// # Errors
/// If there is no such feature or phase. The error names the nearest.
pub fn select(name: &str) -> Result<Vec<(usize, usize)>, LoadError> {
    let (feature, phases) = match name.split_once('.') {
        Some((feature, phase)) => (feature, vec![find(phase, "phase", PHASES)?]),
        None => (name, vec![0, 1]),
    };
    let feature = find(feature, "weight", features::all().map(|feature| feature.name))?;
    Ok(phases.into_iter().map(|phase| (feature, phase)).collect())
}

/// The index of a name, or an error that suggests the nearest.
fn find<'a>(name: &str, kind: &str, known: impl IntoIterator<Item = &'a str>) -> Result<usize, LoadError> {
    let known: Vec<_> = known.into_iter().collect();
    known.iter().position(|&other| other == name).ok_or_else(|| {
        let name = format!("{name:.60}");
        let nearest = known.iter().min_by_key(|other| strsim::damerau_levenshtein(&name, other));
        let (name, nearest) = (name.escape_debug(), nearest.unwrap_or(&""));
        LoadError::new(format_args!("unknown {kind} `{name}`; did you mean `{nearest}`?"))
    })
}
