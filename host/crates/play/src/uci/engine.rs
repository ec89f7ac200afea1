//! What the GUI has set up: the player, its machine and the position.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use chipsim::Simulator;
use search::{Game, Limits, Machine, Searcher, ThinkingClock, Trial};
use shakmaty::{CastlingMode, Chess, Position};

use super::console::Console;
use super::position::read_game;
use super::recipe::Recipe;
use crate::player::{Book, Player, Syzygy, Timekeeping};
use plywire_io::machine;

/// The state that commands change.
pub struct Engine {
    pub console: Arc<Console>,
    pub player: Player,
    pub recipe: Recipe,
    /// Absent after a `position` that was refused.
    pub game: Option<Game>,
    /// How many best lines to find.
    pub lines: usize,
    /// `UCI_Chess960`.
    pub castling: CastlingMode,
    /// `UCI_ShowWDL`.
    pub shows_chances: bool,
    pub uses_book: bool,
    pub book_file: Option<String>,
    threads: usize,
    pub simulator: Simulator,
    /// The keys of which the user has been told that they cannot act.
    idle_keys: Vec<machine::IdleKey>,
}

impl Engine {
    pub fn new(recipe: Recipe, simulator: Simulator) -> Result<Engine> {
        let description = recipe.describe()?;
        let machine = description.machine.clone();
        description.warn(Trial::SEARCH, [machine.clone()]);
        Ok(Engine {
            idle_keys: description.idle_keys(Trial::SEARCH, [machine.clone()]),
            console: Arc::default(),
            player: Player::new(ready_searcher(&machine, simulator)?, timekeeping(&machine)),
            recipe,
            game: Some(Game::default()),
            lines: 1,
            castling: CastlingMode::Standard,
            shows_chances: false,
            uses_book: false,
            book_file: None,
            threads: 1,
            simulator,
        })
    }

    /// Changes the machine. If the new one cannot be built, the old one plays on.
    pub fn change_machine(&mut self, change: impl FnOnce(&mut Recipe)) -> Result<()> {
        let mut recipe = self.recipe.clone();
        change(&mut recipe);
        let description = recipe.describe()?;
        let machine = description.machine.clone();
        // GUIs send their options again and again, which should not cost the hash table.
        if machine != *self.player.searcher().machine() {
            self.player.set_searcher(ready_searcher(&machine, self.simulator)?);
            self.player.timekeeping = timekeeping(&machine);
        }
        let told = std::mem::replace(&mut self.idle_keys, description.idle_keys(Trial::SEARCH, [machine]));
        self.idle_keys.iter().filter(|key| !told.contains(key)).for_each(|key| self.console.tell(key));
        self.player.rating = recipe.strength();
        self.recipe = recipe;
        self.set_threads(self.threads);
        Ok(())
    }

    /// Copies would make a limited strength vary with the computer. So that has only one.
    pub fn set_threads(&mut self, threads: usize) {
        self.threads = threads;
        self.player.threads = if self.recipe.limits_strength { 1 } else { threads };
    }

    /// Opens the book file or the built-in book, and gives it to the player if a book is wanted.
    pub fn open_book(&mut self) -> Result<()> {
        self.player.book = None;
        let book =
            self.book_file.as_deref().map_or_else(Book::built_in, |file| Book::open(Path::new(file)))?;
        self.player.book = self.uses_book.then_some(book);
        Ok(())
    }

    /// Uses the endgame tables in `folders`, or none.
    pub fn open_syzygy(&mut self, folders: Option<&str>) {
        let syzygy = folders.map(Syzygy::open);
        if let Some(syzygy) = &syzygy {
            self.console.tell(format_args!("found {} Syzygy files", syzygy.files()));
        }
        self.player.syzygy = syzygy.map(Arc::new);
        self.player.clear_hash();
        self.tell_notices();
    }

    /// Passes on what the player has to say.
    pub fn tell_notices(&mut self) {
        self.player.take_notices().iter().for_each(|notice| self.console.tell(notice));
    }

    /// Sets the position. After a failure there is none, so that the one before is never searched by mistake.
    pub fn set_position(&mut self, start: &[String], played: &[String]) -> Result<()> {
        self.game = None;
        self.game = Some(read_game(start, played, self.castling)?);
        Ok(())
    }

    /// The game, if there is one.
    pub fn game(&self) -> Result<&Game> {
        self.game.as_ref().context("there is no position, since the last one was refused")
    }

    /// How castling is written. A Chess960 position has no standard form, whatever the option says.
    pub fn notation(&self, position: &Chess) -> CastlingMode {
        CastlingMode::from_chess960(self.castling.is_chess960() || position.castles().mode().is_chess960())
    }
}

/// A searcher builds its chips in its first search. A thousand take long, so that is done off the clock.
fn ready_searcher(machine: &Machine, simulator: Simulator) -> Result<Searcher> {
    let (mut searcher, mut limits) = (machine::searcher(machine, simulator)?, Limits::default());
    limits.positions = Some(1);
    searcher.search(&Game::default(), &limits, &mut |_| ControlFlow::Break(()))?;
    searcher.clear();
    Ok(searcher)
}

fn timekeeping(machine: &Machine) -> Timekeeping {
    match machine.search.clock {
        ThinkingClock::Wall => Timekeeping::Wall,
        ThinkingClock::Simulated => Timekeeping::Shadowed,
    }
}
