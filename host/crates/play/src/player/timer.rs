//! The time control of one search, on the wall clock, the simulated clock or both.

use std::time::{Duration, Instant};

use chipsim::Depth;
use search::{Limits, Outcome, SearchKeys, SimTime};

use super::pace::Pace;
use super::signals::Signals;
use super::time_budget::TimeBudget;

/// A move without an alternative is searched this deep, for a score and a move to ponder on.
const FORCED_MOVE_DEPTH: Depth = Depth(4);
/// A mate is played once the search has gone this many plies beyond it without finding a shorter one.
const PLIES_BEYOND_MATE: usize = 6;

/// Decides when a search has had its time.
pub struct Timer<'a> {
    wall: Option<TimeBudget>,
    simulated: Option<TimeBudget>,
    /// There is only one move to choose from.
    is_forced: bool,
    signals: &'a Signals,
    /// Time spent pondering counts towards the target, so the soft limit runs from here.
    started: Instant,
    pace: Pace,
    weighs_effort: bool,
}

impl<'a> Timer<'a> {
    /// Sets the hard limits.
    pub fn start(
        [wall, simulated]: [Option<TimeBudget>; 2],
        keys: &SearchKeys,
        limits: &mut Limits,
        signals: &'a Signals,
    ) -> Timer<'a> {
        limits.interrupt = signals.interrupt();
        limits.simulated = simulated.map(|budget| on_machine(budget.limit));
        if let Some(budget) = wall {
            signals.limit_wall_time(budget.limit);
        }
        Timer {
            wall,
            simulated,
            is_forced: limits.root_moves.len() == 1,
            signals,
            started: signals.clock_start(),
            pace: Pace::default(),
            weighs_effort: keys.time_by_effort,
        }
    }

    /// Takes note of an iteration, and says whether it should be the last.
    pub fn has_had_enough(&mut self, outcome: &Outcome) -> bool {
        let (line, statistics) = (outcome.best(), &outcome.statistics);
        let Some(best) = outcome.best_move() else { return true };
        self.pace.record(best, line.score, statistics.positions());
        if self.weighs_effort {
            self.pace.weigh_effort(outcome.best_move_share);
        }
        let is_settled = (self.is_forced && line.depth >= FORCED_MOVE_DEPTH)
            || line.score.mate_ply().is_some_and(|ply| line.depth >= Depth((ply + PLIES_BEYOND_MATE) as i32));
        let soft_limit = |budget: Option<TimeBudget>| {
            budget?
                .target
                .map(|target| if is_settled { Duration::ZERO } else { self.pace.soft_limit(target) })
        };
        soft_limit(self.simulated).is_some_and(|limit| statistics.elapsed >= on_machine(limit))
            || soft_limit(self.wall).is_some_and(|limit| self.signals.is_satisfied_at(self.started + limit))
    }
}

/// A chess clock's time as the machine's own.
fn on_machine(time: Duration) -> SimTime {
    SimTime::from_seconds(time.as_secs_f64())
}
