//! The few vector operations that a [network](super::network) needs: in AVX2, and a plain twin.
//!
//! The twin's loops have a fixed length and no branch, so a compiler turns them into whatever every
//! processor of its target has: NEON on a 64-bit ARM, SSE2 on an x86-64. All sums wrap.

use std::array::from_fn;

pub(crate) const WORDS: usize = 16;
pub(crate) const SUMS: usize = WORDS / 2;

pub(crate) trait Vectors: Copy {
    /// [`WORDS`] numbers of 16 bits.
    type Words: Copy;
    /// [`SUMS`] numbers of 32 bits.
    type Sums: Copy;

    fn load(self, words: &[i16; WORDS]) -> Self::Words;
    fn store(self, words: Self::Words) -> [i16; WORDS];
    fn load_sums(self, sums: &[i32; SUMS]) -> Self::Sums;
    fn store_sums(self, sums: Self::Sums) -> [i32; SUMS];
    /// The pair, over and over.
    fn repeat(self, pair: &[i16; 2]) -> Self::Words;
    fn add(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn subtract(self, a: Self::Words, b: Self::Words) -> Self::Words;
    /// Brings each number between 0 and `most`.
    fn clip(self, words: Self::Words, most: i16) -> Self::Words;
    /// Multiplies `a` by `b`, and adds each two neighbouring products to one of the sums.
    fn add_products(self, sums: Self::Sums, a: Self::Words, b: Self::Words) -> Self::Sums;
}

#[derive(Clone, Copy)]
pub(crate) struct Plain;

impl Vectors for Plain {
    type Words = [i16; WORDS];
    type Sums = [i32; SUMS];

    #[inline(always)]
    fn load(self, words: &[i16; WORDS]) -> Self::Words {
        *words
    }

    #[inline(always)]
    fn store(self, words: Self::Words) -> [i16; WORDS] {
        words
    }

    #[inline(always)]
    fn load_sums(self, sums: &[i32; SUMS]) -> Self::Sums {
        *sums
    }

    #[inline(always)]
    fn store_sums(self, sums: Self::Sums) -> [i32; SUMS] {
        sums
    }

    #[inline(always)]
    fn repeat(self, pair: &[i16; 2]) -> Self::Words {
        from_fn(|at| pair[at % 2])
    }

    #[inline(always)]
    fn add(self, a: Self::Words, b: Self::Words) -> Self::Words {
        from_fn(|at| a[at].wrapping_add(b[at]))
    }

    #[inline(always)]
    fn subtract(self, a: Self::Words, b: Self::Words) -> Self::Words {
        from_fn(|at| a[at].wrapping_sub(b[at]))
    }

    #[inline(always)]
    fn clip(self, words: Self::Words, most: i16) -> Self::Words {
        from_fn(|at| words[at].min(most).max(0))
    }

    #[inline(always)]
    fn add_products(self, sums: Self::Sums, a: Self::Words, b: Self::Words) -> Self::Sums {
        let product = |at: usize| i32::from(a[at]) * i32::from(b[at]);
        from_fn(|at| sums[at].wrapping_add(product(2 * at).wrapping_add(product(2 * at + 1))))
    }
}

/// Left to itself, the compiler uses only half of each register for products.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code, reason = "a trait's method can't ask for a processor feature")]
mod avx2 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{SUMS, Vectors, WORDS};
    use crate::bot::search::hardware::Avx2;

    // SAFETY: an `Avx2` proves that the processor has these instructions, none of which touches
    // memory. The casts are between plain integers of the same total size.
    impl Vectors for Avx2 {
        type Words = __m256i;
        type Sums = __m256i;

        #[inline(always)]
        fn load(self, words: &[i16; WORDS]) -> __m256i {
            unsafe { transmute(*words) }
        }

        #[inline(always)]
        fn store(self, words: __m256i) -> [i16; WORDS] {
            unsafe { transmute(words) }
        }

        #[inline(always)]
        fn load_sums(self, sums: &[i32; SUMS]) -> __m256i {
            unsafe { transmute(*sums) }
        }

        #[inline(always)]
        fn store_sums(self, sums: __m256i) -> [i32; SUMS] {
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
        fn clip(self, words: __m256i, most: i16) -> __m256i {
            unsafe {
                let low_enough = _mm256_min_epi16(words, _mm256_set1_epi16(most));
                _mm256_max_epi16(low_enough, _mm256_setzero_si256())
            }
        }

        #[inline(always)]
        fn add_products(self, sums: __m256i, a: __m256i, b: __m256i) -> __m256i {
            unsafe { _mm256_add_epi32(sums, _mm256_madd_epi16(a, b)) }
        }
    }
}
