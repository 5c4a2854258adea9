//! Wins by a sequence of threats: each move threatens to fill a set, so each reply is forced, and
//! the last move makes two threats.

use std::cell::Cell;

use super::position::Position;
use crate::bot::Interrupted;
use crate::bot::search::proof_numbers::ProofNumberSearch;
use crate::bot::specialists::small_board::layout::{Cells, each_cell};
use crate::engine::mix;

/// No sequence has more moves, since each takes two cells.
pub(super) const LONGEST: u32 = Cells::BITS / 2;

/// The attacker's moves, last first.
pub(super) struct Sequence(Vec<usize>);

impl Sequence {
    pub(super) fn first(&self) -> Option<usize> {
        self.0.last().copied()
    }

    /// Whether the same moves win here too, for a mover that has no win at once.
    pub(super) fn wins(&self, position: &Position) -> bool {
        let mut position = *position;
        for &cell in self.0.iter().rev() {
            let threats = position.threats_from(cell);
            if position.safe_moves() & 1 << cell == 0 || threats == 0 {
                return false;
            } else if is_fork(threats) {
                return true;
            }
            position = position.after(cell).after(threats.trailing_zeros() as usize);
        }
        false
    }
}

fn is_fork(threats: Cells) -> bool {
    threats & threats.wrapping_sub(1) != 0
}

pub(super) struct SequenceFinder {
    /// Hashes of positions that have no sequence. A wrong match can only hide a win.
    dead_ends: Vec<Cell<u64>>,
}

impl SequenceFinder {
    const SLOTS: usize = 1 << 16;

    pub(super) fn new() -> Self {
        Self { dead_ends: vec![Cell::new(0); Self::SLOTS] }
    }

    /// A sequence of at most `moves`, for a mover that has no win at once. It gives up after
    /// `most_nodes`, and adds its nodes to those of `search`.
    pub(super) fn find(
        &self,
        position: &Position,
        moves: u32,
        most_nodes: u32,
        search: &mut ProofNumberSearch,
    ) -> Result<Option<Sequence>, Interrupted> {
        let mut walk = Walk { finder: self, most_nodes, nodes: 0 };
        let sequence = walk.find(position, moves);
        search.count(walk.nodes)?;
        Ok(sequence)
    }

    fn slot(&self, key: u64) -> &Cell<u64> {
        &self.dead_ends[key as usize % Self::SLOTS]
    }
}

/// One depth-first search for a sequence.
struct Walk<'a> {
    finder: &'a SequenceFinder,
    most_nodes: u32,
    nodes: u32,
}

impl Walk<'_> {
    fn find(&mut self, position: &Position, moves: u32) -> Option<Sequence> {
        self.nodes += 1;
        let threatening = position.cells_in(position.mover.lacking[1]) & position.safe_moves();
        if let Some(cell) =
            each_cell(threatening).find(|&cell| is_fork(position.threats_from(cell)))
        {
            return Some(Sequence(vec![cell]));
        }
        if threatening == 0 || moves <= 1 {
            return None;
        }
        let key = mix(mix(mix(position.mover.marks) ^ position.free) ^ position.rival.marks)
            ^ mix(moves.into());
        if self.finder.slot(key).get() == key {
            return None;
        }
        // A threat that prepares another goes first.
        let preparing = threatening & position.cells_in(position.mover.lacking[2]);
        for cell in each_cell(preparing).chain(each_cell(threatening & !preparing)) {
            let block = position.threats_from(cell).trailing_zeros() as usize;
            if let Some(mut sequence) = self.find(&position.after(cell).after(block), moves - 1) {
                sequence.0.push(cell);
                return Some(sequence);
            } else if self.nodes >= self.most_nodes {
                return None;
            }
        }
        self.finder.slot(key).set(key);
        None
    }
}
