//! `UCI_Elo`: a weaker player is the same machine, slower.

use std::ops::RangeInclusive;

use search::{Machine, ThinkingClock};

/// How much slower each rung of the ladder is than the one above.
const STEP: f64 = 4.0;
/// `modern`'s rating on each rung, from full speed down. `docs/uci.md` says which are measured.
const LADDER: [u32; 10] = [3300, 3180, 3020, 2810, 2540, 2200, 1760, 1260, 820, 470];
/// The ends of the ranges of the keys that are slowed.
const SLOWEST_MHZ: f64 = 0.000_001;
const LONGEST_US: f64 = 10_000_000.0;

pub const RATINGS: RangeInclusive<u32> = LADDER[LADDER.len() - 1]..=LADDER[0];
pub const USUAL_RATING: u32 = 1500;

/// Slows host and chips, and has them think on their own clock. The link keeps its speed, or loading a
/// network would take a slow machine the whole game.
pub fn limit(machine: &mut Machine, rating: u32) {
    let (factor, host) = (slowdown(rating), &mut machine.host);
    machine.chip.clock_mhz = (machine.chip.clock_mhz / factor).max(SLOWEST_MHZ);
    for cost in [&mut host.position_us, &mut host.evaluation_us, &mut host.job_us] {
        *cost = (*cost * factor).min(LONGEST_US);
    }
    machine.search.clock = ThinkingClock::Simulated;
}

/// Between two rungs, equal steps of rating are equal ratios of speed.
fn slowdown(rating: u32) -> f64 {
    let descended = LADDER
        .array_windows()
        .map(|&[above, below]| f64::from(above - rating.clamp(below, above)) / f64::from(above - below));
    STEP.powf(descended.sum())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_rung_is_four_times_slower_and_halfway_is_twice() {
        assert_eq!([0, 1, 3].map(|rung| slowdown(LADDER[rung])), [1.0, 4.0, 64.0]);
        assert!((slowdown(LADDER[0].midpoint(LADDER[1])) - 2.0).abs() < 0.02);
        assert!(RATINGS.skip(1).all(|rating| slowdown(rating) < slowdown(rating - 1)));
    }
}
