//! The network's trainer: its score should foretell a blend of the search's score and the game's result.

mod checkpoint;
mod descent;
mod gradient;
mod model;
mod sample;
mod slab;
mod store;

use std::f32::consts::PI;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use checkpoint::Checkpoint;
pub use checkpoint::load_start;
use chipsim::evaluation::{Evaluator, Network, Units};
use descent::Descent;
use gradient::Passes;
pub use gradient::Target;
use model::Model;
use rand::RngExt;
use sample::{Packed, Sample};
use store::Store;

use super::data::{labelled, random_stream};
use super::destination::Destination;
use super::report::{DataCounts, Measure, Quantisation, Report};
use plywire_io::output;

/// The most samples of either part on which a round is judged.
const JUDGED: usize = 1 << 19;
/// The last step's rate, as a share of the first's.
const LAST_RATE: f32 = 0.01;

/// All that decides the network, beside the data.
pub struct Method {
    pub width: usize,
    pub start: Option<Network>,
    /// Each round goes through all the training samples once.
    pub rounds: usize,
    pub batch: usize,
    pub rate: f32,
    pub target: Target,
    pub foresight: f32,
    pub mirrors: bool,
    pub hold_out: f64,
    pub seed: u64,
}

struct Data {
    training: Store,
    held_out: Store,
    census: DataCounts,
    hasher: crc32fast::Hasher,
}

pub fn tune(method: &Method, files: &[PathBuf], destination: Destination, threads: usize) -> Result<Report> {
    let model = Model::new(method.width, method.start.as_ref(), &mut random_stream(method.seed, 0))?;
    let file = Checkpoint::claim_beside(&destination.weights)?;
    let Data { mut training, mut held_out, census, hasher } = read(method, files)?;
    let fingerprint = checkpoint::fingerprint(method, hasher);
    let checkpoint = file.map(|file| Checkpoint { file, fingerprint });
    let judged = [training.spread(JUDGED)?, held_out.spread(JUDGED)?];

    let mut report = Report::new("net", Measure::MeanSquaredError, census, destination);
    let mut descent = Descent::new(model);
    let resumed = checkpoint.as_ref().map(|checkpoint| checkpoint.resume(&mut descent, method.rounds));
    let mut losses = resumed.transpose()?.unwrap_or_default();
    losses.iter().for_each(|&[training, held_out]| report.recall(training.into(), held_out.into()));
    let mut passes = Passes::new(&descent.model, threads)?;
    for round in losses.len()..=method.rounds {
        if round > 0 {
            train(method, round, &mut training, &mut passes, &mut descent)?;
        }
        let loss = judged
            .each_ref()
            .map(|samples| mean_loss(method.target, samples, &passes.scores(&descent.model, samples)) as f32);
        report.record(&descent.model.quantised()?, loss[0].into(), loss[1].into())?;
        losses.push(loss);
        checkpoint.iter().try_for_each(|checkpoint| checkpoint.save(&descent, &losses))?;
    }
    let network = descent.model.quantised()?;
    let exact = passes.scores(&descent.model, &judged[1]);
    report.quantisation = Some(compare(method.target, &exact, &network, &judged[1])?);
    let report = report.finish(&network)?;
    checkpoint.map(Checkpoint::remove).transpose()?;
    Ok(report)
}

/// A game's lines stand together, so a game is counted where its first line is met.
fn read(method: &Method, files: &[PathBuf]) -> Result<Data> {
    let (training, held_out) = (Store::new()?, Store::new()?);
    let mut data =
        Data { training, held_out, census: DataCounts::default(), hasher: crc32fast::Hasher::new() };
    let (mut last_game, mut is_held_out) = (None, false);
    let progress = output::progress(files.len() as u64, "reading");
    for path in progress.wrap_iter(files.iter()) {
        data.census.skipped += labelled::read_with_foresight(path, method.foresight, |labelled| {
            if last_game.replace(labelled.game) != Some(labelled.game) {
                is_held_out = random_stream(method.seed, labelled.game).random_bool(method.hold_out);
                data.census.games.add(is_held_out);
            }
            data.census.positions.add(is_held_out);
            let packed = sample::pack(&labelled);
            data.hasher.update(&packed);
            if is_held_out { &mut data.held_out } else { &mut data.training }.add(&packed)
        })?;
    }
    ensure!(
        data.training.samples > 0 && data.held_out.samples > 0,
        "the data set is too small for this --hold-out: it needs a game to learn from and one to hold out"
    );
    Ok(data)
}

/// One round. The rate falls along half a cosine, from the first round's start to the last one's end.
fn train(
    method: &Method,
    round: usize,
    samples: &mut Store,
    passes: &mut Passes,
    descent: &mut Descent,
) -> Result<()> {
    let (all, mut done) = (method.rounds * samples.samples, (round - 1) * samples.samples);
    let progress = output::progress(samples.samples as u64, "training");
    samples.shuffled(&mut random_stream(method.seed, round as u64), |pool| {
        for batch in pool.chunks(pool.len().div_ceil(pool.len().div_ceil(method.batch))) {
            let left = (1.0 + (PI * done as f32 / all as f32).cos()) / 2.0;
            let gradient = passes.gradient(&descent.model, batch, method.target, method.mirrors);
            descent.step(gradient, method.rate * (LAST_RATE + (1.0 - LAST_RATE) * left));
            done += batch.len();
            progress.inc(batch.len() as u64);
        }
        Ok(())
    })
}

fn mean_loss(target: Target, samples: &[Packed], scores: &[f32]) -> f64 {
    let losses =
        samples.iter().zip(scores).map(|(packed, &score)| target.loss(&Sample::unpack(packed), score));
    losses.sum::<f64>() / samples.len() as f64
}

/// Runs the chip's own evaluator beside the trainer's, whose scores are `exact`.
fn compare(target: Target, exact: &[f32], network: &Network, samples: &[Packed]) -> Result<Quantisation> {
    let mut evaluator = Evaluator::new(Units::default());
    evaluator.adopt(&network.clone().into());
    let on_chip = |packed| Ok(evaluator.evaluate(&Sample::unpack(packed).board()?).0 as f32);
    let rounded: Vec<f32> = samples.iter().map(on_chip).collect::<Result<_>>()?;
    let errors = || exact.iter().zip(&rounded).map(|(exact, rounded)| f64::from(exact - rounded).abs());
    Ok(Quantisation {
        mean_error_cp: errors().sum::<f64>() / samples.len() as f64,
        largest_error_cp: errors().fold(0.0, f64::max),
        held_out: mean_loss(target, samples, &rounded),
    })
}
