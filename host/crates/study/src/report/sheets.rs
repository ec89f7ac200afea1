//! A study's results as CSV. Scripts are written against the names and places of the columns.

use std::fmt::Display;
use std::io::Write;

use anyhow::Result;

use super::findings::Findings;
use super::json::comparisons;
use crate::run::ShownScore;
use plywire_io::formats::escape;
use plywire_io::output::ratio;

/// Each cell, with the name of its column.
type Row = Vec<(String, String)>;

/// Writes the rows of each point, after the machine, the depth and the point's values.
pub fn write(
    findings: &Findings,
    file: &mut dyn Write,
    rows: fn(&Findings, usize) -> Result<Vec<Row>>,
) -> Result<()> {
    let (plan, mut sheet) = (&findings.results.folder.plan, csv::Writer::from_writer(file));
    for point in 0..findings.points.len() {
        let mut start = row(&[("machine", &plan.name), ("depth", &plan.specification.depth)]);
        let keys = findings.grid.keys().iter().map(|varied| varied.key.clone());
        start.extend(keys.zip(findings.grid.values(point).map(str::to_owned)));
        for (place, rest) in rows(findings, point)?.iter().enumerate() {
            if (point, place) == (0, 0) {
                sheet.write_record(start.iter().chain(rest).map(|(name, _)| name))?;
            }
            sheet.write_record(start.iter().chain(rest).map(|(_, cell)| escape::csv(cell).into_owned()))?;
        }
    }
    Ok(sheet.flush()?)
}

/// A point's one row of `results.csv`.
pub fn totals(findings: &Findings, number: usize) -> Result<Vec<Row>> {
    let (measured, alone) = findings.results.folder.with_reference(number)?;
    let (point, run) = (&findings.points[number], &measured.run);
    let mut times: Vec<f64> = run.results.iter().map(|found| found.simulated_seconds).collect();
    times.sort_by(f64::total_cmp);
    let mut cells = row(&[
        ("simulated_seconds_to_depth", &point.seconds),
        ("simulated_seconds_p10", &percentile(&times, 0.1)),
        ("simulated_seconds_p90", &percentile(&times, 0.9)),
        ("reference_seconds_to_depth", &ratio(alone.run.simulated_seconds, times.len() as f64)),
        ("simulated_positions_per_second", &point.positions_per_second),
        ("positions", &run.positions.total),
        ("chip_share", &ratio(run.positions.chip as f64, run.positions.total as f64)),
        ("extra_positions", &point.extra_positions),
        ("move_agreement", &point.move_agreement),
        ("jobs", &run.jobs),
        ("positions_per_job", &point.positions_per_job),
        ("frames", &run.frames),
        ("bytes", &run.bytes),
        ("host_utilisation", &run.utilisation.host),
        ("link_utilisation", &run.utilisation.link),
        ("chip_utilisation", &run.utilisation.chip),
        ("bottleneck", &run.bottleneck),
        ("games", &measured.games.as_ref().and_then(|report| report["games"].as_u64()).unwrap_or(0)),
        ("elo", &or_empty(point.elo.map(|elo| elo.value))),
        ("elo_error", &or_empty(point.elo.map(|elo| elo.error))),
        ("elo_low", &or_empty(point.elo.map(|elo| elo.interval().low))),
        ("elo_high", &or_empty(point.elo.map(|elo| elo.interval().high))),
        ("mean_loading_seconds", &point.loading_seconds),
        ("mean_search_seconds", &(point.seconds - point.loading_seconds)),
        ("total_busy_cycles", &run.busy_cycles),
        ("share_waiting_for_work", &run.chip_waiting.work),
        ("share_waiting_for_link", &run.chip_waiting.link),
        ("share_waiting_for_host", &run.chip_waiting.host),
        ("clock_mhz", &point.clock_mhz),
        ("total_luts", &or_empty(point.cost.map(|cost| cost.luts))),
        ("total_flip_flops", &or_empty(point.cost.map(|cost| cost.flip_flops))),
        ("total_brams", &or_empty(point.cost.map(|cost| cost.brams))),
        ("total_dsps", &or_empty(point.cost.map(|cost| cost.dsps))),
        ("estimated_mhz", &or_empty(point.cost.map(|cost| cost.mhz))),
        ("fits", &or_empty(point.cost.map(|cost| cost.fits))),
    ]);
    for (name, value) in comparisons(findings, number) {
        cells.push((name, or_empty((!value.is_null()).then_some(value))));
    }
    Ok(vec![cells])
}

/// A point's rows of `positions.csv`.
pub fn searches(findings: &Findings, point: usize) -> Result<Vec<Row>> {
    let (ours, alone) = findings.results.folder.with_reference(point)?;
    let searches = findings.specification.positions.iter().zip(ours.run.results).zip(alone.run.results);
    let rows = searches.map(|((subject, found), reference)| {
        let (centipawns, mate) = match found.score {
            ShownScore::Centipawns(score) => (Some(score), None),
            ShownScore::Mate(moves) => (None, Some(moves)),
        };
        row(&[
            ("id", &subject.id),
            ("fen", &found.fen),
            ("best_move", &or_empty(found.best_move)),
            ("reference_move", &or_empty(reference.best_move)),
            ("score_cp", &or_empty(centipawns)),
            ("score_mate", &or_empty(mate)),
            ("positions", &found.positions),
            ("simulated_seconds", &found.simulated_seconds),
            ("loading_seconds", &or_empty(found.loading_seconds)),
        ])
    });
    Ok(rows.collect())
}

fn row(cells: &[(&str, &dyn Display)]) -> Row {
    cells.iter().map(|&(name, cell)| (name.to_owned(), cell.to_string())).collect()
}

fn or_empty(cell: Option<impl ToString>) -> String {
    cell.map(|cell| cell.to_string()).unwrap_or_default()
}

fn percentile(sorted: &[f64], share: f64) -> f64 {
    let place = share * sorted.len().saturating_sub(1) as f64;
    let at = |index: f64| sorted.get(index as usize).copied().unwrap_or(0.0);
    at(place.floor()) + place.fract() * (at(place.ceil()) - at(place.floor()))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_percentile_lies_between_its_neighbours() {
        assert_eq!(super::percentile(&[1.0, 3.0, 11.0], 0.25), 2.0);
        assert_eq!(super::percentile(&[4.0], 0.9), 4.0);
    }
}
