//! Elo with its error bar, and the sequential test, from pairs of games.
//!
//! The two games of an opening are not independent, so the unit is the pair, which has five results.

use std::f64::consts::LN_10;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// The two-sided 95% point of the normal distribution.
const Z_95: f64 = 1.959_964;
/// The share of the points that each result of a pair stands for.
const PAIR_SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// Stands for a result not seen yet, which the likelihood must still allow.
const UNSEEN: f64 = 1e-3;
const LARGEST_HYPOTHESIS: f64 = 1_000.0;

/// How many pairs gave the first side 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Pentanomial(pub [u32; 5]);

impl Pentanomial {
    /// Half the width of the 95% interval of the score.
    fn margin(self) -> f64 {
        let pairs = f64::from(self.0.iter().sum::<u32>());
        if self.0.iter().filter(|&&count| count > 0).count() < 2 {
            // No spread shows, but at 95% up to three pairs in this many might have been half their points off.
            return (1.5 / pairs).min(0.5);
        }
        let mean_of = |value: &dyn Fn(f64) -> f64| {
            self.0.iter().zip(PAIR_SCORES).map(|(&count, score)| f64::from(count) * value(score)).sum::<f64>()
                / pairs
        };
        let mean = mean_of(&|score| score);
        Z_95 * (mean_of(&|score| (score - mean).powi(2)) / pairs).sqrt()
    }
}

/// The logistic Elo difference for `points` out of `games`, and its 95% error.
///
/// A clean sweep has no finite Elo, so it counts as half a point less.
pub fn elo(points: f64, games: u32, pairs: Pentanomial) -> (f64, f64) {
    let games = f64::from(games);
    let score = if games > 0.0 { points.clamp(0.5, games - 0.5) / games } else { 0.5 };
    let slope = 400.0 / (LN_10 * score * (1.0 - score));
    (400.0 * (score / (1.0 - score)).log10(), slope * pairs.margin())
}

/// A sequential probability ratio test of "the first side is `elo1` better" against "it is `elo0` better".
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    /// The chance of accepting `elo1` when `elo0` holds.
    pub alpha: f64,
    /// The chance of accepting `elo0` when `elo1` holds.
    pub beta: f64,
}

/// Where a test stands.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct SprtState {
    #[serde(flatten)]
    pub test: Sprt,
    pub llr: f64,
    pub lower_bound: f64,
    pub upper_bound: f64,
    /// `elo0` or `elo1`, once the log-likelihood ratio has crossed a bound.
    pub accepted: Option<&'static str>,
}

impl Sprt {
    pub fn state(self, pairs: Pentanomial) -> SprtState {
        let llr = log_likelihood(pairs, self.elo1) - log_likelihood(pairs, self.elo0);
        let lower_bound = (self.beta / (1.0 - self.alpha)).ln();
        let upper_bound = ((1.0 - self.beta) / self.alpha).ln();
        let accepted = (llr >= upper_bound).then_some("elo1").or((llr <= lower_bound).then_some("elo0"));
        SprtState { test: self, llr, lower_bound, upper_bound, accepted }
    }
}

/// The log-likelihood, less a constant, of the likeliest distribution of results whose mean is worth `elo`.
///
/// That distribution divides each observed share by `1 + tilt * (score - mean)`; bisection finds the tilt.
fn log_likelihood(pairs: Pentanomial, elo: f64) -> f64 {
    let mean = 1.0 / (1.0 + 10f64.powf(-elo / 400.0));
    let results =
        pairs.0.iter().zip(PAIR_SCORES).map(|(&count, score)| (f64::from(count).max(UNSEEN), score - mean));
    let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
    for _ in 0..60 {
        let tilt = f64::midpoint(low, high);
        let excess: f64 = results.clone().map(|(count, gap)| count * gap / (1.0 + tilt * gap)).sum();
        if excess > 0.0 { low = tilt } else { high = tilt }
    }
    -results.map(|(count, gap)| count * (low * gap).ln_1p()).sum::<f64>()
}

impl FromStr for Sprt {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "a test is ELO0,ELO1 or ELO0,ELO1,ALPHA,BETA, such as 0,10";
        let numbers: Result<Vec<f64>, _> = text.split(',').map(|number| number.trim().parse()).collect();
        let test = match numbers.map_err(|_| FORM)?[..] {
            [elo0, elo1] => Sprt { elo0, elo1, alpha: 0.05, beta: 0.05 },
            [elo0, elo1, alpha, beta] => Sprt { elo0, elo1, alpha, beta },
            _ => return Err(FORM),
        };
        if !(-LARGEST_HYPOTHESIS <= test.elo0 && test.elo0 < test.elo1 && test.elo1 <= LARGEST_HYPOTHESIS) {
            return Err("ELO0 must be less than ELO1, and both from -1000 to 1000");
        }
        let is_chance = |chance: f64| chance > 0.0 && chance < 0.5;
        if is_chance(test.alpha) && is_chance(test.beta) {
            Ok(test)
        } else {
            Err("ALPHA and BETA lie between 0 and 0.5")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_near(found: f64, expected: f64, tolerance: f64) {
        assert!((found - expected).abs() < tolerance, "{found} is not {expected}");
    }

    #[test]
    fn three_points_in_four_are_191_elo() {
        // Half of 100 pairs score 0.5 and half 1: the standard error is 0.025, and the curve's slope 926.5.
        let (elo, error) = elo(150.0, 200, Pentanomial([0, 0, 50, 0, 50]));
        assert_near(elo, 190.85, 0.01);
        assert_near(error, 45.40, 0.01);
    }

    #[test]
    fn pairs_that_cancel_narrow_the_error_bar() {
        let error = |pairs| elo(100.0, 200, Pentanomial(pairs)).1;
        assert_near(error([25, 0, 50, 0, 25]), 48.15, 0.01);
        assert_near(error([0, 5, 90, 5, 0]), 10.77, 0.01);
    }

    #[test]
    fn a_sweep_or_no_games_give_finite_figures_and_no_false_certainty() {
        assert_near(elo(10.0, 10, Pentanomial([0, 0, 0, 0, 5])).0, 400.0 * 19f64.log10(), 1e-9);
        assert_near(elo(1.0, 2, Pentanomial([0, 0, 1, 0, 0])).1, 347.4, 0.1);
        assert_eq!(elo(0.0, 0, Pentanomial::default()).0, 0.0);
    }

    #[test]
    fn with_two_results_the_test_is_walds_for_a_coin() {
        let test: Sprt = "0,50".parse().unwrap();
        let heads = 1.0 / (1.0 + 10f64.powf(-0.125));
        let state = test.state(Pentanomial([40, 0, 0, 0, 70]));
        assert_near(state.llr, 70.0 * (2.0 * heads).ln() + 40.0 * (2.0 * (1.0 - heads)).ln(), 1e-3);
        assert_near(state.upper_bound, 19f64.ln(), 1e-9);
        assert_eq!(state.accepted, Some("elo1"));
        assert_eq!(test.state(Pentanomial([70, 0, 0, 0, 40])).accepted, Some("elo0"));
    }

    #[test]
    fn with_many_pairs_the_test_meets_its_normal_approximation() {
        // 10,000 pairs with mean 0.505 and variance 0.062475; 5 Elo is a score of 0.507195.
        let state = "0,5".parse::<Sprt>().unwrap().state(Pentanomial([600, 2500, 3600, 2700, 600]));
        assert_near(state.llr, 10_000.0 * 0.007195 * (1.01 - 1.007195) / (2.0 * 0.062475), 0.01);
        assert_eq!(state.accepted, None);
    }

    #[test]
    fn one_lucky_pair_decides_nothing() {
        assert_eq!("0,10".parse::<Sprt>().unwrap().state(Pentanomial([0, 0, 0, 0, 1])).accepted, None);
    }
}
