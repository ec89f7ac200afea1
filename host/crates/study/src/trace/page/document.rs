//! Joins the page's sources and its record into one file.

use std::io::Write;

use anyhow::Result;
use serde::Serialize;

macro_rules! sources {
    ($($name:literal),*) => {
        [$(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/page/src/", $name))),*]
    };
}

const MARKUP: [&str; 1] = sources!("page.html");
const STYLES: [&str; 7] = sources!(
    "common/page.css",
    "common/controls.css",
    "common/board.css",
    "split/split.css",
    "timeline/timeline.css",
    "chip/chip.css",
    "details.css"
);
/// They become one module, so each comes after those that it imports, and no two declare the same name.
const MODULES: [&str; 24] = sources!(
    "common/dom.js",
    "common/sheet.js",
    "common/record.js",
    "common/words.js",
    "common/view.js",
    "common/finders.js",
    "common/board.js",
    "common/causes.js",
    "common/contents.js",
    "chip/film.js",
    "chip/sentences.js",
    "chip/diagram.js",
    "chip/stack.js",
    "chip/ledger.js",
    "chip/chip.js",
    "split/traits.js",
    "split/story.js",
    "split/icicle.js",
    "split/split.js",
    "timeline/idle.js",
    "timeline/lanes.js",
    "timeline/timeline.js",
    "details.js",
    "main.js"
);

pub fn write(file: &mut dyn Write, record: &impl Serialize) -> Result<()> {
    for line in MARKUP[0].lines() {
        match line.trim() {
            "<style></style>" => writeln!(file, "<style>\n{}</style>", STYLES.concat())?,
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
