//! Cuts files of games into tasks that are small enough for all cores to share one game.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use plywire_io::formats::detect::{self, Kind};
use plywire_io::formats::pgn::{self, Record};
use plywire_io::formats::text::{self, Lines};
use plywire_io::in_use;

use super::notes;

/// A stretch starts with an empty transposition table, so that no result depends on the thread that gets it.
const STRETCH_PLIES: usize = 12;

pub enum Task {
    Judge(Stretch),
    /// Text that goes to the output as it is.
    HandOn {
        text: String,
        warning: Option<String>,
    },
}

/// Some moves of a game.
pub struct Stretch {
    pub game: Arc<pgn::Game>,
    pub plies: Range<usize>,
}

/// Refuses a wrong input before the work on those before it is spent.
pub fn check_files(files: &[PathBuf]) -> Result<()> {
    in_use::read_all(files)?;
    for path in files.iter().filter(|path| *path != Path::new("-")) {
        // A pipe can be read only once.
        if path.metadata().with_context(|| format!("cannot open {}", path.display()))?.is_file() {
            open(path)?;
        }
    }
    Ok(())
}

pub fn read(files: &[PathBuf]) -> impl Iterator<Item = Result<Task>> + Send {
    files.iter().flat_map(|path| {
        or_error(open(path).map(|lines| {
            let name = lines.name().to_owned();
            pgn::records(lines).flat_map(move |record| or_error(record.map(|record| split(record, &name))))
        }))
    })
}

fn or_error(tasks: Result<impl IntoIterator<Item = Result<Task>>>) -> impl Iterator<Item = Result<Task>> {
    let (tasks, error) = tasks.map_or_else(|error| (None, Some(Err(error))), |tasks| (Some(tasks), None));
    tasks.map(IntoIterator::into_iter).into_iter().flatten().chain(error)
}

fn open(path: &Path) -> Result<Lines> {
    let mut lines = text::open(path)?;
    ensure!(detect::kind(&mut lines)? == Kind::Pgn, "{} holds no games in PGN", lines.name());
    Ok(lines)
}

fn split(Record { game, text, escaped_lines }: Record, file: &str) -> Vec<Result<Task>> {
    let Some(Ok(mut game)) = game else {
        let fault = game.and_then(Result::err);
        let warning = fault.map(|fault| format!("warning: {file}, {fault}; it is passed through unchanged"));
        return vec![Ok(Task::HandOn { text, warning })];
    };
    notes::remove(&mut game);
    let (plies, game) = (game.moves.len(), Arc::new(game));
    // A game without moves has one stretch too, which writes it.
    let count = plies.div_ceil(STRETCH_PLIES).max(1);
    let stretches = (0..count).map(|part| {
        Task::Judge(Stretch {
            game: Arc::clone(&game),
            plies: part * plies / count..(part + 1) * plies / count,
        })
    });
    let escaped = escaped_lines.into_iter().map(|text| Task::HandOn { text, warning: None });
    escaped.chain(stretches).map(Ok).collect()
}
