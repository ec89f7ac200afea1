//! Some neighbouring neurons, which a whole batch goes through before the next ones are touched. Their weights lie
//! together and stay in the processor's cache, however wide the network is.
//!
//! The compiler turns the loops over a tile into vector code. No sum is reordered or fused, so the result is the
//! same with AVX2 and without.

use chipsim::with_best_instructions;

use super::model::{BIAS_ROW, Model, OUTPUT_ROW};
use super::sample::Inputs;

/// The neurons of a slab. The last one is filled up with neurons of zeros.
pub const NEURONS: usize = 32;
const ROWS: usize = OUTPUT_ROW + 2;
/// The floats in a vector register.
const LANES: usize = 8;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Tile([f32; NEURONS]);

impl Tile {
    #[inline(always)]
    fn add(&mut self, other: &Tile) {
        for neuron in 0..NEURONS {
            self.0[neuron] += other.0[neuron];
        }
    }
}

#[derive(Default)]
pub struct Slab {
    first_neuron: usize,
    weights: Vec<Tile>,
    gradient: Vec<Tile>,
    /// For each sample, both sides' clipped accumulators.
    clipped: Vec<[Tile; 2]>,
    /// For each sample, what these neurons add to the output.
    pub outputs: Vec<f32>,
}

impl Slab {
    /// Copies the weights of the model's slab of this number, and starts a gradient from zero.
    pub fn take_up(&mut self, model: &Model, number: usize) {
        self.first_neuron = number * NEURONS;
        for tiles in [&mut self.weights, &mut self.gradient] {
            tiles.clear();
            tiles.resize(ROWS, Tile::default());
        }
        for (tile, row) in self.weights.iter_mut().zip(model.values.chunks_exact(model.width)) {
            tile.0.iter_mut().zip(&row[self.first_neuron..]).for_each(|(copy, value)| *copy = *value);
        }
    }

    /// Writes its part of a gradient that is laid out as the model is.
    pub fn hand_in(&self, gradient: &mut [f32], width: usize) {
        for (tile, row) in self.gradient.iter().zip(gradient.chunks_exact_mut(width)) {
            row[self.first_neuron..].iter_mut().zip(&tile.0).for_each(|(copy, slope)| *copy = *slope);
        }
    }

    pub fn forward(&mut self, samples: &[Inputs]) {
        self.clipped.resize(samples.len(), Default::default());
        self.outputs.resize(samples.len(), 0.0);
        let (weights, results) = (&self.weights[..ROWS], self.clipped.iter_mut().zip(&mut self.outputs));
        with_best_instructions(
            #[inline(always)]
            || {
                for (inputs, (clipped, output)) in samples.iter().zip(results) {
                    *output = forward(weights, inputs, clipped);
                }
            },
        );
    }

    /// Adds to the gradient, given the slope of the loss along each output of the last [`Slab::forward`].
    pub fn backward(&mut self, samples: &[Inputs], slopes: &[f32]) {
        let (weights, gradient) = (&self.weights[..ROWS], &mut self.gradient[..ROWS]);
        let samples = samples.iter().zip(&self.clipped).zip(slopes);
        with_best_instructions(
            #[inline(always)]
            || {
                for ((inputs, clipped), &slope) in samples {
                    backward(weights, inputs, clipped, slope, gradient);
                }
            },
        );
    }
}

#[inline(always)]
fn forward(weights: &[Tile], inputs: &Inputs, clipped: &mut [Tile; 2]) -> f32 {
    let (mut mover, mut opponent) = (weights[BIAS_ROW], weights[BIAS_ROW]);
    for rows in inputs.rows() {
        mover.add(&weights[usize::from(rows[0])]);
        opponent.add(&weights[usize::from(rows[1])]);
    }
    let mut products = Tile::default();
    for (side, sums) in [mover, opponent].iter().enumerate() {
        for neuron in 0..NEURONS {
            let active = sums.0[neuron].clamp(0.0, 1.0);
            clipped[side].0[neuron] = active;
            products.0[neuron] += active * active * weights[OUTPUT_ROW + side].0[neuron];
        }
    }
    let mut lanes = [0.0; LANES];
    for part in products.0.as_chunks::<LANES>().0 {
        for lane in 0..LANES {
            lanes[lane] += part[lane];
        }
    }
    lanes.iter().sum()
}

#[inline(always)]
fn backward(weights: &[Tile], inputs: &Inputs, clipped: &[Tile; 2], slope: f32, gradient: &mut [Tile]) {
    for (side, clipped) in clipped.iter().enumerate() {
        let (mut to_weights, mut to_sums) = (Tile::default(), Tile::default());
        for neuron in 0..NEURONS {
            let active = clipped.0[neuron];
            let unsaturated = if active < 1.0 { active } else { 0.0 };
            to_weights.0[neuron] = slope * active * active;
            to_sums.0[neuron] = 2.0 * slope * unsaturated * weights[OUTPUT_ROW + side].0[neuron];
        }
        gradient[OUTPUT_ROW + side].add(&to_weights);
        gradient[BIAS_ROW].add(&to_sums);
        for rows in inputs.rows() {
            gradient[usize::from(rows[side])].add(&to_sums);
        }
    }
}
