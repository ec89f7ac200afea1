//! Starts a UCI engine and sets its options.

use std::time::Duration;

use anyhow::{Result, anyhow, bail};

use super::Question;
use super::process::Process;

/// Set where the engine has them: one core, no book and no pondering make a fair match, and Ethereal's
/// `MoveOverhead` starts too high for fast games.
const FAIR_PLAY: [(&str, &str); 4] =
    [("Threads", "1"), ("OwnBook", "false"), ("Ponder", "false"), ("MoveOverhead", "10")];
const MOST_OPTIONS: usize = 10_000;

/// An engine that has answered `uci`.
pub struct ReadyEngine {
    pub process: Process,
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
    let mut offered: Vec<String> = Vec::new();
    let hear = |line: &str| offered.extend(option_name(line).filter(|_| offered.len() < MOST_OPTIONS));
    let greeting = Question { line: "uci", answer: "uciok", patience };
    greeting.ask(&mut process, hear).map_err(|forfeit| anyhow!("does not speak UCI: it {forfeit}"))?;

    let find = |name: &str| offered.iter().find(|option| option.eq_ignore_ascii_case(name));
    let mut engine = ReadyEngine { process, plays_chess960: find("UCI_Chess960").is_some() };
    let defaults = FAIR_PLAY.into_iter().filter(|(name, _)| find(name).is_some());
    for (name, value) in defaults.chain(options.iter().map(|(name, value)| (name.as_str(), value.as_str()))) {
        let Some(name) = find(name) else {
            bail!("there is no option `{name}` among: {}", offered.join(", "))
        };
        engine.process.send(&format!("setoption name {name} value {value}"));
    }
    Ok(engine)
}

fn option_name(line: &str) -> Option<String> {
    let mut words = line.split_whitespace();
    let is_option = words.next() == Some("option") && words.next() == Some("name");
    is_option.then(|| words.take_while(|word| *word != "type").collect::<Vec<_>>().join(" "))
}
