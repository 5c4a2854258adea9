//! A game of maker against breaker, as the proof-number search sees it.

use std::cmp::Reverse;

use super::board::Placement;
use super::position::Position;
use crate::bot::Interrupted;
use crate::bot::search::proof_numbers::{Branch, ProofNumberSearch, ProofNumbers, Question};
use crate::bot::specialists::small_board::pairing::has_pairing;
use crate::engine::mix;

/// A greedy maker tries only so many of its moves.
const WIDTH: usize = 8;
/// A leaf is searched for a win by so many threats.
const LEAF_THREATS: u32 = 2;

// These numbers are fitted to Order and Chaos.
/// What a goal is worth that lacks one cell, two cells, and so on.
const WORTH: [u32; 5] = [20, 24, 12, 4, 1];
/// The worth of all the goals in a usual position.
const USUAL_WORTH: f32 = 100.0;
/// The work that a proof may take there, with the maker to move.
const ON_THE_MOVE: f32 = 10.0;
/// The maker threatens to meet a goal.
const AFTER_A_THREAT: f32 = 30.0;
/// It threatens to win by threats, so few replies need a search.
const AFTER_A_PLAN: f32 = 60.0;
/// It threatens nothing, so every reply needs a search.
const AFTER_A_QUIET_MOVE: f32 = 4_000.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Maker {
    /// It tries only the moves that gain the most, so its failure proves nothing.
    Greedy,
    Thorough,
}

/// A maker that is to move has no win at once, because the breaker makes only safe moves.
#[derive(Clone, Copy)]
pub(super) struct Duel<'a> {
    pub(super) position: Position<'a>,
    pub(super) maker: Maker,
}

impl Question for Duel<'_> {
    fn key(&self) -> u64 {
        self.position.key() ^ mix(self.maker as u64)
    }

    fn after(self, mv: usize) -> Self {
        Self { position: self.position.place(Placement::numbered(mv)), ..self }
    }

    /// The breaker answers each cell of a pair with the other letter on its partner, so no set is
    /// ever all alike. The cells left over must pair off too, or it would have to begin a pair.
    fn is_hopeless(&self) -> bool {
        let Self { position, maker } = self;
        *maker == Maker::Thorough
            && position.maker_moves
            && position.free.count_ones().is_multiple_of(2)
            && has_pairing(position.needs())
    }

    fn branches(&self, search: &mut ProofNumberSearch) -> Result<Vec<Branch>, Interrupted> {
        let mut branches = Vec::new();
        for mv in self.moves().into_iter().map(Placement::number) {
            search.count(1)?;
            let child = self.after(mv);
            let numbers = if !wins_by_threats(&child.position, LEAF_THREATS) {
                search
                    .known(child.key())
                    .unwrap_or_else(|| first_numbers(&child.position))
                    .reversed()
            } else if self.position.maker_moves {
                ProofNumbers::PROVEN
            } else {
                continue;
            };
            branches.push(Branch { mv, numbers });
            if numbers.prove == 0 {
                break;
            }
        }
        Ok(branches)
    }
}

impl Duel<'_> {
    fn moves(&self) -> Vec<Placement> {
        let position = &self.position;
        let cells = if position.maker_moves { [position.free; 2] } else { position.safe_moves() };
        let mut moves: Vec<_> = Placement::each(position.distinct(cells)).collect();
        if position.maker_moves && self.maker == Maker::Greedy {
            moves.sort_by_cached_key(|&placement| Reverse(worth(&position.place(placement))));
            moves.truncate(WIDTH);
        }
        moves
    }
}

fn worth(position: &Position) -> u32 {
    position.lacking.iter().zip(WORTH).map(|(goals, each)| goals.count_ones() * each).sum()
}

fn first_numbers(position: &Position) -> ProofNumbers {
    let for_maker = if position.live() == 0 {
        ProofNumbers::REFUTED
    } else {
        let work = if position.maker_moves {
            ON_THE_MOVE
        } else if position.lacking[0] != 0 {
            AFTER_A_THREAT
        } else if wins_by_threats(&position.passed(), LEAF_THREATS) {
            AFTER_A_PLAN
        } else {
            AFTER_A_QUIET_MOVE
        };
        let ease = (worth(position) as f32 / USUAL_WORTH).powi(4);
        ProofNumbers { prove: 1 + (work / ease).min(1e6) as u32, refute: 1 }
    };
    if position.maker_moves { for_maker } else { for_maker.reversed() }
}

/// Whether the maker wins with at most so many moves that each threaten to meet a goal.
fn wins_by_threats(position: &Position, threats: u32) -> bool {
    if position.maker_moves {
        let wins = |placement| wins_by_threats(&position.place(placement), threats - 1);
        threats > 0 && Placement::each(position.cells_lacking(2)).any(wins)
    } else {
        let loses = |placement| wins_by_threats(&position.place(placement), threats);
        position.free != 0 && Placement::each(position.safe_moves()).all(loses)
    }
}
