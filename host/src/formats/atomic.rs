//! Writing that leaves earlier results whole, whenever it is interrupted and however full the disk is.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

/// Refuses a file that has no folder, is one, or would replace an input.
pub fn check_output(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    let (name, folder) = (path.display(), path.parent().filter(|folder| *folder != Path::new("")));
    ensure!(folder.is_none_or(Path::is_dir), "cannot write {name}: its folder does not exist");
    ensure!(!path.is_dir(), "cannot write {name}: it is a folder");
    let is_input =
        |real: PathBuf| inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == real));
    ensure!(!path.canonicalize().is_ok_and(is_input), "cannot write {name}: it is also an input");
    Ok(())
}

/// Replaces the file with `contents`, or leaves it as it was.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    write_with(path, |output| Ok(output.write_all(contents.as_ref())?))
}

/// Replaces the file with what `fill` writes, or leaves it as it was if `fill` fails.
pub fn write_with<T>(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    replace(path, fill).with_context(|| format!("cannot write {}", path.display()))
}

fn replace<T>(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let existing = fs::metadata(path).ok();
    // A device or a pipe must be written to, not replaced.
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return fill_file(&File::create(path)?, fill);
    }
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = target.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    let draft =
        tempfile::Builder::new().prefix(".plywire-").make_in(folder, |path| File::create_new(path))?;
    if let Some(metadata) = existing {
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    let value = fill_file(draft.as_file(), fill)?;
    draft.as_file().sync_all()?;
    draft.persist(&target).map_err(|failure| failure.error)?;
    Ok(value)
}

fn fill_file<T>(file: &File, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let mut output = BufWriter::new(file);
    let value = fill(&mut output)?;
    output.flush()?;
    Ok(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("results.txt");
        write(&path, "old").unwrap();
        let failed: Result<()> = write_with(&path, |output| {
            output.write_all(b"half")?;
            anyhow::bail!("no space")
        });
        assert!(format!("{:#}", failed.unwrap_err()).ends_with("results.txt: no space"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
