//! The difference in Elo that a score shows.

use std::f64::consts::LN_10;

use super::{NORMALISED_ELO_PER_DEVIATION, Pentanomial, mean_and_deviation};

/// The two-sided 95% point of the normal distribution.
const Z_95: f64 = 1.959_964;
/// Stands for the end of an interval that reaches a score of 100%, which has no finite Elo. It is 99.9%.
const OPEN_END: f64 = 1_200.0;

/// A logistic Elo difference with its 95% interval.
#[derive(Clone, Copy, Debug)]
pub struct Elo {
    pub value: f64,
    pub low: f64,
    pub high: f64,
    /// Half the width of the interval. Where an end is open, the score's error by the slope of the curve.
    pub error: f64,
    /// Normalised Elo and its error, once the pairs show a spread.
    pub normalised: Option<(f64, f64)>,
}

impl Elo {
    /// For `points` out of `games`. A clean sweep has no finite Elo, so it counts as half a point less.
    pub fn of(points: f64, games: u32, pairs: Pentanomial) -> Elo {
        let (games, count) = (f64::from(games), f64::from(pairs.0.iter().sum::<u32>()));
        let score = if games > 0.0 { points.clamp(0.5, games - 0.5) / games } else { 0.5 };
        let has_spread = pairs.0.iter().filter(|&&count| count > 0).count() > 1;
        let spread = has_spread.then(|| mean_and_deviation(pairs.0.map(f64::from)));
        let margin = match spread {
            Some((_, deviation)) => Z_95 * (deviation / count.sqrt()),
            // At 95%, up to three pairs in this many might have been half their points off.
            None => (1.5 / count).min(0.5),
        };
        let normalised = spread.map(|(mean, deviation)| {
            let in_elo = |lead: f64| lead / deviation * NORMALISED_ELO_PER_DEVIATION;
            (in_elo(mean - 0.5), in_elo(margin))
        });
        let value = logistic(score);
        let [low, high] =
            [score - margin, score + margin].map(|end| Some(logistic(end)).filter(|end| end.is_finite()));
        let slope = 400.0 / (LN_10 * score * (1.0 - score));
        Elo {
            value,
            low: low.unwrap_or(value.min(-OPEN_END)),
            high: high.unwrap_or(value.max(OPEN_END)),
            error: low.zip(high).map_or(slope * margin, |(low, high)| (high - low) / 2.0),
            normalised,
        }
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
        let elo = Elo::of(150.0, 200, Pentanomial([0, 0, 50, 0, 50]));
        assert_near(elo.value, 190.85, 0.01);
        assert_near(elo.low, 148.02, 0.01);
        assert_near(elo.high, 239.74, 0.01);
    }

    #[test]
    fn pairs_that_cancel_narrow_the_error_bar() {
        let error = |pairs| Elo::of(100.0, 200, Pentanomial(pairs)).error;
        assert_near(error([25, 0, 50, 0, 25]), 48.46, 0.01);
        assert_near(error([0, 5, 90, 5, 0]), 10.77, 0.01);
    }

    #[test]
    fn a_sweep_or_no_games_give_finite_figures_and_no_false_certainty() {
        let sweep = Elo::of(10.0, 10, Pentanomial([0, 0, 0, 0, 5]));
        assert_near(sweep.value, 400.0 * 19f64.log10(), 1e-9);
        assert_near(sweep.low, 107.54, 0.01);
        assert_eq!((sweep.high, sweep.normalised), (OPEN_END, None));
        assert_near(Elo::of(1.0, 2, Pentanomial([0, 0, 1, 0, 0])).error, 347.4, 0.1);
        let unplayed = Elo::of(0.0, 0, Pentanomial::default());
        assert_eq!([unplayed.low, unplayed.value, unplayed.high], [-OPEN_END, 0.0, OPEN_END]);
    }
}
