//! Speed-up: how much sooner more chips reach the same depth, and where the rest of their time goes.

use std::collections::BTreeSet;
use std::fmt;

use anyhow::{Context, Result};
use chipsim::Depth;
use search::{Game, Machine, Part, Value};
use serde::Serialize;

use super::Laboratory;
use crate::run::Run;
use plywire_io::interval::Interval;
use plywire_io::output::{self, grouped, percent, ratio};
use plywire_io::plot::{Axis, LinePlot, Mark, Series};

#[derive(Serialize)]
pub struct Scaling {
    pub depth: i32,
    pub points: Vec<Point>,
}

/// One number of chips, beside one chip of the same machine.
#[derive(Serialize)]
pub struct Point {
    chips: u32,
    /// The value of `search.parallel`.
    scheme: String,
    /// The geometric mean over the positions, which one lucky search cannot carry as it would a plain mean.
    speed_up: f64,
    /// Its 95% interval, for positions like these. One position gives none.
    speed_up_interval: Option<[f64; 2]>,
    /// That of the worst position, and of the best.
    speed_up_low: f64,
    speed_up_high: f64,
    pub simulated_positions_per_second: f64,
    /// One chip's positions to the same depth, over the time that these chips took.
    pub useful_positions_per_second: f64,
    /// The positions in which the move is that of one chip.
    same_moves: usize,
    chip_time: ChipTime,
    run: Run,
}

/// Shares of the chips' time, which sum to one.
#[derive(Serialize)]
struct ChipTime {
    /// As much work as one chip needs.
    useful: f64,
    /// The work beyond that. It is negative where the parallel search was lucky.
    extra_positions: f64,
    waiting_for_work: f64,
    waiting_for_link: f64,
    waiting_for_host: f64,
}

const SCHEME: &str = "search.parallel";

/// Runs `machine` with one chip, and with each number of chips under each scheme. No schemes mean its own.
pub fn measure(
    laboratory: &Laboratory,
    machine: &Machine,
    (counts, schemes): (&[u32], &[String]),
    games: &[Game],
    depth: Depth,
) -> Result<Scaling> {
    let with = |count: u32, scheme: &Value| {
        let mut machine = machine.clone();
        machine.set("chip.count", &Value::Integer(count.into()))?;
        machine.set(SCHEME, scheme)?;
        anyhow::Ok(machine)
    };
    let own = Machine::key(SCHEME)?.get(machine);
    let schemes: Vec<_> =
        if schemes.is_empty() { vec![own] } else { schemes.iter().cloned().map(Value::Text).collect() };
    let mut machines = vec![with(1, &schemes[0])?];
    for scheme in &schemes {
        for &count in counts.iter().collect::<BTreeSet<_>>() {
            let machine = with(count, scheme)?;
            machines.extend((!machines.contains(&machine)).then_some(machine));
        }
    }
    let runs = laboratory.runs("scaling", &machines, games, depth)?;
    let asked_for = runs.iter().filter(|run| counts.contains(&run.machine.chip.count));
    let points = asked_for.map(|run| Point::new(run, &runs[0])).collect::<Result<_>>()?;
    Ok(Scaling { depth: depth.0, points })
}

impl Point {
    fn new(run: &Run, one_chip: &Run) -> Result<Point> {
        let searches = || one_chip.results.iter().zip(&run.results);
        let speed_ups: Vec<f64> = searches()
            .filter_map(|(alone, many)| Some(ratio(alone.search_seconds()?, many.search_seconds()?)))
            .collect();
        let speed_up_low =
            speed_ups.iter().copied().reduce(f64::min).context("no position has a move to search")?;
        let (chips, seconds) = (run.machine.chip.count, run.statistics.searching().seconds());
        let available = seconds * Part::Chip.usable_units(&run.machine) as f64;
        let useful = ratio(one_chip.statistics.busy(Part::Chip).seconds(), available);
        let [work, link, host] = run.statistics.chip_waiting(&run.machine);
        let logarithms: Vec<f64> = speed_ups.iter().map(|speed_up| speed_up.ln()).collect();
        let speed_up = Interval::of_mean(&logarithms, 1).map(f64::exp);
        Ok(Point {
            chips,
            scheme: Machine::key(SCHEME)?.get(&run.machine).to_string(),
            same_moves: searches().filter(|(alone, many)| alone.best_move == many.best_move).count(),
            speed_up: speed_up.value,
            speed_up_interval: speed_up.ends(),
            speed_up_low,
            speed_up_high: speed_ups.iter().copied().fold(speed_up_low, f64::max),
            simulated_positions_per_second: run.statistics.positions_per_second(),
            useful_positions_per_second: ratio(one_chip.statistics.positions() as f64, seconds),
            chip_time: ChipTime {
                useful,
                extra_positions: run.statistics.utilisation(&run.machine, Part::Chip) - useful,
                waiting_for_work: work,
                waiting_for_link: link,
                waiting_for_host: host,
            },
            run: run.clone(),
        })
    }
}

type Column = (&'static str, fn(&Point) -> String);

const COLUMNS: [Column; 13] = [
    ("scheme", |point| point.scheme.clone()),
    ("chips", |point| point.chips.to_string()),
    ("speed-up", |point| format!("{:.2}", point.speed_up)),
    ("95%", |point| {
        point.speed_up_interval.map_or("-".into(), |[low, high]| format!("{low:.1} to {high:.1}"))
    }),
    ("range", |point| format!("{:.1} to {:.1}", point.speed_up_low, point.speed_up_high)),
    ("same move", |point| format!("{} of {}", point.same_moves, point.run.results.len())),
    ("positions/s", |point| grouped(point.simulated_positions_per_second)),
    ("useful/s", |point| grouped(point.useful_positions_per_second)),
    ("useful", |point| percent(point.chip_time.useful)),
    ("extra", |point| percent(point.chip_time.extra_positions)),
    ("no work", |point| percent(point.chip_time.waiting_for_work)),
    ("link", |point| percent(point.chip_time.waiting_for_link)),
    ("host", |point| percent(point.chip_time.waiting_for_host)),
];

impl Scaling {
    /// A curve for each scheme as SVG, with the intervals as bars.
    pub fn plot(&self, machine_name: &str) -> Result<String> {
        let mark = |point: &Point| {
            let [low, high] = point.speed_up_interval.unwrap_or([point.speed_up; 2]);
            Mark { x: point.chips.into(), y: Interval { value: point.speed_up, low, high } }
        };
        let curves = || self.points.chunk_by(|one, next| one.scheme == next.scheme);
        let mut series: Vec<_> =
            curves().map(|points| Series::new(points[0].scheme.clone(), points.iter().map(mark))).collect();
        let ideal = curves().take(1).flatten().map(|point| Mark::new(point.chips.into(), point.chips.into()));
        series.push(Series::new("ideal", ideal).dashed());
        let title = format!("{machine_name}, to depth {}, with 95% intervals", self.depth);
        LinePlot::new(title, Axis::log("chips"), Axis::log("speed-up in simulated time"), series).svg()
    }
}

impl fmt::Display for Scaling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = self.points.iter().map(|point| COLUMNS.map(|(_, cell)| cell(point)));
        writeln!(f, "{}\n", output::table(COLUMNS.map(|(name, _)| name), rows, 1))?;
        let depth = self.depth;
        write!(f, "To depth {depth}, in simulated time. The last five columns divide the chips' time.")
    }
}
