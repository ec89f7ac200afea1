//! One page that opens offline, with its plots saved beside it too.

use anyhow::Result;

use super::figures::Figure;
use super::findings::Findings;
use crate::files::{self, OutputFile};
use crate::formats::escape::html;
use crate::output::grouped;
use crate::plot::figure;
use crate::run::RunRecord;
use crate::study::sweep::{Plan, Results, RunId, folder};

/// Longer tables are cut; the CSV files hold every row.
const MOST_ROWS: usize = 100;

/// Writes the page and the plots into the study's folder.
pub fn write(results: &Results, file: &OutputFile) -> Result<()> {
    let (findings, plan) = (Findings::new(results), &results.folder.plan);
    let best = results.folder.measured(RunId::Point(findings.best))?;
    let reference = results.folder.measured(plan.specification.reference(findings.best))?;
    let chapters = [
        ("Time to depth", findings.time_figures()?),
        ("Speed and work", findings.work_figures()?),
        ("Host, link and chip", findings.part_figures(&best)?),
    ];

    let plots = results.folder.path.join(folder::PLOTS);
    files::folder::create(&plots)?;
    let mut body = opening(&findings, plan);
    for (heading, figures) in &chapters {
        body += &element("h2", heading);
        for Figure { name, svg, caption } in figures {
            OutputFile::unlocked(&plots.join(format!("{name}.svg")))?.write(svg)?;
            let caption = html(caption);
            body += &format!(
                "<figure>{svg}<figcaption>{caption} <code>plots/{name}.svg</code></figcaption></figure>\n"
            );
        }
    }
    body += &[points(&findings), positions(plan, &best.run, &reference.run), repeating(plan)].concat();
    let title = element("title", &format!("Plywire study of {}", plan.name));
    let page = format!("{}{title}</head>\n<body>\n{body}</body>\n</html>\n", include_str!("head.html"));
    file.write(page)
}

fn element(tag: &str, text: &str) -> String {
    format!("<{tag}>{}</{tag}>\n", html(text))
}

fn paragraph(class: &str, text: &str) -> String {
    format!("<p class=\"{class}\">{}</p>\n", html(text))
}

fn table(class: &str, header: &[String], rows: &[Vec<String>], all: usize, file: &str) -> String {
    // A long key may break after a dot or an underscore.
    let head: String =
        header.iter().map(|name| element("th", name).replace('.', ".<wbr>").replace('_', "_<wbr>")).collect();
    let row = |cells: &Vec<String>| cells.iter().map(|cell| element("td", cell)).collect::<String>();
    let body: String = rows.iter().map(|cells| format!("<tr>{}</tr>", row(cells))).collect();
    let count = format!("{} of {} rows; {file} has all.", rows.len(), grouped(all as f64));
    let cut = if rows.len() < all { paragraph("aside", &count) } else { String::new() };
    format!("<div class=\"wide\"><table class=\"{class}\"><tr>{head}</tr>{body}</table></div>\n{cut}")
}

fn opening(findings: &Findings, plan: &Plan) -> String {
    let specification = &plan.specification;
    let scope = format!(
        "Points: {}. Positions: {}. Depth: {}. All times are simulated, by Plywire {}, and rest on the figures of \
         the machine at the foot of this page. The host alone is the same machine with search.handoff = \"none\".",
        grouped(findings.points.len() as f64),
        grouped(specification.positions.len() as f64),
        specification.depth,
        specification.version,
    );
    let mut text =
        element("h1", &format!("Plywire study of {}", plan.name)) + &paragraph("answer", &findings.answer());
    text.extend(findings.shifts().iter().map(|shift| element("p", shift)));
    text.extend(findings.warnings().iter().map(|warning| paragraph("warning", warning)));
    text + &paragraph("aside", &scope)
}

fn points(findings: &Findings) -> String {
    let (header, rows) = findings.ranking(MOST_ROWS);
    let legend = "Fastest first. Seconds are the mean time to depth. Extra positions and the same move are against \
                  the host alone: equal depth is not equal quality. Job size is the mean, in positions.";
    let table = table("points", &header, &rows, findings.points.len(), folder::RESULTS_CSV);
    element("h2", "Points") + &paragraph("aside", legend) + &table
}

fn positions(plan: &Plan, best: &RunRecord, reference: &RunRecord) -> String {
    let header = ["id", "position", "move", "host alone", "seconds"].map(str::to_owned);
    let searches = plan.specification.positions.iter().zip(&best.results).zip(&reference.results);
    let rows = searches.take(MOST_ROWS).map(|((subject, found), alone)| {
        let [ours, theirs] =
            [found, alone].map(|found| found.best_move.as_deref().unwrap_or("none").to_owned());
        vec![subject.id.clone(), found.fen.clone(), ours, theirs, figure(found.simulated_seconds)]
    });
    let table =
        table("positions", &header, &rows.collect::<Vec<_>>(), best.results.len(), folder::POSITIONS_CSV);
    element("h2", "Positions at the best point") + &table
}

fn repeating(plan: &Plan) -> String {
    let machine =
        format!("The base machine, with every key resolved. It is saved as {} too.", folder::MACHINE);
    let parts =
        [("h2", "To repeat it"), ("pre", &plan.command), ("p", &machine), ("pre", &plan.machine_file)];
    parts.map(|(tag, text)| element(tag, text)).concat()
}
