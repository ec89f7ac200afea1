//! A study's points as a table, the best first.

use super::findings::Findings;
use super::sentences::change;
use crate::sweep::Basis;
use plywire_io::output::{grouped, percent};
use plywire_io::plot::figure;

type Column = (&'static str, fn(&Findings, usize) -> Option<String>);

/// A column that the best point has nothing in is left out.
const COLUMNS: [Column; 11] = [
    ("", |findings, point| Some(findings.standing(point).to_owned())),
    ("Elo", |findings, point| Some(findings.points[point].elo?.interval().to_string())),
    ("predicted Elo", |findings, point| Some(findings.points[point].prediction?.elo.to_string())),
    ("seconds", |findings, point| Some(figure(findings.points[point].typical_seconds.value))),
    ("against the best", |findings, point| {
        let ratio = findings.points[point].time_ratio;
        let is_raced = findings.basis() == Basis::Time;
        is_raced.then(|| if point == findings.best { String::new() } else { change(ratio) })
    }),
    ("tried on", |findings, point| {
        let point = &findings.points[point];
        Some(grouped(point.prediction.map_or(point.timed_positions, |found| found.positions) as f64))
    }),
    ("area", |findings, point| findings.area(point).map(percent)),
    ("MHz", |findings, point| findings.area(point).map(|_| figure(findings.points[point].clock_mhz))),
    ("positions/s", |findings, point| Some(figure(findings.points[point].positions_per_second))),
    ("extra", |findings, point| Some(format!("{:+.0}%", 100.0 * findings.points[point].extra_positions))),
    ("job size", |findings, point| Some(figure(findings.points[point].positions_per_job))),
];

impl Findings<'_> {
    /// The tied points, then the others that fit, then the rest; in each group the best first.
    pub fn order(&self) -> Vec<usize> {
        let group = |point: usize| (!self.is_tied(point), !self.points[point].fits());
        let mut order: Vec<usize> = (0..self.points.len()).collect();
        order.sort_by(|&a, &b| group(a).cmp(&group(b)).then(self.behind(a).total_cmp(&self.behind(b))));
        order
    }

    /// A header, and a row for each of these points.
    pub fn table(&self, points: impl Iterator<Item = usize>) -> (Vec<String>, Vec<Vec<String>>) {
        let columns = || COLUMNS.iter().filter(|(_, cell)| cell(self, self.best).is_some());
        let keys = self.grid.keys().iter().map(|varied| varied.key.as_str());
        let row = |point: usize| {
            let cells = columns().map(|(_, cell)| cell(self, point).unwrap_or_default());
            self.grid.values(point).map(str::to_owned).chain(cells).collect()
        };
        (keys.chain(columns().map(|&(name, _)| name)).map(str::to_owned).collect(), points.map(row).collect())
    }

    fn standing(&self, point: usize) -> &'static str {
        match self.results.standings.tied.len() {
            _ if !self.points[point].fits() => "too large",
            _ if !self.is_tied(point) => "",
            1 => "best",
            _ => "tied",
        }
    }
}
