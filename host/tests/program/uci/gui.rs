//! A stand-in for a GUI. It checks every line and move that the engine sends.

use std::fmt::Display;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use shakmaty::fen::Fen;
use shakmaty::uci::UciMove;
use shakmaty::{CastlingMode, Chess, Position};

use crate::common::{START, plywire};

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Gui {
    process: Child,
    lines: Receiver<String>,
    /// The position that answers are checked against.
    pub position: Chess,
}

/// All that the engine sent up to a `bestmove`.
#[derive(Debug)]
pub struct Answer {
    pub best: String,
    pub lines: Vec<String>,
}

impl Gui {
    pub fn new() -> Gui {
        Gui::with(&[])
    }

    /// Starts the engine with command-line arguments.
    pub fn with(args: &[&str]) -> Gui {
        let mut process = plywire(args).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (output, (sender, lines)) = (BufReader::new(process.stdout.take().unwrap()), mpsc::channel());
        thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        Gui { process, lines, position: Chess::new() }
    }

    pub fn send(&mut self, text: impl AsRef<[u8]>) -> &mut Gui {
        self.process.stdin.as_ref().unwrap().write_all(&[text.as_ref(), b"\n"].concat()).unwrap();
        self
    }

    /// Sends a command, and gives what the engine says to it.
    pub fn ask(&mut self, command: &str) -> String {
        let mut lines = self.send(command).send("isready").until("readyok");
        lines.pop();
        lines.join("\n")
    }

    /// Sets an option, and gives what the engine says to that.
    pub fn try_set(&mut self, name: &str, value: impl Display) -> String {
        self.ask(&format!("setoption name {name} value {value}"))
    }

    /// Sets an option that must be taken without a word.
    #[track_caller]
    pub fn set(&mut self, name: &str, value: &str) -> &mut Gui {
        assert_eq!(self.try_set(name, value), "");
        self
    }

    /// Sets the position, in the engine and here.
    #[track_caller]
    pub fn setup(&mut self, fen: &str, moves: &str) -> &mut Gui {
        self.position = after(fen, moves);
        self.send(format!("position fen {fen} moves {moves}"))
    }

    pub fn opening(&mut self, moves: &str) -> &mut Gui {
        self.setup(START, moves)
    }

    /// The lines up to the first that holds `phrase`.
    #[track_caller]
    pub fn until(&mut self, phrase: &str) -> Vec<String> {
        let mut lines = Vec::new();
        while !lines.last().is_some_and(|line: &String| line.contains(phrase)) {
            match self.lines.recv_timeout(PATIENCE) {
                Ok(line) => lines.push(line),
                Err(error) => panic!("no `{phrase}` came ({error}) after {lines:#?}"),
            }
        }
        lines
    }

    #[track_caller]
    pub fn go(&mut self, limits: &str) -> Answer {
        self.send(format!("go {limits}")).answer()
    }

    /// Waits for `bestmove`. It must be legal, every line must replay, and every announced mate must mate.
    #[track_caller]
    pub fn answer(&mut self) -> Answer {
        let lines = self.until("bestmove");
        let words: Vec<&str> = lines.last().unwrap().split(' ').filter(|&word| word != "ponder").collect();
        if !self.position.legal_moves().is_empty() {
            replay(&self.position, &words[1..].join(" "));
        }
        let mut leader = None;
        for (line, moves) in lines.iter().filter_map(|line| Some((line, line.split_once(" pv ")?.1))) {
            let end = replay(&self.position, moves);
            assert!(field(line, "mate").is_none() || end.is_checkmate(), "no mate in {line}");
            if field(line, "multipv") == Some(1) {
                leader = moves.split(' ').next();
            }
        }
        assert!(leader.is_none_or(|first| first == words[1]), "{lines:#?}");
        Answer { best: words[1].to_owned(), lines }
    }

    /// Asserts that the engine is responsive, and still holds back its move after a while.
    #[track_caller]
    pub fn assert_still_thinking(&mut self) -> &mut Gui {
        thread::sleep(Duration::from_millis(150));
        let said = self.ask("");
        assert!(!said.contains("bestmove"), "{said}");
        self
    }

    /// Closes the engine's input.
    pub fn hang_up(&mut self) -> &mut Gui {
        self.process.stdin = None;
        self
    }

    /// Waits for the engine to end well, and gives its last lines.
    #[track_caller]
    pub fn last_words(&mut self) -> Vec<String> {
        let mut lines = Vec::new();
        loop {
            match self.lines.recv_timeout(PATIENCE) {
                Ok(line) => lines.push(line),
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => panic!("the engine did not exit"),
            }
        }
        assert!(self.process.wait().unwrap().success());
        lines
    }
}

impl Drop for Gui {
    fn drop(&mut self) {
        // The engine may have exited already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl Answer {
    /// The number after `name` in the last line with a score.
    #[track_caller]
    pub fn last(&self, name: &str) -> Option<i64> {
        field(self.lines.iter().rfind(|line| line.contains(" score ")).expect("a line with a score"), name)
    }

    /// The messages for the user.
    pub fn messages(&self) -> String {
        self.lines.iter().filter_map(|line| line.strip_prefix("info string ")).collect::<Vec<_>>().join("\n")
    }

    #[track_caller]
    pub fn simulated_seconds(&self) -> f64 {
        let report = self.lines.iter().find_map(|line| line.strip_prefix("info string simulated "));
        report.unwrap().split(' ').next().unwrap().parse().unwrap()
    }
}

pub fn field(line: &str, name: &str) -> Option<i64> {
    line.split(' ').skip_while(|&word| word != name).nth(1)?.parse().ok()
}

#[track_caller]
pub fn after(fen: &str, moves: &str) -> Chess {
    let setup = fen.parse::<Fen>().unwrap().into_setup();
    let mode = CastlingMode::detect(&setup);
    replay(&setup.position(mode).unwrap(), moves)
}

#[track_caller]
fn replay(start: &Chess, moves: &str) -> Chess {
    let mut position = start.clone();
    for word in moves.split_whitespace() {
        let legal = word.parse::<UciMove>().ok().and_then(|parsed| parsed.to_move(&position).ok());
        position.play_unchecked(legal.unwrap_or_else(|| panic!("{word} is illegal in `{moves}`")));
    }
    position
}
