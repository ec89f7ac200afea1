//! Steps down the loss: Adam with weight decay.

use super::model::{LIMIT, Model};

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
