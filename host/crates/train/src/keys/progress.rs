//! The tuned machine's file. Its opening comments say how far the tuning has come, so it is the checkpoint too.

use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};

use super::method::{Method, Pair};
use play::games::{MAX_GAMES, Pentanomial};
use plywire_io::files::{OutputFile, Stamp, Stored, Work};
use plywire_io::formats::text::Lines;
use plywire_io::machine::{self, Description};
use plywire_io::{VERSION, in_use};

const HEADER: &str = "# plywire tuned keys, format 1";

pub struct Progress {
    pub games: usize,
    /// Before rounding.
    pub values: Vec<f64>,
    /// For each idea.
    pub pairs: Vec<Pentanomial>,
    fingerprint: String,
}

impl Progress {
    pub fn resume(file: &OutputFile, method: &Method, games: usize) -> Result<Progress> {
        let values = method.knobs.iter().map(|knob| knob.start as f64).collect();
        let pairs = vec![Pentanomial::default(); method.ideas.len()];
        let mut progress =
            Progress { games: 0, values, pairs, fingerprint: method.fingerprint()?.to_string() };
        if file.has_contents() {
            let work = Work { noun: "tuning", units: "games", stamp: stamp(VERSION, &progress.fingerprint) };
            work.resume(file.path(), || progress.recall(file.path(), games).map(Some))?;
        }
        Ok(progress)
    }

    fn recall(&mut self, path: &Path, wanted: usize) -> Result<Stored> {
        let mut lines = Lines::new(&path.display().to_string(), std::fs::File::open(path)?);
        let mut next = || anyhow::Ok(lines.next().transpose()?.map(|line| line.text).unwrap_or_default());
        ensure!(next()?.trim() == HEADER, "it does not start with `{HEADER}`");
        let mut field = |name: &str| {
            let text = next()?.trim().strip_prefix(&format!("# {name}")).map(|rest| rest.trim().to_owned());
            text.with_context(|| format!("its opening comments lack the {name}"))
        };
        let (version, fingerprint) = (field("version")?, field("fingerprint")?);
        let done = field("games")?.parse::<u32>().context("its count of games is damaged")? as usize;
        // Other settings have other numbers of values.
        if fingerprint == self.fingerprint {
            self.games = done;
            self.values = numbers(&field("values")?, self.values.len(), |value: &f64| value.is_finite())
                .context("its values are damaged")?;
            let counts = numbers(&field("pairs")?, 5 * self.pairs.len(), |&count| count <= MAX_GAMES);
            let counts = counts.context("its pairs are damaged")?;
            self.pairs = counts.as_chunks().0.iter().copied().map(Pentanomial).collect();
        }
        Ok(Stored { stamp: stamp(&version, &fingerprint), done, left: wanted.saturating_sub(done) })
    }

    /// Moves the keys towards the winner's, and counts the pair for each idea.
    pub fn learn(&mut self, method: &Method, pair: &Pair) {
        let mut half_points =
            pair.first_had.iter().map(|&had| if had { pair.half_points } else { 4 - pair.half_points });
        for ((value, knob), half_points) in self.values.iter_mut().zip(&method.knobs).zip(&mut half_points) {
            let lead = half_points as f64 / 2.0 - 1.0;
            *value = knob.within_range(*value + method.rate * lead * knob.step);
        }
        self.pairs.iter_mut().zip(half_points).for_each(|(pairs, half_points)| pairs.0[half_points] += 1);
    }

    pub fn save(&self, file: &OutputFile, method: &Method) -> Result<()> {
        let Progress { games, values, pairs, fingerprint } = self;
        let (mut machine, mut remarks) =
            (method.machine_at(values.iter().copied())?, method.start.remarks.clone());
        remarks.extend(
            method.knobs.iter().map(|knob| (knob.key.clone(), format!("fitted: by SPSA, to {games} games"))),
        );
        // The file may lie in another folder than the one that the weights were named from.
        machine.evaluation.weights = in_use::anchored(&machine.evaluation.weights);
        let keys = machine::to_toml(&Description { machine, remarks, ..Description::default() });
        let values: String = values.iter().map(|value| format!(" {value}")).collect();
        let pairs: String = pairs.iter().flat_map(|pairs| pairs.0).map(|count| format!(" {count}")).collect();
        file.write(format!(
            "{HEADER}\n# version {VERSION}\n# fingerprint {fingerprint}\n# games {games}\n\
             # values{values}\n# pairs{pairs}\n{keys}\n"
        ))
    }
}

/// The file does not say which keys its values are of, so only the fingerprint can tell that.
fn stamp(version: &str, fingerprint: &str) -> Stamp {
    Stamp::new(version, fingerprint, &format!("the settings {fingerprint}; --machine still takes the file"))
}

/// The numbers of a line, if there are just so many and all are sound.
fn numbers<T: FromStr>(line: &str, count: usize, is_sound: impl Fn(&T) -> bool) -> Option<Vec<T>> {
    let numbers = line.split_whitespace().map(|word| word.parse().ok().filter(&is_sound));
    numbers.collect::<Option<Vec<_>>>().filter(|numbers| numbers.len() == count)
}
