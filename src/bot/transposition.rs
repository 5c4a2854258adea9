//! What a search has learnt of positions that it may reach again by another order of moves.

use super::score::Score;
use crate::engine::Move;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    Exact,
    AtLeast,
    AtMost,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct SearchEntry {
    pub(super) key: u64,
    /// A win's distance counts from the entry's own position.
    pub(super) score: Score,
    pub(super) bound: Bound,
    pub(super) depth: u8,
    pub(super) best: Move,
}

/// A table of fixed size, in which the newest entry takes the slot.
pub(super) struct Table(Vec<Option<SearchEntry>>);

impl Table {
    /// About 6 MiB. More is no help in the time that a move takes.
    const MOST_SLOTS: usize = 1 << 18;

    pub(super) fn new() -> Self {
        Self(vec![None; 1 << 10])
    }

    /// Grows to suit a search that has come to `nodes`, so short ones pay for little memory.
    pub(super) fn grow_for(&mut self, nodes: u64) {
        let slots =
            (nodes.saturating_mul(8).min(Self::MOST_SLOTS as u64) as usize).next_power_of_two();
        if slots > self.0.len() {
            let entries = std::mem::replace(&mut self.0, vec![None; slots]);
            entries.into_iter().flatten().for_each(|entry| self.put(entry));
        }
    }

    pub(super) fn get(&self, key: u64) -> Option<SearchEntry> {
        self.0[self.slot(key)].filter(|entry| entry.key == key)
    }

    pub(super) fn put(&mut self, entry: SearchEntry) {
        let slot = self.slot(entry.key);
        self.0[slot] = Some(entry);
    }

    fn slot(&self, key: u64) -> usize {
        key as usize & (self.0.len() - 1)
    }
}
