//! What the proof-number search needs to know of a [`LiveSetPosition`]: its moves, and first
//! estimates for them.
//!
//! A position's *proof numbers* estimate the work to prove that its mover succeeds, and the work to
//! refute that. The attacker succeeds by winning, and the defender by preventing the win.

use std::cmp::Reverse;

use super::evaluation::{Evaluation, evaluate, weights};
use super::layout::each_cell;
use super::live_sets::{LiveSetPosition, Side};
use super::pairing::{has_pairing, pairing_shortfall};
use crate::bot::Interrupted;
use crate::bot::search::proof_numbers::{
    Branch, ProofNumberSearch, ProofNumbers, Question, Resolution,
};

/// A defender who can only block evaluates its cells in order of Erdős–Selfridge weight, until it
/// has this many that aren't known to lose.
const BLOCKS_TO_EVALUATE: usize = 4;
/// The proof numbers of the blocking defender's other cells, which put them after all the evaluated
/// ones. It is safe to skip their evaluation, since a defender who has a choice faces no win at
/// once.
const LAST_RESORT: ProofNumbers = ProofNumbers { prove: 100_000_000, refute: 100 };

/// Finds out whether the mover succeeds. Returns `None` if that takes more than about `nodes`
/// nodes.
pub(super) fn settle(
    search: &mut ProofNumberSearch,
    game: &LiveSetPosition,
    nodes: u64,
) -> Result<Option<Resolution>, Interrupted> {
    if let Some(cell) = each_cell(game.wins(game.mover())).next() {
        return Ok(Some(Resolution::Succeeds(Some(cell))));
    }
    if game.needs(Side::Attacker).next().is_none() {
        let defends = game.mover() == Side::Defender;
        return Ok(Some(if defends { Resolution::Succeeds(None) } else { Resolution::Fails }));
    }
    search.settle(game, nodes)
}

impl Question for LiveSetPosition<'_> {
    fn key(&self) -> u64 {
        LiveSetPosition::key(self)
    }

    fn after(self, cell: usize) -> Self {
        LiveSetPosition::after(self, cell)
    }

    /// The attacker can't win if the defender has a pairing strategy.
    fn is_hopeless(&self) -> bool {
        self.mover() == Side::Attacker && has_pairing(self.blocking_only().needs(Side::Attacker))
    }

    fn leeway(&self, runner_up: u32) -> u32 {
        if self.is_blocking_only() { runner_up / 3 + 1 } else { runner_up }
    }

    fn branches(&self, search: &mut ProofNumberSearch) -> Result<Vec<Branch>, Interrupted> {
        let (mut cells, mut left_to_evaluate) =
            (Vec::from_iter(each_cell(self.moves())), usize::MAX);
        if self.mover() == Side::Defender && self.is_blocking_only() {
            let weights = weights(self);
            cells.sort_unstable_by_key(|&cell| (Reverse(weights[cell]), Reverse(cell)));
            left_to_evaluate = BLOCKS_TO_EVALUATE;
        }
        let mut branches = Vec::with_capacity(cells.len());
        for cell in cells {
            let mut numbers = LAST_RESORT;
            if left_to_evaluate > 0 {
                search.count(1)?;
                let child = self.after(cell);
                numbers =
                    search.known(child.key()).unwrap_or_else(|| initial_numbers(&child)).reversed();
                left_to_evaluate -= usize::from(numbers.refute > 0);
            }
            branches.push(Branch { mv: cell, numbers });
            if numbers.prove == 0 {
                break;
            }
        }
        Ok(branches)
    }
}

/// The proof numbers, for the mover, of a position that hasn't been searched. The formulas were
/// tuned on the empty boards of four and five in a row.
fn initial_numbers(game: &LiveSetPosition) -> ProofNumbers {
    let open = |potential: f32| ProofNumbers {
        prove: 1 + (20.0 / potential) as u32,
        refute: (3.0 * potential.powi(4)).min(1e7) as u32,
    };
    let attacks = game.mover() == Side::Attacker;
    let for_attacker = match evaluate(game) {
        Evaluation::WonBy(Side::Attacker) => ProofNumbers::PROVEN,
        Evaluation::WonBy(Side::Defender) => ProofNumbers::REFUTED,
        Evaluation::Open { potential } if attacks && game.is_blocking_only() => {
            match pairing_shortfall(game.needs(Side::Attacker)) {
                0 => ProofNumbers::REFUTED,
                cells => open(potential * potential.sqrt() * (1.0 + 0.3 * cells as f32)),
            }
        }
        Evaluation::Open { potential } => open(potential),
    };
    if attacks { for_attacker } else { for_attacker.reversed() }
}
