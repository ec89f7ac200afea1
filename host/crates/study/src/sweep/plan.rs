//! What a study asks: everything that its results depend on, and the searches that it takes.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result};
use search::{Game, Handoff, Machine};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::bench::{MOVES_BATCH, TIMES_BATCH};
use super::evidence::Basis;
use super::grid::Grid;
use super::host_alone::HostAlone;
use super::race::Rules;
use crate::run::uci_line;
use crate::synthesis::{self, Cost, Device};
use plywire_io::files::Stamp;
use plywire_io::formats::{digest, fen, moves};
use plywire_io::{in_use, machine, weights};

/// Keys, or their beginnings, that mean nothing to a host that uses no chip.
const HARDWARE: [&str; 6] =
    ["chip.", "link.", "host.job_us", "host.shares_jobs", "search.handoff", "search.keep_from_chip"];

/// A study as its folder and its shards record it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plan {
    /// The base machine's name, as the user gave it.
    pub name: String,
    /// The command that repeats the study.
    pub command: String,
    /// The base machine as a file, with the remarks on its figures.
    pub machine_file: String,
    #[serde(default)]
    pub stopping: Stopping,
    #[serde(flatten)]
    pub specification: Specification,
}

/// When the race ends, where the user says so. A folder can be taken up again with other values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stopping {
    /// In percent of time, or in Elo.
    pub precision: Option<f64>,
    /// The most positions for one point.
    pub budget: Option<u32>,
}

/// Two studies with the same specification have the same searches.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Specification {
    pub version: String,
    pub machine: Value,
    /// A checksum of each weights file that a point names.
    pub weights: BTreeMap<String, String>,
    pub vary: Grid,
    pub depth: i32,
    /// Those of each run.
    pub positions: Vec<StudyPosition>,
    pub games: Option<Games>,
    /// What drew them and draws more, unless they are the user's own.
    pub seed: Option<u64>,
    pub quality: Option<Quality>,
    pub silicon: Option<Silicon>,
    #[serde(default)]
    pub host_alone: HostAlone,
}

/// The trial of each point's moves.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quality {
    /// The simulated time for a move.
    pub seconds: f64,
    pub judge_positions: u64,
}

/// The device that must hold each point's chips.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Silicon {
    pub device: Device,
    /// Whether the user has set the clock, which is otherwise each point's estimate.
    pub keeps_clock: bool,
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
    /// The time for each move, in place of the time control.
    pub move_seconds: Option<f64>,
}

/// One run of a study.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RunId {
    /// A point of the grid.
    Point(usize),
    /// A point's host alone.
    Reference(usize),
}

impl StudyPosition {
    pub fn new(id: String, game: &Game) -> StudyPosition {
        StudyPosition { id, fen: fen::write(game.start()), moves: uci_line(game.start(), game.moves()) }
    }

    pub fn game(&self) -> Result<Game> {
        let mut game = Game::new(fen::parse(&self.fen)?);
        for played in &self.moves {
            game.play(moves::parse(game.position(), played)?);
        }
        Ok(game)
    }
}

impl Plan {
    /// What the study is known by. When its race ends is no part of that.
    pub fn stamp(&self) -> Stamp {
        let Specification {
            version,
            machine,
            weights,
            vary,
            depth,
            positions,
            games,
            seed,
            quality,
            silicon,
            host_alone,
        } = &self.specification;
        // Times are compared with the point's own evaluation only.
        let evaluations = (self.specification.basis() != Basis::Time).then_some(&host_alone.evaluations);
        let settings = [
            ("another machine", json!(machine::choices(machine))),
            ("another grid", json!(vary)),
            ("another weights file", json!(weights)),
            ("another depth", json!(depth)),
            ("another set of positions", json!((seed, positions))),
            ("another time for a move, or judge", json!(quality)),
            ("another device", json!(silicon)),
            ("another match", json!(games)),
            ("another host alone", json!((&host_alone.settings, evaluations))),
        ];
        let is_idle = |flag: &str| {
            flag == "seed 1" || ["precision ", "budget ", "out "].iter().any(|name| flag.starts_with(name))
        };
        let request = self.command.split(" --").filter(|flag| !is_idle(flag)).collect::<Vec<_>>().join(" --");
        let settings = settings.map(|(words, part)| (words, part.to_string())).into();
        Stamp { version: version.clone(), settings, request }
    }

    /// What `--set` changed in the base machine.
    pub fn settings(&self) -> Vec<String> {
        let words = shlex::split(&self.command).unwrap_or_default();
        words.windows(2).filter(|pair| pair[0] == "--set").map(|pair| pair[1].clone()).collect()
    }

    /// The base machine as a file that finds its weights from any folder.
    pub fn portable_machine_file(&self) -> String {
        let name = self.specification.machine["evaluation"]["weights"].as_str().unwrap_or_default();
        let line = |name: String| format!("\nweights = {}", toml::Value::String(name));
        self.machine_file.replace(&line(name.to_owned()), &line(in_use::anchored(name))) + "\n"
    }

    /// In percent of time, or in Elo.
    pub fn precision(&self) -> f64 {
        self.stopping.precision.unwrap_or(if self.specification.basis() == Basis::Time { 5.0 } else { 100.0 })
    }

    /// The user's own positions are all one batch.
    pub fn budget_in_batches(&self) -> usize {
        let batch = if self.specification.quality.is_some() { MOVES_BATCH } else { TIMES_BATCH };
        let asked = self.stopping.budget.map_or(32, |positions| (positions as usize).div_ceil(batch));
        if self.specification.seed.is_some() { asked.max(1) } else { 1 }
    }

    pub(super) fn batches_of_moves(&self, positions: usize) -> usize {
        positions.div_ceil(MOVES_BATCH).clamp(1, self.budget_in_batches())
    }

    pub fn rules(&self) -> Rules {
        match self.specification.basis() {
            Basis::Time => Rules::new(self.budget_in_batches(), (self.precision() / 100.0).ln_1p()),
            Basis::PredictedElo => Rules::new(self.budget_in_batches(), self.precision()),
            Basis::Elo => Rules::new(1, self.precision()),
        }
    }
}

impl Specification {
    pub fn basis(&self) -> Basis {
        match (&self.games, self.quality) {
            (Some(_), _) => Basis::Elo,
            (None, Some(_)) => Basis::PredictedElo,
            (None, None) => Basis::Time,
        }
    }

    /// The machine that makes a run, and on a device the cost of all its chips.
    pub fn machine_of(&self, base: &Machine, piece: RunId) -> Result<(Machine, Option<Cost>)> {
        let (RunId::Point(point) | RunId::Reference(point)) = piece;
        let mut changed = base.clone();
        machine::apply(&mut changed, &self.vary.settings(point))?;
        if let RunId::Reference(_) = piece {
            return Ok((self.host_alone.of(changed, None)?, None));
        }
        let Some(Silicon { device, keeps_clock }) = &self.silicon else { return Ok((changed, None)) };
        let cost = synthesis::estimate_all(&changed, device)?;
        if !keeps_clock && changed.search.handoff != Handoff::None {
            changed.chip.clock_mhz = cost.mhz;
        }
        Ok((changed, Some(cost)))
    }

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
}

/// Tries every value of the grid, so that none fails later, and gives the checksums of the weights files.
pub fn check(base: &Machine, grid: &Grid, host: &HostAlone) -> Result<BTreeMap<String, String>> {
    let mut evaluations = vec![base.evaluation.clone()];
    for varied in grid.keys().iter().filter(|varied| varied.removal().is_none()) {
        let mut changed = base.clone();
        for value in 0..varied.values.len() {
            machine::apply(&mut changed, &[varied.setting(value)]).context("--vary")?;
            if changed.evaluation.weights != base.evaluation.weights {
                evaluations.push(changed.evaluation.clone());
            }
        }
    }
    for choice in host.choices() {
        let keys = host.of(base.clone(), choice)?.evaluation;
        if evaluations.iter().all(|known| known.weights != keys.weights) {
            evaluations.push(keys);
        }
    }
    evaluations.iter().try_for_each(|keys| weights::load(keys).map(drop))?;
    let files = evaluations
        .into_iter()
        .map(|keys| keys.weights)
        .filter_map(|name| Some((digest(fs::read(&name).ok()?), name)));
    Ok(files.map(|(checksum, name)| (name, format!("{checksum:016x}"))).collect())
}
