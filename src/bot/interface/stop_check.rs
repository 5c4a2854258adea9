//! Counts the nodes of a search, and ends the search when its budget is spent.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use super::budget::Budget;

/// The search was told to stop before it had its answer.
pub(crate) struct Interrupted;

/// A budget that is being spent. Reading the clock is slow, so it does that only every few nodes.
pub(crate) struct StopCheck {
    budget: Budget,
    started: Instant,
    /// The nodes between two checks.
    interval: u64,
    nodes: u64,
    /// The value of `nodes` when it was last added to `total`.
    reported: u64,
    /// The nodes of this check and all its forks. Another thread may show it as progress.
    total: Arc<AtomicU64>,
    total_limit: u64,
}

impl StopCheck {
    /// Starts the clock.
    pub(crate) fn new(budget: &Budget) -> Self {
        Self::adding_to(Arc::default(), budget)
    }

    /// Starts the clock, and counts on from an existing `total`.
    pub(crate) fn adding_to(total: Arc<AtomicU64>, budget: &Budget) -> Self {
        let (budget, started) = (budget.clone(), Instant::now());
        Self { budget, started, interval: 1, nodes: 0, reported: 0, total, total_limit: u64::MAX }
    }

    /// A check for one search or thread, with the same deadline and total. It counts from 0.
    pub(crate) fn fork(&self, interval: u64) -> Self {
        let (budget, total) = (self.budget.clone(), self.total.clone());
        Self { budget, total, interval, nodes: 0, reported: 0, ..*self }
    }

    /// Also interrupts the search once the total reaches `limit`.
    pub(crate) fn until_total(mut self, limit: u64) -> Self {
        self.total_limit = self.total_limit.min(limit);
        self
    }

    /// Moves the limit on the total to this many nodes from now.
    #[cfg(feature = "train")]
    pub(crate) fn allow(&mut self, nodes: u64) {
        self.report();
        self.total_limit = self.total() + nodes;
    }

    /// The budget, less the time that has passed.
    pub(crate) fn budget_left(&self) -> Budget {
        self.budget.left_since(self.started)
    }

    pub(crate) fn budget(&self) -> &Budget {
        &self.budget
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.total() >= self.total_limit || self.budget.is_spent(self.started)
    }

    pub(crate) fn nodes(&self) -> u64 {
        self.nodes
    }

    pub(crate) fn total(&self) -> u64 {
        self.total.load(Relaxed)
    }

    #[inline(always)]
    pub(crate) fn count_node(&mut self) -> Result<(), Interrupted> {
        self.count_up_to(self.nodes + 1)
    }

    /// For a search that keeps its own count, which must never fall.
    #[inline(always)]
    pub(crate) fn count_up_to(&mut self, nodes: u64) -> Result<(), Interrupted> {
        self.nodes = nodes;
        if nodes - self.reported < self.interval { Ok(()) } else { self.check() }
    }

    #[cold]
    fn check(&mut self) -> Result<(), Interrupted> {
        self.report();
        if self.is_spent() { Err(Interrupted) } else { Ok(()) }
    }

    fn report(&mut self) {
        self.total.fetch_add(self.nodes - self.reported, Relaxed);
        self.reported = self.nodes;
    }
}

impl Drop for StopCheck {
    fn drop(&mut self) {
        self.report();
    }
}
