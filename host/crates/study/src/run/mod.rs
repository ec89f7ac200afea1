//! A *run*: one machine's searches of some positions, with everything that they counted.

mod json;
mod positions;
mod table;

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::Result;
use chipsim::{Depth, Score};
pub use json::{RunRecord, Utilisation, Waiting};
pub use positions::{built_in, middlegames, named};
use search::{Game, Limits, Machine, Outcome, Searcher, Statistics};
use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Move};
pub use table::side_by_side;

use plywire_io::formats::{fen, moves};
use plywire_io::output::ratio;

/// It serialises as its [`RunRecord`].
#[derive(Clone, Debug)]
pub struct Run {
    pub machine: Machine,
    /// The sum over all searches.
    pub statistics: Statistics,
    pub results: Vec<SearchResult>,
    /// The wall time of the searches alone, without building or clearing the machine.
    pub wall: Duration,
}

/// What one search found, with moves in UCI's notation.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SearchResult {
    pub fen: String,
    /// Absent in mate and stalemate.
    pub best_move: Option<String>,
    pub line: Vec<String>,
    #[serde(flatten)]
    pub score: ShownScore,
    pub depth: i32,
    pub positions: u64,
    pub simulated_seconds: f64,
    /// The part of that time which loaded the chips' tables. A stored result may lack it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub loading_seconds: Option<f64>,
}

/// A score for the side to move.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum ShownScore {
    #[serde(rename = "score_cp")]
    Centipawns(i32),
    /// Moves to mate; negative or zero for the side that is mated.
    #[serde(rename = "score_mate")]
    Mate(i32),
}

impl ShownScore {
    /// Mates are counted from a position that lies `ply` below the root.
    pub(crate) fn new(score: Score, ply: usize) -> ShownScore {
        match score.mate_ply() {
            Some(mate) => ShownScore::Mate(score.0.signum() * mate.saturating_sub(ply).div_ceil(2) as i32),
            None => ShownScore::Centipawns(score.0),
        }
    }
}

impl Run {
    /// A run with no searches yet.
    pub fn new(machine: Machine) -> Run {
        Run { machine, statistics: Statistics::default(), results: Vec::new(), wall: Duration::ZERO }
    }

    /// Searches each game's present position as a new machine would.
    pub fn measure<'a>(
        searcher: &mut Searcher,
        games: impl IntoIterator<Item = &'a Game>,
        limits: &Limits,
    ) -> Result<Run> {
        let mut run = Run::new(searcher.machine().clone());
        for game in games {
            searcher.clear();
            let start = Instant::now();
            let outcome = searcher.search(game, limits, &mut |_| ControlFlow::Continue(()))?;
            run.add(game, &outcome, start.elapsed());
        }
        Ok(run)
    }

    /// Enters one search.
    pub fn add(&mut self, game: &Game, outcome: &Outcome, wall: Duration) {
        self.statistics += &outcome.statistics;
        self.results.push(SearchResult::new(game, outcome));
        self.wall += wall;
    }

    /// Enters the searches of another run of the same machine.
    pub fn extend(&mut self, other: Run) {
        self.statistics += &other.statistics;
        self.results.extend(other.results);
        self.wall += other.wall;
    }

    /// The speed of the simulation, not of the machine.
    pub fn wall_positions_per_second(&self) -> f64 {
        ratio(self.statistics.positions() as f64, self.wall.as_secs_f64())
    }
}

impl SearchResult {
    fn new(game: &Game, outcome: &Outcome) -> SearchResult {
        let best = outcome.best();
        let line = uci_line(game.position(), &best.moves);
        SearchResult {
            fen: fen::write(game.position()),
            best_move: line.first().cloned(),
            line,
            score: ShownScore::new(best.score, 0),
            depth: best.depth.0,
            positions: outcome.statistics.positions(),
            simulated_seconds: outcome.statistics.elapsed.seconds(),
            loading_seconds: Some(outcome.statistics.loading.elapsed.seconds()),
        }
    }

    /// The simulated time after the loading, if there was a move to search.
    pub fn search_seconds(&self) -> Option<f64> {
        self.best_move.as_ref().map(|_| self.simulated_seconds - self.loading_seconds.unwrap_or(0.0))
    }
}

/// The depth to which a machine is measured where none is given.
pub fn bench_depth(machine: &Machine) -> Depth {
    Depth(machine.search.bench_depth as i32)
}

/// Moves in UCI's notation.
pub(crate) fn uci_line(start: &Chess, line: &[Move]) -> Vec<String> {
    line.iter().map(|&played| moves::uci(start, played)).collect()
}
