//! The flags that name a position in a PGN file.

use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::Result;

use play::analysis::{MoveNumber, Place};

/// The command's flag for the file has the id `source`.
#[derive(clap::Args)]
pub struct PlaceOptions {
    /// The position before this move of that game: 14 is White's, 14b is Black's [default: the game's end]
    #[arg(long = "move", value_name = "NUMBER", requires = "source")]
    before: Option<MoveNumber>,
    /// Which game of that file [default: 1]
    #[arg(long, value_name = "N", requires = "source")]
    game: Option<NonZeroUsize>,
}

impl PlaceOptions {
    pub fn find(&self, path: &Path) -> Result<Place> {
        Place::find(path, self.game.map_or(1, usize::from), self.before)
    }
}
