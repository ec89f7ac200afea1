//! What a study asks: everything that its results depend on, and the searches that it takes.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result};
use search::{Game, Handoff, Machine};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::grid::Grid;
use crate::formats::{digest, fen};
use crate::study::audit::uci_line;
use crate::{machine, weights};

/// Keys, or their beginnings, that mean nothing to a host that uses no chip.
const HARDWARE: [&str; 5] = ["chip.", "link.", "host.job_us", "search.handoff", "search.keep_from_chip"];

/// A study as its folder and its shards record it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plan {
    /// The base machine's name, as the user gave it.
    pub name: String,
    /// The command that repeats the study.
    pub command: String,
    /// The base machine as a file, with the remarks on its figures.
    pub machine_file: String,
    #[serde(flatten)]
    pub specification: Specification,
}

/// Two studies with the same specification have the same results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Specification {
    pub version: String,
    pub machine: Value,
    /// A checksum of each weights file that a point names.
    pub weights: BTreeMap<String, String>,
    pub vary: Grid,
    pub depth: i32,
    pub positions: Vec<StudyPosition>,
    pub games: Option<Games>,
}

/// A position, with the moves that led to it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StudyPosition {
    pub id: String,
    pub fen: String,
    pub moves: Vec<String>,
}

/// The match that each point plays against the base machine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Games {
    pub count: u32,
    pub tc: String,
    pub seed: u64,
}

/// One run of a study.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RunId {
    /// A point of the grid.
    Point(usize),
    /// A point's machine with `search.handoff = "none"`.
    Reference(usize),
}

impl StudyPosition {
    pub fn new(id: String, game: &Game) -> StudyPosition {
        StudyPosition { id, fen: fen::write(game.start()), moves: uci_line(game.start(), game.moves()) }
    }
}

impl Specification {
    /// Every run, the points first.
    pub fn pieces(&self) -> impl Iterator<Item = RunId> + Send {
        let points = 0..self.vary.points();
        let references = points.clone().filter(|&point| self.reference(point) == RunId::Reference(point));
        points.map(RunId::Point).chain(references.map(RunId::Reference))
    }

    /// The run that a point is compared with. Points that differ only in hardware share one.
    pub fn reference(&self, point: usize) -> RunId {
        let keys = self.vary.keys().iter().enumerate();
        let hardware = keys.filter(|(_, varied)| HARDWARE.iter().any(|start| varied.key.starts_with(start)));
        RunId::Reference(hardware.fold(point, |point, (key, _)| self.vary.moved(point, key, 0)))
    }

    /// The first thing in which another specification differs, whichever version asked it.
    pub fn difference(&self, other: &Specification) -> Option<&'static str> {
        let parts = [
            ("machine", machine::choices(&self.machine) != machine::choices(&other.machine)),
            ("grid", self.vary != other.vary),
            ("weights file", self.weights != other.weights),
            ("depth", self.depth != other.depth),
            ("set of positions", self.positions != other.positions),
            ("match", self.games != other.games),
        ];
        parts.into_iter().find(|&(_, differs)| differs).map(|(part, _)| part)
    }
}

/// The machine that makes a run.
pub fn machine_of(base: &Machine, grid: &Grid, piece: RunId) -> Result<Machine> {
    let (RunId::Point(point) | RunId::Reference(point)) = piece;
    let mut changed = base.clone();
    machine::apply(&mut changed, &grid.settings(point))?;
    if let RunId::Reference(_) = piece {
        changed.search.handoff = Handoff::None;
    }
    Ok(changed)
}

/// Tries every value of the grid, so that none fails later, and gives the checksums of the weights files.
pub fn check(base: &Machine, grid: &Grid) -> Result<BTreeMap<String, String>> {
    let mut evaluations = vec![base.evaluation.clone()];
    for varied in grid.keys() {
        let mut changed = base.clone();
        for value in 0..varied.values.len() {
            machine::apply(&mut changed, &[varied.setting(value)]).context("--vary")?;
            if changed.evaluation.weights != base.evaluation.weights {
                evaluations.push(changed.evaluation.clone());
            }
        }
    }
    evaluations.iter().try_for_each(|keys| weights::load(keys).map(drop))?;
    let files = evaluations
        .into_iter()
        .map(|keys| keys.weights)
        .filter_map(|name| Some((digest(fs::read(&name).ok()?), name)));
    Ok(files.map(|(checksum, name)| (name, format!("{checksum:016x}"))).collect())
}
