//! Work over wall time, and how it varies between rounds.

use std::fmt;

/// Positions visited, and the wall time that they took.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Work {
    /// Positions, or for perft the lines counted.
    pub positions: f64,
    /// Wall seconds.
    pub seconds: f64,
}

impl Work {
    /// Positions a wall second.
    pub fn rate(self) -> f64 {
        self.positions / self.seconds
    }
}

impl std::ops::AddAssign for Work {
    fn add_assign(&mut self, other: Work) {
        self.positions += other.positions;
        self.seconds += other.seconds;
    }
}

/// The median and the range of one figure over the rounds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread {
    low: f64,
    median: f64,
    high: f64,
}

impl Spread {
    /// The spread of some figures, if there are any.
    pub fn of(figures: impl IntoIterator<Item = f64>) -> Option<Spread> {
        let mut sorted: Vec<f64> = figures.into_iter().collect();
        sorted.sort_by(f64::total_cmp);
        let (&low, &high) = (sorted.first()?, sorted.last()?);
        let median = (sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2]) / 2.0;
        Some(Spread { low, median, high })
    }
}

impl fmt::Display for Spread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{:.2} ({:.2} to {:.2})", self.median, self.low, self.high))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_of_an_even_count_lies_between_the_middle_two() {
        assert_eq!(Spread::of([9.0, 1.0, 2.0]), Some(Spread { low: 1.0, median: 2.0, high: 9.0 }));
        assert_eq!(Spread::of([9.0, 1.0, 3.0, 2.0]), Some(Spread { low: 1.0, median: 2.5, high: 9.0 }));
        assert_eq!(Spread::of([]), None);
    }
}
