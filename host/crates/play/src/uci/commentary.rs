//! The `info` lines of one search.

use std::cmp::Reverse;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use chipsim::{Bound, Depth};
use parking_lot::Mutex;
use search::{Game, Line, Watcher};
use shakmaty::{CastlingMode, Move};

use super::console::Console;
use super::engine::Engine;
use crate::player::SearchReport;
use crate::player::chances::ChanceModel;
use plywire_io::output;

/// Before a search is this old, its root moves and bounds change too fast to be read.
const DETAIL_AFTER: Duration = Duration::from_secs(3);

/// Tells the GUI how a search is getting on. `time` and `nps` are wall figures.
pub struct Commentary {
    console: Arc<Console>,
    game: Game,
    notation: CastlingMode,
    shows_chances: bool,
    started: Instant,
    /// The positions of the first copy of the machine, and those of the others as they were last reported.
    positions: [AtomicU64; 2],
    root_move: Mutex<Option<(Depth, usize, Move)>>,
    last: Mutex<Option<SearchReport>>,
}

impl Commentary {
    pub fn new(engine: &Engine, game: &Game, started: Instant) -> Commentary {
        Commentary {
            console: Arc::clone(&engine.console),
            game: game.clone(),
            notation: engine.notation(game.position()),
            shows_chances: engine.shows_chances,
            started,
            positions: Default::default(),
            root_move: Mutex::default(),
            last: Mutex::default(),
        }
    }

    /// Sends a search's lines, unless they have just been sent.
    pub fn report(&self, thought: &SearchReport) {
        let (lines, statistics) = (&thought.outcome.lines, &thought.outcome.statistics);
        let mut last = self.last.lock();
        let is_old = last
            .as_ref()
            .is_some_and(|last| last.positions == thought.positions && last.outcome.lines == *lines);
        if is_old {
            return;
        }
        self.positions[0].store(statistics.positions(), Relaxed);
        self.positions[1].store(thought.positions.saturating_sub(statistics.positions()), Relaxed);
        let info = |(rank, line): (usize, &Line)| match line.moves[..] {
            [] => format!("info depth 0 score {}", self.score(line)),
            _ => format!(
                "info depth {} seldepth {} multipv {rank} score {} {} hashfull {} tbhits {} time {} pv {}",
                line.depth.0,
                statistics.by_ply().len().saturating_sub(1),
                self.score(line),
                speed(thought.positions, thought.wall_time),
                thought.hash_permille,
                statistics.tablebase_hits,
                thought.wall_time.as_millis(),
                self.written(&line.moves).join(" "),
            ),
        };
        // A limited strength ranks its lines as it misjudges them, but shows their true scores.
        let mut lines: Vec<&Line> = lines.iter().collect();
        lines.sort_by_key(|line| Reverse((line.depth, line.score)));
        self.console.say((1..).zip(lines).map(info).collect::<Vec<_>>().join("\n"));
        *last = Some(thought.clone());
    }

    /// The best line that has been reported.
    pub fn best_line(&self) -> Option<Vec<Move>> {
        self.last.lock().as_ref().map(|thought| thought.outcome.best().moves.clone())
    }

    /// Says which root move is being searched, and how much has been.
    pub fn show_progress(&self) {
        let root_move = self.root_move.lock().map(|(depth, number, m)| {
            format!("depth {} currmove {} currmovenumber {number} ", depth.0, m.to_uci(self.notation))
        });
        self.console.say(format_args!("info {}{}", root_move.unwrap_or_default(), self.work()));
    }

    /// Moves as the GUI writes them.
    pub fn written(&self, moves: &[Move]) -> Vec<String> {
        moves.iter().map(|played| played.to_uci(self.notation).to_string()).collect()
    }

    fn score(&self, line: &Line) -> String {
        let mut score =
            line.mate_in().map_or_else(|| format!("cp {}", line.score.0), |moves| format!("mate {moves}"));
        score += match line.bound {
            Bound::Lower => " lowerbound",
            Bound::Upper => " upperbound",
            Bound::Exact => "",
        };
        if self.shows_chances {
            let [win, draw, loss] = ChanceModel::FITTED.permille(line.score, &self.game, &line.moves);
            score += &format!(" wdl {win} {draw} {loss}");
        }
        score
    }

    fn work(&self) -> String {
        let (positions, time) =
            (self.positions.iter().map(|count| count.load(Relaxed)).sum(), self.started.elapsed());
        format!("{} time {}", speed(positions, time), time.as_millis())
    }
}

fn speed(positions: u64, time: Duration) -> String {
    format!("nodes {positions} nps {:.0}", output::ratio(positions as f64, time.as_secs_f64()))
}

impl Watcher for Commentary {
    fn root_move(&self, depth: Depth, number: usize, m: Move) {
        *self.root_move.lock() = Some((depth, number, m));
        if self.started.elapsed() >= DETAIL_AFTER {
            self.show_progress();
        }
    }

    fn bound(&self, rank: usize, line: &Line) {
        if self.started.elapsed() >= DETAIL_AFTER {
            let (depth, score, moves) = (line.depth.0, self.score(line), self.written(&line.moves).join(" "));
            let (rank, work) = (rank + 1, self.work());
            self.console.say(format!("info depth {depth} multipv {rank} score {score} {work} pv {moves}"));
        }
    }

    fn positions(&self, positions: u64) {
        self.positions[0].store(positions, Relaxed);
    }
}
