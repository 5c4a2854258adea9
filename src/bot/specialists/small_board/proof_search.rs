//! A reduced game, as the proof-number search sees it.

use std::cmp::Reverse;

use super::evaluation::{Evaluation, evaluate, weights};
use super::layout::each_cell;
use super::live_sets::{ReducedGame, Side};
use super::pairing::{has_pairing, shortfall};
use crate::bot::Interrupted;
use crate::bot::search::proof_numbers::{
    Branch, ProofNumberSearch, ProofNumbers, Question, Resolution,
};

/// A defender who only blocks looks at this many of its heaviest cells that don't lose.
const BLOCKS: usize = 4;
/// What it takes the other cells for: moves to try only when all of those have failed. They
/// need no evaluation first, as a defender who has a choice faces no win at once.
const LAST_RESORT: ProofNumbers = ProofNumbers { prove: 100_000_000, refute: 100 };

/// Resolves the game, unless that takes more than about `nodes`.
pub(super) fn settle(
    search: &mut ProofNumberSearch,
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
    search.settle(game, nodes)
}

impl Question for ReducedGame<'_> {
    fn key(&self) -> u64 {
        ReducedGame::key(self)
    }

    fn after(self, cell: usize) -> Self {
        ReducedGame::after(self, cell)
    }

    fn is_hopeless(&self) -> bool {
        self.mover() == Side::Attacker && has_pairing(self.blocking_only().needs(Side::Attacker))
    }

    fn leeway(&self, runner_up: u32) -> u32 {
        if self.is_blocking_only() { runner_up / 3 + 1 } else { runner_up }
    }

    fn branches(&self, search: &mut ProofNumberSearch) -> Result<Vec<Branch>, Interrupted> {
        let (mut cells, mut looks) = (Vec::from_iter(each_cell(self.moves())), usize::MAX);
        if self.mover() == Side::Defender && self.is_blocking_only() {
            let weights = weights(self);
            cells.sort_unstable_by_key(|&cell| (Reverse(weights[cell]), Reverse(cell)));
            looks = BLOCKS;
        }
        let mut branches = Vec::with_capacity(cells.len());
        for cell in cells {
            let mut numbers = LAST_RESORT;
            if looks > 0 {
                search.count(1)?;
                let child = self.after(cell);
                numbers =
                    search.known(child.key()).unwrap_or_else(|| first_numbers(&child)).reversed();
                looks -= usize::from(numbers.refute > 0);
            }
            branches.push(Branch { mv: cell, numbers });
            if numbers.prove == 0 {
                break;
            }
        }
        Ok(branches)
    }
}

/// These curves are fitted to the empty boards of four and five in a row.
fn first_numbers(game: &ReducedGame) -> ProofNumbers {
    let open = |danger: f32| ProofNumbers {
        prove: 1 + (20.0 / danger) as u32,
        refute: (3.0 * danger.powi(4)).min(1e7) as u32,
    };
    let attacks = game.mover() == Side::Attacker;
    let for_attacker = match evaluate(game) {
        Evaluation::WonBy(Side::Attacker) => ProofNumbers::PROVEN,
        Evaluation::WonBy(Side::Defender) => ProofNumbers::REFUTED,
        Evaluation::Open { danger } if attacks && game.is_blocking_only() => {
            match shortfall(game.needs(Side::Attacker)) {
                0 => ProofNumbers::REFUTED,
                cells => open(danger * danger.sqrt() * (1.0 + 0.3 * cells as f32)),
            }
        }
        Evaluation::Open { danger } => open(danger),
    };
    if attacks { for_attacker } else { for_attacker.reversed() }
}
