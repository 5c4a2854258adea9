//! An attack, as the proof-number search sees it: a few moves for the attacker, and every reply.

use super::position::{Holding, Position};
use super::sequence::{LONGEST, Sequence, SequenceFinder};
use super::zobrist::Keys;
use crate::bot::Interrupted;
use crate::bot::search::proof_numbers::{Branch, ProofNumberSearch, ProofNumbers, Question};
use crate::bot::specialists::small_board::layout::each_cell;

/// The attacker tries only so many of its moves.
const WIDTH: usize = 12;
/// The nodes that a search for a sequence gets at a leaf.
const LEAF_NODES: u32 = 300;

// The work that a proof may take where neither side leads. These are fitted to the empty cube.
/// The attacker is to move.
const ON_THE_MOVE: f32 = 100.0;
/// It threatens a sequence, so few replies need a search.
const AFTER_A_PLAN: f32 = 300.0;
/// It has spent a threat, and the reply is forced.
const AFTER_A_THREAT: f32 = 2_000.0;
/// It threatens nothing, so every reply needs a search.
const AFTER_A_QUIET_MOVE: f32 = 15_000.0;

/// A position in which the mover has no win at once.
#[derive(Clone, Copy)]
pub(super) struct Attack<'a> {
    pub(super) position: Position<'a>,
    /// Whether the mover is the attacker.
    pub(super) attacks: bool,
    pub(super) keys: &'a Keys,
    pub(super) finder: &'a SequenceFinder,
}

impl Question for Attack<'_> {
    fn key(&self) -> u64 {
        self.keys.hashes(&self.position, self.attacks).key(self.attacks)
    }

    fn after(self, cell: usize) -> Self {
        Self { position: self.position.after(cell), attacks: !self.attacks, ..self }
    }

    fn branches(&self, search: &mut ProofNumberSearch) -> Result<Vec<Branch>, Interrupted> {
        if self.attacks { self.attacking_moves(search) } else { self.defences(search) }
    }
}

impl Attack<'_> {
    /// The moves that gain the most, one of each symmetrical kind.
    fn attacking_moves(&self, search: &mut ProofNumberSearch) -> Result<Vec<Branch>, Interrupted> {
        let (position, hashes) = (&self.position, self.keys.hashes(&self.position, true));
        let mut cells: Vec<_> = each_cell(position.safe_moves()).collect();
        cells.sort_by_cached_key(|&cell| -lead(&position.after(cell).passed()));
        let (mut branches, mut seen) = (Vec::new(), Vec::new());
        for cell in cells {
            let key = self.keys.key_after(&hashes, true, cell);
            if seen.contains(&key) {
                continue;
            }
            seen.push(key);
            search.count(1)?;
            let numbers = match search.known(key) {
                Some(known) => known.reversed(),
                None => {
                    let numbers = self.chances_against(&position.after(cell), search)?;
                    search.remember(key, numbers.reversed());
                    numbers
                }
            };
            branches.push(Branch { mv: cell, numbers });
            if numbers.prove == 0 || branches.len() == WIDTH {
                break;
            }
        }
        Ok(branches)
    }

    /// The attacker's first numbers, in a position with the defender to move.
    fn chances_against(
        &self,
        position: &Position,
        search: &mut ProofNumberSearch,
    ) -> Result<ProofNumbers, Interrupted> {
        let work = if position.dangers() != 0 {
            AFTER_A_THREAT
        } else if self.sequence(position, search)?.is_some() {
            return Ok(ProofNumbers::REFUTED);
        } else if self.sequence(&position.passed(), search)?.is_some() {
            AFTER_A_PLAN
        } else {
            AFTER_A_QUIET_MOVE
        };
        // On a full board the defender has no move, yet it has not failed.
        Ok(if position.free == 0 { ProofNumbers::REFUTED } else { guess(&position.passed(), work) })
    }

    /// Every move that isn't seen to lose to a sequence, one of each symmetrical kind.
    fn defences(&self, search: &mut ProofNumberSearch) -> Result<Vec<Branch>, Interrupted> {
        let (position, hashes) = (&self.position, self.keys.hashes(&self.position, false));
        let (mut branches, mut seen) = (Vec::new(), Vec::new());
        let mut sequences: Vec<Sequence> = Vec::new();
        for cell in each_cell(position.safe_moves()) {
            search.count(1)?;
            let child = position.after(cell);
            // Most moves lose to the same sequence, and to replay it costs less than a key.
            if sequences.iter().any(|sequence| sequence.wins(&child)) {
                continue;
            }
            let key = self.keys.key_after(&hashes, false, cell);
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
                let numbers = guess(&child, ON_THE_MOVE);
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

    fn sequence(
        &self,
        position: &Position,
        search: &mut ProofNumberSearch,
    ) -> Result<Option<Sequence>, Interrupted> {
        self.finder.find(position, LONGEST, LEAF_NODES, search)
    }
}

/// How much more the mover's sets are worth than its rival's.
fn lead(position: &Position) -> i32 {
    let worth = |holding: &Holding| {
        let [one, two, three, _] = holding.lacking;
        (3 * (one | two).count_ones() + three.count_ones()).cast_signed()
    };
    worth(&position.mover) - worth(&position.rival)
}

/// Numbers for the mover's attack. The greater its lead, the less of the usual `work` is expected.
fn guess(position: &Position, work: f32) -> ProofNumbers {
    let ease = (0.15 * lead(position) as f32).exp();
    let number = |estimate: f32| 1 + estimate.min(1e6) as u32;
    ProofNumbers { prove: number(work / ease), refute: number(0.1 * ease) }
}
