//! Syzygy endgame tables: finding the files, and probing them.

use std::collections::BTreeSet;
use std::path::Path;
use std::{env, fs, io};

use parking_lot::Mutex;
use search::Verdict;
use shakmaty::{Chess, Position};
use shakmaty_syzygy::{Dtz, MaybeRounded, ProbeError, SyzygyError, Wdl};

/// The tables of some folders. A file is first read when a position needs it.
#[derive(Default)]
pub struct Syzygy {
    tables: shakmaty_syzygy::Tablebase<Chess>,
    files: usize,
    faults: Mutex<Faults>,
}

/// A damaged table fails at every probe, but the user hears of it once.
#[derive(Default)]
struct Faults {
    known: BTreeSet<String>,
    untold: Vec<String>,
}

impl Syzygy {
    /// Finds the tables in `folders`, which are separated as in `PATH`. What cannot be used becomes a fault.
    pub fn open(folders: &str) -> Syzygy {
        let mut syzygy = Syzygy::default();
        for folder in env::split_paths(folders).filter(|folder| !folder.as_os_str().is_empty()) {
            if let Err(error) = syzygy.add_folder(&folder) {
                syzygy.note(format!("cannot read the Syzygy folder {}: {error}", folder.display()));
            }
        }
        syzygy
    }

    /// How many table files were found.
    pub fn files(&self) -> usize {
        self.files
    }

    /// The faults that have come to light since the last call.
    pub fn take_faults(&self) -> Vec<String> {
        std::mem::take(&mut self.faults.lock().untold)
    }

    /// The result for the side to move, if the fifty-move count stood at zero.
    pub(super) fn result(&self, position: &Chess) -> Option<Wdl> {
        self.tables.probe_wdl_after_zeroing(position).map_err(|error| self.note_failure(error)).ok()
    }

    /// The plies to the next capture, pawn move or mate with best play; negative if the mover loses. Where
    /// the table has rounded them, they may be one more.
    pub(super) fn distance(&self, position: &Chess) -> Option<MaybeRounded<Dtz>> {
        self.tables.probe_dtz(position).map_err(|error| self.note_failure(error)).ok()
    }

    pub(super) fn covers(&self, position: &Chess) -> bool {
        position.board().occupied().count() <= self.tables.max_pieces() && !position.castles().any()
    }

    fn add_folder(&mut self, folder: &Path) -> io::Result<()> {
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            if path.extension().is_some_and(|extension| extension == "rtbw" || extension == "rtbz") {
                match self.tables.add_file(&path) {
                    Ok(()) => self.files += 1,
                    Err(error) => {
                        self.note(format!("cannot use the Syzygy table {}: {error}", path.display()))
                    }
                }
            }
        }
        Ok(())
    }

    fn note_failure(&self, error: SyzygyError) {
        match error {
            SyzygyError::ProbeFailed { metric, material, error } => {
                let cause = match *error {
                    ProbeError::Read { error } => error.to_string(),
                    _ => "it is damaged".to_owned(),
                };
                self.note(format!("cannot use the Syzygy {metric} table {material}: {cause}"));
            }
            SyzygyError::MissingTable { metric, material } => {
                self.note(format!("the Syzygy {metric} table {material} is missing"));
            }
            SyzygyError::Castling | SyzygyError::TooManyPieces => {}
        }
    }

    fn note(&self, fault: String) {
        let mut faults = self.faults.lock();
        if faults.known.insert(fault.clone()) {
            faults.untold.push(fault);
        }
    }
}

impl search::Tablebase for Syzygy {
    fn max_pieces(&self) -> usize {
        self.tables.max_pieces()
    }

    fn probe(&self, position: &Chess) -> Option<Verdict> {
        Some(match self.result(position)? {
            Wdl::Win => Verdict::Win,
            Wdl::Loss => Verdict::Loss,
            Wdl::CursedWin | Wdl::Draw | Wdl::BlessedLoss => Verdict::Draw,
        })
    }
}
