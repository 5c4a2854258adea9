//! Depth-first proof-number search (df-pn), which answers a yes-or-no question about a position.
//!
//! Each position has a *proof number* and a *disproof number*: estimates of the work that it would
//! take to show that its mover succeeds, and that its mover fails. The search always works on the
//! move that looks cheapest to prove, until another looks cheaper.

use super::transposition::{TableEntry, TranspositionTable};
use crate::bot::interface::{Interrupted, StopCheck};

/// The nodes between two looks at the clock.
const STOP_CHECK_INTERVAL: u64 = 64;
/// The proof or disproof number of a claim that is known to be false: no amount of work can show
/// it.
const INFINITE: u32 = u32::MAX;

/// A position, seen as the question "does the mover succeed?". What success means is up to the
/// implementation: an attacker succeeds by winning, say, and a defender by preventing that.
///
/// The two sides must move in turn, exactly one of them must succeed, and no position may come
/// twice in a game. A move is a number that only the implementation interprets.
pub(crate) trait Question: Copy {
    /// The key for the transposition table. Positions may share one only if their answers are
    /// equal.
    fn key(&self) -> u64;

    /// The position after `mv`, in which the other side moves.
    fn after(self, mv: usize) -> Self;

    /// Whether the mover is sure to fail. This is asked only when the search first enters the
    /// position, so it may be a test that is too slow for [`Self::branches`] to run on every move.
    fn is_hopeless(&self) -> bool {
        false
    }

    /// How far the easiest move's proof number may rise above `runner_up`, the proof number of the
    /// second easiest move, before the search switches to that move. It must be at least 1. More
    /// leeway means less switching, which is known as the "1 + ε trick".
    fn leeway(&self, runner_up: u32) -> u32 {
        runner_up
    }

    /// The moves to try, each with its initial numbers. The mover fails if all of them fail, or if
    /// there are none.
    fn branches(&self, search: &mut ProofNumberSearch) -> Result<Vec<Branch>, Interrupted>;
}

/// A position's proof number and disproof number.
#[derive(Clone, Copy, Default)]
pub(crate) struct ProofNumbers {
    /// The estimated work to show that the mover succeeds. It is 0 once that is shown.
    pub(crate) prove: u32,
    /// The estimated work to show that the mover fails. It is 0 once that is shown.
    pub(crate) refute: u32,
}

impl ProofNumbers {
    pub(crate) const PROVEN: Self = Self { prove: 0, refute: INFINITE };
    pub(crate) const REFUTED: Self = Self { prove: INFINITE, refute: 0 };

    /// The numbers as the other side sees them: its success is this side's failure.
    pub(crate) fn reversed(self) -> Self {
        Self { prove: self.refute, refute: self.prove }
    }

    fn is_settled(self) -> bool {
        self.prove == 0 || self.refute == 0
    }
}

/// What the transposition table holds about a position.
#[derive(Clone, Copy, Default)]
pub(crate) struct ProofEntry {
    numbers: ProofNumbers,
    /// The nodes that have been spent on the position.
    nodes: u32,
}

impl TableEntry for ProofEntry {
    fn cost(&self) -> u32 {
        self.nodes
    }
}

/// A move, with the numbers of the position after it, from the view of the side that makes it.
#[derive(Clone, Copy)]
pub(crate) struct Branch {
    pub(crate) mv: usize,
    pub(crate) numbers: ProofNumbers,
}

/// Whether the mover succeeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Resolution {
    /// The mover succeeds by this move. `None` means that any move will do.
    Succeeds(Option<usize>),
    Fails,
}

pub(crate) struct ProofNumberSearch<'a> {
    table: &'a mut TranspositionTable<ProofEntry>,
    stop: StopCheck,
    /// The count of nodes at which the current call of [`Self::settle`] gives up.
    node_limit: u64,
}

impl<'a> ProofNumberSearch<'a> {
    pub(crate) fn new(table: &'a mut TranspositionTable<ProofEntry>, stop: &StopCheck) -> Self {
        Self { table, stop: stop.fork(STOP_CHECK_INTERVAL), node_limit: 0 }
    }

    /// Finds out whether the mover succeeds. It gives `None` if that takes more than about `nodes`.
    pub(crate) fn settle(
        &mut self,
        position: &impl Question,
        nodes: u64,
    ) -> Result<Option<Resolution>, Interrupted> {
        self.node_limit = self.stop.nodes().saturating_add(nodes);
        let no_limits = ProofNumbers { prove: INFINITE, refute: INFINITE };
        let best = self.explore(position, no_limits)?;
        Ok(match best.numbers {
            ProofNumbers { prove: 0, .. } => Some(Resolution::Succeeds(Some(best.mv))),
            ProofNumbers { refute: 0, .. } => Some(Resolution::Fails),
            _ => None,
        })
    }

    /// Searches a position until one of its numbers reaches its limit, and stores the new numbers.
    /// A position that the table has as settled is not searched.
    fn visit(
        &mut self,
        position: &impl Question,
        limits: ProofNumbers,
    ) -> Result<ProofNumbers, Interrupted> {
        let (key, nodes_before) = (position.key(), self.stop.nodes());
        let known = self.table.get(key);
        let numbers = match known {
            Some(known) if known.numbers.is_settled() => return Ok(known.numbers),
            None if position.is_hopeless() => ProofNumbers::REFUTED,
            _ => self.explore(position, limits)?.numbers,
        };
        let nodes =
            self.stop.nodes() - nodes_before + known.map_or(0, |known| u64::from(known.nodes));
        self.table.put(key, ProofEntry { numbers, nodes: nodes.try_into().unwrap_or(u32::MAX) });
        Ok(numbers)
    }

    /// Searches the position's moves until one of its numbers reaches its limit. Returns the most
    /// promising move, together with the numbers of the position itself.
    ///
    /// The moves' numbers are kept on the stack, so the search makes progress however small the
    /// table is.
    fn explore(
        &mut self,
        position: &impl Question,
        limits: ProofNumbers,
    ) -> Result<Branch, Interrupted> {
        let mut branches = position.branches(self)?;
        if branches.is_empty() {
            // Nobody reads the move of a refuted position, so any number will do.
            return Ok(Branch { mv: 0, numbers: ProofNumbers::REFUTED });
        }
        loop {
            let (best, runner_up) = easiest_branch(&branches);
            let Branch { mv, numbers: of_move } = branches[best];
            // The mover needs one move to succeed, and fails only if they all do.
            let numbers = ProofNumbers { prove: of_move.prove, refute: work_to_refute(&branches) };
            let is_over_limit = numbers.prove >= limits.prove || numbers.refute >= limits.refute;
            if is_over_limit || self.stop.nodes() >= self.node_limit {
                return Ok(Branch { mv, numbers });
            }
            // The move's search must return when the runner-up becomes clearly easier, or when this
            // position would reach one of its own limits.
            let prove = limits.prove.min(runner_up.saturating_add(position.leeway(runner_up)));
            let refute = limits.refute - (numbers.refute - of_move.refute);
            let limits = ProofNumbers { prove, refute }.reversed();
            branches[best].numbers = self.visit(&position.after(mv), limits)?.reversed();
        }
    }

    /// The numbers that the table has for the position with this key.
    pub(crate) fn known(&self, key: u64) -> Option<ProofNumbers> {
        self.table.get(key).map(|known| known.numbers)
    }

    /// Stores a position's initial numbers, where those are slow to compute again.
    pub(crate) fn remember(&mut self, key: u64, numbers: ProofNumbers) {
        self.table.put(key, ProofEntry { numbers, nodes: 0 });
    }

    /// Counts `nodes` against the budget. A [`Question`] calls this for the work that it does.
    pub(crate) fn count(&mut self, nodes: u32) -> Result<(), Interrupted> {
        self.stop.count_up_to(self.stop.nodes() + u64::from(nodes))
    }
}

/// The index of the branch with the lowest proof number, and the second lowest proof number.
fn easiest_branch(branches: &[Branch]) -> (usize, u32) {
    let (mut best, mut least, mut runner_up) = (0, INFINITE, INFINITE);
    for (place, branch) in branches.iter().enumerate() {
        // Of this branch and the easiest so far, the harder one may be the new runner-up.
        runner_up = runner_up.min(branch.numbers.prove.max(least));
        if branch.numbers.prove < least {
            (best, least) = (place, branch.numbers.prove);
        }
    }
    (best, runner_up)
}

/// The sum of the branches' disproof numbers. It stays below [`INFINITE`] unless a branch is
/// proven.
fn work_to_refute(branches: &[Branch]) -> u32 {
    branches.iter().fold(0, |sum, branch| match sum.max(branch.numbers.refute) {
        INFINITE => INFINITE,
        _ => sum.saturating_add(branch.numbers.refute).min(INFINITE - 1),
    })
}
