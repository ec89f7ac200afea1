//! How often a machine picks the moves that a player made.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use anyhow::{Result, ensure};
use chipsim::Simulator;
use search::{Game, Limits, Machine};
use serde::Serialize;
use shakmaty::{ByColor, Position};

use plywire_io::formats::pgn;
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
    let compare = |game: Result<pgn::Game>| compare(question, &game?);
    let games = pgn::open(question.path)?.inspect(|_| bar.inc_length(1));
    workers::check_memory(question.concurrency, machine::footprint(&question.machine))?;
    workers::in_order(
        games,
        question.concurrency,
        &AtomicBool::new(false),
        || compare,
        |game: Agreement| {
            total.players.extend(game.players);
            total.games += game.games;
            total.moves += game.moves;
            total.agreed += game.agreed;
            bar.inc(1);
            Ok(ControlFlow::Continue(()))
        },
    )?;
    let (file, player) = (question.path.display(), question.player);
    ensure!(total.games > 0, "{file} has no game of a player with `{player}` in their name");
    ensure!(
        total.moves > 0,
        "in {file}, `{player}` has no choice of moves after ply {}",
        question.skip_plies
    );
    total.share = f64::from(total.agreed) / f64::from(total.moves);
    (total.share_low, total.share_high) = wilson_interval(total.share, total.moves.into());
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

/// The 95% interval of a share of some trials. Unlike the usual formula, it holds near 0 and 1.
fn wilson_interval(share: f64, trials: f64) -> (f64, f64) {
    const DEVIATIONS: f64 = 1.96;
    let pull = DEVIATIONS * DEVIATIONS / trials;
    let centre = (share + pull / 2.0) / (1.0 + pull);
    let reach = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt() / (1.0 + pull);
    ((centre - reach).max(0.0), (centre + reach).min(1.0))
}

impl fmt::Display for Agreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let players: Vec<&str> = self.players.iter().map(String::as_str).collect();
        let [share, low, high] = [self.share, self.share_low, self.share_high].map(percent);
        writeln!(f, "player  {}\ngames   {}", players.join("; "), self.games)?;
        write!(f, "agreed  {} of {} moves: {share} (95% interval {low} to {high})", self.agreed, self.moves)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_worked_by_hand() {
        for (share, trials, expected) in [(0.5, 100.0, (0.4038, 0.5962)), (1.0, 10.0, (0.7225, 1.0))] {
            let (low, high) = wilson_interval(share, trials);
            assert!((low - expected.0).abs() < 1e-4 && (high - expected.1).abs() < 1e-4, "{low} to {high}");
        }
    }
}
