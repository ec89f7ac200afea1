//! A sweep: a run for each point of a grid of machines, and then a race between the points that can still win.

mod bench;
mod causes;
mod draw;
mod evidence;
pub mod folder;
mod forecast;
mod grid;
mod host_alone;
mod judge;
mod plan;
mod point;
mod race;
mod request;
mod results;
mod sample;
mod shards;

use std::path::Path;

use anyhow::{Result, bail};
use bench::Bench;
pub use causes::Causes;
pub(crate) use draw::Draw;
pub use evidence::Basis;
use folder::Folder;
pub use grid::{Grid, Varied};
pub use host_alone::{Gain, HostAlone};
pub use plan::{Games, Plan, Quality, RunId, Silicon, Specification, Stopping};
pub use point::{Measured, Summary};
pub use request::Request;
pub use results::Results;
use sample::SampleId;
pub use shards::ShardRuns;

use super::Resources;
use plywire_io::{VERSION, machine, output, workers};

/// A study at work in its folder.
pub struct Sweep {
    folder: Folder,
    bench: Bench,
    workers: usize,
    /// Why no search can be added here, if none can.
    obstacle: Option<String>,
}

impl Sweep {
    /// Makes all that the folder lacks, and gives the answer.
    pub fn run(plan: Plan, out: &Path, resources: Resources) -> Result<Results> {
        let pieces: Vec<_> = plan.specification.pieces().collect();
        Sweep::with_runs(plan, out, &pieces, resources)?.conclude()
    }

    /// Takes up a study whose runs are in its folder, or soon will be.
    pub fn open(folder: Folder, resources: Resources) -> Result<Sweep> {
        let specification = &folder.plan.specification;
        let bench = Bench::new(specification, resources.simulator)?;
        let obstacle = match plan::check(&bench.base, &specification.vary, &specification.host_alone) {
            _ if specification.version != VERSION => {
                Some(format!("Plywire {} began the study", specification.version))
            }
            Ok(weights) => {
                (weights != specification.weights).then(|| "a weights file has changed".to_owned())
            }
            Err(error) => Some(format!("{error:#}")),
        };
        Ok(Sweep { folder, bench, workers: resources.workers, obstacle })
    }

    fn with_runs(plan: Plan, out: &Path, pieces: &[RunId], resources: Resources) -> Result<Sweep> {
        let (folder, missing) = Folder::resume(out, plan, pieces)?;
        let sweep = Sweep::open(folder, resources)?;
        if !missing.is_empty() {
            workers::check_memory(sweep.workers.min(missing.len()), machine::footprint(&sweep.bench.base))?;
            output::note(forecast::sentence(&sweep.bench, &sweep.folder.plan, &missing, sweep.workers)?);
        }
        sweep.make("first round", missing, |piece| sweep.folder.keep(piece, &sweep.bench.run(piece)?))?;
        Ok(sweep)
    }

    fn make_samples(&self, wanted: impl Iterator<Item = SampleId>) -> Result<()> {
        let missing: Vec<_> = wanted.filter(|&id| self.folder.sample(id).is_err()).collect();
        if let Some(obstacle) = self.obstacle.as_ref().filter(|_| !missing.is_empty()) {
            bail!("{} needs more searches, but {obstacle}", self.folder.path.display());
        }
        self.make("more positions", missing, |id| self.folder.keep_sample(id, &self.bench.sample(id)?))
    }

    /// Each piece is kept by the thread that made it, and never waits in memory for a slower one.
    fn make<T: Send>(
        &self,
        title: &str,
        pieces: Vec<T>,
        work: impl Fn(T) -> Result<()> + Sync,
    ) -> Result<()> {
        let bar = output::progress(pieces.len() as u64, title);
        workers::share((&bar, self.workers), pieces, || Ok(()), |(), piece| work(piece), Ok)
    }
}
