//! The costs that best explain some timings: least squares of the relative errors, with no cost below zero.

/// Coordinate descent gains little in a round where counts are nearly collinear, but a round costs next to nothing.
const ROUNDS: usize = 20_000;
/// The least that `host.position_us` may be.
const LEAST_POSITION_US: f64 = 1e-6;

/// Some work of the host's, and the wall time of its fastest repeat.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timing {
    pub positions: f64,
    /// In evaluations of the machine's own width.
    pub evaluations: f64,
    pub jobs: f64,
    pub microseconds: f64,
    /// How much longer the slowest repeat took, as a share.
    pub scatter: f64,
}

/// In microseconds.
#[derive(Clone, Copy, Debug)]
pub struct Costs {
    pub position: f64,
    pub evaluation: f64,
    pub job: f64,
}

impl Timing {
    /// The counts in a microsecond. Costs that are right make their sum 1.
    fn rates(self) -> [f64; 3] {
        [self.positions, self.evaluations, self.jobs].map(|count| count / self.microseconds)
    }
}

impl Costs {
    pub fn fit(timings: &[Timing]) -> Costs {
        let rows: Vec<_> =
            timings.iter().map(|timing| timing.rates()).filter(|row| row[0].is_finite()).collect();
        let sums = [0, 1, 2].map(|i| rows.iter().map(|row| row[i]).sum::<f64>());
        let products =
            [0, 1, 2].map(|i| [0, 1, 2].map(|j| rows.iter().map(|row| row[i] * row[j]).sum::<f64>()));
        let mut costs = [0.0; 3];
        for i in (0..3 * ROUNDS).map(|step| step % 3).filter(|&i| products[i][i] > 0.0) {
            costs[i] = (costs[i] + (sums[i] - dot(products[i], costs)) / products[i][i]).max(0.0);
        }
        let [position, evaluation, job] = costs;
        Costs { position: position.max(LEAST_POSITION_US), evaluation, job }
    }

    /// How far the predicted time is from the measured one, as a share of that.
    pub fn error(self, timing: Timing) -> f64 {
        (dot(timing.rates(), [self.position, self.evaluation, self.job]) - 1.0).abs()
    }
}

fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Searches of very different sizes, alone, with a network four times as wide, and with jobs. Every other root
    /// is `noise` too slow, and the rest as much too fast.
    fn made_up(costs: [f64; 3], noise: f64) -> Vec<Timing> {
        let root = |number: i32| {
            let size = 10f64.powi(3 + number / 2);
            [[1.0, 0.8, 0.0], [1.0, 3.2, 0.0], [0.2, 0.1, 0.15]].map(|shares| {
                let counts @ [positions, evaluations, jobs] = shares.map(|share| share * size);
                let microseconds = dot(counts, costs) * (1.0 + noise * (-1f64).powi(number));
                Timing { positions, evaluations, jobs, microseconds, scatter: 0.0 }
            })
        };
        (0..8).flat_map(root).collect()
    }

    #[test]
    fn the_costs_behind_some_timings_are_found_again() {
        for (noise, tolerance) in [(0.0, 1e-9), (0.05, 0.01)] {
            let Costs { position, evaluation, job } = Costs::fit(&made_up([0.6, 0.15, 0.3], noise));
            for share in [position / 0.6, evaluation / 0.15, job / 0.3] {
                assert!((share - 1.0).abs() < tolerance, "{position}, {evaluation}, {job}");
            }
        }
    }

    #[test]
    fn a_cost_that_would_be_negative_is_zero_and_the_others_make_up_for_it() {
        let costs = Costs::fit(&made_up([0.6, -0.05, 0.3], 0.0));
        assert_eq!(costs.evaluation, 0.0);
        // Alone a position takes 0.56, and with the wide network 0.44.
        let best = (1.0 / 0.56 + 1.0 / 0.44) / (1.0 / 0.56f64.powi(2) + 1.0 / 0.44f64.powi(2));
        assert!((costs.position - best).abs() < 1e-9, "{costs:?}");
    }

    #[test]
    fn work_that_was_never_done_costs_nothing_and_an_error_is_a_share_of_the_time() {
        let timing = |microseconds| Timing { positions: 100.0, microseconds, ..Timing::default() };
        let costs = Costs::fit(&[timing(50.0), timing(0.0)]);
        assert_eq!((costs.position, costs.evaluation, costs.job), (0.5, 0.0, 0.0));
        assert_eq!([40.0, 100.0].map(|microseconds| costs.error(timing(microseconds))), [0.25, 0.5]);
    }
}
