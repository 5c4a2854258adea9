//! A transposition table that threads share without locks. It caches what alpha-beta has found in
//! each position, under the position's hash, which is called its key.
//!
//! It uses *lockless hashing*: a slot holds an entry, and the key XORed with that entry. If two
//! threads write at once and leave words that don't belong together, the XOR gives no position's
//! key, so the torn entry is never used.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::bot::Budget;
use crate::bot::search::hardware;
use crate::bot::search::score::Bound;

/// Two words, `[check, data]`. The data is a packed entry, or 0 if the slot is empty. The check is
/// the key XORed with the data.
type Slot = [AtomicU64; 2];
const SLOTS_PER_BUCKET: usize = 4;
/// The slots in which a key may be stored. They fill one cache line.
type Bucket = [Slot; SLOTS_PER_BUCKET];
const BUCKET_WORDS: usize = 2 * SLOTS_PER_BUCKET;

/// What a search found in one position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct TableEntry {
    pub(crate) score: i16,
    /// Whether `score` is exact, or only a lower or an upper bound.
    pub(crate) bound: Bound,
    /// How deep the search was. Each game's search chooses the unit.
    pub(crate) depth: i16,
    /// The number of the best move. Each game numbers its moves in its own way.
    pub(crate) best: u16,
}

impl TableEntry {
    /// From the low end: 16 bits each for the score, the depth and the move, then 8 each for the
    /// bound and the generation.
    fn pack(self, generation: u8) -> u64 {
        u64::from(self.score as u16)
            | u64::from(self.depth as u16) << 16
            | u64::from(self.best) << 32
            | (self.bound as u64) << 48
            | u64::from(generation) << 56
    }

    fn unpack(word: u64) -> Self {
        let bound = match word >> 48 & 3 {
            0 => Bound::Exact,
            1 => Bound::AtLeast,
            _ => Bound::AtMost,
        };
        Self { score: word as i16, depth: (word >> 16) as i16, best: (word >> 32) as u16, bound }
    }
}

pub(crate) struct SharedTable {
    words: Box<[AtomicU64]>,
    /// The index in `words` of the first bucket, which starts a cache line.
    start: usize,
    buckets: usize,
    /// A number that tells the present search's entries from those of earlier searches. It is
    /// always odd, so that no packed entry is 0.
    generation: u8,
}

impl SharedTable {
    /// An empty table of about `bytes`. It has one bucket at the least.
    pub(crate) fn new(bytes: usize) -> Self {
        let buckets = (bytes / size_of::<Bucket>()).max(1);
        // One spare bucket leaves room to start on a cache line.
        let words = hardware::zeroed_words((buckets + 1) * BUCKET_WORDS);
        let start = words.as_ptr().align_offset(size_of::<Bucket>()) % BUCKET_WORDS;
        Self { words, start, buckets, generation: 1 }
    }

    /// Starts a new search. Older entries are still found, but are the first to be replaced.
    pub(crate) fn next_generation(&mut self) {
        self.generation = self.generation.wrapping_add(2);
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> &[Slot] {
        // Multiplying and keeping the high word maps the key onto the buckets without a division.
        let index = ((u128::from(key) * self.buckets as u128) >> 64) as usize;
        self.words[self.start + index * BUCKET_WORDS..][..BUCKET_WORDS].as_chunks().0
    }

    /// Starts to fetch the key's bucket from memory.
    #[inline(always)]
    pub(crate) fn prefetch(&self, key: u64) {
        hardware::prefetch(&self.bucket(key)[0]);
    }

    #[inline]
    pub(crate) fn get(&self, key: u64) -> Option<TableEntry> {
        self.bucket(key).iter().find_map(|[check, data]| {
            let word = data.load(Relaxed);
            (check.load(Relaxed) ^ word == key && word != 0).then(|| TableEntry::unpack(word))
        })
    }

    /// Stores `entry` in the slot that already has this key, or else in an empty slot. Failing that
    /// it replaces an entry, preferring one from an earlier search, and then the shallowest.
    #[inline]
    pub(crate) fn put(&self, key: u64, entry: TableEntry) {
        // The slot with the lowest priority is overwritten.
        let keep_priority = |[check, data]: &&Slot| match data.load(Relaxed) {
            word if check.load(Relaxed) ^ word == key => i32::MIN,
            0 => i32::MIN + 1,
            word => {
                let is_recent = (word >> 56) as u8 == self.generation;
                i32::from(is_recent) << 16 | i32::from(TableEntry::unpack(word).depth.max(0))
            }
        };
        let slots = self.bucket(key).iter();
        let [check, data] = slots.min_by_key(keep_priority).expect("a bucket has slots");
        let word = entry.pack(self.generation);
        check.store(key ^ word, Relaxed);
        data.store(word, Relaxed);
    }
}

/// A table that a player keeps from move to move, sized for the time that a move may take.
pub(crate) struct PlayerTable {
    table: SharedTable,
    bytes: usize,
}

impl PlayerTable {
    const MAX_BYTES: u128 = 128 << 20;
    /// The table is sized as if a search with no time limit took this many milliseconds.
    const UNTIMED_MILLIS: u128 = 400;

    pub(crate) fn new() -> Self {
        Self { table: SharedTable::new(0), bytes: 0 }
    }

    /// Readies the table for a search in which each thread fills about `bytes_per_milli` bytes
    /// every millisecond. The table grows to what one move can fill, and no further, since more
    /// room would only collect entries from earlier moves.
    pub(crate) fn prepare(&mut self, budget: &Budget, bytes_per_milli: u32) -> &SharedTable {
        let millis = budget.time().map_or(Self::UNTIMED_MILLIS, |time| time.as_millis()).max(10);
        let bytes_filled = millis * u128::from(bytes_per_milli) * budget.threads() as u128;
        // Rounding down to a power of two keeps one table in use while the time varies a little.
        let wanted = budget.memory().min(1 << bytes_filled.min(Self::MAX_BYTES).ilog2());
        if wanted > self.bytes || self.bytes > budget.memory() {
            *self = Self { table: SharedTable::new(wanted), bytes: wanted };
        }
        self.table.next_generation();
        &self.table
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An entry that differs for each depth. Its score and its move use the top bits of their
    /// fields, so that a fault in packing shows.
    fn at_depth(depth: i16) -> TableEntry {
        TableEntry { score: -29_000 + depth, bound: Bound::AtMost, depth, best: 65_000 }
    }

    #[test]
    fn a_full_bucket_drops_an_old_entry_first_and_then_the_shallowest() {
        // The smallest table has one bucket of four slots. Each entry's key is its depth.
        let mut table = SharedTable::new(0);
        assert_eq!(table.get(0), None);
        table.put(9, at_depth(9));
        table.next_generation();
        assert_eq!(table.get(9), Some(at_depth(9)));
        for depth in [3, -1, 4, 5, 2, 4] {
            table.put(depth as u64, at_depth(depth));
        }
        assert!((-1..10).filter_map(|key| table.get(key as u64)).eq([2, 3, 4, 5].map(at_depth)));
    }

    #[test]
    fn threads_that_fight_over_a_bucket_never_read_a_torn_entry() {
        let table = SharedTable::new(0);
        let key = |depth: i16| crate::engine::mix(depth as u64);
        std::thread::scope(|scope| {
            for first in [0, 3] {
                let table = &table;
                scope.spawn(move || {
                    for depth in (0..7).cycle().skip(first).take(200_000) {
                        table.put(key(depth), at_depth(depth));
                        let other = (depth + 3) % 7;
                        assert!(table.get(key(other)).is_none_or(|found| found == at_depth(other)));
                    }
                });
            }
        });
    }

    #[test]
    fn a_players_table_shrinks_to_a_limit_on_memory() {
        let budget = Budget::unlimited().with_time(std::time::Duration::from_secs(60));
        let mut table = PlayerTable::new();
        let bytes_per_milli = 24 << 10;
        // A limit on memory, and the size that the table then has, both in bytes.
        for (limit, expected) in [(usize::MAX, 128 << 20), (3 << 20, 3 << 20), (0, 0)] {
            table.prepare(&budget.clone().with_memory(limit), bytes_per_milli);
            assert_eq!(table.bytes, expected);
        }
    }
}
