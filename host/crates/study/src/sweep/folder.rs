//! A study's folder. Each finished run is a file of its own, so an interrupted sweep loses none.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::plan::{Plan, RunId};
use super::point::Measured;
use super::sample::{Sample, SampleId};
use plywire_io::files::OutputFile;
use plywire_io::files::folder::create;
use plywire_io::files::resume::{self, Stored};
use plywire_io::output::FORMAT;

const PLAN: &str = "study.json";
const RUNS: &str = "runs";
pub const PLOTS: &str = "plots";
pub const RESULTS_JSON: &str = "results.json";
pub const RESULTS_CSV: &str = "results.csv";
pub const POSITIONS_CSV: &str = "positions.csv";
pub const REPORT: &str = "report.html";
pub const MACHINE: &str = "machine.toml";

/// A folder that is known to hold this study and no other. Shards may share it, so its runs are not locked.
pub struct Folder {
    pub path: PathBuf,
    pub plan: Plan,
}

impl Folder {
    /// The study that a folder holds, if any.
    pub fn plan_in(path: &Path) -> Result<Option<Plan>> {
        let file = path.join(PLAN);
        file.exists().then(|| read(&file)).transpose()
    }

    /// Starts the study in a folder, or takes it up again. Gives those of the wanted runs that it lacks.
    pub fn resume(path: &Path, plan: Plan, wanted: &[RunId]) -> Result<(Folder, Vec<RunId>)> {
        let version = plan.specification.version.clone();
        let (mut folder, mut missing) = (Folder { path: path.to_owned(), plan }, wanted.to_vec());
        let stored = resume::take_up(path, "runs", &version, || {
            let version = folder.recall()?;
            missing.retain(|&piece| !folder.holds(piece));
            Ok(Stored { version, done: wanted.len() - missing.len(), left: missing.len() })
        })?;
        if stored.version.is_none() {
            OutputFile::unlocked(&path.join(PLAN))?.write_json(&folder.plan)?;
        }
        create(&path.join(RUNS))?;
        missing.iter().try_for_each(|&piece| OutputFile::unlocked(&folder.file(piece)).map(drop))?;
        Ok((folder, missing))
    }

    /// Makes sure that the folder holds this study or none, and gives the version that began it.
    fn recall(&mut self) -> Result<Option<String>> {
        // The plan is read last, for another shard may start here at the same moment.
        let ours = [RUNS, PLOTS, RESULTS_JSON, RESULTS_CSV, POSITIONS_CSV, REPORT, MACHINE];
        let in_the_way = ours.iter().find(|name| self.path.join(name).exists());
        let Some(held) = Folder::plan_in(&self.path)? else {
            return in_the_way.map_or(Ok(None), |name| bail!("it holds a {name} that is not this study's"));
        };
        if let Some(part) = held.specification.difference(&self.plan.specification) {
            bail!("it holds a different study, with another {part}");
        }
        let version = held.specification.version.clone();
        if version != self.plan.specification.version {
            self.plan = held;
        }
        Ok(Some(version))
    }

    /// Whether a run is finished. One that has been damaged since counts as not done.
    pub fn holds(&self, piece: RunId) -> bool {
        self.measured(piece).is_ok()
    }

    pub fn keep(&self, piece: RunId, run: &Measured) -> Result<()> {
        OutputFile::unlocked(&self.file(piece))?.write_json(run)
    }

    pub fn measured(&self, piece: RunId) -> Result<Measured> {
        let measured: Measured = read(&self.file(piece))?;
        let is_whole = measured.run.results.len() == self.plan.specification.positions.len();
        ensure!(is_whole, "{} has not one result for each position", self.file(piece).display());
        Ok(measured)
    }

    pub fn keep_sample(&self, id: SampleId, sample: &Sample) -> Result<()> {
        OutputFile::unlocked(&self.sample_file(id))?.write_json(sample)
    }

    pub fn sample(&self, id: SampleId) -> Result<Sample> {
        read(&self.sample_file(id))
    }

    fn sample_file(&self, id: SampleId) -> PathBuf {
        self.path.join(RUNS).join(id.file_stem()).with_extension("json")
    }

    fn file(&self, piece: RunId) -> PathBuf {
        self.path.join(RUNS).join(match piece {
            RunId::Point(point) => format!("point-{point}.json"),
            RunId::Reference(point) => format!("reference-{point}.json"),
        })
    }
}

/// Reads a JSON file of ours, or what a command printed with `--json`, and leaves `format` out.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let parse = || {
        // Windows shells add a byte order mark to redirected output, or turn it into UTF-16.
        let decoded = DecodeReaderBytesBuilder::new().strip_bom(true).build(File::open(path)?);
        let mut fields: serde_json::Map<String, Value> = serde_json::from_reader(BufReader::new(decoded))?;
        let format = fields.shift_remove("format").context("it has no `format`")?;
        ensure!(format == FORMAT, "it has format {format}, and this version reads format {FORMAT}");
        Ok(serde_json::from_value(fields.into())?)
    };
    parse().with_context(|| format!("cannot read {}", path.display()))
}
