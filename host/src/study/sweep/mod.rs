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
pub use plan::{Games, Plan, RunId};
use plan::{Specification, StudyPosition};
pub use point::{Measured, Summary};
pub use results::Results;
use search::{Game, Limits, Machine};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Resources;
use crate::files::{self, OutputFile};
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
pub struct ShardRuns {
    pub shard: Shard,
    pub study: Plan,
    pub runs: Vec<(RunId, Measured)>,
}

impl Sweep {
    /// Refuses a grid that has a bad key or value, before any work starts.
    pub fn new(request: Request) -> Result<Sweep> {
        let Request { name, command, base, grid, depth, positions, games } = request;
        let specification = Specification {
            version: VERSION.to_owned(),
            machine: machine::to_json(&base.machine),
            weights: plan::check(&base.machine, &grid)?,
            vary: grid,
            depth: depth.0,
            positions: positions
                .iter()
                .map(|named| StudyPosition::new(named.id.clone(), &named.game))
                .collect(),
            games,
        };
        let plan = Plan { name, command, machine_file: machine::to_toml(&base), specification };
        Ok(Sweep {
            plan,
            base: base.machine,
            positions: positions.into_iter().map(|named| named.game).collect(),
        })
    }

    /// Makes the runs that the folder lacks, and gathers them all.
    pub fn run(self, out: &Path, resources: Resources) -> Result<Results> {
        let pieces: Vec<_> = self.plan.specification.pieces().collect();
        Results::gather(self.complete(out, &pieces, resources)?)
    }

    /// Makes the runs of one shard, and writes them to the folder as one file too.
    pub fn run_shard(self, out: &Path, shard: Shard, resources: Resources) -> Result<ShardRuns> {
        files::folder::create(out)?;
        let is_shard = |start: &str| start.starts_with('{') && start.contains("\"shard\"");
        let file = OutputFile::claim(&out.join(shard.file_name()))?.unless_foreign(is_shard)?;
        let numbered = self.plan.specification.pieces().enumerate();
        let pieces: Vec<_> =
            numbered.filter(|&(place, _)| shard.holds(place)).map(|(_, piece)| piece).collect();
        let folder = self.complete(out, &pieces, resources)?;
        let runs =
            pieces.into_iter().map(|piece| Ok((piece, folder.measured(piece)?))).collect::<Result<_>>()?;
        let part = ShardRuns { shard, study: folder.plan, runs };
        file.write_json(&part)?;
        Ok(part)
    }

    fn complete(mut self, out: &Path, pieces: &[RunId], resources: Resources) -> Result<Folder> {
        if let Some(held) = Folder::plan_in(out)? {
            self.base = machine::as_when_stored(&self.base, &held.specification.machine);
            self.plan.specification.machine = machine::to_json(&self.base);
        }
        let (folder, missing) = Folder::resume(out, self.plan.clone(), pieces)?;
        let finished = pieces.len() - missing.len();
        let progress = output::progress(pieces.len() as u64, "sweep").with_position(finished as u64);
        // A run is kept by the thread that made it, and never waits in memory for a slower one.
        let work = |piece| {
            folder.keep(piece, &self.measure(piece, resources.simulator)?)?;
            progress.inc(1);
            Ok(())
        };
        let go_on = |()| Ok(ControlFlow::Continue(()));
        workers::in_order(missing.into_iter(), resources.workers, &AtomicBool::new(false), || work, go_on)?;
        Ok(folder)
    }

    fn measure(&self, piece: RunId, simulator: Simulator) -> Result<Measured> {
        let specification = &self.plan.specification;
        let machine = plan::machine_of(&self.base, &specification.vary, piece)?;
        let limits = Limits::depth(Depth(specification.depth));
        let run = Run::measure(&mut machine::searcher(&machine, simulator)?, &self.positions, &limits)?;
        let sizes = &run.statistics.job_sizes;
        let job_sizes = sizes[..sizes.iter().rposition(|&jobs| jobs > 0).map_or(0, |last| last + 1)].to_vec();
        let games = specification.games.as_ref().filter(|_| matches!(piece, RunId::Point(_)));
        let games = games.map(|games| self.play(&machine, games, simulator)).transpose()?;
        Ok(Measured { run: run.record(), job_sizes, games })
    }

    fn play(&self, machine: &Machine, games: &Games, simulator: Simulator) -> Result<Value> {
        let control =
            Control { time_control: Some(games.tc.parse().map_err(Error::msg)?), ..Control::default() };
        let side = |name, machine: &Machine| Side::machine(name, machine.clone(), control);
        let quiet = Match::new(side("point", machine), side("base", &self.base), games.count);
        Ok(serde_json::to_value(games::play(&Match { seed: games.seed, simulator, ..quiet })?)?)
    }
}
