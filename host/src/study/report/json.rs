//! A study's results as JSON.

use anyhow::Result;
use serde::ser::{Error, SerializeSeq};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::findings::Findings;
use crate::study::sweep::{Plan, Results, RunId};

/// The fields of `results.json`.
#[derive(Serialize)]
pub struct Fields<'a> {
    answer: String,
    warnings: Vec<String>,
    best: usize,
    study: &'a Plan,
    points: Points<'a>,
}

impl Fields<'_> {
    pub fn new(results: &Results) -> Fields<'_> {
        let findings = Findings::new(results);
        Fields {
            answer: findings.answer(),
            warnings: findings.warnings(),
            best: findings.best,
            study: &results.folder.plan,
            points: Points(results),
        }
    }
}

/// The points, each read from disk as it is written.
struct Points<'a>(&'a Results);

impl Serialize for Points<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut points = serializer.serialize_seq(None)?;
        for point in 0..self.0.points.len() {
            points.serialize_element(&full_run(self.0, point).map_err(S::Error::custom)?)?;
        }
        points.end()
    }
}

/// A point's run, with its settings and the comparison with the host alone.
fn full_run(results: &Results, point: usize) -> Result<Value> {
    let (mut run, summary) = (json!(results.folder.measured(RunId::Point(point))?), &results.points[point]);
    run["settings"] = json!(results.folder.plan.specification.vary.settings(point));
    run["extra_positions"] = json!(summary.extra_positions);
    run["move_agreement"] = json!(summary.move_agreement);
    Ok(run)
}
