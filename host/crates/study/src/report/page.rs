//! One page that opens offline, with its plots saved beside it too.

use anyhow::Result;
use minijinja::value::Serde;
use minijinja::{Environment, Value};
use serde_json::json;

use super::figures::Figure;
use super::findings::Findings;
use crate::run::RunRecord;
use crate::sweep::{Plan, folder};
use plywire_io::files::{self, OutputFile};
use plywire_io::output::grouped;
use plywire_io::plot::figure;

/// Longer tables are cut; the CSV files hold every row.
const MOST_ROWS: usize = 40;

/// Writes the page and the plots into the study's folder.
pub fn write(findings: &Findings, file: &OutputFile) -> Result<()> {
    let (folder, specification) = (&findings.results.folder, findings.specification);
    let (best, reference) = folder.with_reference(findings.best)?;
    let table = |points: Vec<usize>| sheet(points.len(), findings.table(points.into_iter().take(MOST_ROWS)));
    let chapters = [
        ("Where a chip starts to pay", findings.gain_figures()?, None),
        ("Strength", findings.strength_figures()?, None),
        ("Silicon", findings.front_figures()?, Some(table(findings.front()))),
        ("Time to depth", findings.time_figures()?, None),
        ("Speed and work", findings.work_figures()?, None),
        ("Host, link and chip", findings.part_figures(&best)?, None),
    ];
    let plots = folder.path.join(folder::PLOTS);
    files::folder::create(&plots)?;
    for Figure { name, svg, .. } in chapters.iter().flat_map(|(_, figures, _)| figures) {
        OutputFile::unlocked(&plots.join(format!("{name}.svg")))?.write(svg)?;
    }

    let chapters = chapters
        .map(|(heading, figures, front)| json!({"heading": heading, "figures": figures, "front": front}));
    let leader = &findings.points[findings.best];
    let tried_on = leader.prediction.map_or(leader.timed_positions, |found| found.positions);
    let contents = json!({
        "name": folder.plan.name,
        "host_verdict": findings.host_verdict(),
        "overrides": findings.overrides(),
        "answer": findings.answer(),
        "remarks": findings.remarks(),
        "warnings": findings.warnings(),
        "point_count": grouped(findings.points.len() as f64),
        "position_count": grouped(specification.positions.len() as f64),
        "best_tried_on": grouped(tried_on as f64),
        "is_raced": specification.seed.is_some(),
        "depth": specification.depth,
        "version": specification.version,
        "device": specification.silicon.as_ref().map(|silicon| &silicon.device.name),
        "points": table(findings.order()),
        "chapters": chapters,
        "positions": positions(&folder.plan, &best.run, &reference.run),
        "command": folder.plan.command,
        "machine_file": folder.plan.machine_file,
    });
    let mut templates = Environment::new();
    templates.add_filter("safe", Value::from_safe_string);
    // A name that ends in `.html` makes the template escape every text.
    let page = templates.render_named_str("page.html", include_str!("page.html"), Serde(contents))?;
    file.write(page + "\n")
}

fn sheet(all: usize, (header, rows): (Vec<String>, Vec<Vec<String>>)) -> serde_json::Value {
    // A long key may break after a dot or an underscore.
    let header: Vec<Vec<_>> = header.iter().map(|name| name.split_inclusive(['.', '_']).collect()).collect();
    json!({"header": header, "left_out": all - rows.len(), "rows": rows})
}

fn positions(plan: &Plan, best: &RunRecord, reference: &RunRecord) -> serde_json::Value {
    let header = ["id", "position", "move", "host alone", "seconds"].map(str::to_owned);
    let searches = plan.specification.positions.iter().zip(&best.results).zip(&reference.results);
    let rows = searches.take(MOST_ROWS).map(|((subject, found), alone)| {
        let [ours, theirs] =
            [found, alone].map(|found| found.best_move.as_deref().unwrap_or("none").to_owned());
        vec![subject.id.clone(), found.fen.clone(), ours, theirs, figure(found.simulated_seconds)]
    });
    sheet(best.results.len(), (header.into(), rows.collect()))
}
