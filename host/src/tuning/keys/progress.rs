//! The tuned machine's file. Its opening comments say how far the tuning has come, so it is the checkpoint too.

use std::path::{self, Path};

use anyhow::{Context, Result, ensure};

use super::Method;
use crate::VERSION;
use crate::files::OutputFile;
use crate::files::resume::{self, Stored};
use crate::formats::text::Lines;
use crate::machine::{self, Description};

const HEADER: &str = "# plywire tuned keys, format 1";

pub struct Progress {
    pub games: usize,
    /// Before rounding.
    pub values: Vec<f64>,
    fingerprint: String,
}

impl Progress {
    pub fn resume(file: &OutputFile, method: &Method, games: usize) -> Result<Progress> {
        let values = method.knobs.iter().map(|knob| knob.start as f64).collect();
        let mut progress = Progress { games: 0, values, fingerprint: method.fingerprint()?.to_string() };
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
            let text = next()?.trim().strip_prefix(&format!("# {name} ")).map(str::to_owned);
            text.with_context(|| format!("its opening comments lack the {name}"))
        };
        let version = field("version")?;
        ensure!(field("fingerprint")? == self.fingerprint, "it was tuned with other settings");
        self.games = field("games")?.parse::<u32>().context("its count of games is damaged")? as usize;
        let values = field("values")?;
        let numbers =
            values.split_whitespace().map(|word| word.parse().ok().filter(|number: &f64| number.is_finite()));
        let numbers =
            numbers.collect::<Option<Vec<_>>>().filter(|numbers| numbers.len() == self.values.len());
        self.values = numbers.context("its values are damaged")?;
        Ok(version)
    }

    pub fn save(&self, file: &OutputFile, method: &Method) -> Result<()> {
        let Progress { games, values, fingerprint } = self;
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
        let values = values.iter().map(f64::to_string).collect::<Vec<_>>().join(" ");
        file.write(format!("{HEADER}\n# version {VERSION}\n# fingerprint {fingerprint}\n# games {games}\n# values {values}\n{keys}\n"))
    }
}
