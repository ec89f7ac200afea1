//! A search as a player reads it: the move, the score and the line, and one line on the hardware.

mod place;

use std::time::Duration;

use search::{Handoff, Line, Machine, Outcome, Statistics};
use serde_json::{Value, json};
use shakmaty::san::SanPlus;
use shakmaty::{Chess, Move, Position};

pub use place::{MoveNumber, Place};

use plywire_io::formats::{moves, pgn};
use plywire_io::output::{self, grouped};

/// The best line of a search of `position`, or a table of its several.
pub fn describe(position: &Chess, outcome: &Outcome) -> String {
    let first =
        |line: &Line| line.moves.first().map(|&m| SanPlus::from_move(position.clone(), m).to_string());
    let best = outcome.best();
    let Some(best_move) = first(best) else {
        return format!(
            "best move  none, since it is {}",
            if position.is_check() { "checkmate" } else { "stalemate" }
        );
    };
    if outcome.lines.len() == 1 {
        let (score, line) = (verdict(position, best), numbered(position, &best.moves));
        return format!(
            "best move  {best_move}\nscore      {score}, at depth {}\nline       {line}",
            best.depth.0
        );
    }
    let row = |line: &Line| {
        let moves = numbered(position, &line.moves);
        vec![first(line).unwrap_or_default(), verdict(position, line), line.depth.0.to_string(), moves]
    };
    output::table(vec!["move", "score", "depth", "line"], outcome.lines.iter().map(row), 4)
}

/// Moves from a position in SAN, as in `12... Nf6 13. e5`.
pub fn numbered(start: &Chess, line: &[Move]) -> String {
    let game = pgn::Game { moves: line.to_vec(), ..start.clone().into() };
    let write = |(ply, (position, played))| pgn::numbered(&position, Some(played), ply == 0);
    game.plies().enumerate().map(write).collect::<Vec<_>>().join(" ")
}

/// A line's score in pawns or as a mate, with the side that it favours.
pub fn verdict(position: &Chess, line: &Line) -> String {
    let leader = if line.score.0 > 0 { position.turn() } else { !position.turn() };
    let leader = leader.fold_wb("White", "Black");
    match line.mate_in() {
        Some(moves) => format!("mate in {} for {leader}", moves.abs()),
        None if line.score.0 == 0 => "0.00".into(),
        None => format!("+{:.2} for {leader}", f64::from(line.score.0.abs()) / 100.0),
    }
}

/// Each line in the fields that a run's result has for its best.
pub fn lines_as_json(position: &Chess, outcome: &Outcome) -> Value {
    let fields = |line: &Line| {
        let written: Vec<_> = line.moves.iter().map(|&m| moves::uci(position, m)).collect();
        let (name, score) = line.mate_in().map_or(("score_cp", line.score.0), |moves| ("score_mate", moves));
        json!({ "line": written, name: score, "depth": line.depth.0 })
    };
    outcome.lines.iter().filter(|line| !line.moves.is_empty()).map(fields).collect()
}

/// What host and chips did in one search, and how long it took the machine and the computer.
pub fn effort(machine: &Machine, statistics: &Statistics, wall: Duration) -> String {
    let (host, chips) = (statistics.host_positions() as f64, grouped(statistics.chips.positions() as f64));
    let chips = match (machine.search.handoff, machine.chip.count) {
        (Handoff::None, _) => "no chip".into(),
        (Handoff::Moves, _) => "chip gave the moves".into(),
        (_, 1) => format!("chip {chips}"),
        (_, count) => format!("{} chips {chips}", grouped(count.into())),
    };
    let [simulated, wall] = [statistics.elapsed.seconds(), wall.as_secs_f64()].map(seconds);
    format!("Host {} positions, {chips}; {simulated} simulated, {wall} wall.", grouped(host))
}

fn seconds(time: f64) -> String {
    if time < 0.1 { format!("{:.1} ms", 1000.0 * time) } else { format!("{time:.1} s") }
}
