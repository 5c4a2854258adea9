//! Counts the nodes (positions) that a search visits, and ends the search when its budget is spent.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use super::budget::Budget;

/// The search was told to stop before it had its answer.
#[derive(Debug)]
pub(crate) struct Interrupted;

/// Tracks a search's use of its [`Budget`]. Reading the clock is slow, so it does that only once in
/// every `interval` nodes.
pub(crate) struct StopCheck {
    budget: Budget,
    started: Instant,
    /// The number of nodes between two looks at the clock.
    interval: u64,
    /// The nodes that this check itself has counted.
    nodes: u64,
    /// The value of `nodes` when it was last added to `total`.
    added_to_total: u64,
    /// The nodes counted by this check and all its [forks](Self::fork). Another thread may show
    /// the number as progress.
    total: Arc<AtomicU64>,
    /// The search is interrupted when `total` reaches this.
    total_limit: u64,
}

impl StopCheck {
    /// Starts the clock.
    pub(crate) fn new(budget: &Budget) -> Self {
        Self::adding_to(Arc::default(), budget)
    }

    /// Starts the clock, and adds its nodes to an existing `total`.
    pub(crate) fn adding_to(total: Arc<AtomicU64>, budget: &Budget) -> Self {
        let (budget, started) = (budget.clone(), Instant::now());
        Self {
            budget,
            started,
            interval: 1,
            nodes: 0,
            added_to_total: 0,
            total,
            total_limit: u64::MAX,
        }
    }

    /// A check for a sub-search or another thread. It shares this check's deadline and total,
    /// counts its own nodes from 0, and looks at the clock every `interval` nodes.
    pub(crate) fn fork(&self, interval: u64) -> Self {
        let (budget, total) = (self.budget.clone(), self.total.clone());
        Self { budget, total, interval, nodes: 0, added_to_total: 0, ..*self }
    }

    /// Also interrupts the search once the total reaches `limit`.
    pub(crate) fn until_total(mut self, limit: u64) -> Self {
        self.total_limit = self.total_limit.min(limit);
        self
    }

    /// Sets the limit on the total to `nodes` more than have been counted so far.
    #[cfg(feature = "train")]
    pub(crate) fn allow(&mut self, nodes: u64) {
        self.add_to_total();
        self.total_limit = self.total() + nodes;
    }

    /// The budget, less the time that has passed.
    pub(crate) fn budget_left(&self) -> Budget {
        self.budget.left_since(self.started)
    }

    pub(crate) fn budget(&self) -> &Budget {
        &self.budget
    }

    /// Whether the time or the nodes are used up, or the stop signal is raised.
    pub(crate) fn is_spent(&self) -> bool {
        self.total() >= self.total_limit || self.budget.is_spent(self.started)
    }

    /// The nodes that this check has counted, without those of its forks.
    pub(crate) fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The nodes of this check and its forks, as of each one's last look at the clock.
    pub(crate) fn total(&self) -> u64 {
        self.total.load(Relaxed)
    }

    /// Counts one node, and fails if the search must end.
    #[inline(always)]
    pub(crate) fn count_node(&mut self) -> Result<(), Interrupted> {
        self.count_up_to(self.nodes + 1)
    }

    /// Sets the count to `nodes`, for a search that keeps a count of its own, and fails if the
    /// search must end. The count must never fall.
    #[inline(always)]
    pub(crate) fn count_up_to(&mut self, nodes: u64) -> Result<(), Interrupted> {
        self.nodes = nodes;
        if nodes - self.added_to_total < self.interval {
            Ok(())
        } else {
            self.update_total_and_check()
        }
    }

    #[cold]
    fn update_total_and_check(&mut self) -> Result<(), Interrupted> {
        self.add_to_total();
        if self.is_spent() { Err(Interrupted) } else { Ok(()) }
    }

    fn add_to_total(&mut self) {
        self.total.fetch_add(self.nodes - self.added_to_total, Relaxed);
        self.added_to_total = self.nodes;
    }
}

impl Drop for StopCheck {
    fn drop(&mut self) {
        self.add_to_total();
    }
}
