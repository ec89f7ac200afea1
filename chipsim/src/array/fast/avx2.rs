//! The fast model for processors with AVX2, BMI2 and POPCNT. It is chosen at run time, so that one binary
//! runs on every x86-64.

use std::arch::x86_64::{
    __m256i, _mm_cvtsi128_si64, _mm_or_si128, _mm_unpackhi_epi64, _mm256_add_epi64, _mm256_and_si256,
    _mm256_castsi256_si128, _mm256_extracti128_si256, _mm256_or_si256, _mm256_set_epi64x, _mm256_set1_epi64x,
    _mm256_sllv_epi64, _mm256_srlv_epi64,
};
use std::sync::LazyLock;

use super::{Fast, Instructions};
use crate::evaluation::VectorArithmetic;
use crate::square::{FILE_A, FILE_H};

/// Must be named only where [`is_available`] holds, as `with_array!` does.
pub(crate) type Avx2 = Fast<Vector>;
pub(crate) struct Vector;

#[inline]
pub(crate) fn is_available() -> bool {
    static AVAILABLE: LazyLock<bool> = LazyLock::new(|| {
        is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt")
    });
    *AVAILABLE
}

impl Instructions for Vector {
    type Arithmetic = VectorArithmetic;

    #[inline(always)]
    fn slide(diagonal: u64, straight: u64, occupied: u64) -> u64 {
        // SAFETY: this type is used only after `is_available` has found the instructions.
        unsafe { flood(diagonal, straight, occupied) }
    }

    #[inline(always)]
    fn call<T>(work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        #[inline(never)]
        fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: as above.
        unsafe { enabled(work) }
    }
}

/// Floods four directions up the board and four down, doubling the distance in each of three rounds.
#[target_feature(enable = "avx2")]
#[inline]
fn flood(diagonal: u64, straight: u64, occupied: u64) -> u64 {
    let lanes = |[a, b, c, d]: [u64; 4]| _mm256_set_epi64x(a as i64, b as i64, c as i64, d as i64);
    let sliders = lanes([straight, straight, diagonal, diagonal]);
    let steps = lanes([1, 8, 7, 9]);
    let empty = _mm256_set1_epi64x(!occupied as i64);
    macro_rules! flood {
        ($shift:ident, $no_wrap:expr) => {{
            let on_board: __m256i = lanes($no_wrap);
            let (mut front, mut open, mut distance) = (sliders, _mm256_and_si256(empty, on_board), steps);
            for _ in 0..3 {
                front = _mm256_or_si256(front, _mm256_and_si256(open, $shift(front, distance)));
                open = _mm256_and_si256(open, $shift(open, distance));
                distance = _mm256_add_epi64(distance, distance);
            }
            _mm256_and_si256(on_board, $shift(front, steps))
        }};
    }
    let up = flood!(_mm256_sllv_epi64, [!FILE_A, u64::MAX, !FILE_H, !FILE_A]);
    let down = flood!(_mm256_srlv_epi64, [!FILE_H, u64::MAX, !FILE_A, !FILE_H]);
    let four = _mm256_or_si256(up, down);
    let two = _mm_or_si128(_mm256_castsi256_si128(four), _mm256_extracti128_si256::<1>(four));
    _mm_cvtsi128_si64(_mm_or_si128(two, _mm_unpackhi_epi64(two, two))) as u64
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::array::fast::Scalar;

    proptest! {
        #[test]
        fn the_flood_equals_its_scalar_twin(planes: [u64; 6]) {
            let occupied = planes[0] & planes[1];
            let (diagonal, straight) = (occupied & planes[2] & planes[3], occupied & planes[4] & planes[5]);
            if is_available() {
                prop_assert_eq!(Vector::slide(diagonal, straight, occupied), Scalar::slide(diagonal, straight, occupied));
            }
        }
    }
}
