//! Depth-first proof-number search: always works on the line that looks cheapest to settle.

use super::evaluation::{Evaluation, evaluate};
use super::layout::each_cell;
use super::pairing::has_pairing;
use super::reduced::{ReducedGame, Side};
use crate::bot::stop_check::{Interrupted, StopCheck};
use crate::bot::transposition::{TableEntry, TranspositionTable};

const STOP_CHECK_INTERVAL: u64 = 64;
const NEVER: u32 = u32::MAX;

/// Estimates of the work to prove that the mover succeeds, and to prove that it fails. The attacker
/// succeeds by winning, and the defender by preventing that.
#[derive(Clone, Copy, Default)]
struct ProofNumbers {
    prove: u32,
    refute: u32,
}

impl ProofNumbers {
    const PROVEN: Self = Self { prove: 0, refute: NEVER };
    const REFUTED: Self = Self { prove: NEVER, refute: 0 };

    /// The same, for the other side.
    fn reversed(self) -> Self {
        Self { prove: self.refute, refute: self.prove }
    }

    fn initial(game: &ReducedGame) -> Self {
        let for_attacker = match evaluate(game) {
            Evaluation::WonBy(Side::Attacker) => Self::PROVEN,
            Evaluation::WonBy(Side::Defender) => Self::REFUTED,
            // These curves are fitted to the empty boards of four and five in a row.
            Evaluation::Open { danger } => Self {
                prove: 1 + (20.0 / danger) as u32,
                refute: (3.0 * danger.powi(4)).min(1e7) as u32,
            },
        };
        if game.mover() == Side::Attacker { for_attacker } else { for_attacker.reversed() }
    }

    fn is_settled(self) -> bool {
        self.prove == 0 || self.refute == 0
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct ProofEntry {
    numbers: ProofNumbers,
    nodes: u32,
}

impl TableEntry for ProofEntry {
    fn cost(&self) -> u32 {
        self.nodes
    }
}

/// A move, with the numbers of the position after it as its maker sees them.
struct Branch {
    cell: usize,
    numbers: ProofNumbers,
}

/// Whether the mover succeeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Resolution {
    /// By this move, or by any move if there is none.
    Succeeds(Option<usize>),
    Fails,
}

pub(super) struct ProofNumberSearch<'a> {
    table: &'a mut TranspositionTable<ProofEntry>,
    stop: StopCheck,
    last_node: u64,
}

impl<'a> ProofNumberSearch<'a> {
    pub(super) fn new(table: &'a mut TranspositionTable<ProofEntry>, stop: &StopCheck) -> Self {
        Self { table, stop: stop.fork(STOP_CHECK_INTERVAL), last_node: 0 }
    }

    /// Resolves the game, unless that takes more than about `nodes`.
    pub(super) fn settle(
        &mut self,
        game: &ReducedGame,
        nodes: u64,
    ) -> Result<Option<Resolution>, Interrupted> {
        if let Some(cell) = each_cell(game.wins(game.mover())).next() {
            return Ok(Some(Resolution::Succeeds(Some(cell))));
        }
        if game.needs(Side::Attacker).next().is_none() {
            let defends = game.mover() == Side::Defender;
            return Ok(Some(if defends { Resolution::Succeeds(None) } else { Resolution::Fails }));
        }
        self.last_node = self.stop.nodes().saturating_add(nodes);
        let best = self.explore(game, ProofNumbers { prove: NEVER, refute: NEVER })?;
        Ok(match best.numbers {
            ProofNumbers { prove: 0, .. } => Some(Resolution::Succeeds(Some(best.cell))),
            ProofNumbers { refute: 0, .. } => Some(Resolution::Fails),
            _ => None,
        })
    }

    /// Searches an unresolved game until one of its numbers reaches its limit.
    fn visit(
        &mut self,
        game: &ReducedGame,
        limits: ProofNumbers,
    ) -> Result<ProofNumbers, Interrupted> {
        let (key, started) = (game.key(), self.stop.nodes());
        let known = self.table.get(key);
        let numbers = match known {
            Some(known) if known.numbers.is_settled() => return Ok(known.numbers),
            None if game.mover() == Side::Attacker && has_pairing(&game.blocking_only()) => {
                ProofNumbers::REFUTED
            }
            _ => self.explore(game, limits)?.numbers,
        };
        let nodes = self.stop.nodes() - started + known.map_or(0, |known| u64::from(known.nodes));
        self.table.put(key, ProofEntry { numbers, nodes: nodes.try_into().unwrap_or(u32::MAX) });
        Ok(numbers)
    }

    /// The most promising move, with the numbers of the whole game. The branches' numbers are kept
    /// on the stack, so the search makes progress however small the table is.
    fn explore(&mut self, game: &ReducedGame, limits: ProofNumbers) -> Result<Branch, Interrupted> {
        let mut branches = self.branches(game)?;
        loop {
            let (best, runner_up) = two_easiest(&branches);
            let Branch { cell, numbers: own } = branches[best];
            let numbers = ProofNumbers { prove: own.prove, refute: work_to_refute(&branches) };
            let is_over_limit = numbers.prove >= limits.prove || numbers.refute >= limits.refute;
            if is_over_limit || self.stop.nodes() >= self.last_node {
                return Ok(Branch { cell, numbers });
            }
            // Going on to twice the runner-up's number saves switching between the two.
            let prove = limits.prove.min(runner_up.saturating_mul(2));
            let refute = limits.refute - (numbers.refute - own.refute);
            let limits = ProofNumbers { prove, refute }.reversed();
            branches[best].numbers = self.visit(&game.after(cell), limits)?.reversed();
        }
    }

    fn branches(&mut self, game: &ReducedGame) -> Result<Vec<Branch>, Interrupted> {
        let moves = game.moves();
        let mut branches = Vec::with_capacity(moves.count_ones() as usize);
        for cell in each_cell(moves) {
            self.stop.count_node()?;
            let child = game.after(cell);
            let known = self.table.get(child.key()).map(|known| known.numbers);
            let numbers = known.unwrap_or_else(|| ProofNumbers::initial(&child)).reversed();
            branches.push(Branch { cell, numbers });
            if numbers.prove == 0 {
                break;
            }
        }
        Ok(branches)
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
