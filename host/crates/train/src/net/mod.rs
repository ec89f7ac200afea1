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

use super::data::{DataCounts, labelled, random_stream};
use super::destination::Destination;
use super::report::{Measure, Quantisation, Report};
use plywire_io::files::Fingerprint;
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

impl Method {
    /// Foresight has changed the samples, so their checksum covers it.
    fn fingerprint(&self, checksum: u32) -> u32 {
        let Method { width, start, rounds, batch, rate, target, foresight: _, mirrors, hold_out, seed } =
            self;
        let Target { result_share, largest_miss } = target;
        Fingerprint::default()
            .with("data", checksum)
            .with("width", width)
            .with_each("from", start.iter().flat_map(|start| start.values()))
            .with("rounds", rounds)
            .with("batch", batch)
            .with("rate", rate)
            .with("result_share", result_share)
            .with("largest_miss", largest_miss)
            .with("mirrors", mirrors)
            .with("hold_out", hold_out)
            .with("seed", seed)
            .digest() as u32
    }
}

pub fn tune(method: &Method, files: &[PathBuf], destination: Destination, threads: usize) -> Result<Report> {
    let model = Model::new(method.width, method.start.as_ref(), &mut random_stream(method.seed, 0))?;
    let file = Checkpoint::claim_beside(&destination.weights)?;
    let ([mut training, mut held_out], counts, checksum) = read(method, files)?;
    let checkpoint = file.map(|file| Checkpoint { file, fingerprint: method.fingerprint(checksum) });
    let judged = [training.spread(JUDGED)?, held_out.spread(JUDGED)?];

    let mut report = Report::new("net", Measure::MeanSquaredError, counts, destination);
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

/// The samples to learn from and those held out, their counts, and a checksum of all.
fn read(method: &Method, files: &[PathBuf]) -> Result<([Store; 2], DataCounts, u32)> {
    let mut stores = [Store::new()?, Store::new()?];
    let (mut counts, mut hasher) = (DataCounts::default(), crc32fast::Hasher::new());
    let (mut last_game, mut is_held_out) = (None, false);
    for path in output::progress(files.len() as u64, "reading").wrap_iter(files.iter()) {
        counts.skipped += labelled::read(path, method.foresight, |labelled| {
            // A game's lines stand together, so a game is counted where its first line is met.
            if last_game.replace(labelled.game) != Some(labelled.game) {
                is_held_out = random_stream(method.seed, labelled.game).random_bool(method.hold_out);
                counts.games.add(is_held_out);
            }
            counts.positions.add(is_held_out);
            let packed = sample::pack(&labelled);
            hasher.update(&packed);
            stores[usize::from(is_held_out)].add(&packed)
        })?;
    }
    ensure!(
        stores.iter().all(|store| store.samples > 0),
        "the data set is too small for this --hold-out: it needs a game to learn from and one to hold out"
    );
    Ok((stores, counts, hasher.finalize()))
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
