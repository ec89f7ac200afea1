//! A folder of outputs, whose files the user did not name.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::OutputFile;

/// Makes a folder, and any that lead to it.
pub fn create(path: &Path) -> Result<()> {
    ensure!(path != Path::new("-"), "a folder is needed, and `-` is standard output");
    fs::create_dir_all(path).with_context(|| format!("cannot create the folder {}", path.display()))
}

/// Checks the files that are there already and that the work may replace: those whose names `is_named` holds for.
pub fn check(path: &Path, is_named: impl Fn(&str) -> bool, is_ours: fn(&str) -> bool) -> Result<()> {
    let files = fs::read_dir(path).into_iter().flatten().flatten();
    let mut named =
        files.filter(|file| file.file_name().to_str().is_some_and(&is_named) && file.path().is_file());
    named.try_for_each(|file| OutputFile::unlocked(&file.path())?.unless_foreign(is_ours).map(drop))
}
