//! Steps down the loss: Adam with weight decay, on gradients that threads find together.

use anyhow::{Context, Result};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::gradient::{self, Target};
use super::model::{LIMIT, Model};
use super::sample::Packed;

/// A batch is always cut into this many parts, so that its sum does not depend on the threads.
const PARTS: usize = 8;
const MOMENTUM_KEPT: f32 = 0.9;
const SQUARES_KEPT: f32 = 0.999;
const LEAST_SPREAD: f32 = 1e-8;
const DECAY: f32 = 0.01;

/// All that the next step depends on.
#[derive(Clone, Debug, PartialEq)]
pub struct Descent {
    pub model: Model,
    /// Moving means of the gradient and of its square.
    pub momentum: Vec<f32>,
    pub squares: Vec<f32>,
    pub steps: u32,
}

impl Descent {
    pub fn new(model: Model) -> Descent {
        let zeros = vec![0.0; model.values.len()];
        Descent { model, momentum: zeros.clone(), squares: zeros, steps: 0 }
    }

    pub fn step(&mut self, gradient: &[f32], rate: f32) {
        self.steps += 1;
        // Both means start from zero, and are scaled up to make up for it.
        let [momentum_gain, squares_gain] =
            [MOMENTUM_KEPT, SQUARES_KEPT].map(|kept| 1.0 / (1.0 - kept.powf(self.steps as f32)));
        let means = self.momentum.iter_mut().zip(&mut self.squares);
        for ((value, (momentum, square)), slope) in self.model.values.iter_mut().zip(means).zip(gradient) {
            *momentum += (1.0 - MOMENTUM_KEPT) * (slope - *momentum);
            *square += (1.0 - SQUARES_KEPT) * (slope * slope - *square);
            let direction = *momentum * momentum_gain / ((*square * squares_gain).sqrt() + LEAST_SPREAD);
            *value = (*value - rate * (direction + DECAY * *value)).clamp(-LIMIT, LIMIT);
        }
    }
}

/// Finds the mean gradient of each batch.
pub struct BatchGradient {
    target: Target,
    mirrors: bool,
    pool: ThreadPool,
    parts: [Vec<f32>; PARTS],
}

impl BatchGradient {
    pub fn new(target: Target, mirrors: bool, threads: usize) -> Result<BatchGradient> {
        let pool = ThreadPoolBuilder::new().num_threads(threads.min(PARTS)).build();
        Ok(BatchGradient {
            target,
            mirrors,
            pool: pool.context("cannot start a thread")?,
            parts: Default::default(),
        })
    }

    pub fn gradient(&mut self, model: &Model, batch: &[Packed]) -> &[f32] {
        let size = batch.len().div_ceil(PARTS);
        let work = |(number, part): (usize, &mut Vec<f32>)| {
            part.clear();
            part.resize(model.values.len(), 0.0);
            gradient::add(
                model,
                batch.chunks(size).nth(number).unwrap_or_default(),
                self.target,
                self.mirrors,
                part,
            );
        };
        self.pool.install(|| self.parts.par_iter_mut().enumerate().for_each(work));
        let [sum, others @ ..] = &mut self.parts;
        for part in others {
            sum.iter_mut().zip(part).for_each(|(sum, slope)| *sum += *slope);
        }
        let share = 1.0 / batch.len() as f32;
        sum.iter_mut().for_each(|slope| *slope *= share);
        sum
    }
}
