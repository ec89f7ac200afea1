//! The loss of some samples, and its slope along every value.

use anyhow::{Context, Result};
use chipsim::evaluation::Network;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::model::Model;
use super::sample::{Inputs, Packed, Sample};
use super::slab::{self, Slab};
use crate::data::scores::{LOGISTIC_SCALE, expectation};

/// The samples that go through the slabs together. A larger batch takes no more memory.
const AT_ONCE: usize = 8192;
const CENTIPAWNS: f32 = Network::CENTIPAWNS as f32;

/// What the network is asked to give.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// How much the game's result counts, beside the search's score.
    pub result_share: f32,
    /// A larger miss than this pulls no harder. Most such are tactics, which no evaluation can see.
    pub largest_miss: f32,
}

impl Target {
    fn of(self, sample: &Sample) -> f32 {
        let searched = sample.score.map_or(sample.result, |score| expectation(score.into()));
        searched + self.result_share * (sample.result - searched)
    }

    /// The squared miss of a score.
    pub fn loss(self, sample: &Sample, centipawns: f32) -> f64 {
        f64::from(expectation(centipawns) - self.of(sample)).powi(2)
    }

    /// The slope of the loss along the network's output.
    fn slope(self, sample: &Sample, centipawns: f32) -> f32 {
        let expected = expectation(centipawns);
        let miss = (expected - self.of(sample)).clamp(-self.largest_miss, self.largest_miss);
        2.0 * miss * expected * (1.0 - expected) * CENTIPAWNS / LOGISTIC_SCALE
    }
}

/// Takes samples through a model, forward and back. Threads share out the slabs, so no sum depends on them.
pub struct Passes {
    pool: ThreadPool,
    slabs: Vec<Slab>,
    inputs: Vec<Inputs>,
    gradient: Vec<f32>,
}

impl Passes {
    pub fn new(model: &Model, threads: usize) -> Result<Passes> {
        let slabs: Vec<_> = (0..model.width.div_ceil(slab::NEURONS)).map(|_| Slab::default()).collect();
        let pool = ThreadPoolBuilder::new().num_threads(threads.min(slabs.len())).build();
        let (pool, gradient) = (pool.context("cannot start a thread")?, vec![0.0; model.values.len()]);
        Ok(Passes { pool, slabs, inputs: Vec::new(), gradient })
    }

    /// The model's score of each sample, in centipawns.
    pub fn scores(&mut self, model: &Model, samples: &[Packed]) -> Vec<f32> {
        self.take_up(model);
        samples.chunks(AT_ONCE).flat_map(|samples| self.forward(model, samples, false)).collect()
    }

    /// The mean slope of the samples' losses. With `mirrors`, every second board swaps its wings.
    pub fn gradient(&mut self, model: &Model, batch: &[Packed], target: Target, mirrors: bool) -> &[f32] {
        self.take_up(model);
        let mut along_output_bias = 0.0;
        for samples in batch.chunks(AT_ONCE) {
            let slope = |(packed, score)| target.slope(&Sample::unpack(packed), score) / batch.len() as f32;
            let slopes: Vec<_> =
                samples.iter().zip(self.forward(model, samples, mirrors)).map(slope).collect();
            along_output_bias += slopes.iter().sum::<f32>();
            self.pool
                .install(|| self.slabs.par_iter_mut().for_each(|slab| slab.backward(&self.inputs, &slopes)));
        }
        self.slabs.iter().for_each(|slab| slab.hand_in(&mut self.gradient, model.width));
        self.gradient[model.values.len() - 1] = along_output_bias;
        &self.gradient
    }

    fn take_up(&mut self, model: &Model) {
        self.slabs.iter_mut().enumerate().for_each(|(number, slab)| slab.take_up(model, number));
    }

    fn forward(&mut self, model: &Model, samples: &[Packed], mirrors: bool) -> Vec<f32> {
        self.pool.install(|| {
            let inputs = |(number, packed)| Sample::unpack(packed).inputs(mirrors && number % 2 == 1);
            samples.par_iter().enumerate().map(inputs).collect_into_vec(&mut self.inputs);
            self.slabs.par_iter_mut().for_each(|slab| slab.forward(&self.inputs));
        });
        let output_bias = model.values[model.values.len() - 1];
        let output =
            |sample: usize| self.slabs.iter().fold(output_bias, |sum, slab| sum + slab.outputs[sample]);
        (0..samples.len()).map(|sample| output(sample) * CENTIPAWNS).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::super::sample::pack;
    use super::*;
    use crate::data::labelled::Labelled;
    use plywire_io::formats::fen;

    fn model(width: usize) -> Model {
        Model::new(width, None, &mut crate::data::random_stream(1, 0)).unwrap()
    }

    /// A position that White won, with the mover's score.
    fn sample(score: Option<i32>) -> Packed {
        let position = fen::parse("r3k3/1p6/8/8/3N4/8/6PP/6K1 b - -").unwrap();
        pack(&Labelled { position, result: 1.0, score, game: 0 })
    }

    fn score(model: &Model, sample: Packed) -> f32 {
        Passes::new(model, 1).unwrap().scores(model, &[sample])[0]
    }

    fn gradient(model: &Model, batch: &[Packed], target: Target) -> Vec<f32> {
        Passes::new(model, 2).unwrap().gradient(model, batch, target, false).to_vec()
    }

    #[test]
    fn misses_beyond_the_largest_pull_alike() {
        let (model, target) = (model(16), Target { result_share: 0.0, largest_miss: 0.05 });
        let own = score(&model, sample(None)) as i32;
        let [small, large, huge] =
            [10, 300, 900].map(|lead| gradient(&model, &[sample(Some(own + lead))], target).pop().unwrap());
        assert!(large < small && small < 0.0 && large == huge, "{small} {large} {huge}");
    }

    #[test]
    fn a_batch_that_is_taken_in_parts_has_the_mean_of_its_gradients() {
        let (model, target) = (model(16), Target { result_share: 0.0, largest_miss: 1.0 });
        let [one, many] =
            [1, AT_ONCE + AT_ONCE / 2].map(|size| gradient(&model, &vec![sample(None); size], target));
        assert!(one.iter().any(|&slope| slope != 0.0));
        assert!(one.iter().zip(many).all(|(one, many)| (one - many).abs() <= one.abs() / 500.0));
    }

    #[test]
    fn each_slope_is_that_of_the_loss() {
        let (sample, target) = (sample(Some(-300)), Target { result_share: 0.25, largest_miss: 1.0 });
        for width in [16, 48] {
            let mut model = model(width);
            let gradient = gradient(&model, &[sample], target);
            let sloped: Vec<usize> = (0..gradient.len()).filter(|&index| gradient[index] != 0.0).collect();
            assert!(sloped.len() > 15 * width && sloped.len() <= 17 * width + 1);
            for index in sloped {
                let value = model.values[index];
                let [below, above, _] = [-0.01, 0.01, 0.0].map(|step| {
                    model.values[index] = value + step;
                    target.loss(&Sample::unpack(&sample), score(&model, sample)) as f32
                });
                let slope = (above - below) / 0.02;
                assert!((slope - gradient[index]).abs() < 2e-4, "value {index} of width {width}");
            }
        }
    }
}
