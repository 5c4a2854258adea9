//! What the proof-number search needs to know of a game like Order and Chaos: the moves of the
//! maker and the breaker, and first estimates for them.
//!
//! A position's *proof numbers* estimate the work to prove that its mover wins, and the work to
//! refute that. A *goal* of the maker's is a winning set filled with one letter, and a *threat*
//! leaves a goal one cell short. A move of the breaker's is *safe* if it neither meets a goal nor
//! leaves one a cell short.

use std::cmp::Reverse;

use super::board::Placement;
use super::position::Position;
use crate::bot::Interrupted;
use crate::bot::search::proof_numbers::{Branch, ProofNumberSearch, ProofNumbers, Question};
use crate::bot::specialists::small_board::pairing::has_pairing;
use crate::engine::mix;

/// A greedy maker tries at most this many of its moves.
const MAX_GREEDY_MOVES: usize = 8;
/// Each leaf is searched for a win by at most this many threats in a row.
const LEAF_THREATS: u32 = 2;

// The estimates below were tuned on Order and Chaos. *Worth* rates a position for the maker, and
// *work* is an initial proof number. Only their relative sizes mean anything.

/// `GOAL_WORTH[n]` is the worth of a goal that lacks `n + 1` cells.
const GOAL_WORTH: [u32; 5] = [20, 24, 12, 4, 1];
/// The total worth of the goals in a typical position.
const USUAL_WORTH: f32 = 100.0;
/// The work to prove the maker's win in a typical position, when the maker is to move.
const WORK_WITH_MAKER_TO_MOVE: f32 = 10.0;
/// The work when the maker has just made a threat.
const WORK_AFTER_A_THREAT: f32 = 30.0;
/// The work when the maker would win by threats if it could move again. Few replies need a search.
const WORK_AFTER_THREATENING_A_SEQUENCE: f32 = 60.0;
/// The work when the maker threatens nothing, so that every reply needs a search.
const WORK_AFTER_A_QUIET_MOVE: f32 = 4_000.0;

/// Which of its moves the maker tries.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MakerMoves {
    /// Only the moves that gain the most, so the maker's failure proves nothing.
    Greedy,
    /// Every move.
    All,
}

/// A node of the proof-number search. A maker that is to move has no win at once, because the
/// breaker makes only safe moves.
#[derive(Clone, Copy)]
pub(super) struct MakerBreakerNode<'a> {
    pub(super) position: Position<'a>,
    pub(super) maker_tries: MakerMoves,
}

impl Question for MakerBreakerNode<'_> {
    fn key(&self) -> u64 {
        self.position.key() ^ mix(self.maker_tries as u64)
    }

    fn after(self, mv: usize) -> Self {
        Self { position: self.position.place(Placement::from_number(mv)), ..self }
    }

    /// Looks for a pairing strategy. The breaker answers each cell of a pair with the other letter
    /// on its partner, so no set is ever all one letter. The cells left over must be even in
    /// number, or the breaker would have to play first in a pair.
    fn is_hopeless(&self) -> bool {
        let Self { position, maker_tries } = self;
        *maker_tries == MakerMoves::All
            && position.is_makers_turn
            && position.free.count_ones().is_multiple_of(2)
            && has_pairing(position.missing_cells())
    }

    fn branches(&self, search: &mut ProofNumberSearch) -> Result<Vec<Branch>, Interrupted> {
        let mut branches = Vec::new();
        for mv in self.moves().into_iter().map(Placement::number) {
            search.count(1)?;
            let child = self.after(mv);
            let maker_wins = wins_by_threats(&child.position, LEAF_THREATS);
            let numbers = if !maker_wins {
                let known = search.known(child.key());
                known.unwrap_or_else(|| initial_numbers(&child.position)).reversed()
            } else if self.position.is_makers_turn {
                ProofNumbers::PROVEN
            } else {
                // This move of the breaker's loses, so it is left out.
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

impl MakerBreakerNode<'_> {
    fn moves(&self) -> Vec<Placement> {
        let position = &self.position;
        let cells =
            if position.is_makers_turn { [position.free; 2] } else { position.safe_moves() };
        let mut moves: Vec<_> = Placement::each(position.distinct(cells)).collect();
        if position.is_makers_turn && self.maker_tries == MakerMoves::Greedy {
            moves.sort_by_cached_key(|&placement| Reverse(worth(&position.place(placement))));
            moves.truncate(MAX_GREEDY_MOVES);
        }
        moves
    }
}

/// How good the position is for the maker: the total worth of the goals that may still be met.
fn worth(position: &Position) -> u32 {
    position.lacking.iter().zip(GOAL_WORTH).map(|(goals, each)| goals.count_ones() * each).sum()
}

/// The proof numbers, for the mover, of a position that hasn't been searched.
fn initial_numbers(position: &Position) -> ProofNumbers {
    let for_maker = if position.live() == 0 {
        ProofNumbers::REFUTED
    } else {
        let work = if position.is_makers_turn {
            WORK_WITH_MAKER_TO_MOVE
        } else if position.has_threat() {
            WORK_AFTER_A_THREAT
        } else if wins_by_threats(&position.passed(), LEAF_THREATS) {
            WORK_AFTER_THREATENING_A_SEQUENCE
        } else {
            WORK_AFTER_A_QUIET_MOVE
        };
        // The more the goals are worth, the less work a proof is expected to take.
        let ease = (worth(position) as f32 / USUAL_WORTH).powi(4);
        ProofNumbers { prove: 1 + (work / ease).min(1e6) as u32, refute: 1 }
    };
    if position.is_makers_turn { for_maker } else { for_maker.reversed() }
}

/// Whether the maker wins by making at most `threats` more threats in a row.
fn wins_by_threats(position: &Position, threats: u32) -> bool {
    if position.is_makers_turn {
        let wins = |placement| wins_by_threats(&position.place(placement), threats - 1);
        threats > 0 && Placement::each(position.cells_lacking(2)).any(wins)
    } else {
        let loses = |placement| wins_by_threats(&position.place(placement), threats);
        position.free != 0 && Placement::each(position.safe_moves()).all(loses)
    }
}
