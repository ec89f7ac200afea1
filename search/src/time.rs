//! Simulated time. Wall time is [`std::time::Duration`], and nothing converts one into the other.

use std::ops::{Add, AddAssign, Mul, Sub};

const TICKS_PER_SECOND: f64 = 1e18;

/// A moment or a span on the simulated machine's clock.
///
/// It counts whole attoseconds, so sums are exact and the same on every computer.
///
/// ```
/// use search::SimTime;
///
/// let cycle = SimTime::from_seconds(0.25e-6);
/// assert_eq!(cycle * 4_000_000, SimTime::from_seconds(1.0));
/// assert_eq!(SimTime::ZERO - cycle, SimTime::ZERO);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct SimTime(u128);

impl SimTime {
    /// The start of a search.
    pub const ZERO: SimTime = SimTime(0);

    /// The nearest time to so many seconds. Negative values and NaN give zero, and the most is 30,000 years.
    pub fn from_seconds(seconds: f64) -> SimTime {
        SimTime((seconds.clamp(0.0, 1e12) * TICKS_PER_SECOND).round() as u128)
    }

    pub(crate) fn from_microseconds(microseconds: f64) -> SimTime {
        SimTime((microseconds * (TICKS_PER_SECOND / 1e6)).round() as u128)
    }

    /// This time in seconds.
    pub fn seconds(self) -> f64 {
        self.0 as f64 / TICKS_PER_SECOND
    }

    /// How many whole periods fit in this span.
    pub(crate) fn periods(self, period: SimTime) -> u64 {
        u64::try_from(self.0 / period.0.max(1)).unwrap_or(u64::MAX)
    }
}

impl Add for SimTime {
    type Output = SimTime;

    fn add(self, other: SimTime) -> SimTime {
        SimTime(self.0 + other.0)
    }
}

impl AddAssign for SimTime {
    fn add_assign(&mut self, other: SimTime) {
        self.0 += other.0;
    }
}

/// Stops at zero.
impl Sub for SimTime {
    type Output = SimTime;

    fn sub(self, other: SimTime) -> SimTime {
        SimTime(self.0.saturating_sub(other.0))
    }
}

impl Mul<u64> for SimTime {
    type Output = SimTime;

    fn mul(self, times: u64) -> SimTime {
        SimTime(self.0 * u128::from(times))
    }
}
