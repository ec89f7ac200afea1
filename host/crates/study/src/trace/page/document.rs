//! Joins the page's sources and its record into one file.

use std::io::Write;

use anyhow::Result;
use serde::Serialize;

macro_rules! sources {
    ($($name:literal),*) => {
        [$(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/page/src/", $name))),*]
    };
}

const MARKUP: [&str; 2] = sources!("../page.html", "../page.css");
/// They become one module, so each comes after those that it imports, and no two declare the same name.
const MODULES: [&str; 18] = sources!(
    "dom.js",
    "record.js",
    "words.js",
    "film.js",
    "view.js",
    "board.js",
    "sentences.js",
    "diagram.js",
    "registers.js",
    "contents.js",
    "chip.js",
    "branches.js",
    "details.js",
    "icicle.js",
    "split.js",
    "lanes.js",
    "timeline.js",
    "main.js"
);

pub fn write(file: &mut dyn Write, record: &impl Serialize) -> Result<()> {
    let [html, css] = MARKUP;
    for line in html.lines() {
        match line.trim() {
            r#"<link rel="stylesheet" href="page.css">"# => writeln!(file, "<style>\n{css}</style>")?,
            r#"<script type="module" src="main.js"></script>"# => {
                // With no `<` in it, no text of the user's can end the element.
                let json = serde_json::to_string(record)?.replace('<', "\\u003c");
                writeln!(file, r#"<script type="application/json" id="record">{json}</script>"#)?;
                writeln!(
                    file,
                    "<script type=\"module\">\n{}</script>",
                    MODULES.map(without_imports).concat()
                )?;
            }
            _ => writeln!(file, "{line}")?,
        }
    }
    Ok(())
}

fn without_imports(module: &str) -> String {
    let mut is_import = false;
    let is_kept = |line: &&str| {
        let is_dropped = is_import || line.starts_with("import ");
        is_import = is_dropped && !line.trim_end().ends_with(';');
        !is_dropped
    };
    module.split_inclusive('\n').filter(is_kept).collect()
}
