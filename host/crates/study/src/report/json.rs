//! A study's results as JSON.

use anyhow::Result;
use serde::ser::{Error, SerializeSeq};
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use super::findings::Findings;
use crate::sweep::{Basis, Causes, RunId};
use plywire_io::interval::Interval;

/// The fields of `results.json`.
#[derive(Serialize)]
pub struct Fields<'a> {
    #[serde(flatten)]
    conclusions: Value,
    points: Points<'a>,
}

impl<'a> Fields<'a> {
    pub fn new(findings: &'a Findings) -> Fields<'a> {
        let (results, causes) = (findings.results, findings.results.causes.as_ref());
        let gains = |causes: &Causes| -> Map<_, _> {
            causes.gains.iter().flat_map(|&(part, gain)| with_ends(part.name(), gain)).collect()
        };
        let conclusions = json!({
            "answer": findings.answer(),
            "warnings": findings.warnings(),
            "host_alone": findings.host_fields(),
            "overridden_keys": findings.overridden_keys(),
            "best": findings.best,
            "tied": results.standings.tied,
            "cheapest": findings.cheapest[0],
            "front": findings.front(),
            "ranked_by": findings.basis(),
            "reached_precision": results.standings.is_precise,
            "idle_keys": findings.idle_keys.iter().map(|&key| findings.key(key)).collect::<Vec<_>>(),
            "limited_by": causes.map(Causes::limited_by),
            "gains": causes.map(gains),
            "study": results.folder.plan,
        });
        Fields { conclusions, points: Points(findings) }
    }
}

/// The points, each read from disk as it is written.
struct Points<'a>(&'a Findings<'a>);

impl Serialize for Points<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut points = serializer.serialize_seq(None)?;
        for point in 0..self.0.points.len() {
            points.serialize_element(&full_run(self.0, point).map_err(S::Error::custom)?)?;
        }
        points.end()
    }
}

/// A point's run, with its settings and its comparisons.
fn full_run(findings: &Findings, point: usize) -> Result<Value> {
    let (mut run, summary) =
        (json!(findings.results.folder.measured(RunId::Point(point))?), &findings.points[point]);
    run["settings"] = json!(findings.grid.settings(point));
    run["simulated_positions_per_second"] = json!(summary.positions_per_second);
    run["extra_positions"] = json!(summary.extra_positions);
    run["move_agreement"] = json!(summary.move_agreement);
    for (name, value) in comparisons(findings, point).into_iter().filter(|(_, value)| !value.is_null()) {
        run[name] = value;
    }
    Ok(run)
}

/// What the race found of a point, by the names that JSON and CSV share. What it did not find is null.
pub fn comparisons(findings: &Findings, point: usize) -> Vec<(String, Value)> {
    let summary = &findings.points[point];
    let unknown = Interval::around(f64::NAN, 0.0);
    let behind =
        if findings.basis() == Basis::Time { unknown } else { findings.results.standings.gaps[point] };
    let figures = [
        ("tied", json!(findings.is_tied(point))),
        ("timed_positions", json!(summary.timed_positions)),
        ("typical_search_seconds", json!(summary.typical_seconds.value)),
        ("judged_positions", json!(summary.prediction.map(|found| found.positions))),
        ("mean_move_loss", json!(summary.prediction.map(|found| found.loss))),
    ];
    let intervals = [
        ("time_ratio", summary.time_ratio),
        ("predicted_elo", summary.prediction.map_or(unknown, |found| found.elo)),
        ("elo_behind_best", behind),
        ("speed_up", summary.speed_up()),
    ];
    let intervals = intervals.into_iter().flat_map(|(name, interval)| with_ends(name, interval));
    figures.into_iter().map(|(name, value)| (name.to_owned(), value)).chain(intervals).collect()
}

pub fn with_ends(name: &str, Interval { value, low, high }: Interval) -> [(String, Value); 3] {
    let [low, high] = if high.is_finite() { [low, high] } else { [f64::NAN; 2] };
    [("", value), ("_low", low), ("_high", high)].map(|(end, value)| (format!("{name}{end}"), json!(value)))
}
