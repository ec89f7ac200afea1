//! What is known of each point, and how far one point is behind another.

use serde::Serialize;

use super::judge;
use plywire_io::interval::{DEVIATIONS, Interval};

const HANDFUL: usize = 4;
/// Of the logarithm of a ratio of times: twice that of two equal parallel machines.
const WIDE_DEVIATION: f64 = 0.5;

/// What ranks a study's points.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    Time,
    PredictedElo,
    Elo,
}

/// Lists by point. Each list of values runs over the same positions in the same order, but may end sooner.
#[derive(Debug)]
pub enum Evidence {
    /// The logarithm of each search's time.
    Times(Vec<Vec<f64>>),
    /// What each move lost.
    Losses(Vec<Vec<f64>>),
    Matches(Vec<Interval>),
}

impl Evidence {
    /// How far a point is behind a rival on the positions that both have searched: in Elo, or as the
    /// logarithm of the ratio of their times.
    pub fn gap(&self, point: usize, rival: usize, comparisons: usize) -> Interval {
        match self {
            _ if point == rival => Interval::default(),
            Evidence::Times(times) => time_gap(&times[point], &times[rival], comparisons),
            Evidence::Losses(losses) => elo_gap(&losses[point], &losses[rival], comparisons),
            Evidence::Matches(matches) => matches[rival].less(matches[point]).widened(comparisons),
        }
    }

    /// The first of the best.
    pub fn best_of(&self, points: impl Iterator<Item = usize>) -> Option<usize> {
        points.reduce(|best, point| if self.gap(point, best, 1).value < 0.0 { point } else { best })
    }

    /// The values of a point, to which more positions can be added.
    pub fn values_mut(&mut self, point: usize) -> Option<&mut Vec<f64>> {
        match self {
            Evidence::Times(values) | Evidence::Losses(values) => Some(&mut values[point]),
            Evidence::Matches(_) => None,
        }
    }
}

/// The mean by which our values exceed theirs.
pub fn paired(ours: &[f64], theirs: &[f64], comparisons: usize) -> Interval {
    let differences: Vec<f64> = ours.iter().zip(theirs).map(|(ours, theirs)| ours - theirs).collect();
    Interval::of_mean(&differences, comparisons)
}

/// A handful of positions says next to nothing of their own scatter, so it is taken to be at most a wide one.
pub fn time_gap(ours: &[f64], theirs: &[f64], comparisons: usize) -> Interval {
    let (gap, count) = (paired(ours, theirs, comparisons), ours.len().min(theirs.len()));
    let assumed =
        Interval::around(gap.value, DEVIATIONS * WIDE_DEVIATION / (count as f64).sqrt()).widened(comparisons);
    if count <= HANDFUL && assumed.half_width() < gap.half_width() { assumed } else { gap }
}

/// The Elo by which our moves' losses put us behind theirs.
pub fn elo_gap(ours: &[f64], theirs: &[f64], comparisons: usize) -> Interval {
    paired(ours, theirs, comparisons).map(|loss| judge::ELO_PER_LOSS * loss)
}
