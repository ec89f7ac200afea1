//! Compiling a design with its harness, once, into a cache.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::design::digest;
use super::{Design, RtlError};

const HARNESS: [(&str, &str); 2] = [
    ("harness.sv", include_str!("../../rtl/harness/harness.sv")),
    ("harness.cpp", include_str!("../../rtl/harness/harness.cpp")),
];
/// Registers and RAM start at zero, as an FPGA's do.
const ARGUMENTS: &str = "--cc --exe --build --build-jobs 0 --top-module harness --savable -O3 -Wno-fatal \
    --x-assign fast --x-initial fast --Mdir objects -MAKEFLAGS OPT_FAST=-O2 -MAKEFLAGS OPT_GLOBAL=-O1";
const LINES_SHOWN: usize = 20;

/// Where compiled chips and the results of synthesis are kept: `PLYWIRE_CACHE`, or else `plywire` in the
/// user's cache folder. Anything in it may be deleted.
pub fn cache_folder() -> PathBuf {
    match std::env::var_os("PLYWIRE_CACHE").filter(|folder| !folder.is_empty()) {
        Some(folder) => folder.into(),
        None => dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join("plywire"),
    }
}

impl Design {
    fn program(&self) -> PathBuf {
        let name = digest([&self.digest(), HARNESS[0].1, HARNESS[1].1, ARGUMENTS]);
        cache_folder().join("verilated").join(name).with_extension(std::env::consts::EXE_EXTENSION)
    }

    /// Whether [`Design::compile`] would return at once.
    pub fn is_compiled(&self) -> bool {
        self.program().is_file()
    }

    /// The program that simulates this design. It is compiled if the cache lacks it, which takes up to a minute.
    ///
    /// # Errors
    /// If Verilator is missing or fails, or the cache cannot be written.
    pub fn compile(&self) -> Result<PathBuf, RtlError> {
        let program = self.program();
        if program.is_file() {
            return Ok(program);
        }
        let folder = program.parent().unwrap_or(&program).to_owned();
        let unusable = |cause| RtlError::Cache { path: folder.clone(), cause };
        fs::create_dir_all(&folder).map_err(unusable)?;
        // Whoever else wants this design waits, and then finds it.
        let lock = File::create(program.with_extension("lock")).map_err(unusable)?;
        lock.lock().map_err(unusable)?;
        if !program.is_file() {
            // Make cannot build in a folder whose path has a space, as a user's cache may.
            let scratch = tempfile::tempdir().map_err(unusable)?;
            let names = self.write_with_harness(scratch.path()).map_err(unusable)?;
            verilate(scratch.path(), &names)?;
            let built =
                scratch.path().join("objects/Vharness").with_extension(std::env::consts::EXE_EXTENSION);
            let partial = program.with_extension("partial");
            fs::copy(built, &partial).and_then(|_| fs::rename(&partial, &program)).map_err(unusable)?;
        }
        Ok(program)
    }

    fn write_with_harness(&self, folder: &Path) -> io::Result<Vec<&'static str>> {
        let files = self.files().into_iter().chain(HARNESS.map(|(name, text)| (name, text.into())));
        files.map(|(name, text)| fs::write(folder.join(name), text).map(|()| name)).collect()
    }
}

fn verilate(folder: &Path, files: &[&str]) -> Result<(), RtlError> {
    let mut command = Command::new("verilator");
    command.args(ARGUMENTS.split_whitespace()).args(files).current_dir(folder).stdin(Stdio::null());
    let output = command.output().map_err(|error| match error.kind() {
        ErrorKind::NotFound => RtlError::NoVerilator,
        _ => RtlError::Compile(error.to_string()),
    })?;
    if output.status.success() {
        return Ok(());
    }
    let complaints = String::from_utf8_lossy(&output.stderr);
    let lines: Vec<&str> = complaints.lines().collect();
    Err(RtlError::Compile(lines[lines.len().saturating_sub(LINES_SHOWN)..].join("\n")))
}
