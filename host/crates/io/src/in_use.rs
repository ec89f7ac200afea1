//! The files that this run reads and writes, so that none is both, under whatever name.

use std::collections::BTreeMap;
use std::path::{self, Path, PathBuf};

use anyhow::{Result, bail, ensure};
use parking_lot::Mutex;

#[derive(Clone, Copy, PartialEq)]
enum Use {
    Read,
    Written,
}

/// By their real paths. Readers enter their own files, so a machine's bases and weights are here too.
static FILES: Mutex<BTreeMap<PathBuf, Use>> = Mutex::new(BTreeMap::new());

/// Enters an input. `-` stands for the file that standard input comes from, where the system can tell.
pub fn read(path: &Path) -> Result<()> {
    let named = if path == Path::new("-") { Path::new("/dev/stdin") } else { path };
    let Ok(real) = named.canonicalize() else { return Ok(()) };
    let is_read = *FILES.lock().entry(real).or_insert(Use::Read) == Use::Read;
    ensure!(is_read, "cannot write {}: it is also an input", path.display());
    Ok(())
}

/// Enters the inputs that will be read one after the other, so that a clash shows before the first.
pub fn read_all(paths: &[PathBuf]) -> Result<()> {
    paths.iter().try_for_each(|path| read(path))
}

/// A name as it holds in any folder: the absolute path of a file that was read, and otherwise the name itself.
pub fn anchored(name: &str) -> String {
    let was_read = Path::new(name).canonicalize().is_ok_and(|real| check_unread(&real).is_err());
    let path = path::absolute(name).ok().filter(|_| was_read);
    path.map_or_else(|| name.to_owned(), |path| path.display().to_string())
}

/// Refuses the real path of an input.
pub fn check_unread(real: &Path) -> Result<()> {
    ensure!(FILES.lock().get(real) != Some(&Use::Read), "it is also an input");
    Ok(())
}

/// An output's entry, which lasts until it is dropped.
pub struct Written(PathBuf);

impl Written {
    pub fn enter(real: &Path) -> Result<Written> {
        check_unread(real)?;
        match FILES.lock().insert(real.to_owned(), Use::Written) {
            Some(_) => bail!("two outputs name the same file"),
            None => Ok(Written(real.to_owned())),
        }
    }
}

impl Drop for Written {
    fn drop(&mut self) {
        FILES.lock().remove(&self.0);
    }
}
