//! Syzygy endgame tables: finding the files, and probing them.

use std::collections::BTreeSet;
use std::path::Path;
use std::{env, fs, io};

use parking_lot::Mutex;
use search::{Distance, Game, Ranking, Verdict};
use shakmaty::{Chess, Move, Position};
use shakmaty_syzygy::{Dtz, ProbeError, SyzygyError, Wdl};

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
        for folder in env::split_paths(folders) {
            let folder = folder.to_string_lossy();
            let folder = folder.trim();
            if !folder.is_empty()
                && let Err(error) = syzygy.add_folder(Path::new(folder))
            {
                syzygy.note(format!("cannot read the Syzygy folder {folder}: {error}"));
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

    /// Ranks root moves for `count` lines, if the tables know them all, and says whether that is by distance.
    /// Without distance tables it goes by result alone.
    pub(super) fn rank(&self, game: &Game, moves: &[Move], count: usize) -> Option<(Ranking, bool)> {
        let root = game.position();
        if root.board().occupied().count() > self.tables.max_pieces() || root.castles().any() {
            return None;
        }
        let by_result = |position: &Chess| {
            // This is 1, or 101 for a win that takes more than fifty moves.
            let Dtz(plies) = Dtz::before_zeroing(self.result(position)?);
            Some(distance(plies, if plies.abs() == 1 { 0 } else { plies.unsigned_abs() }))
        };
        let by_distance = |position: &Chess| {
            if position.halfmoves() == 0 || position.is_checkmate() {
                return by_result(position);
            }
            let probed = self.tables.probe_dtz(position).map_err(|error| self.note_failure(error)).ok()?;
            // A rounded distance may be a ply too short, so no result is claimed that hangs on that ply.
            let Dtz(plies) = probed.ignore_rounding();
            Some(distance(plies, plies.unsigned_abs() + u32::from(probed.precise().is_none())))
        };
        let ranking = Ranking::new(game, moves, count, &by_distance).map(|ranking| (ranking, true));
        ranking.or_else(|| Some((Ranking::new(game, moves, count, &by_result)?, false)))
    }

    /// The result for the side to move, if the fifty-move count stood at zero.
    fn result(&self, position: &Chess) -> Option<Wdl> {
        self.tables.probe_wdl_after_zeroing(position).map_err(|error| self.note_failure(error)).ok()
    }

    fn add_folder(&mut self, folder: &Path) -> io::Result<()> {
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            if path.extension().is_some_and(|extension| extension == "rtbw" || extension == "rtbz") {
                match self.tables.add_file(&path) {
                    Ok(()) => self.files += 1,
                    Err(why) => self.note(format!("cannot use the Syzygy table {}: {why}", path.display())),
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

fn distance(sign: i32, plies: u32) -> Distance {
    match sign {
        1.. => Distance { verdict: Verdict::Win, plies },
        0 => Distance::DRAW,
        _ => Distance { verdict: Verdict::Loss, plies },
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
