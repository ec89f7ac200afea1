//! Ken Thompson's experiment: a machine against itself, searching one ply deeper.

use anyhow::Result;
use serde::Serialize;

use super::Laboratory;
use play::games::{self, Control, Match, Side};
use plywire_io::interval::Elo;

/// The deeper side's depth, and its points out of 20 as Thompson posted them to net.chess on 7 January 1982.
const THOMPSON: [(u32, f64); 4] = [(4, 12.0), (5, 15.0), (6, 16.5), (7, 16.0)];
const THOMPSON_GAMES: f64 = 20.0;

/// One match, as the deeper side sees it.
#[derive(Serialize)]
pub struct Rung {
    pub depth: u32,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
    pub score: f64,
    pub published_score: f64,
    #[serde(flatten)]
    pub elo: Elo,
}

/// Plays each depth against the one below. The laboratory's depth, if any, ends the ladder early.
pub fn play(laboratory: &Laboratory, preset: &str, games: u32) -> Result<Vec<Rung>> {
    let machine = laboratory.machine(preset)?;
    let side = |depth| {
        let control = Control { depth: Some(depth), ..Control::default() };
        Side::machine(&format!("{preset} at {depth} plies"), machine.clone(), control)
    };
    let deepest = laboratory.depth.map_or(u32::MAX, |depth| depth.0.unsigned_abs().max(THOMPSON[0].0));
    let play_rung = |(depth, points): (u32, f64)| {
        let mut plan = Match::new(side(depth), side(depth - 1), games);
        (plan.concurrency, plan.simulator, plan.show_progress) =
            (laboratory.concurrency, laboratory.simulator, true);
        // Other openings for each match, so that their errors are independent.
        plan.seed = depth.into();
        let games::Report { wins, draws, losses, score, elo, .. } = games::play(&plan)?;
        Ok(Rung { depth, wins, draws, losses, score, published_score: points / THOMPSON_GAMES, elo })
    };
    THOMPSON.into_iter().filter(|&(depth, _)| depth <= deepest).map(play_rung).collect()
}

/// The mean gain of a ply, and half the width of its 95% interval.
pub fn mean_elo(rungs: &[Rung]) -> (f64, f64) {
    let count = rungs.len() as f64;
    let squared_errors: f64 = rungs.iter().map(|rung| rung.elo.error.powi(2)).sum();
    (rungs.iter().map(|rung| rung.elo.value).sum::<f64>() / count, squared_errors.sqrt() / count)
}
