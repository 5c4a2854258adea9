//! Scores, and the table that remembers them.

use super::points::Point;
use crate::bot::Budget;

/// How well the mover stands. Beyond `±MAX_ESTIMATE` it is a forced result, and the further the sooner.
pub(super) type Score = i32;

const WON: Score = 30_000;
/// No estimate reaches this, and no search window passes it. So a forced result is always outside
/// the window on its own side, where it is a proof and not a mere bound.
pub(super) const MAX_ESTIMATE: Score = 10_000;
pub(super) const LOST: Score = -WON;

pub(super) fn win_in(plies: u32) -> Score {
    WON - plies as Score
}

/// About how far off a forced result is.
pub(super) fn plies_to(result: Score) -> u32 {
    (WON - result.abs()) as u32
}

pub(super) fn is_forced(score: Score) -> bool {
    score.abs() > MAX_ESTIMATE
}

/// The score of the move that leads to a position of this score.
pub(super) fn backed_up(score: Score) -> Score {
    if is_forced(score) { score.signum() - score } else { -score }
}

/// What a search found.
#[derive(Clone, Copy)]
pub(super) struct GomokuEntry {
    pub(super) score: Score,
    pub(super) best: Point,
    pub(super) depth: i32,
    pub(super) is_at_least: bool,
    pub(super) is_at_most: bool,
}

impl GomokuEntry {
    fn pack(self) -> u64 {
        u64::from(self.score as u16)
            | (self.best.index() as u64) << 16
            | u64::from(self.depth as u16) << 32
            | u64::from(self.is_at_least) << 48
            | u64::from(self.is_at_most) << 49
    }

    fn unpack(bits: u64) -> Self {
        Self {
            score: (bits as i16).into(),
            best: Point::new(usize::from((bits >> 16) as u16)),
            depth: ((bits >> 32) as i16).into(),
            is_at_least: bits >> 48 & 1 == 1,
            is_at_most: bits >> 49 & 1 == 1,
        }
    }
}

/// About how fast a search fills the table, and how long one with no time limit is taken to last.
const BYTES_PER_MILLI: u128 = 24 << 10;
const UNTIMED_MILLIS: u128 = 400;

/// Each bucket holds a hash and an entry twice over: the more valuable, then the latest. They are
/// plain numbers because zeroed memory costs nothing until it is used.
#[derive(Default)]
pub(super) struct Table {
    buckets: Vec<[[u64; 2]; 2]>,
    /// Counts the searches, so that an old entry gives way however deep it is.
    era: u8,
}

impl Table {
    /// Starts a search, with as much room as it can use, in no more than `most` bytes.
    pub(super) fn prepare(&mut self, budget: &Budget, most: usize) {
        let millis = budget.time().map_or(UNTIMED_MILLIS, |time| time.as_millis());
        let wanted = usize::try_from(millis.max(10) * BYTES_PER_MILLI).unwrap_or(most);
        let buckets = |bytes: usize| 1 << (bytes / size_of::<[[u64; 2]; 2]>()).max(1).ilog2();
        if !(buckets(wanted.min(most))..=buckets(most)).contains(&self.buckets.len()) {
            self.buckets = vec![[[0; 2]; 2]; buckets(wanted.min(most))];
        }
        self.era = self.era.wrapping_add(1);
    }

    fn index(&self, hash: u64) -> usize {
        hash as usize & (self.buckets.len() - 1)
    }

    pub(super) fn get(&self, hash: u64) -> Option<GomokuEntry> {
        let found = self.buckets[self.index(hash)].iter().find(|slot| slot[0] == hash);
        found.map(|slot| GomokuEntry::unpack(slot[1]))
    }

    pub(super) fn put(&mut self, hash: u64, entry: GomokuEntry) {
        let index = self.index(hash);
        let bucket = &mut self.buckets[index];
        let [kept_hash, kept] = bucket[0];
        let slot = [hash, entry.pack() | u64::from(self.era) << 56];
        if kept_hash == hash {
            bucket[0] = slot;
        } else if (kept >> 56) as u8 != self.era || entry.depth >= GomokuEntry::unpack(kept).depth {
            *bucket = [slot, bucket[0]];
        } else {
            bucket[1] = slot;
        }
    }
}
