//! The network's sums, sixteen values at a time.

use std::arch::x86_64::{
    __m256i, _mm_add_epi32, _mm_cvtsi128_si32, _mm_shuffle_epi32, _mm256_add_epi16, _mm256_add_epi32,
    _mm256_castsi256_si128, _mm256_extracti128_si256, _mm256_madd_epi16, _mm256_max_epi16, _mm256_min_epi16,
    _mm256_mullo_epi16, _mm256_set1_epi16, _mm256_setzero_si256, _mm256_sub_epi16,
};
use std::mem::transmute;

use super::{ACTIVE, Arithmetic, Block};

/// Must be named only where [`is_available`](crate::array::avx2::is_available) holds.
pub(crate) struct VectorArithmetic;

#[inline(always)]
fn vector(block: Block) -> __m256i {
    // SAFETY: both are 32 bytes, of which every pattern is a value.
    unsafe { transmute(block) }
}

#[inline(always)]
fn block(vector: __m256i) -> Block {
    // SAFETY: as above.
    unsafe { transmute(vector) }
}

impl Arithmetic for VectorArithmetic {
    #[inline(always)]
    fn add(one: Block, other: Block) -> Block {
        // SAFETY: this type is used only after the instructions have been found.
        block(unsafe { _mm256_add_epi16(vector(one), vector(other)) })
    }

    #[inline(always)]
    fn subtract(one: Block, other: Block) -> Block {
        // SAFETY: as above.
        block(unsafe { _mm256_sub_epi16(vector(one), vector(other)) })
    }

    #[inline(always)]
    fn weigh(sides: [(&[Block], &[Block]); 2]) -> i32 {
        // SAFETY: as above.
        unsafe { weigh(sides) }
    }
}

/// A clipped value times a weight fits 16 bits, where its square would not. So the weight goes in first.
#[target_feature(enable = "avx2")]
#[inline]
fn weigh([(mover, mover_weights), (opponent, opponent_weights)]: [(&[Block], &[Block]); 2]) -> i32 {
    let (zero, active) = (_mm256_setzero_si256(), _mm256_set1_epi16(ACTIVE));
    let products = |(&accumulators, &weights): (&Block, &Block)| {
        let clipped = _mm256_min_epi16(_mm256_max_epi16(vector(accumulators), zero), active);
        _mm256_madd_epi16(_mm256_mullo_epi16(clipped, vector(weights)), clipped)
    };
    let mut eight = zero;
    for (own, other) in mover.iter().zip(mover_weights).zip(opponent.iter().zip(opponent_weights)) {
        eight = _mm256_add_epi32(eight, _mm256_add_epi32(products(own), products(other)));
    }
    let four = _mm_add_epi32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256::<1>(eight));
    let two = _mm_add_epi32(four, _mm_shuffle_epi32::<0b1110>(four));
    _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<0b01>(two)))
}
