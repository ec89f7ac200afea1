//! The sequential probability ratio test (SPRT), by Michel Van den Bergh's generalised log-likelihood ratio.

use std::str::FromStr;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::{NORMALISED_ELO_PER_DEVIATION, PAIR_SCORES, Pentanomial, mean_and_deviation};

/// Stands for a result not seen yet, which the likelihood must still allow.
const UNSEEN: f64 = 1e-3;
const LARGEST_HYPOTHESIS: f64 = 1_000.0;
/// From about 230 on, no distribution lies where the search for the likeliest one starts.
const LARGEST_NORMALISED_HYPOTHESIS: f64 = 200.0;
const REFINEMENTS: usize = 10;

/// The kind of Elo in which a test's hypotheses are stated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum EloModel {
    /// Elo that stands for a share of the points
    #[default]
    Logistic,
    /// The lead over its standard deviation, as in fastchess and Fishtest
    #[value(alias = "normalised")]
    Normalized,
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
    #[serde(default)]
    pub model: EloModel,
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
    /// The test with its two differences read in another kind of Elo.
    pub fn in_model(self, model: EloModel) -> Result<Sprt> {
        let most = LARGEST_NORMALISED_HYPOTHESIS;
        let fits = model == EloModel::Logistic || (-most <= self.elo0 && self.elo1 <= most);
        ensure!(fits, "in normalised Elo, ELO0 and ELO1 lie from -{most} to {most}");
        Ok(Sprt { model, ..self })
    }

    pub fn state(self, pairs: Pentanomial) -> SprtState {
        let counts = pairs.0.map(|count| f64::from(count).max(UNSEEN));
        let [under_elo0, under_elo1] = [self.elo0, self.elo1].map(|elo| self.model.likeliest(counts, elo));
        let llr =
            (0..5).map(|result| counts[result] * (under_elo1[result] / under_elo0[result]).ln()).sum::<f64>();
        let lower_bound = (self.beta / (1.0 - self.alpha)).ln();
        let upper_bound = ((1.0 - self.beta) / self.alpha).ln();
        let accepted = (llr >= upper_bound).then_some("elo1").or((llr <= lower_bound).then_some("elo0"));
        SprtState { test: self, llr, lower_bound, upper_bound, accepted }
    }
}

impl EloModel {
    /// The weights of the five results that make `counts` likeliest, among those that are worth `elo`.
    fn likeliest(self, counts: [f64; 5], elo: f64) -> [f64; 5] {
        if self == EloModel::Logistic {
            let mean = 1.0 / (1.0 + 10f64.powf(-elo / 400.0));
            return balanced(counts, PAIR_SCORES.map(|score| score - mean));
        }
        // The lead must be a share of the deviation. That is not linear in the weights, so its tangent is followed.
        let share = elo / NORMALISED_ELO_PER_DEVIATION;
        (0..REFINEMENTS).fold([1.0; 5], |weights, _| {
            let (mean, deviation) = mean_and_deviation(weights);
            let tangent = |score: f64| (deviation + (score - mean).powi(2) / deviation) / 2.0;
            balanced(counts, PAIR_SCORES.map(|score| score - 0.5 - share * tangent(score)))
        })
    }
}

/// The likeliest weights under which the mean of `gaps` is zero.
///
/// They divide each count by `1 + tilt * gap`, and bisection finds the tilt.
fn balanced(counts: [f64; 5], gaps: [f64; 5]) -> [f64; 5] {
    let tilted = |tilt: f64| std::array::from_fn(|result| counts[result] / (1.0 + tilt * gaps[result]));
    let [mut low, mut high] = [f64::max, f64::min].map(|extreme| -1.0 / gaps.into_iter().fold(0.0, extreme));
    for _ in 0..60 {
        let tilt = f64::midpoint(low, high);
        let weights: [f64; 5] = tilted(tilt);
        let excess: f64 = weights.iter().zip(gaps).map(|(weight, gap)| weight * gap).sum();
        if excess > 0.0 { low = tilt } else { high = tilt }
    }
    tilted(f64::midpoint(low, high))
}

impl FromStr for Sprt {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "a test is ELO0,ELO1 or ELO0,ELO1,ALPHA,BETA, such as 0,10";
        let numbers: Result<Vec<f64>, _> = text.split(',').map(|number| number.trim().parse()).collect();
        let model = EloModel::default();
        let test = match numbers.map_err(|_| FORM)?[..] {
            [elo0, elo1] => Sprt { elo0, elo1, alpha: 0.05, beta: 0.05, model },
            [elo0, elo1, alpha, beta] => Sprt { elo0, elo1, alpha, beta, model },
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
    use super::super::tests::assert_near;
    use super::*;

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
    fn the_widest_normalised_test_follows_the_score_of_any_pairs() {
        let test = "-200,200".parse::<Sprt>().unwrap().in_model(EloModel::Normalized).unwrap();
        for digits in 0..3_u32.pow(5) {
            let pairs = [0, 1, 2, 3, 4].map(|result| [0, 1, 500][(digits / 3_u32.pow(result) % 3) as usize]);
            let llr = test.state(Pentanomial(pairs)).llr;
            let lead = mean_and_deviation(pairs.map(f64::from)).0 - 0.5;
            let follows = llr * lead > 0.0 || digits == 0 || lead.abs() < 0.2;
            assert!(llr.is_finite() && follows, "{pairs:?}: {llr}");
        }
        assert!("0,201".parse::<Sprt>().unwrap().in_model(EloModel::Normalized).is_err());
    }

    #[test]
    fn one_lucky_pair_decides_nothing() {
        assert_eq!("0,10".parse::<Sprt>().unwrap().state(Pentanomial([0, 0, 0, 0, 1])).accepted, None);
    }
}
