//! A machine's chip in SystemVerilog.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use chipsim::rtl::Design;
use search::{Handoff, Machine};

use plywire_io::files::{OutputFile, folder};
use plywire_io::weights;

/// The first line of every file that is written, by which a later run knows that it may replace it.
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
    let claim =
        |name: &str| OutputFile::claim(&out.join(name))?.unless_foreign(|text| text.starts_with(MARK));
    let sources = design.files();
    let files: Vec<_> = sources.iter().map(|(name, _)| claim(name)).collect::<Result<_>>()?;
    for (file, (_, text)) in files.iter().zip(sources) {
        file.write(format!("{MARK}, which replaces it. Remove this line to keep your changes.\n{text}"))?;
    }
    Ok(files.iter().map(|file| file.path().to_owned()).collect())
}
