//! The difference in Elo that a score shows.

use std::f64::consts::LN_10;

use plywire_io::interval::{DEVIATIONS, Elo, Interval};

use super::{NORMALISED_ELO_PER_DEVIATION, Pentanomial, mean_and_deviation};

/// Stands for the end of an interval that reaches a score of 100%, which has no finite Elo. It is 99.9%.
const OPEN_END: f64 = 1_200.0;

impl Pentanomial {
    /// The logistic Elo of these pairs.
    pub fn elo(self) -> Elo {
        let half_points: f64 =
            (0..).zip(self.0).map(|(halves, count)| f64::from(halves) * f64::from(count)).sum();
        self.elo_of(half_points / 2.0, 2.0 * self.count())
    }

    /// For `points` out of `games`, which may hold half a pair more. A clean sweep has no finite Elo, so it counts
    /// as half a point less. Where an end is open, the error is the score's by the slope of the curve.
    pub fn elo_of(self, points: f64, games: f64) -> Elo {
        let score = if games > 0.0 { points.clamp(0.5, games - 0.5) / games } else { 0.5 };
        let margin = match self.spread() {
            Some((_, deviation)) => DEVIATIONS * (deviation / self.count().sqrt()),
            // At 95%, up to three pairs in this many might have been half their points off.
            None => (1.5 / self.count()).min(0.5),
        };
        let Interval { value, low, high } = Interval::around(score, margin).map(logistic);
        let slope = 400.0 / (LN_10 * score * (1.0 - score));
        let error = if (high - low).is_finite() { (high - low) / 2.0 } else { slope * margin };
        let low = if low.is_finite() { low } else { value.min(-OPEN_END) };
        let high = if high.is_finite() { high } else { value.max(OPEN_END) };
        Elo::new(Interval { value, low, high }, error)
    }

    /// Normalised Elo and its error, once the pairs show a spread.
    pub fn normalised_elo(self) -> Option<(f64, f64)> {
        let ((mean, deviation), unit) = (self.spread()?, NORMALISED_ELO_PER_DEVIATION);
        let margin = DEVIATIONS * (deviation / self.count().sqrt());
        Some(((mean - 0.5) / deviation * unit, margin / deviation * unit))
    }

    fn count(self) -> f64 {
        self.0.map(f64::from).iter().sum()
    }

    fn spread(self) -> Option<(f64, f64)> {
        let results = self.0.iter().filter(|&&count| count > 0).count();
        (results > 1).then(|| mean_and_deviation(self.0.map(f64::from)))
    }
}

fn logistic(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

#[cfg(test)]
mod tests {
    use super::super::tests::assert_near;
    use super::*;

    #[test]
    fn three_points_in_four_are_191_elo() {
        // Half of 100 pairs score 0.5 and half 1, so the standard error is 0.025 and the ends 0.701 and 0.799.
        let elo = Pentanomial([0, 0, 50, 0, 50]).elo().interval();
        assert_near(elo.value, 190.85, 0.01);
        assert_near(elo.low, 148.02, 0.01);
        assert_near(elo.high, 239.74, 0.01);
    }

    #[test]
    fn pairs_that_cancel_narrow_the_error_bar() {
        let error = |pairs| Pentanomial(pairs).elo().error;
        assert_near(error([25, 0, 50, 0, 25]), 48.46, 0.01);
        assert_near(error([0, 5, 90, 5, 0]), 10.77, 0.01);
    }

    #[test]
    fn a_sweep_or_no_games_give_finite_figures_and_no_false_certainty() {
        let pairs = Pentanomial([0, 0, 0, 0, 5]);
        let sweep = pairs.elo().interval();
        assert_near(sweep.value, 400.0 * 19f64.log10(), 1e-9);
        assert_near(sweep.low, 107.54, 0.01);
        assert_eq!((sweep.high, pairs.normalised_elo()), (OPEN_END, None));
        assert_near(Pentanomial([0, 0, 1, 0, 0]).elo().error, 347.4, 0.1);
        let unplayed = Pentanomial::default().elo().interval();
        assert_eq!([unplayed.low, unplayed.value, unplayed.high], [-OPEN_END, 0.0, OPEN_END]);
    }
}
