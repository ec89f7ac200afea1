//! The one way to open an output. Writing leaves earlier results whole, whenever it is interrupted and however
//! full the disk is.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Serialize, Serializer};

use super::lock::Lock;
use super::stream;
use crate::in_use::{self, Written};
use crate::output;

/// So much of a file is read to tell whether Plywire wrote it.
const TELLING_BYTES: u64 = 1 << 16;
/// Names that promise what Plywire does not write.
const COMPRESSED: [&str; 12] =
    ["gz", "bz2", "xz", "zst", "zstd", "lz4", "lzma", "zip", "7z", "rar", "tgz", "svgz"];

/// A file that may be written. Nothing in it changes until it is.
pub struct OutputFile {
    /// As the user gave it.
    path: PathBuf,
    target: Target,
    _claim: Option<(Written, Lock)>,
}

enum Target {
    /// By its real path, so that a link stays a link.
    File(PathBuf),
    /// A device or a pipe, which must be written to and not replaced.
    Stream,
    /// A copy of one of this process's descriptors.
    Open(File),
    StandardOutput,
}

impl OutputFile {
    /// Checks an output, and keeps other runs from it until it is dropped. `-` is standard output.
    pub fn claim(path: &Path) -> Result<OutputFile> {
        let file = OutputFile::unlocked(path)?;
        if file.is_stdout() {
            output::reserve_stdout(output::Owner::File)?;
        }
        let claim = file.real_path().map(|real| anyhow::Ok((Written::enter(real)?, Lock::take(real)?)));
        Ok(OutputFile { _claim: claim.transpose().with_context(|| cannot_write(path))?, ..file })
    }

    /// Checks an output that runs may share, or one of many that another's claim stands for.
    pub fn unlocked(path: &Path) -> Result<OutputFile> {
        let target = examine(path).with_context(|| cannot_write(path))?;
        Ok(OutputFile { path: path.to_owned(), target, _claim: None })
    }

    /// For a file that the user did not name: refuses one that is there, unless `is_ours` holds for its start.
    pub fn unless_foreign(self, is_ours: impl FnOnce(&str) -> bool) -> Result<OutputFile> {
        let check = || {
            let mut start = Vec::new();
            if self.has_contents() {
                File::open(&self.path)?.take(TELLING_BYTES).read_to_end(&mut start)?;
            }
            let is_spare = start.is_empty() || is_ours(&String::from_utf8_lossy(&start));
            ensure!(is_spare, "it holds something else; move it, or choose another output");
            Ok(())
        };
        check().with_context(|| cannot_write(&self.path))?;
        Ok(self)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Absent for what cannot be read back: standard output, a device or a pipe.
    pub fn real_path(&self) -> Option<&Path> {
        if let Target::File(real) = &self.target { Some(real) } else { None }
    }

    /// Whether there is anything in it to read back.
    pub fn has_contents(&self) -> bool {
        self.real_path().is_some_and(|real| real.metadata().is_ok_and(|found| found.len() > 0))
    }

    pub(super) fn open_stream(&self) -> io::Result<File> {
        match &self.target {
            Target::Open(file) => file.try_clone(),
            _ => File::options().append(true).open(&self.path),
        }
    }

    pub fn is_stdout(&self) -> bool {
        matches!(self.target, Target::StandardOutput)
    }

    /// Replaces the file with `contents`, or leaves it as it was.
    pub fn write(&self, contents: impl AsRef<[u8]>) -> Result<()> {
        self.write_with(|output| Ok(output.write_all(contents.as_ref())?))
    }

    /// Replaces the file with one JSON object: `fields` beside `format`.
    pub fn write_json(&self, fields: &impl Serialize) -> Result<()> {
        self.write_with(|file| Ok(output::write_json(file, fields)?))
    }

    /// Replaces the file with what `fill` writes, or leaves it as it was if `fill` fails.
    pub fn write_with<T>(&self, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        let written = match &self.target {
            Target::File(real) => replace(real, fill),
            Target::StandardOutput => return output::deliver(fill),
            _ => self.open_stream().map_err(Into::into).and_then(|file| fill_file(&file, fill)),
        };
        written.with_context(|| cannot_write(&self.path))
    }
}

/// As its path.
impl Serialize for OutputFile {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.path.serialize(serializer)
    }
}

pub(super) fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

fn examine(path: &Path) -> Result<Target> {
    if path == Path::new("-") {
        return Ok(Target::StandardOutput);
    }
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    ensure!(folder.is_dir(), "its folder does not exist");
    let real = stream::follow(path)?;
    let Ok(found) = fs::metadata(&real) else {
        ensure!(!path.to_string_lossy().ends_with(std::path::is_separator), "it is no name for a file");
        ensure!(!stream::is_descriptor(&real), "no such descriptor is open");
        return plain_file(path, real);
    };
    ensure!(!found.is_dir(), "it is a folder");
    if found.is_file() {
        in_use::check_unread(&real.canonicalize().unwrap_or_else(|_| real.clone()))?;
    }
    match stream::own_descriptor(&real) {
        Some(stream::STANDARD_OUTPUT) => Ok(Target::StandardOutput),
        Some(descriptor) => Ok(Target::Open(stream::duplicate(descriptor)?)),
        None if !found.is_file() || stream::is_descriptor(&real) => Ok(Target::Stream),
        None => {
            // Renaming would pass over the protection, and so would an administrator's rights.
            ensure!(!found.permissions().readonly(), "it is write-protected");
            File::options().write(true).open(&real)?;
            plain_file(path, real.canonicalize()?)
        }
    }
}

fn plain_file(named: &Path, real: PathBuf) -> Result<Target> {
    let extensions = [named, &real].map(|path| path.extension().unwrap_or_default());
    ensure!(
        !extensions
            .iter()
            .any(|extension| COMPRESSED.iter().any(|known| extension.eq_ignore_ascii_case(known))),
        "it is named as a compressed file, and Plywire compresses nothing; give a plain name, or `-` and a pipe"
    );
    Ok(Target::File(real))
}

fn replace<T>(real: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let folder = real.parent().context("it has no folder")?;
    let draft =
        tempfile::Builder::new().prefix(".plywire-").make_in(folder, |path| File::create_new(path))?;
    if let Ok(existing) = fs::metadata(real) {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    let value = fill_file(draft.as_file(), fill)?;
    draft.as_file().sync_all()?;
    draft.persist(real).map_err(|failure| failure.error)?;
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
        let file = OutputFile::claim(&path).unwrap();
        file.write("old").unwrap();
        let failed: Result<()> = file.write_with(|output| {
            output.write_all(b"half")?;
            anyhow::bail!("no space")
        });
        assert!(format!("{:#}", failed.unwrap_err()).ends_with("results.txt: no space"));
        drop(file);
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
