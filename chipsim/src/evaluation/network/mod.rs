//! The network: an evaluation unit with 768 inputs, one hidden layer and one output, all in integers.
//!
//! Each side sees the board from its own end, and has an accumulator for each neuron: the bias plus a weight
//! for each piece. An accumulator is clipped to [`Network::ACTIVE`] and squared, and the output weighs the
//! mover's and then the opponent's.

mod accumulators;
mod pieces;

use std::sync::Arc;

pub(crate) use accumulators::Accumulators;
use pieces::Input;
pub(crate) use pieces::Pieces;

use crate::arithmetic::{Arithmetic, Block, LANES};
use crate::chess::Score;

const BIAS_ROW: usize = Network::INPUTS;
const OUTPUT_ROW: usize = BIAS_ROW + 1;
const ROWS: usize = OUTPUT_ROW + 2;
/// That of the network that Plywire ships.
const USUAL_SPAN: usize = 128 / LANES;

/// Why some values are no network.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NetworkError {
    /// The hidden layer cannot have this many neurons.
    #[error("a network's width must be a multiple of {LANES} from {LANES} to {widest}, not {0}", widest = Network::WIDEST)]
    Width(usize),
    /// There are too few or too many values for the width.
    #[error("a network of this width has {0} values")]
    Length(usize),
    /// An output weight is too large for the multipliers.
    #[error("an output weight lies outside ±{}", Network::HEAVIEST)]
    OutputWeight,
}

/// A network's weights. Copies share them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Network {
    /// The blocks in a row.
    span: usize,
    /// The rows, and one more block that starts with the output's bias.
    blocks: Arc<[Block]>,
}

impl Network {
    /// The inputs: the viewer's pieces and then the opponent's, by role, by square from the viewer's a1.
    pub const INPUTS: usize = 2 * 6 * 64;
    /// The most neurons.
    pub const WIDEST: usize = 1024;
    /// An accumulator at which its neuron gives 1.
    pub const ACTIVE: i16 = crate::arithmetic::ACTIVE;
    /// An output weight of 1. The output's bias is 1 at `ACTIVE` times this.
    pub const UNIT_WEIGHT: i16 = 64;
    /// The largest output weight.
    pub const HEAVIEST: i16 = 127;
    /// The score of an output of 1.
    pub const CENTIPAWNS: i32 = 400;

    /// Takes a row of `width` values for each input, one of biases, one of output weights for the mover and
    /// one for the opponent, and last the output's bias.
    ///
    /// # Errors
    /// See [`NetworkError`].
    pub fn new(width: usize, values: &[i16]) -> Result<Network, NetworkError> {
        let length = Network::length(width)?;
        if values.len() != length {
            return Err(NetworkError::Length(length));
        }
        let mut network = Network::zero(width)?;
        network.write(0, values);
        if network.values().eq(values.iter().copied()) {
            Ok(network)
        } else {
            Err(NetworkError::OutputWeight)
        }
    }

    /// How many values a network of this width has.
    ///
    /// # Errors
    /// If there is no such network.
    pub fn length(width: usize) -> Result<usize, NetworkError> {
        let exists = width.is_multiple_of(LANES) && (LANES..=Network::WIDEST).contains(&width);
        if exists { Ok(ROWS * width + 1) } else { Err(NetworkError::Width(width)) }
    }

    /// The neurons of the hidden layer.
    pub fn width(&self) -> usize {
        self.span * LANES
    }

    /// The values, as [`Network::new`] takes them.
    pub fn values(&self) -> impl Iterator<Item = i16> {
        self.blocks.iter().flat_map(|block| block.0).take(ROWS * self.width() + 1)
    }

    /// So many values from `first` on, with zeros past the end.
    pub(crate) fn values_from<const N: usize>(&self, first: usize) -> [i16; N] {
        std::array::from_fn(|place| {
            self.blocks.get((first + place) / LANES).map_or(0, |block| block.0[(first + place) % LANES])
        })
    }

    /// Whether one is a copy of the other. Unlike `==` this reads no value.
    pub fn is(&self, other: &Network) -> bool {
        Arc::ptr_eq(&self.blocks, &other.blocks)
    }

    pub(crate) fn zero(width: usize) -> Result<Network, NetworkError> {
        let blocks = vec![Block::default(); Network::length(width)?.div_ceil(LANES)].into();
        Ok(Network { span: width / LANES, blocks })
    }

    /// Overwrites values from `first` on. Output weights saturate, and values past the end are ignored.
    pub(crate) fn write(&mut self, first: usize, values: &[i16]) {
        let (outputs, end) = (OUTPUT_ROW * self.width(), ROWS * self.width());
        let blocks = Arc::make_mut(&mut self.blocks);
        if first + values.len() <= outputs {
            return (first..)
                .zip(values)
                .for_each(|(index, &value)| blocks[index / LANES].0[index % LANES] = value);
        }
        for (index, &value) in (first..=end).zip(values) {
            let is_output_weight = (outputs..end).contains(&index);
            blocks[index / LANES].0[index % LANES] =
                if is_output_weight { value.clamp(-Network::HEAVIEST, Network::HEAVIEST) } else { value };
        }
    }

    /// Runs `work`, of which the compiler makes an unrolled copy for the usual width.
    #[inline(always)]
    fn with_rows<T>(&self, work: impl FnOnce(Rows) -> T) -> T {
        match self.span {
            USUAL_SPAN => work(Rows { blocks: &self.blocks[..=ROWS * USUAL_SPAN], span: USUAL_SPAN }),
            span => work(Rows { blocks: &self.blocks, span }),
        }
    }
}

/// A network's weights, to be read.
#[derive(Clone, Copy)]
struct Rows<'a> {
    blocks: &'a [Block],
    span: usize,
}

impl<'a> Rows<'a> {
    fn row(self, row: usize) -> &'a [Block] {
        &self.blocks[row * self.span..][..self.span]
    }

    /// An input's row for White's accumulators, and its row for Black's.
    fn of(self, Input([white, black]): Input) -> [&'a [Block]; 2] {
        [self.row(white), self.row(black)]
    }

    /// The output as a score, rounded towards zero.
    #[inline(always)]
    fn score<M: Arithmetic>(self, mover: &[Block], opponent: &[Block]) -> Score {
        let active = i64::from(Network::ACTIVE);
        let weighed = M::weigh([(mover, self.row(OUTPUT_ROW)), (opponent, self.row(OUTPUT_ROW + 1))]);
        let output = i64::from(weighed) + active * i64::from(self.blocks[ROWS * self.span].0[0]);
        let one = active * active * i64::from(Network::UNIT_WEIGHT);
        let limit = Score::EVALUATION_LIMIT.0;
        Score(((output * i64::from(Network::CENTIPAWNS) / one) as i32).clamp(-limit, limit))
    }
}
