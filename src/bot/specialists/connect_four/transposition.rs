//! The bounds proven so far, in a table that threads share without locks.
//!
//! An entry is one word: the low 48 bits of a key, two bounds, and the work that they cost. The
//! rest of the key is folded into the bucket's index, so an entry is never taken for another's.
//!
//! Connect Four uses neither common table. They go by hashes, and the one for proofs makes
//! them take 1.8 times as long: a node here costs little more than its
//! look-up, so it pays to prefetch, and to fit a bucket into one cache line.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::position::Score;
use crate::bot::search::hardware;

const STORED_BITS: u32 = 48;
const WAYS: usize = 4;

/// What is known of a score: it lies between the two, inclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bounds {
    pub(super) lower: Score,
    pub(super) upper: Score,
}

impl Bounds {
    pub(super) const UNKNOWN: Self = Self { lower: -32, upper: 31 };

    /// Whether the score is at least `target`, if the bounds tell.
    #[inline(always)]
    pub(super) fn reach(self, target: Score) -> Option<bool> {
        (self.lower >= target || self.upper < target).then_some(self.lower >= target)
    }

    /// The bounds, once it is known whether the score is at least `target`.
    #[inline(always)]
    pub(super) fn narrowed(self, target: Score, is_reached: bool) -> Self {
        if is_reached { Self { lower: target, ..self } } else { Self { upper: target - 1, ..self } }
    }
}

/// From the top: 48 bits of key, 4 of work, and 6 for each bound. All zeros tell nothing.
#[derive(Clone, Copy)]
struct PackedEntry(u64);

impl PackedEntry {
    fn new(key: u64, bounds: Bounds, work: u64) -> Self {
        let (lower, upper) =
            (bounds.lower - Bounds::UNKNOWN.lower, Bounds::UNKNOWN.upper - bounds.upper);
        Self(key << 16 | work << 12 | (lower as u64) << 6 | upper as u64)
    }

    fn is_for(self, key: u64) -> bool {
        (self.0 ^ key << 16) >> 16 == 0
    }

    fn work(self) -> u64 {
        self.0 >> 12 & 15
    }

    fn bounds(self) -> Bounds {
        Bounds {
            lower: Bounds::UNKNOWN.lower + (self.0 >> 6 & 63) as Score,
            upper: Bounds::UNKNOWN.upper - (self.0 & 63) as Score,
        }
    }
}

/// Aligned, so that it lies within one cache line.
#[derive(Default)]
#[repr(align(32))]
struct Bucket([AtomicU64; WAYS]);

pub(super) struct SharedTable {
    /// A power of two in length.
    buckets: Vec<Bucket>,
}

impl SharedTable {
    /// The fewest bytes that can tell keys of `key_bits` apart.
    pub(super) fn least_bytes(key_bits: u32) -> usize {
        size_of::<Bucket>() << key_bits.saturating_sub(STORED_BITS)
    }

    /// An empty table of `bytes`, which is a power of two, unless the system refuses them.
    pub(super) fn new(bytes: usize) -> Option<Self> {
        let (mut buckets, count) = (Vec::new(), bytes / size_of::<Bucket>());
        buckets.try_reserve_exact(count).ok()?;
        hardware::prefer_huge_pages(buckets.spare_capacity_mut());
        buckets.resize_with(count, Bucket::default);
        Some(Self { buckets })
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.buckets)
    }

    /// A larger table with the same entries.
    pub(super) fn grown_to(&self, bytes: usize) -> Option<Self> {
        let grown = Self::new(bytes)?;
        for (index, bucket) in self.buckets.iter().enumerate() {
            let entries = bucket.0.iter().map(|slot| PackedEntry(slot.load(Relaxed)));
            for entry in entries.filter(|entry| entry.0 != 0) {
                let stored = entry.0 >> 16;
                let key = stored | ((index ^ self.index(stored)) as u64) << STORED_BITS;
                grown.put(key, entry);
            }
        }
        Some(grown)
    }

    #[inline(always)]
    fn index(&self, key: u64) -> usize {
        let hash = (key << 16).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let hash = (hash ^ hash >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let scaled = (u128::from(hash) * self.buckets.len() as u128) >> 64;
        scaled as usize ^ (key >> STORED_BITS) as usize
    }

    /// Starts to fetch the key's bucket from memory.
    #[inline(always)]
    pub(super) fn prefetch(&self, key: u64) {
        hardware::prefetch(&self.buckets[self.index(key)]);
    }

    #[inline(always)]
    pub(super) fn get(&self, key: u64) -> Bounds {
        let entries =
            self.buckets[self.index(key)].0.iter().map(|slot| PackedEntry(slot.load(Relaxed)));
        entries
            .fold(PackedEntry(0), |found, entry| {
                std::hint::select_unpredictable(entry.is_for(key), entry, found)
            })
            .bounds()
    }

    /// Records bounds that took `nodes` to prove.
    #[inline(always)]
    pub(super) fn set(&self, key: u64, bounds: Bounds, nodes: u64) {
        let work = u64::from((nodes | 1).ilog2() + 1).min(15);
        self.put(key, PackedEntry::new(key, bounds, work));
    }

    /// The entry replaces the key's own, or else the one that is cheapest to prove again.
    #[inline(always)]
    fn put(&self, key: u64, entry: PackedEntry) {
        let slots = &self.buckets[self.index(key)].0;
        let rank = |way: usize| {
            let old = PackedEntry(slots[way].load(Relaxed));
            let worth = if old.is_for(key) { 0 } else { old.work() as usize + 1 };
            worth * WAYS + way
        };
        slots[(0..WAYS).map(rank).fold(usize::MAX, usize::min) % WAYS].store(entry.0, Relaxed);
    }
}
