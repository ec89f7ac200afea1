//! A reading of a study's results: which points are tied, which is the cheapest, and which keys matter.

use anyhow::Result;
use search::Handoff;

use crate::sweep::{Basis, Grid, Results, RunId, Specification, Summary};
use crate::synthesis::{self, Device};
use plywire_io::machine;

/// The keys that say where the line between host and chip lies.
pub const SPLITS: [&str; 2] = ["chip.plies", "search.handoff"];

/// Every comparison moves from the best point along one or two keys.
pub struct Findings<'a> {
    pub results: &'a Results,
    pub specification: &'a Specification,
    pub grid: &'a Grid,
    pub points: &'a [Summary],
    pub best: usize,
    /// The key along which plots run: the split if it varies, or else the first.
    pub split: usize,
    /// The keys whose values all gave the same searches.
    pub idle_keys: Vec<usize>,
    /// The tied points that cost the least. They are all of them if none costs more.
    pub cheapest: Vec<usize>,
}

impl<'a> Findings<'a> {
    pub fn new(results: &'a Results) -> Result<Findings<'a>> {
        let specification = &results.folder.plan.specification;
        let (grid, points) = (&specification.vary, &results.points[..]);
        let varying = || (0..grid.keys().len()).filter(|&key| grid.keys()[key].values.len() > 1);
        let is_idle = |&key: &usize| {
            let first = |point| grid.moved(point, key, 0);
            (0..points.len()).all(|point| {
                points[point].digest == points[first(point)].digest
                    && results.evidence.gap(point, first(point), 1).value == 0.0
            })
        };
        let idle_keys: Vec<_> = varying().filter(is_idle).collect();
        let live = || varying().filter(|key| !idle_keys.contains(key));
        let named = |name| live().find(|&key| grid.keys()[key].key == name);
        let split = SPLITS.into_iter().find_map(named).or(live().next()).or(varying().next()).unwrap_or(0);
        let (best, cheapest) = (results.standings.best, cheapest(results)?);
        Ok(Findings { results, specification, grid, points, best, split, idle_keys, cheapest })
    }

    pub fn basis(&self) -> Basis {
        self.specification.basis()
    }

    /// The keys beside the split that have more than one value, and change something.
    pub fn other_keys(&self) -> impl Iterator<Item = usize> {
        let is_live = |key: usize| self.grid.keys()[key].values.len() > 1 && !self.idle_keys.contains(&key);
        (0..self.grid.keys().len()).filter(move |&key| key != self.split && is_live(key))
    }

    pub fn is_tied(&self, point: usize) -> bool {
        self.results.standings.tied.binary_search(&point).is_ok()
    }

    /// How far a point is behind the best, in the unit of the ranking.
    pub fn behind(&self, point: usize) -> f64 {
        self.results.standings.gaps[point].value
    }

    /// Those of some points that fit, and that the best of them does not beat.
    pub fn leaders(&self, points: impl Iterator<Item = usize>) -> Vec<usize> {
        let fitting: Vec<_> = points.filter(|&point| self.points[point].fits()).collect();
        if fitting.contains(&self.best) {
            return fitting.into_iter().filter(|&point| self.is_tied(point)).collect();
        }
        let (evidence, rules) = (&self.results.evidence, self.results.folder.plan.rules());
        let Some(best) = evidence.best_of(fitting.iter().copied()) else { return fitting };
        let comparisons = fitting.len() * (fitting.len() - 1) / 2;
        let holds_on = |&point: &usize| !rules.is_beaten(evidence.gap(point, best, comparisons));
        fitting.into_iter().filter(holds_on).collect()
    }

    /// The share that a point takes of the device's fullest resource.
    pub fn area(&self, point: usize) -> Option<f64> {
        Some(self.points[point].cost?.share_of(&self.specification.silicon.as_ref()?.device))
    }

    /// The points that fit and are better than every smaller one, from the smallest.
    pub fn front(&self) -> Vec<usize> {
        let fitting = (0..self.points.len()).filter(|&point| self.points[point].fits());
        let mut by_area: Vec<_> =
            fitting.filter_map(|point| Some((self.area(point)?, self.behind(point), point))).collect();
        by_area.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let mut record = f64::INFINITY;
        by_area.retain(|&(_, behind, _)| {
            let is_record = behind < record;
            record = record.min(behind);
            is_record
        });
        by_area.into_iter().map(|(.., point)| point).collect()
    }

    pub fn key(&self, key: usize) -> &'a str {
        &self.grid.keys()[key].key
    }

    pub fn value(&self, point: usize, key: usize) -> &'a str {
        &self.grid.keys()[key].values[self.grid.value(point, key)]
    }

    /// `key = value` at a point.
    pub fn setting(&self, point: usize, key: usize) -> String {
        format!("{} = {}", self.key(key), self.value(point, key))
    }

    /// ` (at key = value, ...)` for the keys that a comparison holds still, or nothing if there are none.
    pub fn held(&self, point: usize, moving: Option<usize>) -> String {
        let still = self.other_keys().filter(|&key| Some(key) != moving);
        let settings: Vec<_> = still.map(|key| self.setting(point, key)).collect();
        if settings.is_empty() { String::new() } else { format!(" (at {})", settings.join(", ")) }
    }

    /// A point by its split and its other keys.
    pub fn name(&self, point: usize) -> String {
        self.setting(point, self.split) + &self.held(point, None)
    }
}

/// The least area, on the default device if the study has none; then the fewest chips, processors and links.
/// Of points that cost the same, the best comes first.
fn cheapest(results: &Results) -> Result<Vec<usize>> {
    let silicon = &results.folder.plan.specification.silicon;
    let device =
        silicon.as_ref().map_or_else(|| Device::load(Device::DEFAULT), |on| Ok(on.device.clone()))?;
    let price = |&point: &usize| {
        let machine = machine::from_json(&results.folder.measured(RunId::Point(point))?.run.machine)?;
        let cost = results.points[point].cost.or_else(|| synthesis::estimate_all(&machine, &device).ok());
        let chips = if machine.search.handoff == Handoff::None { 0 } else { machine.chip.count };
        let area = cost.map(|cost| (cost.share_of(&device), cost.luts));
        Ok(((area, chips, machine.host.processors, machine.link.count), point))
    };
    let mut prices: Vec<_> = results.standings.tied.iter().map(price).collect::<Result<_>>()?;
    if prices.iter().any(|((area, ..), _)| area.is_none()) {
        prices.iter_mut().for_each(|((area, ..), _)| *area = None);
    }
    let least = prices.iter().map(|&(price, _)| price).reduce(|a, b| if b < a { b } else { a });
    let mut cheapest: Vec<_> =
        prices.into_iter().filter(|&(price, _)| Some(price) == least).map(|(_, point)| point).collect();
    cheapest.sort_by(|&a, &b| results.standings.gaps[a].value.total_cmp(&results.standings.gaps[b].value));
    Ok(cheapest)
}

/// At most so many of some points, evenly spaced, with `keep` in place of its nearest if it is among them.
pub fn thin(points: Vec<usize>, most: usize, keep: usize) -> Vec<usize> {
    if points.len() <= most {
        return points;
    }
    let mut chosen: Vec<_> = (0..most).map(|place| points[place * (points.len() - 1) / (most - 1)]).collect();
    let nearest = chosen.iter_mut().min_by_key(|point| point.abs_diff(keep));
    if let Some(nearest) = nearest.filter(|_| points.contains(&keep)) {
        *nearest = keep;
    }
    chosen
}

#[cfg(test)]
mod tests {
    #[test]
    fn thinning_keeps_the_best() {
        assert_eq!(super::thin((0..101).collect(), 3, 42), [0, 42, 100]);
    }
}
