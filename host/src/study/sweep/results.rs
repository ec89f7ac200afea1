//! A finished study: its results as JSON, CSV and text.

use std::io::Write;

use anyhow::{Result, ensure};
use serde::ser::{Error, SerializeMap, SerializeSeq};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::folder::{self, Folder};
use super::plan::Piece;
use super::point::Summary;
use crate::formats::{atomic, escape};
use crate::output::{self, FORMAT};
use crate::study::report::{self, Findings};

/// A study in which every run is finished. Runs stay on disk and are read one at a time.
pub struct Results {
    pub folder: Folder,
    pub points: Vec<Summary>,
}

type Cell = fn(&Summary) -> String;

const COLUMNS: [(&str, Cell); 18] = [
    ("simulated_seconds_to_depth", |point| point.seconds.to_string()),
    ("simulated_seconds_p10", |point| point.spread.0.to_string()),
    ("simulated_seconds_p90", |point| point.spread.1.to_string()),
    ("reference_seconds_to_depth", |point| point.reference_seconds.to_string()),
    ("simulated_positions_per_second", |point| point.positions_per_second.to_string()),
    ("positions", |point| point.positions.to_string()),
    ("chip_share", |point| point.chip_share.to_string()),
    ("extra_positions", |point| point.extra_positions.to_string()),
    ("move_agreement", |point| point.move_agreement.to_string()),
    ("jobs", |point| point.jobs.to_string()),
    ("positions_per_job", |point| point.positions_per_job.to_string()),
    ("frames", |point| point.frames.to_string()),
    ("bytes", |point| point.bytes.to_string()),
    ("host_utilisation", |point| point.utilisation.host.to_string()),
    ("link_utilisation", |point| point.utilisation.link.to_string()),
    ("chip_utilisation", |point| point.utilisation.chip.to_string()),
    ("bottleneck", |point| point.bottleneck.clone()),
    ("games", |point| point.games.map_or(0, |games| games.wins + games.draws + games.losses).to_string()),
];

const MATCH_COLUMNS: [(&str, Cell); 2] = [
    ("elo", |point| point.games.map(|games| games.elo.to_string()).unwrap_or_default()),
    ("elo_error", |point| point.games.map(|games| games.elo_error.to_string()).unwrap_or_default()),
];

impl Results {
    /// Gathers the folder's runs, and writes the results and the report beside them.
    pub fn publish(folder: Folder) -> Result<Results> {
        let question = &folder.plan.question;
        let missing = question.pieces().filter(|&piece| !folder.holds(piece)).count();
        let (shown, all) = (folder.path.display(), question.pieces().count());
        ensure!(missing == 0, "{shown} lacks {missing} of the study's {all} runs");
        let summary = |point| {
            Ok(Summary::new(
                &folder.measured(Piece::Point(point))?,
                &folder.measured(question.reference(point))?,
            ))
        };
        let points = (0..question.vary.points()).map(summary).collect::<Result<_>>()?;
        let results = Results { folder, points };
        results.write()?;
        Ok(results)
    }

    fn write(&self) -> Result<()> {
        let path = |name| self.folder.path.join(name);
        atomic::write_with(&path(folder::RESULTS_JSON), |file| {
            serde_json::to_writer_pretty(&mut *file, &Stored { format: FORMAT, results: self })?;
            Ok(writeln!(file)?)
        })?;
        atomic::write_with(&path(folder::RESULTS_CSV), |file| self.write_points(file))?;
        atomic::write_with(&path(folder::POSITIONS_CSV), |file| self.write_positions(file))?;
        atomic::write(&path(folder::MACHINE), format!("{}\n", self.folder.plan.machine_file))?;
        report::write(self)
    }

    fn write_points(&self, file: &mut dyn Write) -> Result<()> {
        let columns = || COLUMNS.iter().chain(&MATCH_COLUMNS);
        let mut sheet = Sheet::new(self, file, columns().map(|&(name, _)| name))?;
        for (point, summary) in self.points.iter().enumerate() {
            sheet.row(point, columns().map(|(_, cell)| cell(summary)))?;
        }
        Ok(sheet.writer.flush()?)
    }

    fn write_positions(&self, file: &mut dyn Write) -> Result<()> {
        let question = &self.folder.plan.question;
        let columns = [
            "id",
            "fen",
            "best_move",
            "reference_move",
            "score_cp",
            "score_mate",
            "positions",
            "simulated_seconds",
        ];
        let mut sheet = Sheet::new(self, file, columns)?;
        let number = |score: Option<i32>| score.map(|score| score.to_string()).unwrap_or_default();
        for point in 0..self.points.len() {
            let ours = self.folder.measured(Piece::Point(point))?.results;
            let theirs = self.folder.measured(question.reference(point))?.results;
            for ((subject, found), reference) in question.positions.iter().zip(ours).zip(theirs) {
                let moves = [found.best_move, reference.best_move].map(Option::unwrap_or_default);
                let scores = [found.score_cp, found.score_mate].map(number);
                let work = [found.positions.to_string(), found.simulated_seconds.to_string()];
                sheet.row(point, [[subject.id.clone(), found.fen], moves, scores, work].concat())?;
            }
        }
        Ok(sheet.writer.flush()?)
    }

    /// A point's run, with its settings and the comparison with the host alone.
    fn point(&self, point: usize) -> Result<Value> {
        let (mut run, summary) = (self.folder.run(Piece::Point(point))?, &self.points[point]);
        run["settings"] = json!(self.folder.plan.question.vary.settings(point));
        run["extra_positions"] = json!(summary.extra_positions);
        run["move_agreement"] = json!(summary.move_agreement);
        Ok(run)
    }

    /// The fastest points, the answer, and where the report is.
    pub fn text(&self) -> String {
        let findings = Findings::new(self);
        let (header, rows) = findings.ranking(12);
        let report = self.folder.path.join(folder::REPORT);
        let sentences = [vec![findings.answer()], findings.shifts(), findings.warnings()].concat().join("\n");
        format!("{}\n\n{sentences}\n\nThe report is {}", output::table(header, rows, 0), report.display())
    }
}

/// A CSV file whose rows begin with the machine, the depth and a point's values.
struct Sheet<'a> {
    results: &'a Results,
    writer: csv::Writer<&'a mut dyn Write>,
}

impl<'a> Sheet<'a> {
    fn new(
        results: &'a Results,
        file: &'a mut dyn Write,
        columns: impl IntoIterator<Item = &'a str>,
    ) -> Result<Self> {
        let keys = results.folder.plan.question.vary.keys().iter().map(|varied| varied.key.as_str());
        let mut writer = csv::Writer::from_writer(file);
        writer.write_record(["machine", "depth"].into_iter().chain(keys).chain(columns))?;
        Ok(Sheet { results, writer })
    }

    fn row(&mut self, point: usize, cells: impl IntoIterator<Item = String>) -> Result<()> {
        let plan = &self.results.folder.plan;
        let values = plan.question.vary.values(point).map(str::to_owned);
        let row = [plan.name.clone(), plan.question.depth.to_string()].into_iter().chain(values).chain(cells);
        Ok(self.writer.write_record(row.map(|cell| escape::csv(&cell).into_owned()))?)
    }
}

#[derive(Serialize)]
struct Stored<'a> {
    format: u32,
    #[serde(flatten)]
    results: &'a Results,
}

impl Serialize for Results {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let findings = Findings::new(self);
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("answer", &findings.answer())?;
        fields.serialize_entry("warnings", &findings.warnings())?;
        fields.serialize_entry("best", &findings.best)?;
        fields.serialize_entry("study", &self.folder.plan)?;
        fields.serialize_entry("points", &Points(self))?;
        fields.end()
    }
}

struct Points<'a>(&'a Results);

impl Serialize for Points<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut points = serializer.serialize_seq(None)?;
        for point in 0..self.0.points.len() {
            points.serialize_element(&self.0.point(point).map_err(S::Error::custom)?)?;
        }
        points.end()
    }
}
