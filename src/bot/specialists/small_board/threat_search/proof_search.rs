//! What the proof-number search needs to know of a position in the threat search: a few moves for
//! the attacker, every reply for the defender, and first estimates for each.
//!
//! A position's *proof numbers* estimate the work to prove that its mover succeeds, and the work to
//! refute that. A *sequence* is a win by threats, each of which forces the reply.

use super::position::{SideState, ThreatPosition};
use super::sequence::{MAX_SEQUENCE_MOVES, SequenceFinder, ThreatSequence};
use super::zobrist::ZobristKeys;
use crate::bot::Interrupted;
use crate::bot::search::proof_numbers::{Branch, ProofNumberSearch, ProofNumbers, Question};
use crate::bot::specialists::small_board::layout::each_cell;

/// The attacker tries at most this many of its moves.
const MAX_ATTACKING_MOVES: usize = 12;
/// The nodes that a search for a sequence gets at a leaf.
const LEAF_NODES: u32 = 300;

// Initial proof numbers: estimates of the work to prove the attacker's win, when the two sides'
// sets are equally far advanced. They were tuned on the empty cube.

/// The work when the attacker is to move.
const WORK_WITH_ATTACKER_TO_MOVE: f32 = 100.0;
/// The work when the attacker would have a sequence if it could move again. Few replies need a
/// search.
const WORK_AFTER_THREATENING_A_SEQUENCE: f32 = 300.0;
/// The work when the attacker has used up a threat, to which the reply is forced.
const WORK_AFTER_A_THREAT: f32 = 2_000.0;
/// The work when the attacker threatens nothing, so that every reply needs a search.
const WORK_AFTER_A_QUIET_MOVE: f32 = 15_000.0;

/// A node of the proof-number search. Its mover never has a win at once.
#[derive(Clone, Copy)]
pub(super) struct AttackNode<'a> {
    pub(super) position: ThreatPosition<'a>,
    /// Whether the mover is the attacker.
    pub(super) is_attackers_turn: bool,
    pub(super) keys: &'a ZobristKeys,
    pub(super) finder: &'a SequenceFinder,
}

impl Question for AttackNode<'_> {
    fn key(&self) -> u64 {
        self.keys.hashes(&self.position, self.is_attackers_turn).key(self.is_attackers_turn)
    }

    fn after(self, cell: usize) -> Self {
        Self {
            position: self.position.after(cell),
            is_attackers_turn: !self.is_attackers_turn,
            ..self
        }
    }

    fn branches(&self, search: &mut ProofNumberSearch) -> Result<Vec<Branch>, Interrupted> {
        if self.is_attackers_turn { self.attacking_moves(search) } else { self.defences(search) }
    }
}

impl AttackNode<'_> {
    /// The attacker's moves that put it furthest ahead, as [`lead`] measures it. Of moves that are
    /// symmetrical, only one is listed.
    fn attacking_moves(&self, search: &mut ProofNumberSearch) -> Result<Vec<Branch>, Interrupted> {
        let (position, hashes) =
            (&self.position, self.keys.hashes(&self.position, self.is_attackers_turn));
        let mut cells: Vec<_> = each_cell(position.safe_moves()).collect();
        // `passed` makes the attacker the mover again, so that `lead` is measured from its side.
        cells.sort_by_cached_key(|&cell| -lead(&position.after(cell).passed()));
        let (mut branches, mut seen) = (Vec::new(), Vec::new());
        for cell in cells {
            let key = self.keys.key_after(&hashes, self.is_attackers_turn, cell);
            if seen.contains(&key) {
                continue;
            }
            seen.push(key);
            search.count(1)?;
            let numbers = match search.known(key) {
                Some(known) => known.reversed(),
                None => {
                    let numbers = self.numbers_before_defence(&position.after(cell), search)?;
                    search.remember(key, numbers.reversed());
                    numbers
                }
            };
            branches.push(Branch { mv: cell, numbers });
            if numbers.prove == 0 || branches.len() == MAX_ATTACKING_MOVES {
                break;
            }
        }
        Ok(branches)
    }

    /// The attacker's first proof numbers for a position in which the defender is to move.
    fn numbers_before_defence(
        &self,
        position: &ThreatPosition,
        search: &mut ProofNumberSearch,
    ) -> Result<ProofNumbers, Interrupted> {
        let work = if position.opponent_wins() != 0 {
            WORK_AFTER_A_THREAT
        } else if self.sequence(position, search)?.is_some() {
            // The defender wins by a sequence of its own.
            return Ok(ProofNumbers::REFUTED);
        } else if self.sequence(&position.passed(), search)?.is_some() {
            WORK_AFTER_THREATENING_A_SEQUENCE
        } else {
            WORK_AFTER_A_QUIET_MOVE
        };
        // On a full board the defender has no move, yet it has not failed.
        Ok(if position.free == 0 {
            ProofNumbers::REFUTED
        } else {
            estimate_numbers(&position.passed(), work)
        })
    }

    /// The defender's moves, less those after which the attacker is found to have a sequence. Of
    /// moves that are symmetrical, only one is listed.
    fn defences(&self, search: &mut ProofNumberSearch) -> Result<Vec<Branch>, Interrupted> {
        let (position, hashes) =
            (&self.position, self.keys.hashes(&self.position, self.is_attackers_turn));
        let (mut branches, mut seen) = (Vec::new(), Vec::new());
        let mut sequences: Vec<ThreatSequence> = Vec::new();
        for cell in each_cell(position.safe_moves()) {
            search.count(1)?;
            let child = position.after(cell);
            // Most moves lose to the same sequence, and replaying it costs less than computing a
            // key.
            if sequences.iter().any(|sequence| sequence.wins(&child)) {
                continue;
            }
            let key = self.keys.key_after(&hashes, self.is_attackers_turn, cell);
            if seen.contains(&key) {
                continue;
            }
            seen.push(key);
            let numbers = if let Some(known) = search.known(key) {
                known
            } else if let Some(sequence) = self.sequence(&child, search)? {
                sequences.push(sequence);
                continue;
            } else {
                let numbers = estimate_numbers(&child, WORK_WITH_ATTACKER_TO_MOVE);
                search.remember(key, numbers);
                numbers
            };
            branches.push(Branch { mv: cell, numbers: numbers.reversed() });
            if numbers.refute == 0 {
                break;
            }
        }
        Ok(branches)
    }

    /// A winning sequence for the mover, if a short search finds one.
    fn sequence(
        &self,
        position: &ThreatPosition,
        search: &mut ProofNumberSearch,
    ) -> Result<Option<ThreatSequence>, Interrupted> {
        self.finder.find(position, MAX_SEQUENCE_MOVES, LEAF_NODES, search)
    }
}

/// How much more the mover's sets are worth than its opponent's. A set that lacks one or two cells
/// is worth 3, and a set that lacks three is worth 1.
fn lead(position: &ThreatPosition) -> i32 {
    let worth = |side: &SideState| {
        let [one, two, three, _] = side.lacking;
        (3 * (one | two).count_ones() + three.count_ones()).cast_signed()
    };
    worth(&position.mover) - worth(&position.opponent)
}

/// Estimates the proof numbers of an attack by the mover. The greater its lead, the less of the
/// usual `work` the proof is expected to take.
fn estimate_numbers(position: &ThreatPosition, work: f32) -> ProofNumbers {
    let ease = (0.15 * lead(position) as f32).exp();
    let number = |estimate: f32| 1 + estimate.min(1e6) as u32;
    ProofNumbers { prove: number(work / ease), refute: number(0.1 * ease) }
}
