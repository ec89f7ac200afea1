//! The `plywire` program, measured from outside through its JSON.

use std::env;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::Work;

/// A built `plywire` program.
pub struct Plywire(pub PathBuf);

impl Plywire {
    /// Builds the program as a user does, with a plain `cargo build --release`.
    pub fn build() -> Result<Plywire> {
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.args(["build", "--release", "--package", "plywire", "--message-format", "json"]);
        let program = output_of(&mut cargo)?
            .lines()
            .filter_map(|line| serde_json::from_str::<Value>(line).ok())
            .find_map(|message| message["executable"].as_str().map(PathBuf::from));
        program.map(Plywire).context("cargo built no program")
    }

    /// The FENs that `bench` searches.
    pub fn bench_positions(&self) -> Result<Vec<String>> {
        let run = self.json(&["bench", "--depth", "1"])?;
        let results = run["results"].as_array().context("bench gave no results")?;
        results
            .iter()
            .map(|result| Ok(result["fen"].as_str().context("a result has no FEN")?.to_owned()))
            .collect()
    }

    /// The positions that `bench` simulates with some flags.
    pub fn bench(&self, flags: &[&str]) -> Result<Work> {
        work(&self.json(&[&["bench"], flags].concat())?, "/positions/total")
    }

    /// The names of its presets.
    pub fn presets(&self) -> Result<Vec<String>> {
        Ok(serde_json::from_value(self.json(&["machines"])?["machines"].take())?)
    }

    /// A preset or a machine file, with every key written out.
    pub fn machine_file(&self, name: &str) -> Result<String> {
        output_of(Command::new(&self.0).args(["machines", name]))
    }

    /// The lines that the chip counts.
    pub fn chip_perft(&self, fen: &str, depth: u32) -> Result<Work> {
        work(&self.json(&["perft", "--on", "chip", "--fen", fen, "--depth", &depth.to_string()])?, "/nodes")
    }

    fn json(&self, args: &[&str]) -> Result<Value> {
        Ok(serde_json::from_str(&output_of(Command::new(&self.0).args(args).arg("--json"))?)?)
    }
}

fn work(result: &Value, count: &str) -> Result<Work> {
    let figure =
        |pointer| result.pointer(pointer).and_then(Value::as_f64).with_context(|| format!("no {pointer}"));
    Ok(Work { positions: figure(count)?, seconds: figure("/wall_seconds")? })
}

fn output_of(command: &mut Command) -> Result<String> {
    let output =
        command.stderr(Stdio::inherit()).output().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{command:?} ended with {}", output.status);
    Ok(String::from_utf8(output.stdout)?)
}
