//! Other UCI engines, and the rate at which they say that they search.

use std::io::{BufRead, BufReader, Lines, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result, bail};

use crate::Work;

/// Debian installs its engines here, which is not on everyone's path.
const DEBIAN_GAMES: &str = "/usr/games";

/// An installed engine.
pub struct Engine {
    program: PathBuf,
    args: &'static [&'static str],
}

impl Engine {
    /// Looks for a program on the path and among Debian's games.
    pub fn find(name: &str, args: &'static [&'static str]) -> Option<Engine> {
        let path = env::var_os("PATH").unwrap_or_default();
        let file = Path::new(name).with_extension(env::consts::EXE_EXTENSION);
        let mut candidates =
            env::split_paths(&path).chain([DEBIAN_GAMES.into()]).map(|folder| folder.join(&file));
        candidates.find(|candidate| candidate.is_file()).map(|program| Engine { program, args })
    }

    /// Lets the engine think on each position for a while, on one thread and without its book.
    ///
    /// # Errors
    /// If the engine ends early, or reports no nodes.
    pub fn search(&self, fens: &[String], each: Duration) -> Result<Work> {
        let mut process = Process::start(self)?;
        process.send("uci")?;
        process.read_until("uciok")?;
        for (name, value) in [("Threads", "1"), ("OwnBook", "false"), ("Ponder", "false")] {
            process.send(&format!("setoption name {name} value {value}"))?;
        }
        let mut work = Work::default();
        for fen in fens {
            process.send("ucinewgame")?;
            process.send("isready")?;
            process.read_until("readyok")?;
            process.send(&format!("position fen {fen}"))?;
            process.send("go infinite")?;
            thread::sleep(each);
            process.send("stop")?;
            let last_report =
                process.read_until("bestmove")?.iter().rev().find_map(|line| reported_work(line));
            work += last_report.with_context(|| format!("{} reported no nodes", self.program.display()))?;
        }
        Ok(work)
    }
}

fn reported_work(line: &str) -> Option<Work> {
    let after = |name| line.split_whitespace().skip_while(|&word| word != name).nth(1)?.parse::<f64>().ok();
    Some(Work { positions: after("nodes")?, seconds: after("time")? / 1000.0 })
}

struct Process {
    child: Child,
    input: ChildStdin,
    output: Lines<BufReader<ChildStdout>>,
}

impl Process {
    fn start(engine: &Engine) -> Result<Process> {
        let mut command = Command::new(&engine.program);
        command.args(engine.args).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().with_context(|| format!("cannot run {command:?}"))?;
        let (input, output) =
            child.stdin.take().zip(child.stdout.take()).context("the engine has no pipes")?;
        Ok(Process { child, input, output: BufReader::new(output).lines() })
    }

    fn send(&mut self, line: &str) -> Result<()> {
        Ok(self.input.write_all(format!("{line}\n").as_bytes())?)
    }

    fn read_until(&mut self, word: &str) -> Result<Vec<String>> {
        let mut before = Vec::new();
        for line in &mut self.output {
            let line = line?;
            if line.starts_with(word) {
                return Ok(before);
            }
            before.push(line);
        }
        bail!("the engine ended before it said {word}")
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Either can fail only if the engine is gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_report_needs_both_nodes_and_time() {
        let work = Work { positions: 3000.0, seconds: 1.5 };
        assert_eq!(reported_work("info depth 9 time 1500 nodes 3000 nps 2000 pv e2e4"), Some(work));
        assert_eq!(reported_work("info depth 9 nodes 3000"), None);
    }
}
