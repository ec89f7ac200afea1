//! How long a sweep will take on this computer, from the start of a few of its searches.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::{Error, Result};
use chipsim::Depth;
use indicatif::HumanDuration;
use search::{Game, Limits, Outcome};

use super::bench::{Bench, EXPERIMENT_POSITIONS, MOVES_BATCH, TIMES_BATCH};
use super::evidence::Basis;
use super::plan::{Plan, RunId};
use play::games::TimeControl;
use plywire_io::machine;
use plywire_io::output::ratio;

const POINTS: usize = 4;
/// A trial search ends with the iteration that passes this.
const TRIAL: Duration = Duration::from_millis(60);
/// The moves of each side in a typical game.
const MOVES: f64 = 65.0;
/// About how many of its budgets the judge spends on a position, with the moves that it must score.
const JUDGE_BUDGETS: f64 = 2.0;

/// Wall seconds, of one search to depth, one simulated second and one position.
#[derive(Default)]
struct Pace {
    search: f64,
    simulated_second: f64,
    position: f64,
}

/// A sentence on the time of the runs that are missing, and of all that may follow them.
pub fn sentence(bench: &Bench, plan: &Plan, missing: &[RunId], workers: usize) -> Result<String> {
    let (specification, pace) = (&bench.specification, pace(bench, missing)?);
    // The best point's host alone is tried as one more.
    let points = 1.0 + missing.iter().filter(|piece| matches!(piece, RunId::Point(_))).count() as f64;
    let own = bench.positions.len() as f64;
    let size = |batch: usize| if specification.seed.is_some() { batch as f64 } else { own };
    let experiments = 4.0 * size(EXPERIMENT_POSITIONS).min(EXPERIMENT_POSITIONS as f64);
    let mut fixed = (missing.len() as f64 * own + experiments) * pace.search;
    if let Some(games) = &specification.games {
        let clock = games.tc.parse::<TimeControl>().map_err(Error::msg)?.start();
        let by_clock = clock.remaining.as_secs_f64() + MOVES * clock.increment.as_secs_f64();
        let each_side = games.move_seconds.map_or(by_clock, |seconds| MOVES * seconds);
        fixed += points * f64::from(games.count) * 2.0 * each_side * pace.simulated_second;
    }
    let budget = plan.budget_in_batches() as f64;
    let (batch, least, most) = match specification.quality {
        Some(quality) => {
            let judging = JUDGE_BUDGETS * quality.judge_positions as f64 * pace.position;
            let moving = (points + 1.0) * quality.seconds * pace.simulated_second;
            let least = if specification.basis() == Basis::Elo { budget } else { 1.0 };
            (size(MOVES_BATCH) * (judging + moving), least, budget)
        }
        None if specification.basis() == Basis::Elo => (0.0, 0.0, 0.0),
        None => (TIMES_BATCH as f64 * points * pace.search, 0.0, budget - 1.0),
    };
    let [least, most] = [least, most].map(|batches| {
        let seconds = (fixed + batches * batch) / workers.min(missing.len()).max(1) as f64;
        HumanDuration(Duration::from_secs_f64(seconds.clamp(1.0, 1e12))).to_string()
    });
    let unless =
        if least == most { String::new() } else { format!(", or up to {most} if all points stay tied") };
    Ok(format!("the sweep will take about {least}{unless}"))
}

fn pace(bench: &Bench, missing: &[RunId]) -> Result<Pace> {
    let pieces: Vec<_> = missing.iter().step_by(missing.len().div_ceil(POINTS)).collect();
    let trials = 2 * pieces.len();
    let mut pace = Pace::default();
    for (&piece, game) in pieces.into_iter().cycle().zip(bench.positions.iter().cycle()).take(trials) {
        let trial = trial(bench, piece, game)?;
        pace.search += trial.search / trials as f64;
        pace.simulated_second += trial.simulated_second / trials as f64;
        pace.position += trial.position / trials as f64;
    }
    Ok(pace)
}

fn trial(bench: &Bench, piece: RunId, game: &Game) -> Result<Pace> {
    let mut searcher = machine::searcher(&bench.machine(piece)?, bench.simulator)?;
    machine::load_chips(&mut searcher)?;
    let (depth, start, mut totals) = (bench.specification.depth, Instant::now(), vec![]);
    let mut watch = |outcome: &Outcome| {
        totals.push(outcome.statistics.positions() as f64);
        if start.elapsed() < TRIAL { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let statistics = searcher.search(game, &Limits::depth(Depth(depth)), &mut watch)?.statistics;
    let wall = start.elapsed().as_secs_f64();
    // Odd and even plies grow differently, so the growth is taken over two.
    let growth = match totals[..] {
        [.., before, _, last] => ratio(last, before).sqrt(),
        [] => 1.0,
        _ => 4.0,
    };
    Ok(Pace {
        search: wall * growth.powi(depth - totals.len() as i32),
        simulated_second: ratio(wall, statistics.elapsed.seconds()),
        position: ratio(wall, statistics.positions() as f64),
    })
}
