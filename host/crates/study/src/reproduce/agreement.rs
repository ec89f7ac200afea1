//! How often a machine picks the moves that a player made.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{Result, ensure};
use chipsim::Simulator;
use search::{Game, Limits, Machine};
use serde::Serialize;
use shakmaty::{ByColor, Position};

use plywire_io::formats::pgn;
use plywire_io::interval::Interval;
use plywire_io::machine;
use plywire_io::output::{self, percent};
use plywire_io::workers;

/// What is asked of a file of games.
pub struct Question<'a> {
    pub path: &'a Path,
    /// A part of the player's name, in any case.
    pub player: &'a str,
    /// The plies at the start of each game that are left out, as known by heart.
    pub skip_plies: usize,
    pub machine: Machine,
    pub limits: Limits,
    pub simulator: Simulator,
    pub concurrency: usize,
}

#[derive(Default, Serialize)]
pub struct Agreement {
    /// The names in the file that matched.
    players: BTreeSet<String>,
    games: u32,
    /// The player's moves, but for those that were the only legal one.
    moves: u32,
    agreed: u32,
    share: f64,
    share_low: f64,
    share_high: f64,
}

/// Searches each position as a new machine would, knowing the game so far.
pub fn measure(question: &Question) -> Result<Agreement> {
    let mut total = Agreement::default();
    let bar = output::progress(0, "games");
    let compare = |(): &mut (), game: Result<pgn::Game>| compare(question, &game?);
    let games = pgn::open(question.path)?.inspect(|_| bar.inc_length(1));
    workers::check_memory(question.concurrency, machine::footprint(&question.machine))?;
    workers::share(
        (&bar, question.concurrency),
        games,
        || Ok(()),
        compare,
        |game| {
            total.players.extend(game.players);
            total.games += game.games;
            total.moves += game.moves;
            total.agreed += game.agreed;
            Ok(())
        },
    )?;
    let (file, player) = (question.path.display(), question.player);
    ensure!(total.games > 0, "{file} has no game of a player with `{player}` in their name");
    ensure!(
        total.moves > 0,
        "in {file}, `{player}` has no choice of moves after ply {}",
        question.skip_plies
    );
    let share = Interval::of_share(f64::from(total.agreed) / f64::from(total.moves), total.moves.into());
    (total.share, total.share_low, total.share_high) = (share.value, share.low, share.high);
    Ok(total)
}

fn compare(question: &Question, record: &pgn::Game) -> Result<Agreement> {
    let wanted = question.player.to_lowercase();
    let name = |tag| record.tag(tag).filter(|name| name.to_lowercase().contains(&wanted));
    let names = ByColor { white: name("White"), black: name("Black") };
    let players: BTreeSet<String> = names.into_iter().flatten().map(str::to_owned).collect();
    if players.is_empty() {
        return Ok(Agreement::default());
    }
    let mut agreement = Agreement { players, games: 1, ..Agreement::default() };
    let mut searcher = machine::searcher(&question.machine, question.simulator)?;
    let mut game = Game::new(record.start.clone());
    for (ply, &played) in record.moves.iter().enumerate() {
        let position = game.position();
        if ply >= question.skip_plies && names[position.turn()].is_some() && position.legal_moves().len() > 1
        {
            searcher.clear();
            let outcome = searcher.search(&game, &question.limits, &mut |_| ControlFlow::Continue(()))?;
            agreement.moves += 1;
            agreement.agreed += u32::from(outcome.best_move() == Some(played));
        }
        game.play(played);
    }
    Ok(agreement)
}

impl fmt::Display for Agreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let players: Vec<&str> = self.players.iter().map(String::as_str).collect();
        let [share, low, high] = [self.share, self.share_low, self.share_high].map(percent);
        writeln!(f, "player  {}\ngames   {}", players.join("; "), self.games)?;
        write!(f, "agreed  {} of {} moves: {share} (95% interval {low} to {high})", self.agreed, self.moves)
    }
}
