//! A game in the terminal, between a person and a machine.
//!
//! Describe it in a [`Setup`], and [`play`] returns when it is over or adjourned.

mod board;
mod command;
mod console;
mod illegal;
mod opponent;
mod save_file;
mod score_sheet;
mod session;
mod terms;
mod typed;

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result};
use chipsim::Simulator;
use serde::Serialize;

pub use console::Look;
pub use terms::{Side, Wishes};

use self::console::Console;
use opponent::Opponent;
use plywire_io::formats::{fen, moves};
use save_file::SaveFile;
use score_sheet::ScoreSheet;
use session::Session;

/// What the user asked for.
pub struct Setup {
    pub wishes: Wishes,
    /// Where the game is saved, and perhaps resumed from. Without it, the game gets a new file.
    pub pgn: Option<PathBuf>,
    pub simulator: Simulator,
    pub look: Look,
    /// Standard output is wanted for something else, so the game is shown on standard error.
    pub spares_stdout: bool,
    /// Raised by Ctrl-C.
    pub interrupted: &'static AtomicBool,
}

/// The game as it was left.
#[derive(Debug, Serialize)]
pub struct Summary {
    /// Absent if there was nothing to save.
    pub pgn: Option<String>,
    pub machine: String,
    /// The person's.
    pub colour: String,
    pub result: String,
    /// Absent while the game goes on.
    pub ending: Option<String>,
    pub moves: Vec<String>,
    pub fen: String,
}

/// Plays until the game ends, the person leaves or the input runs out. The game is saved in every case.
pub fn play(Setup { wishes, pgn, simulator, look, spares_stdout, interrupted }: Setup) -> Result<Summary> {
    let mut file = SaveFile::claim(pgn.as_deref())?;
    let mut console = Console::open(look, spares_stdout || file.is_stdout(), interrupted)?;
    let sheet = begin(&mut file, wishes, &mut console)?;
    let opponent = Opponent::new(&sheet.terms, simulator, interrupted)?;
    let mut session = Session::new(sheet, file, opponent, console);
    let played = session.run();
    let (sheet, pgn) = session.close()?;
    played?;
    Ok(Summary {
        pgn,
        machine: sheet.terms.title(),
        colour: sheet.terms.colour.to_string(),
        result: sheet.result().to_string(),
        ending: sheet.ending().map(|ending| ending.words.clone()),
        moves: sheet.game().moves().iter().map(|&played| moves::uci(sheet.game().start(), played)).collect(),
        fen: fen::write(sheet.game().position()),
    })
}

/// Takes up the file's unfinished game, or starts a new one.
fn begin(file: &mut SaveFile, wishes: Wishes, console: &mut Console) -> Result<ScoreSheet> {
    let name = file.name();
    if let Some(mut sheet) = file.take_unfinished()? {
        let agreed = wishes.apply(&mut sheet.terms).and_then(|()| wishes.check_start(sheet.game()));
        // A game without a move has nothing to lose by giving way.
        if agreed.is_ok() || !sheet.game().moves().is_empty() {
            agreed.with_context(|| {
                format!("{name} holds an unfinished game, so a new one needs another file")
            })?;
            let copy = if file.keeps_original() { ", in a copy, since it has been edited" } else { "" };
            console.say(format_args!("The game in {name} goes on{copy}."))?;
            return Ok(sheet);
        }
    } else if !file.is_empty() {
        console.say(format_args!("The last game in {name} is over, so a new one follows it."))?;
    }
    Ok(ScoreSheet::new(wishes.settle(console.is_interactive()), wishes.start, wishes.name))
}
