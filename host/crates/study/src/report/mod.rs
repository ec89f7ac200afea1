//! What a finished sweep tells its reader: the results as JSON, CSV and text, and a page with plots.

mod figures;
mod findings;
mod host_alone;
mod json;
mod page;
mod ranking;
mod sentences;
mod sheets;
mod strength_figures;

use std::path::Path;

use anyhow::Result;
use findings::Findings;
use json::Fields;

use super::sweep::{Results, folder};
use plywire_io::files::{self, OutputFile};
use plywire_io::output::{self, Output};

/// The report's files in a study's folder.
pub struct ReportFiles {
    json: OutputFile,
    points: OutputFile,
    positions: OutputFile,
    machine: OutputFile,
    page: OutputFile,
}

impl ReportFiles {
    /// Makes the folder and claims them. Whether any that are there are this study's is for the sweep to find.
    pub fn claim(out: &Path) -> Result<ReportFiles> {
        files::folder::create(out)?;
        files::folder::check(&out.join(folder::PLOTS), |name| name.ends_with(".svg"), |_| true)?;
        let claim = |name| OutputFile::claim(&out.join(name));
        Ok(ReportFiles {
            json: claim(folder::RESULTS_JSON)?,
            points: claim(folder::RESULTS_CSV)?,
            positions: claim(folder::POSITIONS_CSV)?,
            machine: claim(folder::MACHINE)?,
            page: claim(folder::REPORT)?,
        })
    }

    pub fn write(&self, results: &Results) -> Result<()> {
        let findings = Findings::new(results)?;
        self.json.write_json(&Fields::new(&findings))?;
        self.points.write_with(|file| sheets::write(&findings, file, sheets::totals))?;
        self.positions.write_with(|file| sheets::write(&findings, file, sheets::searches))?;
        self.machine.write(results.folder.plan.portable_machine_file())?;
        page::write(&findings, &self.page)
    }
}

/// Prints the results, or as text the verdict on the host alone, the best points, the answer, and where the report is.
pub fn print(results: &Results, output: Output) -> Result<()> {
    let findings = Findings::new(results)?;
    output.print(&Fields::new(&findings), || {
        let (header, rows) = findings.table(findings.order().into_iter().take(12));
        let report = results.folder.path.join(folder::REPORT);
        let sentences =
            [vec![findings.answer()], findings.remarks(), findings.warnings()].concat().join("\n");
        let top =
            [findings.host_verdict()].into_iter().chain(findings.overrides()).collect::<Vec<_>>().join("\n");
        format!(
            "{top}\n\n{}\n\n{sentences}\n\nThe report is {}",
            output::table(header, rows, 0),
            report.display()
        )
    })
}
