//! A study's folder. Each finished run is a file of its own, so an interrupted sweep loses none.

use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::plan::{Plan, RunId};
use super::point::Measured;
use super::sample::{Sample, SampleId};
use plywire_io::files::folder::create;
use plywire_io::files::{OutputFile, Stored, Work};
use plywire_io::formats::compression;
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
    /// Starts the study in a folder, or takes it up again. Gives those of the wanted runs that it lacks.
    pub fn resume(path: &Path, plan: Plan, wanted: &[RunId]) -> Result<(Folder, Vec<RunId>)> {
        let work = Work { noun: "study", units: "runs", stamp: plan.stamp() };
        let (mut folder, mut missing) = (Folder { path: path.to_owned(), plan }, wanted.to_vec());
        let stored = work.resume(path, || {
            let Some(held) = Folder::plan_in(path)? else { return Ok(None) };
            let stamp = held.stamp();
            if stamp.version != work.stamp.version {
                folder.plan = held;
            }
            missing.retain(|&piece| folder.measured(piece).is_err());
            Ok(Some(Stored { stamp, done: wanted.len() - missing.len(), left: missing.len() }))
        })?;
        if stored.is_none() {
            OutputFile::unlocked(&path.join(PLAN))?.write_json(&folder.plan)?;
        }
        create(&path.join(RUNS))?;
        missing.iter().try_for_each(|&piece| OutputFile::unlocked(&folder.file(piece)).map(drop))?;
        Ok((folder, missing))
    }

    /// The study that a folder holds. One that holds none must have no file of a study's either.
    fn plan_in(path: &Path) -> Result<Option<Plan>> {
        // The plan is looked for last, for another shard may start here at the same moment.
        let ours = [RUNS, PLOTS, RESULTS_JSON, RESULTS_CSV, POSITIONS_CSV, REPORT, MACHINE];
        match (ours.iter().find(|name| path.join(name).exists()), path.join(PLAN)) {
            (_, plan) if plan.exists() => read(&plan).map(Some),
            (Some(name), _) => bail!("it holds a {name} that is not this study's"),
            (None, _) => Ok(None),
        }
    }

    pub fn keep(&self, piece: RunId, run: &Measured) -> Result<()> {
        OutputFile::unlocked(&self.file(piece))?.write_json(run)
    }

    /// A run that has been damaged since it was kept counts as not done.
    pub fn measured(&self, piece: RunId) -> Result<Measured> {
        let measured: Measured = read(&self.file(piece))?;
        let is_whole = measured.run.results.len() == self.plan.specification.positions.len();
        ensure!(is_whole, "{} has not one result for each position", self.file(piece).display());
        Ok(measured)
    }

    /// A point's run, and that of its host alone.
    pub fn with_reference(&self, point: usize) -> Result<(Measured, Measured)> {
        Ok((self.measured(RunId::Point(point))?, self.measured(self.plan.specification.reference(point))?))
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
        let decoded = DecodeReaderBytesBuilder::new().strip_bom(true).build(compression::open(path)?);
        let mut fields: serde_json::Map<String, Value> = serde_json::from_reader(BufReader::new(decoded))?;
        let format = fields.shift_remove("format").context("it has no `format`")?;
        ensure!(format == FORMAT, "it has format {format}, and this version reads format {FORMAT}");
        Ok(serde_json::from_value(fields.into())?)
    };
    parse().with_context(|| format!("cannot read {}", path.display()))
}
