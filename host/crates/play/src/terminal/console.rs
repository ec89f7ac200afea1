//! The keyboard and the screen, or the pipes that stand in for them.

use std::collections::VecDeque;
use std::fmt::Display;
use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;
use std::{env, thread};

use anyhow::Result;
use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor};

use plywire_io::formats::text::{Line, Lines, excerpt};
use plywire_io::output;

/// How often a wait for a piped line looks for Ctrl-C.
const POLL: Duration = Duration::from_millis(50);

/// What the board may be drawn with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Look {
    pub colours: bool,
    pub figurines: bool,
}

pub struct Console {
    /// What was allowed, less what the screen cannot show.
    pub look: Look,
    input: Input,
    uses_stderr: bool,
    interrupted: &'static AtomicBool,
}

enum Input {
    /// With the rest of the lines that were pasted at once.
    Editor(Box<DefaultEditor>, VecDeque<String>),
    /// Another thread reads them, so that Ctrl-C is seen during a wait.
    Lines(Receiver<Result<Line>>),
}

impl Console {
    pub fn open(allowed: Look, uses_stderr: bool, interrupted: &'static AtomicBool) -> Result<Console> {
        let (is_screen, has_colours) = match uses_stderr {
            true => (io::stderr().is_terminal(), ::console::colors_enabled_stderr()),
            false => (io::stdout().is_terminal(), ::console::colors_enabled()),
        };
        let figurines = allowed.figurines && is_screen && has_unicode_locale();
        let input = if io::stdin().is_terminal() && is_screen && !uses_stderr {
            let editor = DefaultEditor::with_config(Config::builder().auto_add_history(true).build())?;
            Input::Editor(Box::new(editor), VecDeque::new())
        } else {
            let (sender, lines) = mpsc::sync_channel(0);
            thread::spawn(move || {
                Lines::new("standard input", io::stdin()).try_for_each(|line| sender.send(line))
            });
            Input::Lines(lines)
        };
        Ok(Console {
            look: Look { colours: allowed.colours && has_colours, figurines },
            input,
            uses_stderr,
            interrupted,
        })
    }

    /// Whether a person is typing.
    pub fn is_interactive(&self) -> bool {
        io::stdin().is_terminal()
    }

    pub fn say(&mut self, text: impl Display) -> Result<()> {
        if self.uses_stderr {
            output::note(text);
            return Ok(());
        }
        output::deliver(|stdout| Ok(writeln!(stdout, "{text}")?))
    }

    /// The next line. There is none after Ctrl-C, at the end of the input, or when the terminal has gone.
    pub fn ask(&mut self, prompt: &str) -> Result<Option<String>> {
        if self.interrupted.load(Relaxed) {
            return Ok(None);
        }
        let lines = match &mut self.input {
            Input::Editor(editor, pasted) => return Ok(edit(editor, pasted, prompt)),
            Input::Lines(lines) => lines,
        };
        let is_typed = io::stdin().is_terminal();
        if is_typed {
            output::note(prompt);
        }
        let line = loop {
            match lines.recv_timeout(POLL) {
                Ok(line) => break line?.text,
                Err(RecvTimeoutError::Timeout) if !self.interrupted.load(Relaxed) => {}
                Err(_) => return Ok(None),
            }
        };
        if !is_typed {
            self.say(format_args!("{prompt}{}", excerpt(&line)))?;
        }
        Ok(Some(line))
    }
}

fn edit(editor: &mut DefaultEditor, pasted: &mut VecDeque<String>, prompt: &str) -> Option<String> {
    if pasted.is_empty() {
        match editor.readline(prompt) {
            Ok(text) => pasted.extend(text.lines().map(String::from)),
            // A key that sends no UTF-8 costs the line, and not the game.
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {}
            Err(_) => return None,
        }
    }
    Some(pasted.pop_front().unwrap_or_default())
}

fn has_unicode_locale() -> bool {
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().flat_map(env::var).find(|name| !name.is_empty());
    locale.is_some_and(|name| name.to_lowercase().replace('-', "").contains("utf8"))
}
