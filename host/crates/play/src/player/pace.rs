//! Whether another iteration is worth its time.
//!
//! A best move that has survived several iterations seldom changes in the next, so its time is better
//! saved for a move that has just changed or whose score is falling.

use std::time::Duration;

use chipsim::Score;
use shakmaty::Move;

/// The share of its target that a move gets, by the iterations for which the best move has stood.
const SHARE_BY_STABILITY: [f64; 7] = [2.0, 1.6, 1.3, 1.1, 1.0, 0.9, 0.8];
/// A score that falls by this many centipawns or more earns the whole of `FALLING_BONUS`.
const LARGE_FALL: i32 = 60;
const FALLING_BONUS: f64 = 0.6;
/// The range in which the growth of the search from one iteration to the next is believed.
const GROWTH: (f64, f64) = (1.3, 6.0);
/// With `search.time_by_effort`, a move's time is scaled from the first of these to the second, as the best move's
/// share of the search goes from none to all.
const BY_EFFORT: (f64, f64) = (1.9, 0.7);

/// What the iterations so far say about the next one.
#[derive(Default)]
pub struct Pace {
    previous: Option<(Move, Score, u64)>,
    stable_iterations: usize,
    share: f64,
}

impl Pace {
    /// Takes note of a finished iteration. `positions` counts from the start of the search.
    pub fn record(&mut self, best: Move, score: Score, positions: u64) {
        let (earlier_best, earlier_score, earlier_positions) = self.previous.unwrap_or((best, score, 0));
        self.previous = Some((best, score, positions));
        self.stable_iterations = if best == earlier_best { self.stable_iterations + 1 } else { 0 };
        let stability = SHARE_BY_STABILITY[self.stable_iterations.min(SHARE_BY_STABILITY.len() - 1)];
        let fall = f64::from((earlier_score.0 - score.0).clamp(0, LARGE_FALL)) / f64::from(LARGE_FALL);
        let growth = (positions as f64 / earlier_positions.max(1) as f64).clamp(GROWTH.0, GROWTH.1);
        // Stopping half an iteration early centres the time taken on the target, however fast the tree grows.
        self.share = stability * (1.0 + FALLING_BONUS * fall) / growth.sqrt();
    }

    /// Takes note of the share of the search that the best move has taken. The less, the closer its rivals are.
    pub fn weigh_effort(&mut self, best_move_share: f64) {
        self.share *= BY_EFFORT.0 + (BY_EFFORT.1 - BY_EFFORT.0) * best_move_share;
    }

    /// The time after which no further iteration should begin.
    pub fn soft_limit(&self, target: Duration) -> Duration {
        target.mul_f64(self.share)
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::{Chess, Position};

    use super::*;

    /// The soft limit in milliseconds, for a target of one second, after iterations of (move index, score).
    fn soft_limit(iterations: &[(usize, i32)], growth: u64) -> u128 {
        let (moves, mut pace) = (Chess::new().legal_moves(), Pace::default());
        for (depth, &(best, score)) in (1..).zip(iterations) {
            pace.record(moves[best], Score(score), growth.pow(depth));
        }
        pace.soft_limit(Duration::from_secs(1)).as_millis()
    }

    #[test]
    fn a_settled_move_stops_early() {
        assert_eq!(soft_limit(&[(0, 10); 9], 4), 400);
    }

    #[test]
    fn a_new_best_move_or_a_falling_score_earns_time() {
        assert_eq!(soft_limit(&[(0, 10), (0, 10), (1, 10)], 4), 1_000);
        assert_eq!(soft_limit(&[(0, 10), (0, 10), (1, -90)], 4), 1_600);
        assert_eq!(soft_limit(&[(0, 10), (0, 10), (1, 90)], 4), 1_000);
    }

    #[test]
    fn a_move_with_rivals_earns_time() {
        let limit = |share| {
            let mut pace = Pace { share: 1.0, ..Pace::default() };
            pace.weigh_effort(share);
            pace.soft_limit(Duration::from_secs(1)).as_millis()
        };
        assert!(limit(1.0) < 1_000 && limit(0.3) > 1_500);
    }

    #[test]
    fn a_tree_that_grows_faster_stops_sooner() {
        assert!(soft_limit(&[(0, 0); 5], 6) < soft_limit(&[(0, 0); 5], 2));
    }
}
