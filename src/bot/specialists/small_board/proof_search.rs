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

/// When the defender has no winning sets of its own, and so can only block, its moves are sorted by
/// their [`weights`]. They are evaluated in that order, until this many are not known to lose.
const BLOCKS_TO_EVALUATE: usize = 4;
/// The proof numbers for the blocks that aren't evaluated, which make the search try them last.
/// This can't hide a win at once for the attacker: under such a threat the only move listed is
/// the block, and that is evaluated.
const LAST_RESORT: ProofNumbers = ProofNumbers { prove: 100_000_000, refute: 100 };

/// Finds out whether the mover succeeds. Returns `None` if that takes more than about `nodes`
/// nodes.
pub(super) fn settle(
    search: &mut ProofNumberSearch,
    position: &LiveSetPosition,
    nodes: u64,
) -> Result<Option<Resolution>, Interrupted> {
    if let Some(cell) = each_cell(position.wins(position.mover())).next() {
        return Ok(Some(Resolution::Succeeds(Some(cell))));
    }
    let attacker_has_no_live_set = position.missing_cells(Side::Attacker).next().is_none();
    if attacker_has_no_live_set {
        let defends = position.mover() == Side::Defender;
        return Ok(Some(if defends { Resolution::Succeeds(None) } else { Resolution::Fails }));
    }
    search.settle(position, nodes)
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
        self.mover() == Side::Attacker
            && has_pairing(self.blocking_only().missing_cells(Side::Attacker))
    }

    /// How far the easiest move's proof number may exceed the runner-up's before the search
    /// switches to the runner-up. It switches sooner when the defender can only block.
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
                let is_known_to_lose = numbers.refute == 0;
                if !is_known_to_lose {
                    left_to_evaluate -= 1;
                }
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
fn initial_numbers(position: &LiveSetPosition) -> ProofNumbers {
    // The potential measures how near the attacker's sets are to being filled. The higher it is,
    // the easier a win is to prove, and the harder to refute.
    let from_potential = |potential: f32| ProofNumbers {
        prove: 1 + (20.0 / potential) as u32,
        refute: (3.0 * potential.powi(4)).min(1e7) as u32,
    };
    let attacks = position.mover() == Side::Attacker;
    let for_attacker = match evaluate(position) {
        Evaluation::WonBy(Side::Attacker) => ProofNumbers::PROVEN,
        Evaluation::WonBy(Side::Defender) => ProofNumbers::REFUTED,
        Evaluation::Open { potential } if attacks && position.is_blocking_only() => {
            match pairing_shortfall(position.missing_cells(Side::Attacker)) {
                0 => ProofNumbers::REFUTED,
                // The further the defender is from a pairing strategy, the better for the attacker.
                shortfall => {
                    from_potential(potential * potential.sqrt() * (1.0 + 0.3 * shortfall as f32))
                }
            }
        }
        Evaluation::Open { potential } => from_potential(potential),
    };
    if attacks { for_attacker } else { for_attacker.reversed() }
}
