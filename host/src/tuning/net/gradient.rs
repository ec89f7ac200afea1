//! The loss of some samples, and its slope along every value.
//!
//! The loops run over tiles of a fixed size, which the compiler turns into vector code. No sum is reordered
//! or fused, so the result is the same with AVX2 and without.

use chipsim::evaluation::Network;

use super::model::{BIAS_ROW, Model, OUTPUT_ROW};
use super::sample::{MOST_PIECES, Packed, Sample};

const CENTIPAWNS: f32 = Network::CENTIPAWNS as f32;
/// The lead in centipawns at which the odds are e to one. Assumed.
const LOGISTIC_SCALE: f32 = 240.0;

/// What the network is asked to give.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// How much the game's result counts, beside the search's score.
    pub result_share: f32,
    /// A larger miss than this pulls no harder. Most such are tactics, which no evaluation can see.
    pub largest_miss: f32,
}

impl Target {
    #[inline(always)]
    fn of(self, sample: &Sample) -> f32 {
        let searched = sample.score.map_or(sample.result, |score| expectation(score.into()));
        searched + self.result_share * (sample.result - searched)
    }

    /// The squared miss of a score.
    pub fn loss(self, sample: &Sample, centipawns: f32) -> f64 {
        f64::from(expectation(centipawns) - self.of(sample)).powi(2)
    }
}

#[inline(always)]
fn expectation(centipawns: f32) -> f32 {
    1.0 / (1.0 + (-centipawns / LOGISTIC_SCALE).exp())
}

/// The model's score of each sample, in centipawns.
pub fn scores(model: &Model, samples: &[Packed]) -> Vec<f32> {
    let mut scores = Vec::with_capacity(samples.len());
    let note = |_: &Sample, score| {
        scores.push(score);
        None
    };
    Pass { model, samples, mirrors: false, gradient: &mut [], slope: note }.run();
    scores
}

/// Adds the slopes of the samples' losses to `gradient`. With `mirrors`, every second board swaps its wings.
pub fn add(model: &Model, samples: &[Packed], target: Target, mirrors: bool, gradient: &mut [f32]) {
    let slope = |sample: &Sample, score| {
        let expected = expectation(score);
        let miss = (expected - target.of(sample)).clamp(-target.largest_miss, target.largest_miss);
        Some(2.0 * miss * expected * (1.0 - expected) * CENTIPAWNS / LOGISTIC_SCALE)
    };
    Pass { model, samples, mirrors, gradient, slope }.run();
}

/// Goes forward through the network for each sample, and backward if `slope` gives one for its output.
struct Pass<'a, F> {
    model: &'a Model,
    samples: &'a [Packed],
    mirrors: bool,
    gradient: &'a mut [f32],
    slope: F,
}

impl<F: FnMut(&Sample, f32) -> Option<f32>> Pass<'_, F> {
    fn run(self) {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            // SAFETY: the instructions have just been found.
            return unsafe { self.run_with_avx2() };
        }
        self.run_by_width();
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn run_with_avx2(self) {
        self.run_by_width();
    }

    #[inline(always)]
    fn run_by_width(self) {
        match self.model.width.trailing_zeros() {
            ..=4 => self.run_in_tiles::<16>(),
            5 => self.run_in_tiles::<32>(),
            _ => self.run_in_tiles::<64>(),
        }
    }

    #[inline(always)]
    fn run_in_tiles<const TILE: usize>(mut self) {
        let (tiles, output_bias) = self.model.values.as_chunks::<TILE>();
        let span = self.model.width / TILE;
        let mut clipped = vec![[0.0; TILE]; 2 * span];
        for (number, packed) in self.samples.iter().enumerate() {
            let sample = Sample::unpack(packed);
            let mirror = if self.mirrors && number % 2 == 1 { 7 } else { 0 };
            let (mut rows, mut count) = ([[BIAS_ROW * span; MOST_PIECES + 1]; 2], 1);
            for (code, square) in sample.pieces() {
                rows[0][count] = (code * 64 + (square ^ mirror)) * span;
                rows[1][count] = ((code + 6) % 12 * 64 + (square ^ mirror ^ 56)) * span;
                count += 1;
            }
            let rows = [&rows[0][..count], &rows[1][..count]];
            let output = forward(tiles, rows, &mut clipped) + output_bias[0];
            if let Some(slope) = (self.slope)(&sample, output * CENTIPAWNS) {
                let (gradient, output_bias) = self.gradient.as_chunks_mut::<TILE>();
                backward(tiles, rows, &clipped, slope, gradient);
                output_bias[0] += slope;
            }
        }
    }
}

/// `rows` holds, for each side, the first tile of every row that its accumulators sum.
#[inline(always)]
fn forward<const TILE: usize>(
    tiles: &[[f32; TILE]],
    rows: [&[usize]; 2],
    clipped: &mut [[f32; TILE]],
) -> f32 {
    let (span, mut products) = (clipped.len() / 2, [0.0; 16]);
    for (side, rows) in rows.into_iter().enumerate() {
        for column in 0..span {
            let mut sums = [0.0; TILE];
            for row in rows {
                add_to(&mut sums, &tiles[row + column]);
            }
            let (clipped, weights) =
                (&mut clipped[side * span + column], &tiles[(OUTPUT_ROW + side) * span + column]);
            for lane in 0..TILE {
                clipped[lane] = sums[lane].clamp(0.0, 1.0);
                sums[lane] = clipped[lane] * clipped[lane] * weights[lane];
            }
            for part in sums.as_chunks().0 {
                add_to(&mut products, part);
            }
        }
    }
    products.iter().sum()
}

#[inline(always)]
fn backward<const TILE: usize>(
    tiles: &[[f32; TILE]],
    rows: [&[usize]; 2],
    clipped: &[[f32; TILE]],
    slope: f32,
    gradient: &mut [[f32; TILE]],
) {
    let span = clipped.len() / 2;
    for (side, rows) in rows.into_iter().enumerate() {
        for column in 0..span {
            let (clipped, output) = (&clipped[side * span + column], (OUTPUT_ROW + side) * span + column);
            let (mut to_weights, mut to_sums) = ([0.0; TILE], [0.0; TILE]);
            for lane in 0..TILE {
                to_weights[lane] = slope * clipped[lane] * clipped[lane];
                let unsaturated = if clipped[lane] < 1.0 { clipped[lane] } else { 0.0 };
                to_sums[lane] = 2.0 * slope * unsaturated * tiles[output][lane];
            }
            add_to(&mut gradient[output], &to_weights);
            for row in rows {
                add_to(&mut gradient[row + column], &to_sums);
            }
        }
    }
}

#[inline(always)]
fn add_to<const TILE: usize>(sums: &mut [f32; TILE], values: &[f32; TILE]) {
    for lane in 0..TILE {
        sums[lane] += values[lane];
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_chacha::ChaCha8Rng;

    use super::super::sample::pack;
    use super::*;
    use crate::formats::fen;
    use crate::tuning::data::labelled::Labelled;

    #[test]
    fn misses_beyond_the_largest_pull_alike() {
        let model = Model::new(16, None, &mut ChaCha8Rng::seed_from_u64(1)).unwrap();
        let [small, large, huge] = [10, 300, 900].map(|lead| {
            let mut labelled = Labelled { position: Default::default(), result: 1.0, score: None, game: 0 };
            labelled.score = Some(scores(&model, &[pack(&labelled)])[0] as i32 + lead);
            let (target, mut gradient) =
                (Target { result_share: 0.0, largest_miss: 0.05 }, vec![0.0; model.values.len()]);
            add(&model, &[pack(&labelled)], target, false, &mut gradient);
            gradient[gradient.len() - 1]
        });
        assert!(large < small && small < 0.0 && large == huge, "{small} {large} {huge}");
    }

    #[test]
    fn each_slope_is_that_of_the_loss() {
        let position = fen::parse("r3k3/1p6/8/8/3N4/8/6PP/6K1 b - -").unwrap();
        let samples = [pack(&Labelled { position, result: 1.0, score: Some(-300), game: 0 })];
        let target = Target { result_share: 0.25, largest_miss: 1.0 };
        for width in [16, 32, 48, 64] {
            let mut model = Model::new(width, None, &mut ChaCha8Rng::seed_from_u64(1)).unwrap();
            let mut gradient = vec![0.0; model.values.len()];
            add(&model, &samples, target, false, &mut gradient);
            let sloped: Vec<usize> = (0..gradient.len()).filter(|&index| gradient[index] != 0.0).collect();
            assert!(sloped.len() > 15 * width && sloped.len() <= 17 * width + 1);
            for index in sloped {
                let value = model.values[index];
                let [below, above, _] = [-0.01, 0.01, 0.0].map(|step| {
                    model.values[index] = value + step;
                    target.loss(&Sample::unpack(&samples[0]), scores(&model, &samples)[0]) as f32
                });
                assert!(
                    ((above - below) / 0.02 - gradient[index]).abs() < 2e-4,
                    "value {index} of width {width}"
                );
            }
        }
    }
}
