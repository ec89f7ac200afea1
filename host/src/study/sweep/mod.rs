//! A sweep: one run for each point of a grid of machines.

pub mod folder;
mod grid;
mod plan;
mod point;
mod results;

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use anyhow::{Error, Result};
use chipsim::{Depth, Simulator};
use folder::Folder;
pub use grid::{Grid, Varied};
pub use plan::{Games, Piece, Plan};
use plan::{Question, Subject};
pub use point::{Measured, Summary};
pub use results::Results;
use search::{Game, Limits, Machine};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Means;
use crate::formats::positions::Named;
use crate::games::{self, Control, Match, Side};
use crate::machine::{self, Description};
use crate::run::Run;
use crate::shard::Shard;
use crate::{VERSION, output, workers};

/// A study that has been checked and can be run.
pub struct Sweep {
    plan: Plan,
    base: Machine,
    positions: Vec<Game>,
}

/// What the user asks of a sweep.
pub struct Request {
    pub name: String,
    pub command: String,
    pub base: Description,
    pub grid: Grid,
    pub depth: Depth,
    pub positions: Vec<Named>,
    pub games: Option<Games>,
}

/// The runs of one shard, with all that `merge` needs.
#[derive(Serialize, Deserialize)]
pub struct Part {
    pub shard: Shard,
    pub study: Plan,
    pub runs: Vec<(Piece, Value)>,
}

impl Sweep {
    /// Refuses a grid that has a bad key or value, before any work starts.
    pub fn new(request: Request) -> Result<Sweep> {
        let Request { name, command, base, grid, depth, positions, games } = request;
        let question = Question {
            version: VERSION.to_owned(),
            machine: machine::to_json(&base.machine),
            weights: plan::check(&base.machine, &grid)?,
            vary: grid,
            depth: depth.0,
            positions: positions.iter().map(|named| Subject::new(named.id.clone(), &named.game)).collect(),
            games,
        };
        let plan = Plan { name, command, machine_file: machine::to_toml(&base), question };
        Ok(Sweep {
            plan,
            base: base.machine,
            positions: positions.into_iter().map(|named| named.game).collect(),
        })
    }

    /// Makes the runs that the folder lacks, and gathers them all.
    pub fn run(&self, out: &Path, means: Means) -> Result<Results> {
        let folder = Folder::open(out, self.plan.clone())?;
        self.complete(&folder, &self.plan.question.pieces().collect::<Vec<_>>(), means)?;
        Results::gather(folder)
    }

    /// Makes the runs of one shard, and writes them to the folder as one file too.
    pub fn run_shard(&self, out: &Path, shard: Shard, means: Means) -> Result<Part> {
        let folder = Folder::open(out, self.plan.clone())?;
        let numbered = self.plan.question.pieces().enumerate();
        let pieces: Vec<_> =
            numbered.filter(|&(place, _)| shard.holds(place)).map(|(_, piece)| piece).collect();
        self.complete(&folder, &pieces, means)?;
        let runs = pieces.into_iter().map(|piece| Ok((piece, folder.run(piece)?))).collect::<Result<_>>()?;
        let part = Part { shard, study: folder.plan, runs };
        folder::write(&out.join(shard.file_name()), &part)?;
        Ok(part)
    }

    fn complete(&self, folder: &Folder, pieces: &[Piece], means: Means) -> Result<()> {
        let missing: Vec<Piece> = pieces.iter().copied().filter(|&piece| !folder.holds(piece)).collect();
        if !missing.is_empty() {
            folder.admit(VERSION)?;
        }
        let finished = pieces.len() - missing.len();
        if finished > 0 {
            output::note(format_args!("resuming: {finished} of {} runs are finished", pieces.len()));
        }
        let progress = output::progress(pieces.len() as u64, "sweep").with_position(finished as u64);
        // A run is kept by the thread that made it, and never waits in memory for a slower one.
        let work = |piece| {
            folder.keep(piece, &self.measure(piece, means.simulator)?)?;
            progress.inc(1);
            Ok(())
        };
        let go_on = |()| Ok(ControlFlow::Continue(()));
        workers::in_order(missing.into_iter(), means.workers, &AtomicBool::new(false), || work, go_on)
    }

    fn measure(&self, piece: Piece, simulator: Simulator) -> Result<Value> {
        let question = &self.plan.question;
        let machine = plan::machine_of(&self.base, &question.vary, piece)?;
        let limits = Limits::depth(Depth(question.depth));
        let run = Run::measure(&mut machine::searcher(&machine, simulator)?, &self.positions, &limits)?;
        let mut fields = run.to_json();
        let sizes = &run.statistics.job_sizes;
        fields["job_sizes"] =
            json!(sizes[..sizes.iter().rposition(|&jobs| jobs > 0).map_or(0, |last| last + 1)]);
        if let (Piece::Point(_), Some(games)) = (piece, &question.games) {
            fields["match"] = self.play(&machine, games, simulator)?;
        }
        Ok(fields)
    }

    fn play(&self, machine: &Machine, games: &Games, simulator: Simulator) -> Result<Value> {
        let control =
            Control { time_control: Some(games.tc.parse().map_err(Error::msg)?), ..Control::default() };
        let side = |name, machine: &Machine| Side::machine(name, machine.clone(), control);
        let quiet = Match::new(side("point", machine), side("base", &self.base), games.count);
        Ok(serde_json::to_value(games::play(&Match { seed: games.seed, simulator, ..quiet })?)?)
    }
}
