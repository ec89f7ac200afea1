//! A machine's chip in SystemVerilog.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use chipsim::rtl::Design;
use search::{Handoff, Machine};

use plywire_io::files::{OutputFile, folder};
use plywire_io::formats::digest;
use plywire_io::weights;

/// How the first line of every file begins. It ends with a checksum of the rest, by which a later run sees an edit.
const MARK: &str = "// Written by `plywire rtl`";

pub fn design(machine: &Machine) -> Result<Design> {
    ensure!(
        machine.search.handoff != Handoff::None,
        "with `search.handoff = \"none\"` a machine has no chip"
    );
    Ok(Design::new(&machine.chip_settings(), &weights::load(&machine.evaluation)?)?)
}

/// Writes a design into a folder, and gives the files in the order in which a tool must read them.
pub fn write_sources(design: &Design, out: &Path) -> Result<Vec<PathBuf>> {
    folder::create(out)?;
    let claim = |(name, text): &(&str, String)| {
        let file = OutputFile::claim(&out.join(name))?.unless_foreign(|start| start.starts_with(MARK))?;
        ensure!(
            !file.path().is_file() || is_spare(&String::from_utf8_lossy(&fs::read(file.path())?), text),
            "{} may have been edited, so nothing was written; move it, or choose another folder",
            file.path().display()
        );
        Ok(file)
    };
    let files: Vec<_> = design.files.iter().map(claim).collect::<Result<_>>()?;
    for (file, (_, text)) in files.iter().zip(&design.files) {
        file.write(format!("{}\n{text}", heading(text)))?;
    }
    Ok(files.iter().map(|file| file.path().to_owned()).collect())
}

/// The checksum does not depend on the line ends, which Git may change.
fn heading(text: &str) -> String {
    let checksum = digest(text.lines().flat_map(|line| line.bytes().chain(*b"\n")));
    format!("{MARK}, which replaces it unless it has been edited. Checksum: {checksum:016x}")
}

/// Whether nothing is lost if a file's contents give way to a new text.
fn is_spare(contents: &str, new_text: &str) -> bool {
    let (first_line, text) = contents.split_once('\n').unwrap_or_default();
    contents.is_empty() || first_line.trim_end() == heading(text) || text.lines().eq(new_text.lines())
}
