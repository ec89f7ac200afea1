//! Runs as text for people.

use std::fmt;

use chipsim::State;
use search::Part;

use super::{Run, SearchResult, ShownScore};
use plywire_io::output::{self, grouped, percent, ratio};

type Row = (&'static str, fn(&Run) -> String);

const WORK: [Row; 9] = [
    ("simulated positions/s", |run| grouped(run.statistics.positions_per_second())),
    ("simulated seconds", |run| seconds(run.statistics.elapsed.seconds())),
    ("  loading tables", |Run { statistics, .. }| {
        percent(ratio(statistics.loading.elapsed.seconds(), statistics.elapsed.seconds()))
    }),
    ("depth", |run| run.results.iter().map(|result| result.depth).max().unwrap_or(0).to_string()),
    ("positions", |run| grouped(run.statistics.positions() as f64)),
    ("  on the host", |run| share(run.statistics.host_positions(), run)),
    ("  on chips", |run| share(run.statistics.chips.positions(), run)),
    ("jobs", |run| grouped(run.statistics.jobs as f64)),
    ("chip cycles per position", |run| format!("{:.2}", cycles_per_position(run, State::ALL))),
];

const TIME: [Row; 7] = [
    ("host busy", |run| percent(run.statistics.utilisation(&run.machine, Part::Host))),
    ("link busy", |run| percent(run.statistics.utilisation(&run.machine, Part::Link))),
    ("chip busy", |run| percent(run.statistics.utilisation(&run.machine, Part::Chip))),
    ("bottleneck", |run| run.statistics.bottleneck(&run.machine).name().to_owned()),
    ("wall seconds", |run| seconds(run.wall.as_secs_f64())),
    ("wall positions/s", |run| grouped(run.wall_positions_per_second())),
    ("simulation against machine", |run| {
        match ratio(run.statistics.elapsed.seconds(), run.wall.as_secs_f64()) {
            times @ 1.0.. => format!("{times:.1}x faster"),
            times => format!("{:.1}x slower", ratio(1.0, times)),
        }
    }),
];

/// A table with a column for each named run.
pub fn side_by_side(runs: &[(&str, &Run)]) -> String {
    let row = |label: &str, cell: &dyn Fn(&Run) -> String| -> Vec<String> {
        [label.to_owned()].into_iter().chain(runs.iter().map(|(_, run)| cell(run))).collect()
    };
    let used = State::ALL
        .iter()
        .filter(|&&state| runs.iter().any(|(_, run)| cycles_per_position(run, &[state]) > 0.0));
    let states = used.map(|&state| {
        row(&format!("  {}", state.name()), &|run| format!("{:.2}", cycles_per_position(run, &[state])))
    });
    let fixed = |(label, cell): Row| row(label, &cell);
    let header: Vec<&str> = ["machine"].into_iter().chain(runs.iter().map(|&(name, _)| name)).collect();
    output::table(header, WORK.map(fixed).into_iter().chain(states).chain(TIME.map(fixed)), 1)
}

fn share(positions: u64, run: &Run) -> String {
    percent(ratio(positions as f64, run.statistics.positions() as f64))
}

/// After the loading. A chip without an engine makes no positions of its own, so there its cycles go to the host's.
fn cycles_per_position(Run { statistics, .. }: &Run, states: &[State]) -> f64 {
    let cycles =
        states.iter().map(|&state| statistics.chips.ledger[state].0 - statistics.loading.ledger[state].0);
    let on_chips = statistics.chips.positions();
    ratio(cycles.sum::<u64>() as f64, if on_chips > 0 { on_chips } else { statistics.positions() } as f64)
}

/// Three decimals, or more where it takes them to show three digits.
fn seconds(seconds: f64) -> String {
    let decimals = if seconds > 0.0 { (2.0 - seconds.log10().floor()).max(3.0) } else { 3.0 };
    format!("{seconds:.*}", decimals as usize)
}

impl fmt::Display for SearchResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "best move  {}", self.best_move.as_deref().unwrap_or("none"))?;
        write!(f, "score      {}\nline       {}", self.score, self.line.join(" "))
    }
}

impl fmt::Display for ShownScore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            ShownScore::Centipawns(score) => write!(f, "{:+.2}", f64::from(score) / 100.0),
            ShownScore::Mate(moves @ 1..) => write!(f, "mate in {moves}"),
            ShownScore::Mate(moves) => write!(f, "mated in {}", -moves),
        }
    }
}
