//! A study's folder. Each finished run is a file of its own, so an interrupted sweep loses none.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::plan::{Piece, Plan};
use super::point::Measured;
use crate::formats::atomic;
use crate::output::{self, FORMAT};

const PLAN: &str = "study.json";
const RUNS: &str = "runs";
pub const PLOTS: &str = "plots";
pub const RESULTS_JSON: &str = "results.json";
pub const RESULTS_CSV: &str = "results.csv";
pub const POSITIONS_CSV: &str = "positions.csv";
pub const REPORT: &str = "report.html";
pub const MACHINE: &str = "machine.toml";

/// A folder that is known to hold this study and no other.
pub struct Folder {
    pub path: PathBuf,
    pub plan: Plan,
}

impl Folder {
    /// Starts the study in a folder, or takes it up again.
    pub fn open(path: &Path, mut plan: Plan) -> Result<Folder> {
        let shown = path.display();
        if path.join(PLAN).exists() {
            let held: Plan = read(&path.join(PLAN))?;
            if let Some(part) = held.question.difference(&plan.question) {
                bail!("{shown} holds a different study, with another {part}; choose another --out");
            }
            if held.question.version != plan.question.version {
                plan = held;
            }
        } else {
            let ours = [RUNS, PLOTS, RESULTS_JSON, RESULTS_CSV, POSITIONS_CSV, REPORT, MACHINE];
            // The second look at the plan is for another shard that starts here at the same moment.
            if let Some(name) = ours.iter().find(|name| path.join(name).exists() && !path.join(PLAN).exists())
            {
                bail!("{shown} holds a {name} that is not this study's; choose another --out");
            }
            create(path)?;
            write(&path.join(PLAN), &plan)?;
        }
        create(&path.join(RUNS))?;
        Ok(Folder { path: path.to_owned(), plan })
    }

    /// Refuses runs from another version than the study's: its searches may differ.
    pub fn admit(&self, version: &str) -> Result<()> {
        let (shown, own) = (self.path.display(), &self.plan.question.version);
        ensure!(
            own == version,
            "Plywire {own} began {shown}, so {version} adds no runs; choose another --out"
        );
        Ok(())
    }

    /// Whether a run is finished. One that has been damaged since counts as not done.
    pub fn holds(&self, piece: Piece) -> bool {
        self.measured(piece).is_ok()
    }

    pub fn keep(&self, piece: Piece, run: &Value) -> Result<()> {
        write(&self.file(piece), run)
    }

    /// A run with all its fields.
    pub fn run(&self, piece: Piece) -> Result<Value> {
        read(&self.file(piece))
    }

    /// The fields of a run that reports use.
    pub fn measured(&self, piece: Piece) -> Result<Measured> {
        let measured: Measured = read(&self.file(piece))?;
        let is_whole = measured.results.len() == self.plan.question.positions.len();
        ensure!(is_whole, "{} has not one result for each position", self.file(piece).display());
        Ok(measured)
    }

    fn file(&self, piece: Piece) -> PathBuf {
        self.path.join(RUNS).join(match piece {
            Piece::Point(point) => format!("point-{point}.json"),
            Piece::Reference(point) => format!("reference-{point}.json"),
        })
    }
}

pub fn create(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| format!("cannot create the folder {}", path.display()))
}

/// Writes fields beside `format`.
pub fn write(path: &Path, fields: &impl Serialize) -> Result<()> {
    atomic::write_with(path, |file| Ok(output::write_json(file, fields)?))
}

/// Reads what [`write`] wrote, or what a command printed with `--json`, and leaves `format` out.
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
