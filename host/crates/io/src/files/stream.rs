//! Outputs that are open already under another name, as `/dev/stdout` and `/dev/fd/3` are. Replacing the file
//! behind one, or opening it anew, would spoil what others write there.

use std::fs::{self, File};
use std::io;
use std::path::{self, Path, PathBuf};

use same_file::Handle;

pub const STANDARD_OUTPUT: i32 = 1;
/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// Where a path's links lead, whether or not a file is there. An entry of a descriptor is not followed.
pub fn follow(path: &Path) -> io::Result<PathBuf> {
    let mut path = path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let Some((folder, name)) = path.parent().zip(path.file_name()) else { return Ok(path) };
        let folder = folder.canonicalize()?;
        let real = folder.join(name);
        match fs::read_link(&real) {
            Ok(target) if !is_descriptor(&real) => path = folder.join(target),
            _ => return Ok(real),
        }
    }
    Err(io::Error::other("its links run in a circle"))
}

/// Whether a path that has been followed is the entry of some process's descriptor.
pub fn is_descriptor(real: &Path) -> bool {
    real.parent().is_some_and(|folder| {
        folder == Path::new("/dev/fd") || folder.starts_with("/proc") && folder.ends_with("fd")
    })
}

/// The descriptor of this process that such a path names, or the standard stream that goes to its file.
pub fn own_descriptor(real: &Path) -> Option<i32> {
    let own = ["/dev/fd".to_owned(), format!("/proc/{}", std::process::id())];
    if is_descriptor(real) && own.iter().any(|folder| real.starts_with(folder)) {
        return real.file_name()?.to_str()?.parse().ok();
    }
    let file = real.is_file().then(|| Handle::from_path(real).ok())??;
    let mut streams = (STANDARD_OUTPUT..).zip([Handle::stdout(), Handle::stderr()]);
    streams.find(|(_, stream)| stream.as_ref().is_ok_and(|stream| *stream == file)).map(|(number, _)| number)
}

/// A copy of a descriptor that is open, which shares its place in the file.
#[cfg(unix)]
pub fn duplicate(descriptor: i32) -> io::Result<File> {
    use std::io::Write;
    // SAFETY: The caller has just found the descriptor open, and it is borrowed only to be copied.
    let borrowed = unsafe { std::os::fd::BorrowedFd::borrow_raw(descriptor) };
    let mut file = File::from(borrowed.try_clone_to_owned()?);
    // This fails if it is open only for reading.
    file.write(&[]).map(|_| file)
}

/// Standard error is the only other descriptor that [`own_descriptor`] finds here.
#[cfg(windows)]
pub fn duplicate(_: i32) -> io::Result<File> {
    Ok(std::os::windows::io::AsHandle::as_handle(&io::stderr()).try_clone_to_owned()?.into())
}
