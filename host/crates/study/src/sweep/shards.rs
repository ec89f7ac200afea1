//! One shard's part of a sweep.

use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::sample::{Sample, SampleId};
use super::{Basis, Measured, Plan, RunId, Summary, Sweep};
use crate::Resources;
use plywire_io::files::{self, OutputFile};
use plywire_io::shard::Shard;

/// The work of one shard, with all that `merge` needs.
#[derive(Serialize, Deserialize)]
pub struct ShardRuns {
    pub shard: Shard,
    pub study: Plan,
    pub runs: Vec<(RunId, Measured)>,
    #[serde(default)]
    pub samples: Vec<(SampleId, Sample)>,
}

impl Sweep {
    /// Makes a shard's runs and races its points. Its work is written to the folder as one file too.
    pub fn run_shard(plan: Plan, out: &Path, shard: Shard, resources: Resources) -> Result<ShardRuns> {
        files::folder::create(out)?;
        let is_shard = |start: &str| start.starts_with('{') && start.contains("\"shard\"");
        let file = OutputFile::claim(&out.join(shard.file_name()))?.unless_foreign(is_shard)?;
        let numbered = plan.specification.pieces().enumerate();
        let pieces: Vec<_> =
            numbered.filter(|&(place, _)| shard.holds(place)).map(|(_, piece)| piece).collect();
        let sweep = Sweep::with_runs(plan, out, &pieces, resources)?;
        let runs: Vec<_> = pieces
            .into_iter()
            .map(|piece| Ok((piece, sweep.folder.measured(piece)?)))
            .collect::<Result<_>>()?;
        let samples = sweep.samples_of(shard, &runs)?;
        let part = ShardRuns { shard, study: sweep.folder.plan, runs, samples };
        file.write_json(&part)?;
        Ok(part)
    }

    /// Makes and gathers every sample of the shard's points that the whole race is likely to ask for.
    fn samples_of(&self, shard: Shard, runs: &[(RunId, Measured)]) -> Result<Vec<(SampleId, Sample)>> {
        let (specification, budget) = (&self.folder.plan.specification, self.folder.plan.budget_in_batches());
        let (mut points, mut ours) = (vec![Summary::default(); specification.vary.points()], Vec::new());
        for (piece, measured) in runs {
            if let &RunId::Point(point) = piece {
                points[point] = Summary::new(measured, &measured.run);
                ours.push(point);
            }
        }
        self.race(&points, &ours, true)?;
        let pairs = || ours.iter().flat_map(|&point| (0..budget).map(move |batch| (point, batch)));
        let times = pairs().map(|(point, batch)| SampleId::Times { point, batch });
        let moves = || pairs().map(|(point, batch)| SampleId::Moves { point: Some(point), batch });
        let base = (0..budget).filter(|&batch| shard.holds(batch));
        let base = base.map(|batch| SampleId::Moves { point: None, batch });
        if specification.quality.is_some() {
            let unraced = moves().filter(|_| specification.basis() == Basis::Elo);
            self.make_samples(base.clone().chain(unraced))?;
        }
        Ok(times
            .chain(moves())
            .chain(base)
            .filter_map(|id| Some((id, self.folder.sample(id).ok()?)))
            .collect())
    }
}
