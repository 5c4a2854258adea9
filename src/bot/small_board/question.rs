//! A reduced game, as the proof-number search sees it.

use super::evaluation::{Evaluation, evaluate};
use super::layout::each_cell;
use super::pairing::has_pairing;
use super::reduced::{ReducedGame, Side};
use crate::bot::proof_numbers::{Branch, ProofNumberSearch, ProofNumbers, Question, Resolution};
use crate::bot::stop_check::Interrupted;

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

    fn branches(&self, search: &mut ProofNumberSearch) -> Result<Vec<Branch>, Interrupted> {
        let moves = self.moves();
        let mut branches = Vec::with_capacity(moves.count_ones() as usize);
        for cell in each_cell(moves) {
            search.count(1)?;
            let child = self.after(cell);
            let known = search.known(child.key());
            let numbers = known.unwrap_or_else(|| first_numbers(&child)).reversed();
            branches.push(Branch { mv: cell, numbers });
            if numbers.prove == 0 {
                break;
            }
        }
        Ok(branches)
    }
}

fn first_numbers(game: &ReducedGame) -> ProofNumbers {
    let for_attacker = match evaluate(game) {
        Evaluation::WonBy(Side::Attacker) => ProofNumbers::PROVEN,
        Evaluation::WonBy(Side::Defender) => ProofNumbers::REFUTED,
        // These curves are fitted to the empty boards of four and five in a row.
        Evaluation::Open { danger } => ProofNumbers {
            prove: 1 + (20.0 / danger) as u32,
            refute: (3.0 * danger.powi(4)).min(1e7) as u32,
        },
    };
    if game.mover() == Side::Attacker { for_attacker } else { for_attacker.reversed() }
}
