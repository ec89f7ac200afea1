//! What a study found, in sentences.

use crate::output::percent;
use crate::plot::figure;
use crate::study::sweep::{Grid, Results, Summary};

/// The keys that say where the line between host and chip lies.
const SPLITS: [&str; 2] = ["chip.plies", "search.handoff"];

/// A reading of a study's results. Every comparison moves from the best point along one or two keys.
pub struct Findings<'a> {
    pub grid: &'a Grid,
    pub points: &'a [Summary],
    pub depth: i32,
    /// The point with the shortest time to depth; the first, if several tie.
    pub best: usize,
    /// The key along which plots run: the split if it varies, or else the first.
    pub split: usize,
}

impl<'a> Findings<'a> {
    pub fn new(results: &'a Results) -> Findings<'a> {
        let specification = &results.folder.plan.specification;
        Findings::of(&specification.vary, &results.points, specification.depth)
    }

    fn of(grid: &'a Grid, points: &'a [Summary], depth: i32) -> Findings<'a> {
        let varies =
            |name| grid.keys().iter().position(|varied| varied.key == name && varied.values.len() > 1);
        let first_of_several = || grid.keys().iter().position(|varied| varied.values.len() > 1);
        let split = SPLITS.into_iter().find_map(varies).or_else(first_of_several).unwrap_or(0);
        let mut findings = Findings { grid, points, depth, best: 0, split };
        findings.best = findings.fastest(0..points.len());
        findings
    }

    /// The keys beside the split that have more than one value.
    pub fn other_keys(&self) -> impl Iterator<Item = usize> {
        (0..self.grid.keys().len()).filter(|&key| key != self.split && self.grid.keys()[key].values.len() > 1)
    }

    fn fastest(&self, points: impl Iterator<Item = usize>) -> usize {
        points.min_by(|&a, &b| self.points[a].seconds.total_cmp(&self.points[b].seconds)).unwrap_or(0)
    }

    pub fn value(&self, point: usize, key: usize) -> &'a str {
        &self.grid.keys()[key].values[self.grid.value(point, key)]
    }

    /// `key = value` at a point.
    pub fn setting(&self, point: usize, key: usize) -> String {
        format!("{} = {}", self.grid.keys()[key].key, self.value(point, key))
    }

    /// ` (at key = value, ...)` for the keys that a comparison holds still, or nothing if there are none.
    pub fn held(&self, point: usize, moving: Option<usize>) -> String {
        let still = self.other_keys().filter(|&key| Some(key) != moving);
        let settings: Vec<_> = still.map(|key| self.setting(point, key)).collect();
        if settings.is_empty() { String::new() } else { format!(" (at {})", settings.join(", ")) }
    }

    /// The best point and what limits it.
    pub fn answer(&self) -> String {
        let best = &self.points[self.best];
        let noun =
            if SPLITS.contains(&self.grid.keys()[self.split].key.as_str()) { "split" } else { "setting" };
        let (limit, busy) = match best.bottleneck.as_str() {
            "host" => ("the host", best.utilisation.host),
            "link" => ("the link", best.utilisation.link),
            _ => ("the chip", best.utilisation.chip),
        };
        format!(
            "The best {noun} is {}{}: it reaches depth {} in {} simulated seconds a position, against {} for the \
             host alone, and is limited by {limit}, which is busy {} of the time.",
            self.setting(self.best, self.split),
            self.held(self.best, None),
            self.depth,
            figure(best.seconds),
            figure(best.reference_seconds),
            percent(busy),
        )
    }

    /// How the best split moves with each other key.
    pub fn shifts(&self) -> Vec<String> {
        let split = &self.grid.keys()[self.split].key;
        let shift = |key: usize| {
            let starts = thin(self.grid.line(self.best, key).collect(), 8, self.best);
            let best_of =
                |&start: &usize| self.value(self.fastest(self.grid.line(start, self.split)), self.split);
            let bests: Vec<_> = starts.iter().map(best_of).collect();
            let values: Vec<_> = starts.iter().map(|&start| self.value(start, key)).collect();
            let course = match bests.iter().all(|best| *best == bests[0]) {
                true => format!("stays {}", bests[0]),
                false => format!("goes {}", bests.join(", ")),
            };
            let (name, held) = (&self.grid.keys()[key].key, self.held(self.best, Some(key)));
            format!("As {name} goes {}, the best {split} {course}{held}.", values.join(", "))
        };
        self.other_keys().map(shift).collect()
    }

    /// Where the figures could mislead.
    pub fn warnings(&self) -> Vec<String> {
        self.rate_warning().into_iter().chain(self.edge_warning()).collect()
    }

    /// Looks at the whole grid first, and then at each line of splits for the worst case.
    fn rate_warning(&self) -> Option<String> {
        let rate = |point: usize| self.points[point].positions_per_second;
        let misleading = |points: Vec<usize>| {
            let busiest = points.iter().copied().max_by(|&a, &b| rate(a).total_cmp(&rate(b)))?;
            let fastest = self.fastest(points.into_iter());
            let loss = self.points[busiest].seconds / self.points[fastest].seconds - 1.0;
            (loss > 0.0 && rate(busiest) > rate(fastest)).then_some((busiest, fastest, loss))
        };
        let starts = (0..self.points.len()).filter(|&point| self.grid.value(point, self.split) == 0);
        let lines = starts.filter_map(|start| misleading(self.grid.line(start, self.split).collect()));
        let worst_line = || lines.max_by(|a, b| a.2.total_cmp(&b.2));
        let (busiest, fastest, loss) = misleading((0..self.points.len()).collect()).or_else(worst_line)?;
        let [held, other] = [busiest, fastest].map(|point| self.held(point, None));
        let other = if other == held { "" } else { &other };
        Some(format!(
            "The highest positions/s is not the shortest time to depth: {}{held} searches {} positions/s against {} for \
             {}{other}, yet takes {} longer.",
            self.setting(busiest, self.split),
            figure(rate(busiest)),
            figure(rate(fastest)),
            self.setting(fastest, self.split),
            percent(loss),
        ))
    }

    /// The root's moves are always the host's, so the chip never has more than the depth less one.
    fn edge_warning(&self) -> Option<String> {
        let plies: i32 = self.value(self.best, self.split).parse().ok()?;
        (self.grid.keys()[self.split].key == SPLITS[0] && plies >= self.depth - 1).then(|| {
            "At the best split the host keeps only the root. A deeper search may have another best split."
                .to_owned()
        })
    }

    /// The fastest points as a table: its header and at most so many rows.
    pub fn ranking(&self, most: usize) -> (Vec<String>, Vec<Vec<String>>) {
        let mut order: Vec<usize> = (0..self.points.len()).collect();
        order.sort_by(|&a, &b| self.points[a].seconds.total_cmp(&self.points[b].seconds));
        let keys = self.grid.keys().iter().map(|varied| varied.key.as_str());
        let columns = ["seconds", "positions/s", "extra", "same move", "job size", "link MB", "limit"];
        let elo = self.points[self.best].games.map(|_| "Elo");
        let row = |point: usize| {
            let summary = &self.points[point];
            let cells = [
                figure(summary.seconds),
                figure(summary.positions_per_second),
                format!("{:+.0}%", 100.0 * summary.extra_positions),
                format!("{:.0}%", 100.0 * summary.move_agreement),
                figure(summary.positions_per_job),
                figure(summary.bytes as f64 / 1e6),
                summary.bottleneck.clone(),
            ];
            let elo = summary.games.map(|games| format!("{:+.0} ± {:.0}", games.elo, games.elo_error));
            self.grid.values(point).map(str::to_owned).chain(cells).chain(elo).collect()
        };
        (
            keys.chain(columns).chain(elo).map(str::to_owned).collect(),
            order.into_iter().take(most).map(row).collect(),
        )
    }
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
    use super::*;

    fn read(points: [(f64, f64); 4], check: impl Fn(Findings)) {
        let keys = ["link.latency_us=1,100", "chip.plies=2,3"].map(|text| text.parse().unwrap());
        let summary =
            |(seconds, positions_per_second)| Summary { seconds, positions_per_second, ..Summary::default() };
        check(Findings::of(&Grid::try_from(keys.to_vec()).unwrap(), &points.map(summary), 8));
    }

    #[test]
    fn the_best_split_is_followed_along_another_key() {
        read([(1.0, 9.0), (2.0, 8.0), (5.0, 2.0), (3.0, 4.0)], |findings| {
            assert!(
                findings.answer().starts_with("The best split is chip.plies = 2 (at link.latency_us = 1)")
            );
            assert_eq!(findings.shifts(), ["As link.latency_us goes 1, 100, the best chip.plies goes 2, 3."]);
            assert!(findings.warnings().is_empty());
        });
    }

    #[test]
    fn a_misleading_rate_is_caught_away_from_the_best_point_too() {
        read([(1.0, 9.0), (2.0, 8.0), (4.0, 2.0), (5.0, 4.0)], |findings| {
            let warning = &findings.warnings()[0];
            assert!(warning.contains("chip.plies = 3 (at link.latency_us = 100) searches 4"), "{warning}");
            assert!(warning.ends_with("25.0% longer."), "{warning}");
        });
    }

    #[test]
    fn thinning_keeps_the_best() {
        assert_eq!(thin((0..101).collect(), 3, 42), [0, 42, 100]);
    }
}
