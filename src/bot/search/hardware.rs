//! Speed-ups that depend on the processor or the system: AVX2 chosen at run time, prefetching, and
//! ways to allocate large tables. None of them changes what the program computes.

use std::sync::atomic::AtomicU64;

/// A token that proves that this processor has AVX2, BMI1, BMI2 and POPCNT. Only
/// [`detect`](Self::detect) can make one.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy)]
pub(crate) struct Avx2(());

#[cfg(target_arch = "x86_64")]
impl Avx2 {
    #[inline(always)]
    pub(crate) fn detect() -> Option<Self> {
        let has_all = is_x86_feature_detected!("avx2")
            & is_x86_feature_detected!("bmi1")
            & is_x86_feature_detected!("bmi2")
            & is_x86_feature_detected!("popcnt");
        has_all.then_some(Self(()))
    }

    /// Runs `work` in a function that is compiled with these instructions enabled. Only code that
    /// is inlined into that function can use them.
    #[inline(always)]
    pub(crate) fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `self` proves that the processor has every feature that `with_avx2` enables.
        unsafe { with_avx2(work) }
    }
}

/// Compiles an expression twice, with and without AVX2, and runs the copy that suits this
/// processor.
///
/// Write it like a closure: `with_best_simd!(|vectors| ...)`, where `vectors` is the
/// matching implementation of [`Vectors`](super::vectors::Vectors). Every function that the
/// expression calls should be `#[inline(always)]`, or it won't be compiled for AVX2.
#[cfg(target_arch = "x86_64")]
macro_rules! with_best_simd {
    (|$vectors:pat_param| $work:expr) => {
        if let Some(avx2) = $crate::bot::search::hardware::Avx2::detect() {
            let $vectors = avx2;
            avx2.run(
                #[inline(always)]
                || $work,
            )
        } else {
            let $vectors = $crate::bot::search::vectors::Portable;
            $work
        }
    };
}

/// On processors other than x86-64, the expression is compiled once, with the portable vectors.
#[cfg(not(target_arch = "x86_64"))]
macro_rules! with_best_simd {
    (|$vectors:pat_param| $work:expr) => {{
        let $vectors = $crate::bot::search::vectors::Portable;
        $work
    }};
}

pub(crate) use with_best_simd;

/// Allocates `count` words that are all 0. The system supplies each page when it is first used, so
/// a search never pauses to clear a large table.
pub(crate) fn zeroed_words(count: usize) -> Box<[AtomicU64]> {
    // SAFETY: an `AtomicU64` is laid out as a `u64`, for which all zeros are a valid value.
    unsafe { Box::new_zeroed_slice(count).assume_init() }
}

/// Asks the processor to bring `value` into its cache.
#[inline(always)]
pub(crate) fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE, and a prefetch neither reads nor writes for the program.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast());
    }

    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}

/// Asks Linux to back `memory` with huge pages, so that random look-ups in a large table cause
/// fewer TLB misses. It does nothing on other systems.
pub(crate) fn prefer_huge_pages<T>(memory: &mut [T]) {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let start = memory.as_mut_ptr().cast::<u8>();
        let skipped = start.align_offset(HUGE_PAGE);
        let length = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
        if length > 0 {
            // SAFETY: the range lies within `memory`, and this advice leaves its contents alone.
            unsafe { libc::madvise(start.add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
        }
    }

    #[cfg(not(target_os = "linux"))]
    let _ = memory;
}
