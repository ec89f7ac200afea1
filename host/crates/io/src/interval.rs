//! Confidence intervals at 95%.

use distrs::{Normal, StudentsT};

const RISK: f64 = 0.05;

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
    fn a_rout_is_surely_behind_however_open_its_far_end() {
        let rout = Interval { value: -770.0, low: -1770.0, high: -650.0 };
        let gap = Interval::around(60.0, 50.0).less(rout);
        assert_eq!((gap.value, gap.low, gap.high.round()), (830.0, 700.0, 1831.0));
    }
}
