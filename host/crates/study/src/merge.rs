//! Puts the shards of a sweep or a match together again.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::Resources;
use super::report::ReportFiles;
use super::sweep::folder::{self, Folder};
use super::sweep::{Plan, Results, ShardRuns, Sweep};
use play::games::{self, Report};
use plywire_io::files::{self, OutputFile};
use plywire_io::in_use;
use plywire_io::shard::Shard;

/// The whole that some shards make.
pub enum Merged {
    Sweep(Box<Results>),
    Match(Box<Report>),
}

/// What a shard of either kind says of itself.
#[derive(Deserialize)]
struct Label {
    shard: Option<Shard>,
    study: Option<Plan>,
}

/// Writes a sweep's results and report to `out`, or a match's games and result. Nothing is written unless the
/// files are all the shards of one piece of work.
pub fn merge(files: &[PathBuf], out: Option<&Path>, resources: Resources) -> Result<Merged> {
    in_use::read_all(files)?;
    match check(files)? {
        Some(plan) => {
            let out = out.context("the shards of a sweep need --out DIR")?;
            let report = ReportFiles::claim(out)?;
            let pieces: Vec<_> = plan.specification.pieces().collect();
            let stamp = plan.stamp();
            let (folder, missing) = Folder::resume(out, plan, &pieces)?;
            let is_same = folder.plan.stamp().difference(&stamp).is_none();
            ensure!(is_same, "{} holds a study by another version of Plywire", out.display());
            let missing: HashSet<_> = missing.into_iter().collect();
            for file in files {
                let ShardRuns { runs, samples, .. } = folder::read(file)?;
                let mut wanted = runs.iter().filter(|(piece, _)| missing.contains(piece));
                wanted.try_for_each(|(piece, run)| folder.keep(*piece, run))?;
                let mut wanted = samples.iter().filter(|&&(id, _)| folder.sample(id).is_err());
                wanted.try_for_each(|(id, sample)| folder.keep_sample(*id, sample))?;
            }
            let results = Sweep::open(folder, resources)?.conclude()?;
            report.write(&results)?;
            Ok(Merged::Sweep(Box::new(results)))
        }
        None => {
            let shards = files.iter().map(|file| folder::read::<Value>(file)).collect::<Result<_>>()?;
            let (pgn, json) = out.map(claim_match_files).transpose()?.unzip();
            let report = games::merge(shards, pgn.as_ref())?;
            json.map(|file| file.write_json(&report)).transpose()?;
            Ok(Merged::Match(Box::new(report)))
        }
    }
}

/// The files for a match's games and for its report.
fn claim_match_files(out: &Path) -> Result<(OutputFile, OutputFile)> {
    files::folder::create(out)?;
    let is_report = |start: &str| start.starts_with('{') && start.contains("\"pentanomial\"");
    let report = OutputFile::claim(&out.join("match.json"))?.unless_foreign(is_report)?;
    Ok((OutputFile::claim(&out.join("games.pgn"))?, report))
}

/// Makes sure that each shard is there once, and gives the study if they are a sweep's.
fn check(files: &[PathBuf]) -> Result<Option<Plan>> {
    let label = |file: &Path| -> Result<(Shard, Option<Plan>)> {
        let Label { shard, study } = folder::read(file)?;
        let advice = || {
            format!("{} is no shard; `sweep --shard` and `match --shard --json` make them", file.display())
        };
        Ok((shard.with_context(advice)?, study))
    };
    let first = files.first().context("there are no shards")?;
    let (Shard { count, .. }, plan) = label(first)?;
    let mut seen = BTreeMap::new();
    for file in files {
        let ((shard, study), shown) = (label(file)?, file.display());
        let difference = match (&plan, &study) {
            _ if shard.count != count => Some("another number of shards"),
            (Some(ours), Some(theirs)) => {
                let stopping = (ours.stopping != theirs.stopping).then_some("another precision or budget");
                ours.stamp().difference(&theirs.stamp()).or(stopping)
            }
            (None, None) => None,
            _ => Some("another command"),
        };
        if let Some(difference) = difference {
            bail!("{shown} does not belong with {}: it has {difference}", first.display());
        }
        if let Some(earlier) = seen.insert(shard.index, file) {
            bail!("{} and {shown} are both shard {shard}", earlier.display());
        }
    }
    if let Some(index) = (1..=count).find(|index| !seen.contains_key(index)) {
        bail!("shard {index}/{count} is missing");
    }
    Ok(plan)
}
