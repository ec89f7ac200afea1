//! The file that a game is saved in. Only that game's own text is ever replaced.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::score_sheet::ScoreSheet;
use super::terms::FORMAT;
use plywire_io::files::OutputFile;
use plywire_io::formats::pgn;
use plywire_io::formats::text::Lines;

const FOREIGN: &str = "it does not end with a game of `plywire play`, and is left alone; \
                       name another file, or play on from one of its games with --from";

pub struct SaveFile {
    file: OutputFile,
    /// The user chose the file.
    is_named: bool,
    /// The file as it was last read or written.
    known: String,
    /// How many of those bytes stand before the game, and are kept.
    kept: usize,
}

impl SaveFile {
    /// Without a path, it takes the first name of the form `plywire-N.pgn` that is free.
    pub fn claim(path: Option<&Path>) -> Result<SaveFile> {
        let file = path.map_or_else(claim_new, OutputFile::claim)?;
        let known = read(&file)?;
        Ok(SaveFile { file, is_named: path.is_some(), kept: known.len(), known })
    }

    pub fn name(&self) -> String {
        self.file.path().display().to_string()
    }

    pub fn is_empty(&self) -> bool {
        self.known.trim().is_empty()
    }

    pub fn is_stdout(&self) -> bool {
        self.file.is_stdout()
    }

    /// Whether it can be written again and again, and read back.
    pub fn is_plain(&self) -> bool {
        self.file.real_path().is_some()
    }

    /// The file's last game, if that is unfinished. Saving then replaces it, unless it has been edited.
    pub fn take_unfinished(&mut self) -> Result<Option<ScoreSheet>> {
        if self.is_empty() {
            return Ok(None);
        }
        self.last_game().with_context(|| format!("cannot use {}", self.name()))
    }

    fn last_game(&mut self) -> Result<Option<ScoreSheet>> {
        let last =
            pgn::Reader::new(Lines::from_text(&self.name(), &self.known)).last().context(FOREIGN)??;
        let last = last.map_err(|fault| anyhow!("line {}: {}", fault.line, fault.reason)).context(FOREIGN)?;
        ensure!(last.tag(FORMAT.0).is_some(), FOREIGN);
        if last.outcome.is_some() {
            return Ok(None);
        }
        let sheet = ScoreSheet::read(&last).context("its last game cannot be resumed")?;
        let start = self.known.split_inclusive('\n').take(last.line - 1).map(str::len).sum();
        if self.known[start..].split_whitespace().eq(sheet.to_pgn().split_whitespace()) {
            self.kept = start;
        }
        Ok(Some(sheet))
    }

    /// Whether all that the file holds will stay, with the game after it.
    pub fn keeps_original(&self) -> bool {
        self.kept == self.known.len()
    }

    /// Writes the game, and says whether it did. One without a move goes only into a file that was named for it.
    pub fn save(&mut self, sheet: &ScoreSheet) -> Result<bool> {
        let is_expected = self.is_named && self.is_empty() || !self.keeps_original();
        if sheet.game().moves().is_empty() && !is_expected {
            return Ok(false);
        }
        // The lock does not stop an editor, and what that has saved meanwhile must stay.
        let present = read(&self.file)?;
        if self.is_plain() && present != self.known {
            (self.kept, self.known) = (present.len(), present);
        }
        let earlier = self.known[..self.kept].trim_end();
        let gap = if earlier.is_empty() { "" } else { "\n\n" };
        let (kept, text) = (earlier.len() + gap.len(), [earlier, gap, &sheet.to_pgn()].concat());
        self.file.write(&text)?;
        (self.kept, self.known) = (kept, text);
        Ok(true)
    }
}

fn claim_new() -> Result<OutputFile> {
    /// So many games that have no move yet may hold a name.
    const TRIES: usize = 20;
    let names = (1_u32..).map(|number| PathBuf::from(format!("plywire-{number}.pgn")));
    let mut claims =
        names.filter(|name| name.symlink_metadata().is_err()).map(|name| OutputFile::claim(&name));
    let claim = claims.by_ref().take(TRIES).find(Result::is_ok).or_else(|| claims.next());
    claim
        .context("no name is free")?
        .context("the game cannot be saved in this folder; name a file with --pgn")
}

fn read(file: &OutputFile) -> Result<String> {
    if !file.has_contents() {
        return Ok(String::new());
    }
    let name = file.path().display().to_string();
    Lines::new(&name, File::open(file.path()).with_context(|| format!("cannot read {name}"))?).into_string()
}
