//! The transposition table: what a search has learnt of positions that it may reach again.
//!
//! It grows with its use, up to a cap on memory. It is split into shards that grow one at a time,
//! so growing never makes a long pause, and needs little spare memory.

const SHARDS: usize = 256;
/// A key selects a bucket, and may be stored in any slot of it.
const SLOTS_PER_BUCKET: usize = 4;

/// What one kind of search stores about a position.
pub(crate) trait TableEntry: Copy + Default {
    /// How much work it would take to compute the entry again. A full bucket drops its cheapest
    /// entry.
    fn cost(&self) -> u32;
}

#[derive(Clone, Copy, Default)]
struct Slot<E> {
    /// The position's key, with its low byte replaced by the table's *generation*, which is the
    /// number of the search that stored the entry. An empty slot has the tag 0.
    tag: u64,
    entry: E,
}

impl<E> Slot<E> {
    /// Whether this slot holds `key`. The comparison ignores the low byte of both, except that it
    /// needs the tag's lowest bit to be 1. Every generation is odd, so only an empty slot fails
    /// that test.
    fn is_for(&self, key: u64) -> bool {
        self.tag | 0xfe == key | 0xff
    }
}

#[derive(Clone, Default)]
struct Shard<E> {
    buckets: Vec<[Slot<E>; SLOTS_PER_BUCKET]>,
    /// The number of slots in use.
    filled: usize,
}

/// A map from the 64-bit hashes of positions to entries. It may forget any entry.
pub(crate) struct TranspositionTable<E> {
    shards: Vec<Shard<E>>,
    most_buckets_per_shard: usize,
    /// Tells the entries of the current search from older ones. It is always odd, so no tag is 0.
    generation: u8,
}

impl<E: TableEntry> TranspositionTable<E> {
    /// An empty table that will grow to at most `bytes`. If that is too little for one bucket in
    /// each shard, it stores nothing.
    pub(crate) fn new(bytes: usize) -> Self {
        // One shard's worth of memory is held back, for the old copy of a shard that is growing.
        let bytes_per_shard = (bytes / (SHARDS + 1)).saturating_sub(size_of::<Shard<E>>());
        let most_buckets_per_shard = bytes_per_shard / size_of::<[Slot<E>; SLOTS_PER_BUCKET]>();
        let shards = vec![Shard::default(); if most_buckets_per_shard == 0 { 0 } else { SHARDS }];
        Self { shards, most_buckets_per_shard, generation: 1 }
    }

    /// Starts a new search. The entries so far are still found, but are the first to be dropped.
    pub(crate) fn next_generation(&mut self) {
        self.generation = self.generation.wrapping_add(2);
    }

    pub(crate) fn get(&self, key: u64) -> Option<E> {
        let shard = self.shards.get(shard_of(key))?;
        let bucket = shard.buckets.get(shard.bucket_of(key))?;
        bucket.iter().find(|slot| slot.is_for(key)).map(|slot| slot.entry)
    }

    pub(crate) fn put(&mut self, key: u64, entry: E) {
        let Some(shard) = self.shards.get_mut(shard_of(key)) else { return };
        let buckets = shard.buckets.len();
        // A shard doubles when it is half full.
        if 2 * shard.filled >= buckets * SLOTS_PER_BUCKET && buckets < self.most_buckets_per_shard {
            shard.grow_to((2 * buckets).max(2).min(self.most_buckets_per_shard));
        }
        shard.put(Slot { tag: key & !0xff | u64::from(self.generation), entry });
    }
}

fn shard_of(key: u64) -> usize {
    (key >> 1) as usize % SHARDS
}

impl<E: TableEntry> Shard<E> {
    /// Maps the key's high 32 bits evenly onto the buckets, by a multiplication and not a division.
    fn bucket_of(&self, key: u64) -> usize {
        (((key >> 32) * self.buckets.len() as u64) >> 32) as usize
    }

    /// Stores `new` in the slot that already has its key, or in an empty one. In a full bucket it
    /// replaces the cheapest entry of an older generation, or failing that the cheapest of all.
    fn put(&mut self, new: Slot<E>) {
        let index = self.bucket_of(new.tag);
        let bucket = &mut self.buckets[index];
        // A bucket fills from the front, so the key's own slot comes before any empty one.
        let own_or_empty = bucket.iter().position(|slot| slot.tag == 0 || slot.is_for(new.tag));
        let worth_keeping = |&place: &usize| {
            let is_same_generation = bucket[place].tag as u8 == new.tag as u8;
            (is_same_generation, bucket[place].entry.cost())
        };
        let place = own_or_empty
            .or_else(|| (0..SLOTS_PER_BUCKET).min_by_key(worth_keeping))
            .expect("a bucket has slots");
        self.filled += usize::from(bucket[place].tag == 0);
        bucket[place] = new;
    }

    fn grow_to(&mut self, buckets: usize) {
        let larger = Self { buckets: vec![Default::default(); buckets], filled: 0 };
        let old = std::mem::replace(self, larger).buckets;
        old.into_iter().flatten().filter(|slot| slot.tag != 0).for_each(|slot| self.put(slot));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl TableEntry for u32 {
        fn cost(&self) -> u32 {
            *self
        }
    }

    #[test]
    fn a_full_bucket_drops_an_old_entry_first_and_then_the_cheapest() {
        // Each entry is its own cost. The keys differ only in middle bits, so they share a bucket.
        let (mut table, key) = (TranspositionTable::new(1 << 20), |cost| u64::from(cost) << 16);
        assert_eq!(table.get(key(0)), None);
        table.put(key(9), 9);
        table.next_generation();
        assert_eq!(table.get(key(9)), Some(9));
        [3, 0, 4, 5, 2].into_iter().for_each(|cost: u32| table.put(key(cost), cost));
        assert!((0..10).filter_map(|cost| table.get(key(cost))).eq([2, 3, 4, 5]));
    }
}
