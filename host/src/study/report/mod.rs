//! What a finished sweep tells its reader: the results as JSON, CSV and text, and a page with plots.

mod figures;
mod findings;
mod json;
mod page;
mod sheets;

use anyhow::Result;
use findings::Findings;
pub use json::Fields;

use super::sweep::{Results, folder};
use crate::formats::atomic;
use crate::output;

/// Writes the results and the page into the study's folder.
pub fn write(results: &Results) -> Result<()> {
    let path = |name| results.folder.path.join(name);
    folder::write(&path(folder::RESULTS_JSON), &Fields::new(results))?;
    atomic::write_with(&path(folder::RESULTS_CSV), |file| sheets::write_points(results, file))?;
    atomic::write_with(&path(folder::POSITIONS_CSV), |file| sheets::write_positions(results, file))?;
    atomic::write(&path(folder::MACHINE), format!("{}\n", results.folder.plan.machine_file))?;
    page::write(results)
}

/// The fastest points, the answer, and where the report is.
pub fn text(results: &Results) -> String {
    let findings = Findings::new(results);
    let (header, rows) = findings.ranking(12);
    let report = results.folder.path.join(folder::REPORT);
    let sentences = [vec![findings.answer()], findings.shifts(), findings.warnings()].concat().join("\n");
    format!("{}\n\n{sentences}\n\nThe report is {}", output::table(header, rows, 0), report.display())
}
