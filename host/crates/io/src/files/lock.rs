//! Keeps a second run away from an output.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use same_file::Handle;

use crate::formats::digest;

/// The system's lock on an empty file beside the output, which itself may not exist yet, and will be replaced.
/// The system lifts it however the run ends, so a file that a killed run leaves behind stops nobody.
pub struct Lock {
    path: PathBuf,
    _held: Handle,
}

impl Lock {
    pub fn take(output: &Path) -> Result<Lock> {
        let name = digest(output.file_name().unwrap_or_default().as_encoded_bytes().iter().copied());
        let path = output.with_file_name(format!(".plywire-{name:016x}.lock"));
        let shown = path.display();
        let file = open(&path).with_context(|| format!("cannot open its lock, {shown}"))?;
        // Any other failure is that of a file system without locks, on which the work must still run.
        let is_taken = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        let held = Handle::from_file(file)?;
        // A run that ended just now has removed the file that was opened, and a third may have made it anew.
        let is_current = Handle::from_path(&path).is_ok_and(|present| present == held);
        ensure!(!is_taken && is_current, "another run of Plywire is writing it, and holds {shown}");
        Ok(Lock { path, _held: held })
    }
}

/// In a shared folder the file may be another user's, and reading it is enough to lock it.
fn open(path: &Path) -> io::Result<File> {
    let created = File::create_new(path);
    #[cfg(unix)]
    if let Ok(file) = &created {
        // Whatever the umask, as it is empty. A file system without permissions needs none.
        let _ = file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o644));
    }
    let writable = created.or_else(|_| File::options().create(true).append(true).open(path));
    writable.or_else(|error| File::open(path).map_err(|_| error))
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
