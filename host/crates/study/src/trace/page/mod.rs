//! One page that steps from the search tree down to a single clock. Its sources are in `host/crates/study/page`, and
//! `src/common/record.js` there describes the record that is written here.

mod choice;
mod clocks;
mod document;
mod lanes;
mod table;
mod tasks;
mod tree;

use std::io::Write;

use anyhow::Result;
use chipsim::{MAX_PLY, Score, State};
use search::{Line, Trace};
use serde::Serialize;
use serde_json::{Value, json};
use shakmaty::Chess;
use shakmaty::san::SanPlus;
use tree::Tree;

use super::Request;
use super::notation::nanoseconds;
use crate::run::Run;
use plywire_io::formats::fen;
use plywire_io::machine;
use plywire_io::output::FORMAT;

/// What a page holds.
#[derive(Serialize)]
pub struct Page {
    pub nodes: usize,
    pub spans: usize,
    /// The jobs that it carries clock by clock.
    pub jobs: Vec<usize>,
    /// Whether the tree or the timeline lacks anything.
    pub cut_short: bool,
}

/// A search, and all that was recorded of it.
pub struct Search<'a> {
    pub root: &'a Chess,
    pub best: &'a Line,
    pub run: &'a Run,
    pub trace: &'a Trace,
}

#[derive(Serialize)]
struct Record {
    about: Value,
    nodes: Value,
    jobs: Value,
    lanes: Vec<lanes::Lane>,
    films: Vec<Value>,
}

pub fn write(file: &mut dyn Write, search: &Search, request: &Request) -> Result<Page> {
    let (mut tasks, spans) = tasks::within_bounds(search.trace, request.job)?;
    let tree = Tree::new(search, &tasks);
    tasks.iter_mut().for_each(|task| task.node = tree.place(task.node));
    let chosen = choice::choose(&tasks, &tree, request);
    let films = choice::audition(clocks::film(search.trace, &chosen, &tree, request)?, request);

    let is_timeline_cut = search.trace.is_cut_short || spans < search.trace.spans.len();
    let page = Page {
        nodes: tree.nodes.len(),
        spans,
        jobs: films.iter().map(|film| film.job).collect(),
        cut_short: is_timeline_cut || !tree.is_whole(),
    };
    let record = Record {
        about: about(search, request, is_timeline_cut),
        nodes: tree.table(),
        jobs: tasks::table(&tasks, search.trace),
        lanes: lanes::lanes(search, spans, &tasks),
        films: films.iter().map(clocks::Film::to_json).collect(),
    };
    document::write(file, &record)?;
    Ok(page)
}

fn about(&Search { root, best, run, .. }: &Search, request: &Request, is_timeline_cut: bool) -> Value {
    let mut position = root.clone();
    let line =
        best.moves.iter().map(|&m| SanPlus::from_move_and_play_unchecked(&mut position, m).to_string());
    let states = State::ALL.iter().map(|state| json!({ "name": state.name(), "about": state.about() }));
    let (statistics, keys) = (&run.statistics, machine::to_json(&run.machine));
    json!({
        "format": FORMAT,
        "machine": request.machine,
        "command": request.command,
        "handoff": keys["search"]["handoff"],
        "chipPlies": run.machine.chip.plies,
        "clockMhz": run.machine.chip.clock_mhz,
        "fen": fen::write(root),
        "line": line.collect::<Vec<_>>(),
        "score": best.score.0,
        "bound": format!("{:?}", best.bound),
        "depth": best.depth.0,
        "positions": statistics.positions(),
        "hostPositions": statistics.host_positions(),
        "elapsed": nanoseconds(statistics.elapsed),
        "loading": nanoseconds(statistics.loading.elapsed),
        "isTimelineCut": is_timeline_cut,
        "mate": Score::mate_at(0).0,
        "largestEvaluation": Score::EVALUATION_LIMIT.0,
        "longestLine": MAX_PLY,
        "states": states.collect::<Vec<_>>(),
    })
}
