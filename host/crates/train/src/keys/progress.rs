//! The tuned machine's file. Its opening comments say how far the tuning has come, so it is the checkpoint too.

use std::path::{self, Path};
use std::str::FromStr;

use anyhow::{Context, Result, ensure};

use super::Method;
use play::games::{MAX_GAMES, Pentanomial};
use plywire_io::VERSION;
use plywire_io::files::OutputFile;
use plywire_io::files::resume::{self, Stored};
use plywire_io::formats::text::Lines;
use plywire_io::machine::{self, Description};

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
        let has_text = |path: &&Path| path.metadata().is_ok_and(|found| found.len() > 0);
        if let Some(path) = file.real_path().filter(has_text) {
            resume::take_up(file.path(), "games", VERSION, || {
                let version = progress.recall(path)?;
                Ok(Stored {
                    version: Some(version),
                    done: progress.games,
                    left: games.saturating_sub(progress.games),
                })
            })?;
        }
        Ok(progress)
    }

    /// Returns the version that wrote the file.
    fn recall(&mut self, path: &Path) -> Result<String> {
        let mut lines = Lines::new(&path.display().to_string(), std::fs::File::open(path)?);
        let mut next = || anyhow::Ok(lines.next().transpose()?.map(|line| line.text).unwrap_or_default());
        ensure!(next()?.trim() == HEADER, "it does not start with `{HEADER}`");
        let mut field = |name: &str| {
            let text = next()?.trim().strip_prefix(&format!("# {name}")).map(|rest| rest.trim().to_owned());
            text.with_context(|| format!("its opening comments lack the {name}"))
        };
        let version = field("version")?;
        ensure!(field("fingerprint")? == self.fingerprint, "it was tuned with other settings");
        self.games = field("games")?.parse::<u32>().context("its count of games is damaged")? as usize;
        self.values = numbers(&field("values")?, self.values.len(), |value: &f64| value.is_finite())
            .context("its values are damaged")?;
        let counts = numbers(&field("pairs")?, 5 * self.pairs.len(), |&count| count <= MAX_GAMES);
        let counts = counts.context("its pairs are damaged")?;
        self.pairs = counts.as_chunks().0.iter().copied().map(Pentanomial).collect();
        Ok(version)
    }

    pub fn save(&self, file: &OutputFile, method: &Method) -> Result<()> {
        let Progress { games, values, pairs, fingerprint } = self;
        let (mut machine, mut remarks) =
            (method.machine_at(values.iter().copied())?, method.start.remarks.clone());
        remarks.extend(
            method.knobs.iter().map(|knob| (knob.key.clone(), format!("fitted: by SPSA, to {games} games"))),
        );
        // The file may lie in another folder than the one that the weights were named from.
        if Path::new(&machine.evaluation.weights).is_file() {
            machine.evaluation.weights = path::absolute(&machine.evaluation.weights)?.display().to_string();
        }
        let keys = machine::to_toml(&Description { machine, remarks, ..Description::default() });
        let values: String = values.iter().map(|value| format!(" {value}")).collect();
        let pairs: String = pairs.iter().flat_map(|pairs| pairs.0).map(|count| format!(" {count}")).collect();
        file.write(format!(
            "{HEADER}\n# version {VERSION}\n# fingerprint {fingerprint}\n# games {games}\n\
             # values{values}\n# pairs{pairs}\n{keys}\n"
        ))
    }
}

/// The numbers of a line, if there are just so many and all are sound.
fn numbers<T: FromStr>(line: &str, count: usize, is_sound: impl Fn(&T) -> bool) -> Option<Vec<T>> {
    let numbers = line.split_whitespace().map(|word| word.parse().ok().filter(&is_sound));
    numbers.collect::<Option<Vec<_>>>().filter(|numbers| numbers.len() == count)
}
