//! Runs as text for people.

use std::fmt;

use chipsim::State;
use search::Part;

use super::{Run, SearchResult, ShownScore};
use plywire_io::output::{self, grouped, percent, ratio};

/// A table with a column for each named run.
pub fn side_by_side(runs: &[(&str, &Run)]) -> String {
    let mut sheet = Sheet { runs, rows: Vec::new() };
    sheet.work();
    sheet.cycles();
    sheet.utilisation();
    sheet.simulation();
    let header: Vec<&str> = ["machine"].into_iter().chain(runs.iter().map(|&(name, _)| name)).collect();
    output::table(header, sheet.rows, 1)
}

struct Sheet<'a> {
    runs: &'a [(&'a str, &'a Run)],
    rows: Vec<Vec<String>>,
}

impl Sheet<'_> {
    fn row(&mut self, label: &str, cell: impl Fn(&Run) -> String) {
        self.rows
            .push([label.to_owned()].into_iter().chain(self.runs.iter().map(|(_, run)| cell(run))).collect());
    }

    fn work(&mut self) {
        let share =
            |positions: u64, run: &Run| percent(ratio(positions as f64, run.statistics.positions() as f64));
        self.row("simulated positions/s", |run| grouped(run.statistics.positions_per_second()));
        self.row("simulated seconds", |run| seconds(run.statistics.elapsed.seconds()));
        self.row("  loading tables", |run| {
            percent(ratio(run.statistics.loading.elapsed.seconds(), run.statistics.elapsed.seconds()))
        });
        self.row("depth", |run| run.results.iter().map(|result| result.depth).max().unwrap_or(0).to_string());
        self.row("positions", |run| grouped(run.statistics.positions() as f64));
        self.row("  on the host", |run| share(run.statistics.host_positions(), run));
        self.row("  on chips", |run| share(run.statistics.chips.positions(), run));
        self.row("jobs", |run| grouped(run.statistics.jobs as f64));
    }

    /// A chip without an engine makes no positions of its own, so there its cycles go to the host's.
    fn cycles(&mut self) {
        let per_position = |cycles: u64, run: &Run| {
            let on_chips = run.statistics.chips.positions();
            let positions = if on_chips > 0 { on_chips } else { run.statistics.positions() };
            format!("{:.2}", ratio(cycles as f64, positions as f64))
        };
        let cycles =
            |run: &Run, state| run.statistics.chips.ledger[state].0 - run.statistics.loading.ledger[state].0;
        self.row("chip cycles per position", |run| {
            per_position(State::ALL.iter().map(|&state| cycles(run, state)).sum(), run)
        });
        for &state in State::ALL {
            if self.runs.iter().any(|(_, run)| cycles(run, state) > 0) {
                self.row(&format!("  {}", state.name()), |run| per_position(cycles(run, state), run));
            }
        }
    }

    fn utilisation(&mut self) {
        for part in Part::ALL {
            self.row(&format!("{} busy", part.name()), |run| {
                percent(run.statistics.utilisation(&run.machine, part))
            });
        }
        self.row("bottleneck", |run| run.statistics.bottleneck(&run.machine).name().to_owned());
    }

    fn simulation(&mut self) {
        self.row("wall seconds", |run| seconds(run.wall.as_secs_f64()));
        self.row("wall positions/s", |run| grouped(run.wall_positions_per_second()));
        self.row("simulation against machine", |run| {
            match ratio(run.statistics.elapsed.seconds(), run.wall.as_secs_f64()) {
                times @ 1.0.. => format!("{times:.1}x faster"),
                times => format!("{:.1}x slower", ratio(1.0, times)),
            }
        });
    }
}

/// Three decimals, or more where it takes them to show three digits.
fn seconds(seconds: f64) -> String {
    let decimals = if seconds > 0.0 { (2.0 - seconds.log10().floor()).max(3.0) } else { 3.0 };
    format!("{seconds:.*}", decimals as usize)
}

impl fmt::Display for SearchResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "best move  {}", self.best_move.as_deref().unwrap_or("none"))?;
        match self.score {
            ShownScore::Centipawns(score) => writeln!(f, "score      {:+.2}", f64::from(score) / 100.0)?,
            ShownScore::Mate(moves @ 1..) => writeln!(f, "score      mate in {moves}")?,
            ShownScore::Mate(moves) => writeln!(f, "score      mated in {}", -moves)?,
        }
        write!(f, "line       {}", self.line.join(" "))
    }
}
