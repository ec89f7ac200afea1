//! Starts a UCI engine and sets its options.

use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use super::options::Declared;
use super::process::Process;

/// Set where the engine has them: one core, no book and no pondering make a fair match, and Ethereal's
/// `MoveOverhead` starts too high for fast games.
const FAIR_PLAY: [(&str, &str); 4] =
    [("Threads", "1"), ("OwnBook", "false"), ("Ponder", "false"), ("MoveOverhead", "10")];
const MOST_OPTIONS: usize = 10_000;
const LONGEST_NAME: usize = 200;

/// An engine that has answered `uci`.
pub struct ReadyEngine {
    pub process: Process,
    /// What it calls itself.
    pub name: String,
    pub plays_chess960: bool,
}

impl Drop for ReadyEngine {
    fn drop(&mut self) {
        self.process.send("quit");
    }
}

/// A program that fails here is the wrong program, which is an error and no forfeit.
pub fn start(command: &str, options: &[(String, String)], patience: Duration) -> Result<ReadyEngine> {
    let mut process = Process::start(command)?;
    let (mut offered, mut name) = (Vec::<Declared>::new(), String::from("?"));
    let hear = |line: &str| {
        offered.extend(Declared::parse(line).filter(|_| offered.len() < MOST_OPTIONS));
        hear_name(line, &mut name);
    };
    process
        .ask("uci", "uciok", patience, hear)
        .map_err(|forfeit| anyhow!("does not speak UCI: it {forfeit}"))?;

    let find = |name: &str| offered.iter().find(|option| option.name.eq_ignore_ascii_case(name));
    let mut engine = ReadyEngine { process, name, plays_chess960: find("UCI_Chess960").is_some() };
    for command in FAIR_PLAY.into_iter().filter_map(|(name, value)| find(name)?.command(value).ok()) {
        engine.process.send(&command);
    }
    for (name, value) in options {
        let option = find(name).with_context(|| {
            let names: Vec<_> = offered.iter().map(|option| option.name.as_str()).collect();
            format!("there is no option `{name}` among: {}", names.join(", "))
        })?;
        engine.process.send(&option.command(value)?);
    }
    // Plywire's name holds its machine, which an option may have changed. Others are not asked twice.
    if !options.is_empty() && engine.name.starts_with("Plywire ") {
        let ReadyEngine { process, name, .. } = &mut engine;
        let asked = process.ask("uci", "uciok", patience, |line: &str| hear_name(line, name));
        asked.map_err(|forfeit| anyhow!("did not take its options: it {forfeit}"))?;
    }
    Ok(engine)
}

fn hear_name(line: &str, name: &mut String) {
    let line = line.replace(char::is_control, " ");
    if let ["id", "name", words @ ..] = &line.split_whitespace().collect::<Vec<_>>()[..] {
        *name = words.join(" ").chars().take(LONGEST_NAME).collect::<String>().trim_end().to_owned();
    }
}
