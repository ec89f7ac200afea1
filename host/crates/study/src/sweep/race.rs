//! Spends positions on the points that can still win, in rounds, until they are known well enough.

use anyhow::Result;

use super::evidence::Evidence;
use plywire_io::interval::Interval;

#[derive(Clone, Debug)]
pub struct Rules {
    /// The batches of positions that a point has had by the end of each round.
    pub rounds: Vec<usize>,
    /// The half width of interval that is asked for, in the unit of [`Evidence::gap`].
    pub precision: f64,
}

impl Rules {
    /// Rounds of 1, 2, 4, 6, 8, 12, 16, 24 batches and so on, up to the budget.
    pub fn new(budget: usize, precision: f64) -> Rules {
        let later = (0..).flat_map(|doublings| [4 << doublings, 6 << doublings]);
        let rounds = [1, 2].into_iter().chain(later).take_while(|&batches| batches < budget);
        Rules { rounds: rounds.chain([budget]).collect(), precision }
    }

    /// A gap under half of the precision counts as a tie, however sure it is.
    pub fn is_beaten(&self, gap: Interval) -> bool {
        gap.low > 0.0 && gap.value > self.precision / 2.0
    }

    /// Any pair of the points might have been the one reported, and after any round.
    pub fn comparisons(&self, points: usize) -> usize {
        points * points.saturating_sub(1) / 2 * self.rounds.len()
    }
}

#[derive(Debug, Default)]
pub struct Standings {
    pub best: usize,
    /// The entrants that the best has not beaten, with itself.
    pub tied: Vec<usize>,
    /// How far each point of the grid is behind the best.
    pub gaps: Vec<Interval>,
    /// Whether the intervals of the tied points are as narrow as was asked.
    pub is_precise: bool,
}

/// The points of a race.
pub struct Field {
    pub points: usize,
    /// Those that may win. There is at least one.
    pub entrants: Vec<usize>,
    /// Whether other shards hold rivals. The leaders here then go on to the budget, for `merge` to compare.
    pub has_rivals_elsewhere: bool,
}

/// `extend` brings the evidence of some points up to so many batches.
pub fn run(
    evidence: &mut Evidence,
    field: &Field,
    rules: &Rules,
    mut extend: impl FnMut(&mut Evidence, &[usize], usize) -> Result<()>,
) -> Result<Standings> {
    let (mut reached, mut movers) = (vec![0; field.points], field.entrants.clone());
    loop {
        extend(evidence, &movers, rules.rounds[reached[movers[0]]])?;
        let in_round = |round: usize| {
            let reached = &reached;
            field.entrants.iter().copied().filter(move |&point| reached[point] >= round)
        };
        let round = in_round(0).map(|point| reached[point]).max().unwrap_or(0);
        let best = evidence.best_of(in_round(round)).expect("a race has an entrant");
        // As in Holm's method, points that have dropped out no longer widen the others' intervals.
        let comparisons: Vec<_> =
            (0..=round).map(|round| rules.comparisons(in_round(round).count())).collect();
        let gaps: Vec<_> =
            (0..field.points).map(|point| evidence.gap(point, best, comparisons[reached[point]])).collect();
        let tied: Vec<_> = in_round(0).filter(|&point| !rules.is_beaten(gaps[point])).collect();

        // A point that an earlier leader beat, and this one has not, catches up first.
        let hindmost = tied.iter().map(|&point| reached[point]).min().unwrap_or(round);
        let is_precise = tied.iter().all(|&point| gaps[point].half_width() <= rules.precision);
        let is_over = (is_precise && !field.has_rivals_elsewhere) || round + 1 == rules.rounds.len();
        if hindmost == round && is_over {
            return Ok(Standings { best, tied, gaps, is_precise });
        }
        movers = tied.into_iter().filter(|&point| reached[point] == hindmost).collect();
        movers.iter().for_each(|&point| reached[point] += 1);
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    /// A race of points with these true logarithms of time, as noisy as parallel searches, and what each was given.
    fn race(truths: &[f64], seed: u64) -> (Standings, Vec<usize>) {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut evidence = Evidence::Times(vec![Vec::new(); truths.len()]);
        let field = Field {
            points: truths.len(),
            entrants: (0..truths.len()).collect(),
            has_rivals_elsewhere: false,
        };
        let standings = run(&mut evidence, &field, &Rules::new(32, 0.05), |evidence, points, batches| {
            for &point in points {
                let noisy = || truths[point] + random.random_range(-0.32..0.32);
                evidence.values_mut(point).unwrap().resize_with(16 * batches, noisy);
            }
            Ok(())
        });
        let spent = (0..truths.len()).map(|point| evidence.values_mut(point).unwrap().len()).collect();
        (standings.unwrap(), spent)
    }

    #[test]
    fn equal_points_stay_tied_and_a_slower_one_drops_out_early() {
        let truths = [0.0, 0.0, 0.0, 0.0, 0.0, 0.14, 1.0];
        let races: Vec<_> = (0..20).map(|seed| race(&truths, seed)).collect();
        assert!(races.iter().filter(|(standings, _)| standings.tied == [0, 1, 2, 3, 4]).count() >= 19);
        for (standings, spent) in races {
            assert!(standings.is_precise && spent[6] == 16 && spent[5] < spent[standings.best], "{spent:?}");
        }
    }

    #[test]
    fn a_clear_winner_ends_the_race() {
        let (standings, spent) = race(&[1.0, 0.0], 1);
        assert_eq!((standings.best, standings.tied, spent), (1, vec![1], vec![16, 16]));
    }

    #[test]
    fn rounds_end_at_the_budget() {
        assert_eq!(Rules::new(1, 0.0).rounds, [1]);
        assert_eq!(Rules::new(13, 0.0).rounds, [1, 2, 4, 6, 8, 12, 13]);
    }
}
