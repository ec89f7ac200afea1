//! Confidence intervals at 95%.

use std::fmt;

use distrs::{Normal, StudentsT};
use serde::{Deserialize, Serialize};

const RISK: f64 = 0.05;
/// Half the width of a normal estimate's interval, in standard deviations.
pub const DEVIATIONS: f64 = 1.959_964;

/// An estimate and the ends of its interval, which are infinite where the data cannot tell.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Interval {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Interval {
    pub fn around(value: f64, half_width: f64) -> Interval {
        Interval { value, low: value - half_width, high: value + half_width }
    }

    /// Student's interval for a mean, widened by Bonferroni's rule so that so many of them hold together.
    pub fn of_mean(samples: &[f64], comparisons: usize) -> Interval {
        let (mean, count) = (mean(samples), samples.len() as f64);
        if samples.len() < 2 {
            return Interval::around(mean, f64::INFINITY);
        }
        let variance = samples.iter().map(|sample| (sample - mean).powi(2)).sum::<f64>() / (count - 1.0);
        Interval::around(mean, StudentsT::ppf(level(comparisons), count - 1.0) * (variance / count).sqrt())
    }

    /// Wilson's interval for a share of some trials. Unlike the usual formula, it holds near 0 and 1.
    pub fn of_share(share: f64, trials: f64) -> Interval {
        let pull = DEVIATIONS * DEVIATIONS / trials;
        let reach = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt();
        let [low, high] = [-reach, reach].map(|reach| (share + pull / 2.0 + reach) / (1.0 + pull));
        Interval { value: share, low: low.max(0.0), high: high.min(1.0) }
    }

    /// The interval of a normal estimate, widened by the same rule.
    pub fn widened(self, comparisons: usize) -> Interval {
        let deviations = |comparisons| Normal::ppf(level(comparisons), 0.0, 1.0);
        self.map(|end| self.value + (end - self.value) * deviations(comparisons) / deviations(1))
    }

    /// The difference from an independent estimate. Each end comes from the two sides that bear on it, since a
    /// lopsided match says little of how lopsided it is, but much of who won.
    pub fn less(self, other: Interval) -> Interval {
        let value = self.value - other.value;
        Interval {
            value,
            low: value - (self.value - self.low).hypot(other.high - other.value),
            high: value + (self.high - self.value).hypot(other.value - other.low),
        }
    }

    pub fn half_width(self) -> f64 {
        (self.high - self.low) / 2.0
    }

    /// The interval of a rising function of the estimate.
    pub fn map(self, rising: impl Fn(f64) -> f64) -> Interval {
        Interval { value: rising(self.value), low: rising(self.low), high: rising(self.high) }
    }

    /// Both ends, where there are any.
    pub fn ends(self) -> Option<[f64; 2]> {
        self.half_width().is_finite().then_some([self.low, self.high])
    }
}

/// In whole numbers with their signs, as `+12 (-3 to +27)`. The alternate form puts `%` after the estimate.
impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Adding zero turns -0 into 0.
        let whole = self.map(|end| end.round() + 0.0);
        write!(f, "{:+}{}", whole.value, if f.alternate() { "%" } else { "" })?;
        match whole.ends() {
            Some([low, high]) if low != high => write!(f, " ({low:+} to {high:+})"),
            _ => Ok(()),
        }
    }
}

/// A difference in Elo, by the names that every JSON result gives it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Elo {
    #[serde(rename = "elo")]
    pub value: f64,
    /// Half the width of the interval, or where an end is open an estimate of it.
    #[serde(rename = "elo_error")]
    pub error: f64,
    /// A stored result may lack the ends.
    elo_low: Option<f64>,
    elo_high: Option<f64>,
}

impl Elo {
    pub fn new(Interval { value, low, high }: Interval, error: f64) -> Elo {
        Elo { value, error, elo_low: Some(low), elo_high: Some(high) }
    }

    pub fn interval(self) -> Interval {
        let even = Interval::around(self.value, self.error);
        Interval { low: self.elo_low.unwrap_or(even.low), high: self.elo_high.unwrap_or(even.high), ..even }
    }
}

/// Zero for no samples.
pub fn mean(samples: &[f64]) -> f64 {
    samples.iter().sum::<f64>() / samples.len().max(1) as f64
}

fn level(comparisons: usize) -> f64 {
    1.0 - RISK / 2.0 / comparisons.max(1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn widths_are_those_of_the_printed_tables() {
        // The standard error of these five is 1.
        let samples = [-2.0, -1.0, 0.0, 1.0, 2.0].map(|sample: f64| 7.0 + sample * 2f64.sqrt());
        for (comparisons, student, normal) in [(1, 2.776, 1.960), (5, 4.604, 2.576)] {
            assert!((Interval::of_mean(&samples, comparisons).high - 7.0 - student).abs() < 0.001);
            assert!((Interval::around(0.0, 1.96).widened(comparisons).high - normal).abs() < 0.001);
        }
        assert_eq!(Interval::of_mean(&[3.0], 1).ends(), None);
    }

    #[test]
    fn shares_worked_by_hand() {
        for (share, trials, expected) in [(0.5, 100.0, (0.4038, 0.5962)), (1.0, 10.0, (0.7225, 1.0))] {
            let Interval { low, high, .. } = Interval::of_share(share, trials);
            assert!((low - expected.0).abs() < 1e-4 && (high - expected.1).abs() < 1e-4, "{low} to {high}");
        }
    }

    #[test]
    fn a_rout_is_surely_behind_however_open_its_far_end() {
        let rout = Interval { value: -770.0, low: -1770.0, high: -650.0 };
        let gap = Interval::around(60.0, 50.0).less(rout);
        assert_eq!((gap.value, gap.low, gap.high.round()), (830.0, 700.0, 1831.0));
    }
}
