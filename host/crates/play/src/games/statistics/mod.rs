//! Elo with its interval, and the sequential test, from pairs of games.
//!
//! The two games of an opening are not independent, so the unit is the pair, which has five results.

mod elo;
mod sprt;

use std::f64::consts::{LN_10, SQRT_2};

use serde::Serialize;

pub use sprt::{EloModel, Sprt, SprtState};

/// The share of the points that each result of a pair stands for.
const PAIR_SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// The normalised Elo of a lead as large as the standard deviation of a pair's score.
const NORMALISED_ELO_PER_DEVIATION: f64 = 800.0 / (LN_10 * SQRT_2);

/// How many pairs gave the first side 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Pentanomial(pub [u32; 5]);

/// The mean and the standard deviation of a pair's score, where the five results have these weights.
fn mean_and_deviation(weights: [f64; 5]) -> (f64, f64) {
    let mean_of = |value: &dyn Fn(f64) -> f64| {
        weights.iter().zip(PAIR_SCORES).map(|(weight, score)| weight * value(score)).sum::<f64>()
            / weights.iter().sum::<f64>()
    };
    let mean = mean_of(&|score| score);
    (mean, mean_of(&|score| (score - mean).powi(2)).sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
        assert!((found - expected).abs() < tolerance, "{found} is not {expected}");
    }

    fn llr(pairs: [u32; 5], bounds: &str, model: EloModel) -> f64 {
        bounds.parse::<Sprt>().unwrap().in_model(model).unwrap().state(Pentanomial(pairs)).llr
    }

    /// The values come from a separate calculation by the formulas of fastchess.
    #[test]
    fn intervals_and_ratios_are_those_of_fastchess() {
        // Elo and its two ends, normalised Elo and its error, and the LLR of 5 against 0 in each kind of Elo.
        for (pairs, expected) in [
            ([0, 0, 2, 9, 89], [589.507, 505.480, 747.768, 1174.122, 48.151, 1.429, 1.947]),
            ([34, 54, 63, 64, 75], [55.580, 28.276, 83.583, 57.936, 28.275, 1.337, 1.301]),
            ([332, 433, 498, 333, 334], [-8.643, -18.985, 1.684, -9.173, 10.960, -1.999, -1.864]),
            ([3, 10, 20, 14, 0], [-7.393, -51.173, 36.152, -11.959, 70.236, -0.104, -0.057]),
            ([365, 16618, 36229, 16974, 390], [0.999, 0.076, 1.922, 1.962, 1.813, -33.817, -3.143]),
        ] {
            let (elo, (nelo, nelo_error)) =
                (Pentanomial(pairs).elo(), Pentanomial(pairs).normalised_elo().unwrap());
            let [logistic, normalised] =
                [EloModel::Logistic, EloModel::Normalized].map(|model| llr(pairs, "0,5", model));
            let found =
                [elo.value, elo.interval().low, elo.interval().high, nelo, nelo_error, logistic, normalised];
            found.into_iter().zip(expected).for_each(|(found, expected)| assert_near(found, expected, 0.002));
            assert_near(elo.error, (expected[2] - expected[1]) / 2.0, 0.002);
        }
    }

    #[test]
    fn ratios_are_those_that_the_tests_of_fastchess_expect() {
        for (pairs, bounds, model, expected) in [
            ([365, 16618, 36229, 16974, 390], "0,2", EloModel::Normalized, 2.25),
            ([127, 4883, 10712, 5150, 104], "-1.75,0.25", EloModel::Normalized, 3.01),
            ([0, 0, 0, 0, 5550], "0,5", EloModel::Normalized, 111.82),
            ([223, 9863, 21279, 10037, 246], "0.5,2.5", EloModel::Logistic, -3.07),
            ([871, 26175, 55983, 26678, 821], "0,2", EloModel::Logistic, -4.98),
        ] {
            assert_near(llr(pairs, bounds, model) / expected, 1.0, 0.002);
        }
    }
}
