//! Fits the model of `UCI_ShowWDL` by maximum likelihood, and checks it on games that it has not seen.

use std::fmt;
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use chipsim::Score;
use search::{Game, Limits, Searcher};
use serde::Serialize;
use shakmaty::Position;

use play::player::chances::{ChanceModel, material};
use plywire_io::formats::pgn;
use plywire_io::output;

/// Odd, so that both sides are sampled.
const PLIES_BETWEEN_SAMPLES: usize = 7;
/// Two pairs, one for each half.
const LEAST_GAMES: usize = 4;
/// A threshold of about 150 centipawns and a spread of about 90, whatever the material.
const START: ChanceModel = ChanceModel([5.0, 0.0, 0.0, 4.5, 0.0, 0.0]);
const STEPS: [f64; 4] = [0.27, 0.09, 0.03, 0.01];
/// With few games the likelihood can rise for ever.
const MOST_SWEEPS: usize = 20;
/// No result counts as less likely, so that one blunder does not bend the curves.
const LEAST_CHANCE: f64 = 1e-3;
/// The least score of each bin, for the side that is ahead.
const BINS: [i32; 8] = [0, 25, 50, 100, 150, 200, 300, 500];

#[derive(Clone, Copy)]
struct Sample {
    /// For the side that is ahead, and so never negative.
    score: Score,
    material: f64,
    /// That side won (0), drew (1) or lost (2).
    result: usize,
}

/// Each position is predicted by the model of the half of the games that it is not from.
#[derive(Default, Serialize)]
struct Bin {
    least_score: i32,
    positions: usize,
    predicted: [f64; 3],
    observed: [f64; 3],
}

#[derive(Serialize)]
pub struct Fit {
    games: usize,
    positions: usize,
    /// Fitted to all the games.
    model: ChanceModel,
    held_out: Vec<Bin>,
}

/// Scores positions of the finished games in `files` by searches of `nodes` positions, and fits the model to them.
pub fn fit(files: &[PathBuf], searcher: &mut Searcher, nodes: u64) -> Result<Fit> {
    let (mut halves, mut games) = ([Vec::new(), Vec::new()], 0);
    pgn::for_each(files, |_, game| {
        let samples = samples(&game, searcher, nodes)?;
        if !samples.is_empty() {
            // A match plays each opening twice, so its games stay in pairs.
            halves[games / 2 % 2].extend(samples);
            games += 1;
        }
        Ok(())
    })?;
    ensure!(
        games >= LEAST_GAMES,
        "the fit needs {LEAST_GAMES} games with moves and a result that is no forfeit, and there are {games}"
    );
    let all = halves.concat();
    Ok(Fit { games, positions: all.len(), model: likeliest(&all), held_out: held_out(&halves) })
}

fn samples(record: &pgn::Game, searcher: &mut Searcher, nodes: u64) -> Result<Vec<Sample>> {
    let Some(outcome) = record.earned_outcome() else { return Ok(Vec::new()) };
    let (mut game, mut samples) = (Game::new(record.start.clone()), Vec::new());
    let limits = Limits { positions: Some(nodes), finishes_first_iteration: true, ..Limits::default() };
    searcher.clear();
    for (ply, &played) in (1..).zip(&record.moves) {
        game.play(played);
        if ply % PLIES_BETWEEN_SAMPLES == 0 {
            let score = searcher.search(&game, &limits, &mut |_| ControlFlow::Continue(()))?.best().score;
            let ahead = game.position().turn() ^ (score < Score::DRAW);
            let result = outcome.winner().map_or(1, |winner| if winner == ahead { 0 } else { 2 });
            samples.push(Sample { score: score.max(-score), material: material(game.position()), result });
        }
    }
    Ok(samples)
}

/// Steps one coefficient at a time for as long as that makes the results likelier.
fn likeliest(samples: &[Sample]) -> ChanceModel {
    let likelihood = |model: &ChanceModel| -> f64 {
        samples
            .iter()
            .map(|sample| model.chances(sample.score, sample.material)[sample.result].max(LEAST_CHANCE).ln())
            .sum()
    };
    let (mut model, mut best) = (START, likelihood(&START));
    for step in STEPS {
        for _ in 0..MOST_SWEEPS {
            let before = best;
            for (coefficient, step) in (0..model.0.len()).flat_map(|index| [(index, step), (index, -step)]) {
                let mut trial = model;
                trial.0[coefficient] += step;
                let found = likelihood(&trial);
                if found > best {
                    (model, best) = (trial, found);
                }
            }
            if best == before {
                break;
            }
        }
    }
    model
}

fn held_out(halves: &[Vec<Sample>; 2]) -> Vec<Bin> {
    let mut bins = Vec::from(BINS.map(|least_score| Bin { least_score, ..Bin::default() }));
    for (training, tested) in [(&halves[0], &halves[1]), (&halves[1], &halves[0])] {
        let model = likeliest(training);
        for sample in tested {
            let bin = &mut bins[BINS.partition_point(|&least| least <= sample.score.0) - 1];
            bin.positions += 1;
            bin.observed[sample.result] += 1.0;
            let chances = model.chances(sample.score, sample.material);
            bin.predicted.iter_mut().zip(chances).for_each(|(sum, chance)| *sum += chance);
        }
    }
    bins.retain(|bin| bin.positions > 0);
    for bin in &mut bins {
        bin.predicted.iter_mut().chain(&mut bin.observed).for_each(|sum| *sum /= bin.positions as f64);
    }
    bins
}

impl fmt::Display for Fit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shares = |shares: [f64; 3]| shares.map(output::percent).join(" ");
        let Fit { games, positions, model, held_out } = self;
        let rows = held_out.iter().map(|Bin { least_score, positions, predicted, observed }| {
            [least_score.to_string(), positions.to_string(), shares(*predicted), shares(*observed)]
        });
        let table =
            output::table(["score from", "held out", "win, draw, loss: predicted", "observed"], rows, 0);
        write!(f, "{positions} positions of {games} games give the model {:.2?}\n{table}", model.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fit_recovers_the_model_that_made_the_results() {
        let truth = ChanceModel([5.3, -0.4, 0.0, 4.2, 0.3, 0.0]);
        let mut samples = Vec::new();
        for (score, material) in
            [0, 150, 300].into_iter().flat_map(|score| [-1.0, 0.0, 1.0].map(|m| (Score(score), m)))
        {
            for (result, chance) in truth.chances(score, material).into_iter().enumerate() {
                samples.extend(vec![Sample { score, material, result }; (100.0 * chance).round() as usize]);
            }
        }
        let model = likeliest(&samples);
        let is_near = |(found, true_one): (&f64, f64)| (found - true_one).abs() < 0.15;
        assert!(model.0.iter().zip(truth.0).all(is_near), "{model:?}");
    }
}
