//! Runs the program as a user does.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// The program's path.
pub const PLYWIRE: &str = env!("CARGO_BIN_EXE_plywire");

/// The position before the first move.
pub const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

/// A middlegame in which either side may castle either way.
pub const MIDDLEGAME: &str = "r3k2r/ppq2ppp/2nbpn2/3p1b2/3P1B2/2NBPN2/PPQ2PPP/R3K2R w KQkq - 4 10";

/// The program with these arguments, not yet started.
pub fn plywire(args: &[&str]) -> Command {
    let mut command = Command::new(PLYWIRE);
    command.args(args).env_remove("PLYWIRE_LOG").stdin(Stdio::null());
    command
}

/// What a command that must succeed prints.
#[track_caller]
pub fn text(args: &[&str]) -> String {
    printed(&mut plywire(args))
}

/// The one object that a command prints with `--json`.
#[track_caller]
pub fn json(args: &[&str]) -> Value {
    object(&mut plywire(args))
}

/// Asserts that a command fails, without a panic or a result, with a message that holds each of the phrases.
#[track_caller]
pub fn assert_refused(args: &[&str], phrases: &[&str]) {
    refused(&mut plywire(args), phrases);
}

#[track_caller]
fn succeeded(command: &mut Command) -> Output {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    output
}

#[track_caller]
fn printed(command: &mut Command) -> String {
    String::from_utf8(succeeded(command).stdout).unwrap()
}

#[track_caller]
fn object(command: &mut Command) -> Value {
    let object: Value = serde_json::from_str(&printed(command.arg("--json"))).unwrap();
    assert_eq!(object["format"], 1, "{command:?}");
    object
}

#[track_caller]
fn refused(command: &mut Command, phrases: &[&str]) {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let message = String::from_utf8_lossy(&stderr);
    assert!(matches!(status.code(), Some(1 | 2)), "{command:?} ended with {status}: {message}");
    assert_eq!(String::from_utf8_lossy(&stdout), "", "{command:?}");
    for phrase in phrases {
        assert!(message.contains(phrase), "{command:?} did not say {phrase:?}: {message}");
    }
}

/// A result without its `wall_` fields, at any depth: the part that must repeat exactly.
pub fn repeatable(value: Value) -> Value {
    match value {
        Value::Object(fields) => fields
            .into_iter()
            .filter(|(name, _)| !name.starts_with("wall_"))
            .map(|(name, field)| (name, repeatable(field)))
            .collect(),
        Value::Array(items) => items.into_iter().map(repeatable).collect(),
        other => other,
    }
}

/// A temporary folder, removed when dropped. Its commands are typed as for a shell, and run inside it.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Folder {
        Folder(TempDir::new().unwrap())
    }

    /// One with a copy of every file under `source`.
    pub fn copy_of(source: &str) -> Folder {
        let (folder, mut paths) = (Folder::new(), vec![PathBuf::from(source)]);
        while let Some(path) = paths.pop() {
            if path.is_dir() {
                paths.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
            } else {
                folder.write(path.strip_prefix(source).unwrap().to_str().unwrap(), fs::read(&path).unwrap());
            }
        }
        folder
    }

    /// The path of a file in the folder, as an argument.
    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    /// Writes a file, with any folders that it needs, and gives its path.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        fs::create_dir_all(self.0.path().join(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }

    /// The text of a file in the folder.
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn has(&self, name: &str) -> bool {
        fs::exists(self.path(name)).unwrap()
    }

    /// The names in one of its folders.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
    }

    pub fn plywire(&self, line: impl AsRef<str>) -> Command {
        let mut command = plywire(&[]);
        command.args(shlex::split(line.as_ref()).unwrap()).current_dir(&self.0);
        command
    }

    #[track_caller]
    pub fn text(&self, line: impl AsRef<str>) -> String {
        printed(&mut self.plywire(line))
    }

    #[track_caller]
    pub fn json(&self, line: impl AsRef<str>) -> Value {
        object(&mut self.plywire(line))
    }

    #[track_caller]
    pub fn assert_refused(&self, line: impl AsRef<str>, phrases: &[&str]) {
        refused(&mut self.plywire(line), phrases);
    }

    /// Runs a command that must succeed.
    #[track_caller]
    pub fn run(&self, line: impl AsRef<str>) -> Output {
        succeeded(&mut self.plywire(line))
    }

    /// Asserts that a command fails for this cause, and leaves the file as it was.
    #[track_caller]
    pub fn assert_spared(&self, line: impl AsRef<str>, file: &str, cause: &str) {
        let (line, before) = (line.as_ref(), fs::read(self.path(file)).ok());
        let output = self.plywire(line).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && message.contains(cause), "{line}: {message}");
        assert!(fs::read(self.path(file)).ok() == before, "{line}");
    }
}
