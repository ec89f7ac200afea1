//! A finished study.

use anyhow::{Result, ensure};

use super::folder::Folder;
use super::plan::RunId;
use super::point::Summary;

/// A study in which every run is finished. Runs stay on disk and are read one at a time.
pub struct Results {
    pub folder: Folder,
    pub points: Vec<Summary>,
}

impl Results {
    /// Sums up each of the folder's runs.
    pub fn gather(folder: Folder) -> Result<Results> {
        let specification = &folder.plan.specification;
        let missing = specification.pieces().filter(|&piece| !folder.holds(piece)).count();
        let (shown, all) = (folder.path.display(), specification.pieces().count());
        ensure!(missing == 0, "{shown} lacks {missing} of the study's {all} runs");
        let summary = |point| {
            Ok(Summary::new(
                &folder.measured(RunId::Point(point))?,
                &folder.measured(specification.reference(point))?.run,
            ))
        };
        let points = (0..specification.vary.points()).map(summary).collect::<Result<_>>()?;
        Ok(Results { folder, points })
    }
}
