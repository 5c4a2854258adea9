//! Depth-first proof-number search: always works on the line that looks cheapest to settle.

use super::transposition::{TableEntry, TranspositionTable};
use crate::bot::interface::{Interrupted, StopCheck};

const STOP_CHECK_INTERVAL: u64 = 64;
const NEVER: u32 = u32::MAX;

/// A position in which the mover either succeeds or fails. Two sides move in turn, one of them
/// succeeds, and no position comes twice. A move is a number, which only the position need read.
pub(crate) trait Question: Copy {
    /// Equal only for positions with the same answer.
    fn key(&self) -> u64;

    fn after(self, mv: usize) -> Self;

    /// Whether a test that is too slow for every branch shows that the mover fails.
    fn is_hopeless(&self) -> bool {
        false
    }

    /// How far the search of the easiest move goes on past the number of the `runner_up`, to save
    /// switching between the two. It is at least 1.
    fn leeway(&self, runner_up: u32) -> u32 {
        runner_up
    }

    /// The moves to try. The mover fails if all of them do, or if there are none.
    fn branches(&self, search: &mut ProofNumberSearch) -> Result<Vec<Branch>, Interrupted>;
}

/// Estimates of the work to prove that the mover succeeds, and to prove that it fails. The attacker
/// succeeds by winning, and the defender by preventing that.
#[derive(Clone, Copy, Default)]
pub(crate) struct ProofNumbers {
    pub(crate) prove: u32,
    pub(crate) refute: u32,
}

impl ProofNumbers {
    pub(crate) const PROVEN: Self = Self { prove: 0, refute: NEVER };
    pub(crate) const REFUTED: Self = Self { prove: NEVER, refute: 0 };

    /// The same, for the other side.
    pub(crate) fn reversed(self) -> Self {
        Self { prove: self.refute, refute: self.prove }
    }

    fn is_settled(self) -> bool {
        self.prove == 0 || self.refute == 0
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct ProofEntry {
    numbers: ProofNumbers,
    nodes: u32,
}

impl TableEntry for ProofEntry {
    fn cost(&self) -> u32 {
        self.nodes
    }
}

/// A move, with the numbers of the position after it as its maker sees them.
#[derive(Clone, Copy)]
pub(crate) struct Branch {
    pub(crate) mv: usize,
    pub(crate) numbers: ProofNumbers,
}

/// Whether the mover succeeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Resolution {
    /// By this move, or by any move if there is none.
    Succeeds(Option<usize>),
    Fails,
}

pub(crate) struct ProofNumberSearch<'a> {
    table: &'a mut TranspositionTable<ProofEntry>,
    stop: StopCheck,
    last_node: u64,
}

impl<'a> ProofNumberSearch<'a> {
    pub(crate) fn new(table: &'a mut TranspositionTable<ProofEntry>, stop: &StopCheck) -> Self {
        Self { table, stop: stop.fork(STOP_CHECK_INTERVAL), last_node: 0 }
    }

    /// Resolves the game, unless that takes more than about `nodes`.
    pub(crate) fn settle(
        &mut self,
        game: &impl Question,
        nodes: u64,
    ) -> Result<Option<Resolution>, Interrupted> {
        self.last_node = self.stop.nodes().saturating_add(nodes);
        let best = self.explore(game, ProofNumbers { prove: NEVER, refute: NEVER })?;
        Ok(match best.numbers {
            ProofNumbers { prove: 0, .. } => Some(Resolution::Succeeds(Some(best.mv))),
            ProofNumbers { refute: 0, .. } => Some(Resolution::Fails),
            _ => None,
        })
    }

    /// Searches an unresolved game until one of its numbers reaches its limit.
    fn visit(
        &mut self,
        game: &impl Question,
        limits: ProofNumbers,
    ) -> Result<ProofNumbers, Interrupted> {
        let (key, started) = (game.key(), self.stop.nodes());
        let known = self.table.get(key);
        let numbers = match known {
            Some(known) if known.numbers.is_settled() => return Ok(known.numbers),
            None if game.is_hopeless() => ProofNumbers::REFUTED,
            _ => self.explore(game, limits)?.numbers,
        };
        let nodes = self.stop.nodes() - started + known.map_or(0, |known| u64::from(known.nodes));
        self.table.put(key, ProofEntry { numbers, nodes: nodes.try_into().unwrap_or(u32::MAX) });
        Ok(numbers)
    }

    /// The most promising move, with the numbers of the whole game. The branches' numbers are kept
    /// on the stack, so the search makes progress however small the table is.
    fn explore(
        &mut self,
        game: &impl Question,
        limits: ProofNumbers,
    ) -> Result<Branch, Interrupted> {
        let mut branches = game.branches(self)?;
        if branches.is_empty() {
            return Ok(Branch { mv: 0, numbers: ProofNumbers::REFUTED });
        }
        loop {
            let (best, runner_up) = two_easiest(&branches);
            let Branch { mv, numbers: own } = branches[best];
            let numbers = ProofNumbers { prove: own.prove, refute: work_to_refute(&branches) };
            let is_over_limit = numbers.prove >= limits.prove || numbers.refute >= limits.refute;
            if is_over_limit || self.stop.nodes() >= self.last_node {
                return Ok(Branch { mv, numbers });
            }
            let prove = limits.prove.min(runner_up.saturating_add(game.leeway(runner_up)));
            let refute = limits.refute - (numbers.refute - own.refute);
            let limits = ProofNumbers { prove, refute }.reversed();
            branches[best].numbers = self.visit(&game.after(mv), limits)?.reversed();
        }
    }

    /// The numbers that the table has for the position with this key.
    pub(crate) fn known(&self, key: u64) -> Option<ProofNumbers> {
        self.table.get(key).map(|known| known.numbers)
    }

    /// Keeps first numbers that are slow to find again.
    pub(crate) fn remember(&mut self, key: u64, numbers: ProofNumbers) {
        self.table.put(key, ProofEntry { numbers, nodes: 0 });
    }

    pub(crate) fn count(&mut self, nodes: u32) -> Result<(), Interrupted> {
        self.stop.count_up_to(self.stop.nodes() + u64::from(nodes))
    }
}

/// The place of the branch that is easiest to prove, and the number of the next easiest.
fn two_easiest(branches: &[Branch]) -> (usize, u32) {
    let (mut best, mut least, mut runner_up) = (0, NEVER, NEVER);
    for (place, branch) in branches.iter().enumerate() {
        runner_up = runner_up.min(branch.numbers.prove.max(least));
        if branch.numbers.prove < least {
            (best, least) = (place, branch.numbers.prove);
        }
    }
    (best, runner_up)
}

/// The sum over all branches. It stays below [`NEVER`] unless a branch is proven.
fn work_to_refute(branches: &[Branch]) -> u32 {
    branches.iter().fold(0, |sum, branch| match sum.max(branch.numbers.refute) {
        NEVER => NEVER,
        _ => sum.saturating_add(branch.numbers.refute).min(NEVER - 1),
    })
}
