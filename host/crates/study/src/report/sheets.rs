//! A study's results as CSV.

use std::io::Write;

use anyhow::Result;

use super::findings::Findings;
use super::json::comparisons;
use crate::run::ShownScore;
use crate::sweep::{Results, RunId, Summary};
use plywire_io::formats::escape;

type Cell = fn(&Summary) -> String;

/// Scripts are written against these names and places.
const COLUMNS: [(&str, Cell); 35] = [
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
    ("games", |point| point.games.to_string()),
    ("elo", |point| cell(point.elo.map(|elo| elo.value))),
    ("elo_error", |point| cell(point.elo.map(|elo| elo.error))),
    ("elo_low", |point| cell(point.elo.map(|elo| elo.interval().low))),
    ("elo_high", |point| cell(point.elo.map(|elo| elo.interval().high))),
    ("mean_loading_seconds", |point| point.loading_seconds.to_string()),
    ("mean_search_seconds", |point| (point.seconds - point.loading_seconds).to_string()),
    ("total_busy_cycles", |point| point.busy_cycles.to_string()),
    ("share_waiting_for_work", |point| point.chip_waiting.work.to_string()),
    ("share_waiting_for_link", |point| point.chip_waiting.link.to_string()),
    ("share_waiting_for_host", |point| point.chip_waiting.host.to_string()),
    ("clock_mhz", |point| point.clock_mhz.to_string()),
    ("total_luts", |point| cell(point.cost.map(|cost| cost.luts))),
    ("total_flip_flops", |point| cell(point.cost.map(|cost| cost.flip_flops))),
    ("total_brams", |point| cell(point.cost.map(|cost| cost.brams))),
    ("total_dsps", |point| cell(point.cost.map(|cost| cost.dsps))),
    ("estimated_mhz", |point| cell(point.cost.map(|cost| cost.mhz))),
    ("fits", |point| cell(point.cost.map(|cost| cost.fits))),
];

fn cell(figure: Option<impl ToString>) -> String {
    figure.map(|figure| figure.to_string()).unwrap_or_default()
}

pub fn write_points(findings: &Findings, file: &mut dyn Write) -> Result<()> {
    let raced = comparisons(findings, 0);
    let names = COLUMNS.iter().map(|&(name, _)| name).chain(raced.iter().map(|(name, _)| name.as_str()));
    let mut sheet = Sheet::new(findings.results, file, names)?;
    for (point, summary) in findings.points.iter().enumerate() {
        let raced = comparisons(findings, point).into_iter();
        let raced = raced.map(|(_, value)| cell(Some(value).filter(|value| !value.is_null())));
        sheet.row(point, COLUMNS.iter().map(|(_, cell)| cell(summary)).chain(raced))?;
    }
    Ok(sheet.writer.flush()?)
}

pub fn write_positions(results: &Results, file: &mut dyn Write) -> Result<()> {
    let specification = &results.folder.plan.specification;
    let columns = [
        "id",
        "fen",
        "best_move",
        "reference_move",
        "score_cp",
        "score_mate",
        "positions",
        "simulated_seconds",
        "loading_seconds",
    ];
    let mut sheet = Sheet::new(results, file, columns)?;
    for point in 0..results.points.len() {
        let ours = results.folder.measured(RunId::Point(point))?.run.results;
        let theirs = results.folder.measured(specification.reference(point))?.run.results;
        for ((subject, found), reference) in specification.positions.iter().zip(ours).zip(theirs) {
            let moves = [found.best_move, reference.best_move].map(Option::unwrap_or_default);
            let scores = match found.score {
                ShownScore::Centipawns(score) => [score.to_string(), String::new()],
                ShownScore::Mate(moves) => [String::new(), moves.to_string()],
            };
            let work = [found.positions.to_string(), found.simulated_seconds.to_string()];
            let loading = [cell(found.loading_seconds)];
            sheet.row(
                point,
                [[subject.id.clone(), found.fen], moves, scores, work].concat().into_iter().chain(loading),
            )?;
        }
    }
    Ok(sheet.writer.flush()?)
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
        let keys = results.folder.plan.specification.vary.keys().iter().map(|varied| varied.key.as_str());
        let mut writer = csv::Writer::from_writer(file);
        writer.write_record(["machine", "depth"].into_iter().chain(keys).chain(columns))?;
        Ok(Sheet { results, writer })
    }

    fn row(&mut self, point: usize, cells: impl IntoIterator<Item = String>) -> Result<()> {
        let plan = &self.results.folder.plan;
        let values = plan.specification.vary.values(point).map(str::to_owned);
        let row =
            [plan.name.clone(), plan.specification.depth.to_string()].into_iter().chain(values).chain(cells);
        Ok(self.writer.write_record(row.map(|cell| escape::csv(&cell).into_owned()))?)
    }
}
