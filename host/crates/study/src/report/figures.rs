//! The report's plots.

use anyhow::Result;
use search::Machine;
use serde::Serialize;

use super::findings::{Findings, thin};
use crate::run::RunRecord;
use crate::sweep::{Measured, Summary};
use plywire_io::output::{grouped, ratio};
use plywire_io::plot::{Axis, BarPlot, HeatMap, LinePlot, Mark, Plot, Series, Width};

const MOST_LINES: usize = 7;
const MOST_MARKS: usize = 40;
const MOST_ROWS: usize = 12;
/// A grid may vary many keys; the first few get plots of their own.
const MOST_KEYS: usize = 4;

/// A plot, the name of its file, and the words under it.
#[derive(Serialize)]
pub struct Figure {
    pub name: String,
    pub svg: String,
    /// The same plot for a telephone.
    narrow_svg: String,
    pub caption: String,
}

impl Figure {
    pub fn new(name: impl Into<String>, plot: &impl Plot, caption: impl Into<String>) -> Result<Figure> {
        let (svg, narrow_svg) = (plot.draw(Width::Wide)?, plot.draw(Width::Narrow)?);
        Ok(Figure { name: name.into(), svg, narrow_svg, caption: caption.into() })
    }
}

impl Findings<'_> {
    /// Time against the split, with a line for each value of another key; and the same as a heat map.
    pub(super) fn time_figures(&self) -> Result<Vec<Figure>> {
        let mut figures = Vec::new();
        for key in self.other_keys().take(MOST_KEYS) {
            figures.extend([self.time_to_depth(Some(key))?, self.heat_map(key)?]);
        }
        if figures.is_empty() {
            figures.push(self.time_to_depth(None)?);
        }
        Ok(figures)
    }

    fn time_to_depth(&self, key: Option<usize>) -> Result<Figure> {
        let mut series = self.series(key, by_time);
        let alone = self.line("host alone", self.best, |x, point| Mark::new(x, point.typical_seconds_alone));
        series.push(alone.dashed());
        let held = self.held(self.best, key);
        let title = format!("Time to depth {}{held}", self.specification.depth);
        let plot = LinePlot::new(title, self.split_axis(), Axis::log("typical simulated seconds"), series);
        let caption = format!(
            "Typical time to depth{held}. Bars are the intervals of each point's ratio to the best, which so has none. \
             The dashed line is the best line's host alone."
        );
        let name = key.map_or("time".to_owned(), |key| format!("time-by-{}", self.file_word(key)));
        Figure::new(name, &plot, caption)
    }

    fn heat_map(&self, key: usize) -> Result<Figure> {
        let columns = self.along(self.best, self.split, MOST_ROWS);
        let row = |start: usize| {
            let cell =
                |&column: &usize| self.grid.moved(start, self.split, self.grid.value(column, self.split));
            let leaders = self.leaders(self.grid.line(start, self.split));
            let seconds = columns.iter().map(|column| self.points[cell(column)].typical_seconds.value);
            let framed = columns.iter().map(|column| leaders.contains(&cell(column)));
            (self.value(start, key).to_owned(), seconds.zip(framed).collect())
        };
        let map = HeatMap {
            title: format!("Time to depth {}, in typical simulated seconds", self.specification.depth),
            unit: "s".to_owned(),
            column_label: self.label(self.split),
            columns: self.splits(&columns),
            row_label: self.key(key).to_owned(),
            rows: self.along(self.best, key, MOST_ROWS).into_iter().map(row).collect(),
        };
        let caption = format!(
            "Typical time to depth{}. Frames mark the best of each row, and those that are tied with it.",
            self.held(self.best, Some(key))
        );
        Figure::new(format!("heat-map-by-{}", self.file_word(key)), &map, caption)
    }

    /// The two factors of time to depth.
    pub(super) fn work_figures(&self) -> Result<Vec<Figure>> {
        let key = self.other_keys().next();
        let held = self.held(self.best, key);
        let plot = |title, y, mark: fn(f64, &Summary) -> Mark| {
            LinePlot::new(title, self.split_axis(), y, self.series(key, mark))
        };
        let rate = plot("Speed", Axis::log("simulated positions/s"), |x, point| {
            Mark::new(x, point.positions_per_second)
        });
        let extra = plot("Extra work", Axis::linear("% more positions than the host alone"), |x, point| {
            Mark::new(x, 100.0 * point.extra_positions)
        });
        let about_rate = format!("Positions of host and chips together{held}.");
        let about_extra = format!("Positions beyond those of the same search in software{held}.");
        Ok(vec![Figure::new("speed", &rate, about_rate)?, Figure::new("extra-work", &extra, about_extra)?])
    }

    /// How busy each part is along the split, and what the best point's chips do.
    pub(super) fn part_figures(&self, best: &Measured) -> Result<Vec<Figure>> {
        let busy = self.shares("Where the time goes", ["host busy", "link busy", "chip busy"], |point| {
            [point.utilisation.host, point.utilisation.link, point.utilisation.chip]
        });
        let idle = self.shares("What idle chips wait for", ["the host", "the link", "work"], |point| {
            [point.chip_waiting.host, point.chip_waiting.link, point.chip_waiting.work]
        });
        let held = self.held(self.best, None);
        let about_busy = format!("The mean over each part's units{held}. The busiest need not be the limit.");
        let about_idle =
            format!("The mean over the chips{held}. Work is lacking when the search has no line to give.");
        let mut figures =
            vec![Figure::new("busy", &busy, about_busy)?, Figure::new("waiting", &idle, about_idle)?];
        let caption = format!("The best point: {}{held}.", self.setting(self.best, self.split));
        for (name, plot) in [("cycles", cycles(&best.run)), ("job-sizes", job_sizes(best))] {
            if !plot.rows.is_empty() {
                figures.push(Figure::new(name, &plot, &caption)?);
            }
        }
        Ok(figures)
    }

    fn shares(&self, title: &str, parts: [&str; 3], shares: fn(&Summary) -> [f64; 3]) -> BarPlot {
        let row = |point: usize| {
            let percents = shares(&self.points[point]).map(|share| (1000.0 * share).round() / 10.0);
            (self.value(point, self.split).to_owned(), percents.to_vec())
        };
        BarPlot {
            title: title.to_owned(),
            measure: "% of the search's simulated time".to_owned(),
            row_label: self.key(self.split).to_owned(),
            parts: parts.map(str::to_owned).to_vec(),
            rows: self.along(self.best, self.split, 8).into_iter().map(row).collect(),
        }
    }

    fn along(&self, start: usize, key: usize, most: usize) -> Vec<usize> {
        let as_the_best = self.grid.moved(start, key, self.grid.value(self.best, key));
        thin(self.grid.line(start, key).collect(), most, as_the_best)
    }

    pub(super) fn series(&self, key: Option<usize>, mark: fn(f64, &Summary) -> Mark) -> Vec<Series> {
        let Some(key) = key else { return vec![self.line("the machine", self.best, mark)] };
        let starts = self.along(self.best, key, MOST_LINES).into_iter();
        starts.map(|start| self.line(&self.setting(start, key), start, mark)).collect()
    }

    fn line(&self, name: &str, start: usize, mark: fn(f64, &Summary) -> Mark) -> Series {
        let points = self.along(start, self.split, MOST_MARKS).into_iter().enumerate();
        Series::new(name, points.map(|(slot, point)| mark(slot as f64, &self.points[point])))
    }

    pub(super) fn split_axis(&self) -> Axis {
        Axis::named(self.label(self.split), self.splits(&self.along(self.best, self.split, MOST_MARKS)))
    }

    fn splits(&self, points: &[usize]) -> Vec<String> {
        points.iter().map(|&point| self.value(point, self.split).to_owned()).collect()
    }

    fn label(&self, key: usize) -> String {
        let name = self.key(key);
        match Machine::key(name).map_or("", |key| key.unit) {
            "" => name.to_owned(),
            "plies" if name == "chip.plies" => format!("{name} (plies searched on the chip)"),
            unit => format!("{name} ({unit})"),
        }
    }

    /// A key as part of a file's name. It may come from a shard, so it is not trusted to be one.
    fn file_word(&self, key: usize) -> String {
        self.key(key).replace(|letter: char| !letter.is_ascii_alphanumeric(), "-")
    }
}

pub(super) fn by_time(x: f64, point: &Summary) -> Mark {
    Mark { x, y: point.typical_seconds }
}

fn single_bars(title: &str, measure: &str, row_label: &str, counts: Vec<(String, u64)>) -> BarPlot {
    let total: f64 = counts.iter().map(|&(_, count)| count as f64).sum();
    let share = |count: u64| 100.0 * ratio(count as f64, total);
    BarPlot {
        title: title.to_owned(),
        measure: format!("% of {} {measure}", grouped(total)),
        row_label: row_label.to_owned(),
        parts: Vec::new(),
        rows: counts.into_iter().map(|(name, count)| (name, vec![share(count)])).collect(),
    }
}

fn cycles(run: &RunRecord) -> BarPlot {
    let used = run.search_cycles().map(|(state, cycles)| (state.clone(), cycles));
    single_bars("Chip cycles by operation", "busy cycles", "", used.collect())
}

fn job_sizes(run: &Measured) -> BarPlot {
    let least = |bucket: usize| (bucket as f64 - 1.0).exp2();
    let name = |bucket: usize| match bucket {
        0 | 1 => bucket.to_string(),
        _ => format!("{} to {}", grouped(least(bucket)), grouped(least(bucket + 1) - 1.0)),
    };
    let buckets = run.job_sizes.iter().enumerate().skip_while(|&(_, &jobs)| jobs == 0);
    let counts = buckets.map(|(bucket, &jobs)| (name(bucket), jobs)).collect();
    single_bars("Job sizes", "jobs", "positions in a job", counts)
}
