//! Blunder's tuner, the "Texel" fit: a logistic curve of each position's score should give its game's result.
//!
//! Each round is one Gauss-Newton step on all the weights at once.

use std::f64::consts::LN_10;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use shakmaty::Color;

use super::data::labelled::{self, Labelled};
use super::data::{GameId, Split};
use super::fit::{Freedom, Normal, Vector};
use super::report::{Measure, Report};
use super::{Destination, Setup};
use plywire_io::output;
use search::weights::Weights;

/// The variance of a result about its expectation, about 0.1, allowing for several positions sharing a game.
/// It turns a spread that the weights are expected to keep into a ridge.
const NOISE: f64 = 0.4;
/// The scales that are tried, in centipawns. The first wins a tie, as with weights that are all zero.
const SCALES: [f64; 11] = [400.0, 200.0, 230.0, 265.0, 300.0, 350.0, 460.0, 530.0, 600.0, 700.0, 800.0];
const HALVINGS: usize = 12;
/// A round that lowers the error by less than this share of it is the last.
const SETTLED: f64 = 1e-5;

/// What is fitted, and to what.
pub struct Method {
    pub files: Vec<PathBuf>,
    /// How much each file counts. Without any, every position counts the same.
    pub shares: Vec<f64>,
    /// The lead at which the odds are ten to one. Without it, each file gets the one that suits the starting
    /// weights, since a pawn wins more often between engines than between people.
    pub scale: Option<f64>,
    /// How far named weights are expected to end from their start, in centipawns.
    pub spread: f64,
    /// The same for single table entries, which are left alone without it.
    pub table_spread: Option<f64>,
    /// Features and phases that stay as they are.
    pub kept: Vec<(usize, usize)>,
}

struct Sample {
    /// As White sees it, like the result.
    vector: Vector,
    result: f64,
    importance: f64,
    scale: f64,
}

pub fn tune(setup: &Setup, method: &Method, destination: Destination) -> Result<Report> {
    let (data, scales) = read(setup, method)?;
    let mut report = Report::new("outcomes", Measure::MeanSquaredError, data.counts, destination);
    report.scales = scales;
    let mut freedom = Freedom::named(setup.units(), &method.kept, NOISE / method.spread.powi(2));
    if let Some(spread) = method.table_spread {
        freedom = freedom.with_tables(NOISE / spread.powi(2));
    }
    let cost =
        |weights: &Weights| squared_error(&data.training, weights) + freedom.penalty(weights, &setup.start);
    let mut record = |weights: &Weights| {
        let [training, held_out] = [&data.training, &data.held_out].map(|samples| {
            let importance: f64 = samples.iter().map(|sample| sample.importance).sum();
            squared_error(samples, &weights.rounded()) / importance
        });
        report.record(weights, training, held_out)
    };
    let (mut weights, mut lowest) = (setup.start.clone(), cost(&setup.start));
    record(&weights)?;
    for _ in 0..setup.rounds {
        // The step is that of a straight line, and overshoots where the curve bends.
        let full = linearise(&data.training, &weights).solve(&freedom, &weights, &setup.start)?;
        let steps = std::iter::successors(Some(full), |far| Some(weights.combined(far, f64::midpoint)));
        let better = steps.take(HALVINGS).map(|trial| (cost(&trial), trial)).find(|(cost, _)| *cost < lowest);
        let Some((cost, trial)) = better else { break };
        let is_settled = lowest - cost < SETTLED * lowest;
        (weights, lowest) = (trial, cost);
        record(&weights)?;
        if is_settled {
            break;
        }
    }
    report.finish(&weights)
}

/// The samples of all files, and each file's scale.
fn read(setup: &Setup, method: &Method) -> Result<(Split<Sample>, Vec<f64>)> {
    let (files, shares) = (method.files.len(), method.shares.len());
    ensure!(shares == 0 || shares == files, "there are {files} files but {shares} shares");
    let (mut samples, mut ends, mut skipped) = (Vec::new(), vec![0], 0);
    for path in &method.files {
        skipped += labelled::read(path, 0.0, |Labelled { position, result, game, .. }| {
            let vector = Vector::of(&position, Color::White, setup.units());
            samples.push((game, Sample { vector, result, importance: 1.0, scale: SCALES[0] }));
            Ok(())
        })?;
        ends.push(samples.len());
    }
    let (per_share, mut scales) = (samples.len() as f64 / method.shares.iter().sum::<f64>(), Vec::new());
    for (file, ends) in ends.windows(2).enumerate() {
        let samples = &mut samples[ends[0]..ends[1]];
        let importance =
            method.shares.get(file).map_or(1.0, |share| share * per_share / samples.len() as f64);
        let scale = method.scale.unwrap_or_else(|| best_scale(samples, &setup.start));
        samples.iter_mut().for_each(|(_, sample)| (sample.importance, sample.scale) = (importance, scale));
        scales.push(scale);
    }
    let varies = samples.windows(2).any(|pair| pair[0].1.result != pair[1].1.result);
    ensure!(varies, "the data set is singular: every position has the same result");
    Ok((Split::new(samples, skipped, setup)?, scales))
}

pub(super) fn expectation(score: f64, scale: f64) -> f64 {
    1.0 / (1.0 + (-score * LN_10 / scale).exp())
}

fn squared_error(samples: &[Sample], weights: &Weights) -> f64 {
    let entries = weights.expanded();
    let miss = |sample: &Sample| sample.result - expectation(sample.vector.score(&entries), sample.scale);
    samples.iter().map(|sample| sample.importance * miss(sample).powi(2)).sum()
}

/// Fitting the scale first keeps the tuned weights in the centipawns of the starting ones.
fn best_scale(samples: &[(GameId, Sample)], weights: &Weights) -> f64 {
    let (entries, mut errors) = (weights.expanded(), SCALES.map(|scale| (0.0, scale)));
    for (_, sample) in samples {
        let score = sample.vector.score(&entries);
        errors
            .iter_mut()
            .for_each(|(error, scale)| *error += (sample.result - expectation(score, *scale)).powi(2));
    }
    errors.into_iter().min_by(|one, other| one.0.total_cmp(&other.0)).map_or(SCALES[0], |(_, scale)| scale)
}

fn linearise(samples: &[Sample], weights: &Weights) -> Normal {
    let (entries, mut normal) = (weights.expanded(), Normal::new());
    for sample in output::progress(samples.len() as u64, "fitting").wrap_iter(samples.iter()) {
        let expected = expectation(sample.vector.score(&entries), sample.scale);
        let slope = (expected * (1.0 - expected)).max(f64::EPSILON) * LN_10 / sample.scale;
        let change = (sample.result - expected) / slope;
        normal.add(&sample.vector.row(), change, sample.importance * slope * slope);
    }
    normal
}
