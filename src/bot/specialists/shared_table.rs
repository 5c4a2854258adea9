//! A transposition table for alpha-beta, which threads share without locks.
//!
//! A slot is two words: an entry, and its key XORed with that entry. If two threads write at once
//! and the words don't belong together, no key matches, so a torn entry is never believed.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::bot::search::hardware;
use crate::bot::search::score::Bound;

const WAYS: usize = 4;
/// One cache line.
type Bucket = [[AtomicU64; 2]; WAYS];
const BUCKET_WORDS: usize = 2 * WAYS;

/// What a search found in one position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Finding {
    pub(crate) score: i16,
    pub(crate) bound: Bound,
    pub(crate) depth: i16,
    /// The best move, as its game numbers it.
    pub(crate) best: u16,
}

impl Finding {
    fn packed(self, generation: u8) -> u64 {
        let parts = [self.score as u16, self.depth as u16, self.best, self.bound as u16];
        parts.iter().rev().fold(0, |word, &part| word << 16 | u64::from(part))
            | u64::from(generation) << 56
    }

    fn unpacked(word: u64) -> Self {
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
    /// The first word that starts a cache line.
    start: usize,
    buckets: usize,
    /// Always odd, so that no entry is 0.
    generation: u8,
}

impl SharedTable {
    /// An empty table of about `bytes`. It has one bucket at the least.
    pub(crate) fn new(bytes: usize) -> Self {
        let buckets = (bytes / size_of::<Bucket>()).max(1);
        let words = hardware::zeroed_words((buckets + 1) * BUCKET_WORDS);
        let start = words.as_ptr().align_offset(size_of::<Bucket>()) % BUCKET_WORDS;
        Self { words, start, buckets, generation: 1 }
    }

    /// Starts a new search. The entries so far are still found, but are the first to be dropped.
    pub(crate) fn next_generation(&mut self) {
        self.generation = self.generation.wrapping_add(2);
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> &[[AtomicU64; 2]] {
        let index = ((u128::from(key) * self.buckets as u128) >> 64) as usize;
        self.words[self.start + index * BUCKET_WORDS..][..BUCKET_WORDS].as_chunks().0
    }

    /// Starts to fetch the key's bucket from memory.
    #[inline(always)]
    pub(crate) fn prefetch(&self, key: u64) {
        hardware::prefetch(&self.bucket(key)[0]);
    }

    #[inline]
    pub(crate) fn get(&self, key: u64) -> Option<Finding> {
        self.bucket(key).iter().find_map(|[check, entry]| {
            let entry = entry.load(Relaxed);
            (check.load(Relaxed) ^ entry == key && entry != 0).then(|| Finding::unpacked(entry))
        })
    }

    /// Takes the key's own slot, or else an empty one, an old one, or the shallowest.
    #[inline]
    pub(crate) fn put(&self, key: u64, finding: Finding) {
        let worth = |[check, entry]: &&[AtomicU64; 2]| match entry.load(Relaxed) {
            entry if check.load(Relaxed) ^ entry == key => i32::MIN,
            0 => i32::MIN + 1,
            entry => {
                let is_recent = (entry >> 56) as u8 == self.generation;
                i32::from(is_recent) << 16 | i32::from(Finding::unpacked(entry).depth.max(0))
            }
        };
        let [check, entry] = self.bucket(key).iter().min_by_key(worth).expect("it has slots");
        let word = finding.packed(self.generation);
        check.store(key ^ word, Relaxed);
        entry.store(word, Relaxed);
    }
}

/// A table that a player keeps from move to move, sized for the time that a move may take.
pub(crate) struct PlayerTable {
    table: SharedTable,
    bytes: usize,
}

impl PlayerTable {
    const MOST_BYTES: u128 = 128 << 20;
    /// How long a search with no time limit is taken to last.
    const UNTIMED_MILLIS: u128 = 400;

    pub(crate) fn new() -> Self {
        Self { table: SharedTable::new(0), bytes: 0 }
    }

    /// The table for a new search that fills about `bytes_per_milli` on each thread. It is no larger
    /// than one move can use, since a larger one would only fill up with the rest of the game.
    pub(crate) fn ready_for(
        &mut self,
        budget: &super::Budget,
        bytes_per_milli: u32,
    ) -> &SharedTable {
        let millis = budget.time().map_or(Self::UNTIMED_MILLIS, |time| time.as_millis()).max(10);
        let filled = millis * u128::from(bytes_per_milli) * budget.threads() as u128;
        let wanted = budget.memory().min(1 << filled.min(Self::MOST_BYTES).ilog2());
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

    fn at_depth(depth: i16) -> Finding {
        Finding { score: -29_000 + depth, bound: Bound::AtMost, depth, best: 65_000 }
    }

    #[test]
    fn a_full_bucket_drops_an_old_entry_first_and_then_the_shallowest() {
        let mut table = SharedTable::new(0);
        assert_eq!(table.get(0), None);
        table.put(9, at_depth(9));
        table.next_generation();
        assert_eq!(table.get(9), Some(at_depth(9)));
        [3, -1, 4, 5, 2, 4].into_iter().for_each(|depth| table.put(depth as u64, at_depth(depth)));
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
        let budget = crate::bot::Budget::unlimited().with_time(std::time::Duration::from_secs(60));
        let mut kept = PlayerTable::new();
        for (limit, expected) in [(usize::MAX, 128 << 20), (3 << 20, 3 << 20), (0, 0)] {
            kept.ready_for(&budget.clone().with_memory(limit), 24 << 10);
            assert_eq!(kept.bytes, expected);
        }
    }
}
