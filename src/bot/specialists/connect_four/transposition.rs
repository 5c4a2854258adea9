//! The transposition table: the bounds proven so far on the scores of positions. Threads share it
//! without locks, because an entry is one atomic word.
//!
//! An entry holds the low 48 bits of a key, two bounds, and the work that they cost. The rest of
//! the key is folded into the bucket's index, so one position's entry is never taken for another's.
//!
//! Connect Four has a table of its own for two reasons. The general tables know a position only by
//! a hash, whereas this one has its exact key. And with the general table for proofs, a proof takes
//! 1.8 times as long: a node here costs little more than its look-up, so it pays to prefetch, and
//! to fit a bucket into one cache line.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::position::Score;
use crate::bot::search::hardware;

/// How many of a key's low bits an entry holds.
const STORED_BITS: u32 = 48;
/// The number of entries in a bucket.
const SLOTS: usize = 4;

/// What is known of a score: it is at least `lower` and at most `upper`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bounds {
    pub(super) lower: Score,
    pub(super) upper: Score,
}

impl Bounds {
    /// The widest bounds that fit in an entry's 6 bits. Every score lies within them.
    pub(super) const UNKNOWN: Self = Self { lower: -32, upper: 31 };

    /// Whether the score is at least `target`, if the bounds tell.
    #[inline(always)]
    pub(super) fn is_at_least(self, target: Score) -> Option<bool> {
        let is_known = self.lower >= target || self.upper < target;
        is_known.then_some(self.lower >= target)
    }

    /// The bounds, once it is known whether the score is at least `target`.
    #[inline(always)]
    pub(super) fn narrowed(self, target: Score, is_reached: bool) -> Self {
        if is_reached { Self { lower: target, ..self } } else { Self { upper: target - 1, ..self } }
    }
}

/// An entry. From the highest bit down, it has 48 bits of key, 4 of work, and 6 for each bound. A
/// bound is stored as its distance from [`Bounds::UNKNOWN`], so an empty slot of zeros claims
/// nothing.
#[derive(Clone, Copy)]
struct PackedEntry(u64);

impl PackedEntry {
    fn new(key: u64, bounds: Bounds, work: u64) -> Self {
        let (lower, upper) =
            (bounds.lower - Bounds::UNKNOWN.lower, Bounds::UNKNOWN.upper - bounds.upper);
        Self(key << 16 | work << 12 | (lower as u64) << 6 | upper as u64)
    }

    fn is_for(self, key: u64) -> bool {
        // The left shift drops the bits of the key that aren't stored, and the right shift drops
        // the entry's other fields.
        (self.0 ^ key << 16) >> 16 == 0
    }

    /// The number of binary digits, up to 15, in the count of nodes that the bounds took to prove.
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

/// The slots in which a key's entry may be. The alignment keeps a bucket within one cache line.
#[derive(Default)]
#[repr(align(32))]
struct Bucket([AtomicU64; SLOTS]);

pub(super) struct BoundsTable {
    /// The number of buckets is a power of two.
    buckets: Vec<Bucket>,
}

impl BoundsTable {
    /// The size of the smallest table that can tell keys of `key_bits` bits apart. Each bit that an
    /// entry doesn't store needs a bit of the bucket's index.
    pub(super) fn least_bytes(key_bits: u32) -> usize {
        size_of::<Bucket>() << key_bits.saturating_sub(STORED_BITS)
    }

    /// An empty table of `bytes`, which must be a power of two. Returns `None` if the system
    /// refuses the memory.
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
                // The key's high bits were XORed into the index, so XOR gets them back.
                let key = stored | ((index ^ self.index(stored)) as u64) << STORED_BITS;
                grown.put(key, entry);
            }
        }
        Some(grown)
    }

    /// The key's bucket: a hash of the bits that an entry stores, XORed with the bits that it
    /// doesn't. Keys that differ only in their high bits thus never share a bucket.
    #[inline(always)]
    fn index(&self, key: u64) -> usize {
        // Two rounds of Fibonacci hashing: the factor is 2⁶⁴ divided by the golden ratio.
        let hash = (key << 16).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let hash = (hash ^ hash >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        // Scales the hash to the number of buckets, without a division.
        let scaled = (u128::from(hash) * self.buckets.len() as u128) >> 64;
        scaled as usize ^ (key >> STORED_BITS) as usize
    }

    /// Starts to fetch the key's bucket from memory.
    #[inline(always)]
    pub(super) fn prefetch(&self, key: u64) {
        hardware::prefetch(&self.buckets[self.index(key)]);
    }

    /// The bounds for `key`, which are [`Bounds::UNKNOWN`] if it has no entry. This reads every
    /// slot without a branch, since the processor can't predict which slot matches.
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

    /// Stores `entry` over the key's old entry, or else over the one that is cheapest to prove
    /// again.
    #[inline(always)]
    fn put(&self, key: u64, entry: PackedEntry) {
        let slots = &self.buckets[self.index(key)].0;
        // A slot's rank is `worth * SLOTS + slot`. The slot that is worth least has the least rank,
        // and `rank % SLOTS` gives that slot back.
        let rank = |slot: usize| {
            let old = PackedEntry(slots[slot].load(Relaxed));
            let worth = if old.is_for(key) { 0 } else { old.work() as usize + 1 };
            worth * SLOTS + slot
        };
        slots[(0..SLOTS).map(rank).fold(usize::MAX, usize::min) % SLOTS].store(entry.0, Relaxed);
    }
}
