//! The network's sums, one value at a time. They wrap, so that their order never matters.

#[cfg(target_arch = "x86_64")]
pub(crate) mod avx2;

pub(crate) const LANES: usize = 16;
/// Where an accumulator is clipped.
pub(crate) const ACTIVE: i16 = 255;

/// The values of some neighbouring neurons: one vector register's worth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(32))]
pub(crate) struct Block(pub [i16; LANES]);

pub(crate) trait Arithmetic {
    fn add(one: Block, other: Block) -> Block;

    fn subtract(one: Block, other: Block) -> Block;

    /// For each side's accumulators and output weights: the sum of each weight times its clipped square.
    fn weigh(sides: [(&[Block], &[Block]); 2]) -> i32;
}

pub(crate) struct ScalarArithmetic;

impl Arithmetic for ScalarArithmetic {
    fn add(one: Block, other: Block) -> Block {
        Block(std::array::from_fn(|lane| one.0[lane].wrapping_add(other.0[lane])))
    }

    fn subtract(one: Block, other: Block) -> Block {
        Block(std::array::from_fn(|lane| one.0[lane].wrapping_sub(other.0[lane])))
    }

    fn weigh(sides: [(&[Block], &[Block]); 2]) -> i32 {
        let mut sum = 0i32;
        for (accumulators, weights) in sides {
            for (accumulators, weights) in accumulators.iter().zip(weights) {
                for (&accumulator, &weight) in accumulators.0.iter().zip(&weights.0) {
                    let clipped = i32::from(accumulator.clamp(0, ACTIVE));
                    sum = sum.wrapping_add(clipped * clipped * i32::from(weight));
                }
            }
        }
        sum
    }
}
