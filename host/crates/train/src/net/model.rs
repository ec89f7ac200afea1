//! The network in floating point, laid out as the chip's.

use anyhow::{Result, ensure};
use chipsim::evaluation::Network;
use rand::{Rng, RngExt};

pub const BIAS_ROW: usize = Network::INPUTS;
/// The mover's output weights. The opponent's follow, and then the output's bias.
pub const OUTPUT_ROW: usize = BIAS_ROW + 1;
/// No value is larger, so each fits the chip, and so does a whole board's sum.
pub const LIMIT: f32 = Network::HEAVIEST as f32 / Network::UNIT_WEIGHT as f32;
/// The size of a new neuron's weights, and its bias, which together start it inside its active range.
const FIRST_WEIGHT: f32 = 0.06;
const FIRST_BIAS: f32 = 0.25;

#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub width: usize,
    pub values: Vec<f32>,
}

impl Model {
    /// Random neurons, of which the first are replaced by those of `start`. New ones add nothing to its score.
    pub fn new(width: usize, start: Option<&Network>, random: &mut impl Rng) -> Result<Model> {
        let mut model = Model { width, values: vec![0.0; Network::length(width)?] };
        for (row, values) in model.values.chunks_exact_mut(width).enumerate() {
            match row {
                BIAS_ROW => values.fill(FIRST_BIAS),
                OUTPUT_ROW.. if start.is_some() => {}
                _ => values.fill_with(|| random.random_range(-FIRST_WEIGHT..FIRST_WEIGHT)),
            }
        }
        if let Some(start) = start {
            let narrow = start.width();
            ensure!(narrow <= width, "a network of width {narrow} cannot start one of width {width}");
            for (index, value) in start.values().enumerate() {
                let row = index / narrow;
                model.values[row * width + index % narrow] = f32::from(value) / unit(row);
            }
        }
        Ok(model)
    }

    /// The chip's network: each value rounded to its row's step.
    pub fn quantised(&self) -> Result<Network> {
        ensure!(self.values.iter().all(|value| value.is_finite()), "the training has diverged; lower --rate");
        let round = |(index, value): (usize, &f32)| (value * unit(index / self.width)).round() as i16;
        Ok(Network::new(self.width, &self.values.iter().enumerate().map(round).collect::<Vec<_>>())?)
    }
}

/// The integer that stands for 1 in a row.
fn unit(row: usize) -> f32 {
    let (active, weight) = (f32::from(Network::ACTIVE), f32::from(Network::UNIT_WEIGHT));
    match row.checked_sub(OUTPUT_ROW) {
        None => active,
        Some(0 | 1) => weight,
        Some(_) => active * weight,
    }
}
