//! The few SIMD operations that the specialists' neural networks need, implemented twice: with AVX2
//! instructions, and in portable Rust. Both give the same results, and all sums wrap on overflow.

use std::array::from_fn;

/// How many 16-bit numbers fit in a vector of 256 bits.
pub(crate) const I16_LANES: usize = 16;
/// How many 32-bit numbers fit in a vector of 256 bits.
pub(crate) const I32_LANES: usize = I16_LANES / 2;

/// A set of SIMD instructions. The methods take `self` because holding a value of the type proves
/// that the processor has those instructions.
pub(crate) trait Vectors: Copy {
    /// A vector of [`I16_LANES`] 16-bit numbers.
    type I16s: Copy;
    /// A vector of [`I32_LANES`] 32-bit numbers.
    type I32s: Copy;

    fn load(self, values: &[i16; I16_LANES]) -> Self::I16s;
    fn store(self, values: Self::I16s) -> [i16; I16_LANES];
    fn load_i32s(self, sums: &[i32; I32_LANES]) -> Self::I32s;
    fn store_i32s(self, sums: Self::I32s) -> [i32; I32_LANES];
    /// Fills a vector with copies of `pair`.
    fn repeat(self, pair: &[i16; 2]) -> Self::I16s;
    fn add(self, a: Self::I16s, b: Self::I16s) -> Self::I16s;
    fn subtract(self, a: Self::I16s, b: Self::I16s) -> Self::I16s;
    /// Clamps each number to the range from 0 to `max`.
    fn clip(self, values: Self::I16s, max: i16) -> Self::I16s;
    /// Adds `a[2i] * b[2i] + a[2i + 1] * b[2i + 1]` to `sums[i]`, for each `i`.
    fn add_products(self, sums: Self::I32s, a: Self::I16s, b: Self::I16s) -> Self::I32s;
}

/// The implementation for any processor. Its loops have a fixed length and no branch, so the
/// compiler vectorises them with what the target always has: NEON on 64-bit ARM, SSE2 on x86-64.
#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Vectors for Portable {
    type I16s = [i16; I16_LANES];
    type I32s = [i32; I32_LANES];

    #[inline(always)]
    fn load(self, values: &[i16; I16_LANES]) -> Self::I16s {
        *values
    }

    #[inline(always)]
    fn store(self, values: Self::I16s) -> [i16; I16_LANES] {
        values
    }

    #[inline(always)]
    fn load_i32s(self, sums: &[i32; I32_LANES]) -> Self::I32s {
        *sums
    }

    #[inline(always)]
    fn store_i32s(self, sums: Self::I32s) -> [i32; I32_LANES] {
        sums
    }

    #[inline(always)]
    fn repeat(self, pair: &[i16; 2]) -> Self::I16s {
        from_fn(|lane| pair[lane % 2])
    }

    #[inline(always)]
    fn add(self, a: Self::I16s, b: Self::I16s) -> Self::I16s {
        from_fn(|lane| a[lane].wrapping_add(b[lane]))
    }

    #[inline(always)]
    fn subtract(self, a: Self::I16s, b: Self::I16s) -> Self::I16s {
        from_fn(|lane| a[lane].wrapping_sub(b[lane]))
    }

    #[inline(always)]
    fn clip(self, values: Self::I16s, max: i16) -> Self::I16s {
        from_fn(|lane| values[lane].min(max).max(0))
    }

    #[inline(always)]
    fn add_products(self, sums: Self::I32s, a: Self::I16s, b: Self::I16s) -> Self::I32s {
        let product = |lane: usize| i32::from(a[lane]) * i32::from(b[lane]);
        from_fn(|lane| {
            sums[lane].wrapping_add(product(2 * lane).wrapping_add(product(2 * lane + 1)))
        })
    }
}

/// The AVX2 implementation is written with intrinsics because the compiler, when it vectorises
/// [`Portable`] for AVX2, uses only half of each register for the products.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code, reason = "a trait's method can't ask for a processor feature")]
mod avx2 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{I16_LANES, I32_LANES, Vectors};
    use crate::bot::search::hardware::Avx2;

    // SAFETY: an `Avx2` proves that the processor has these instructions, none of which touches
    // memory. The casts are between plain integers of the same total size.
    impl Vectors for Avx2 {
        type I16s = __m256i;
        type I32s = __m256i;

        #[inline(always)]
        fn load(self, values: &[i16; I16_LANES]) -> __m256i {
            unsafe { transmute(*values) }
        }

        #[inline(always)]
        fn store(self, values: __m256i) -> [i16; I16_LANES] {
            unsafe { transmute(values) }
        }

        #[inline(always)]
        fn load_i32s(self, sums: &[i32; I32_LANES]) -> __m256i {
            unsafe { transmute(*sums) }
        }

        #[inline(always)]
        fn store_i32s(self, sums: __m256i) -> [i32; I32_LANES] {
            unsafe { transmute(sums) }
        }

        #[inline(always)]
        fn repeat(self, pair: &[i16; 2]) -> __m256i {
            unsafe { _mm256_set1_epi32(transmute::<[i16; 2], i32>(*pair)) }
        }

        #[inline(always)]
        fn add(self, a: __m256i, b: __m256i) -> __m256i {
            unsafe { _mm256_add_epi16(a, b) }
        }

        #[inline(always)]
        fn subtract(self, a: __m256i, b: __m256i) -> __m256i {
            unsafe { _mm256_sub_epi16(a, b) }
        }

        #[inline(always)]
        fn clip(self, values: __m256i, max: i16) -> __m256i {
            unsafe {
                let low_enough = _mm256_min_epi16(values, _mm256_set1_epi16(max));
                _mm256_max_epi16(low_enough, _mm256_setzero_si256())
            }
        }

        #[inline(always)]
        fn add_products(self, sums: __m256i, a: __m256i, b: __m256i) -> __m256i {
            unsafe { _mm256_add_epi32(sums, _mm256_madd_epi16(a, b)) }
        }
    }
}
