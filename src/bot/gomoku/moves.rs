//! The moves worth trying in a position, best first.

use super::board::Board;
use super::spots::Spot;
use super::tactics::{self, FourFinder};

/// What the mover has to answer. Every move that is left out because of it loses by force.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pressure {
    Four,
    Three,
    /// A win by a series of fours.
    Fours,
    /// Nothing. The moves are then the nearby cells, and the remote ones may be no worse.
    None,
}

/// The moves of one position that have yet to be tried.
#[derive(Default)]
pub(super) struct Moves {
    /// Each is an appeal above a spot, so that the greatest number is the best move.
    ranked: Vec<i32>,
    spots: Vec<Spot>,
}

impl Moves {
    /// Lists the moves of a mover who has no five to make, nor an open four in time. Wins by fours
    /// count as pressure if they take no more than `plies`.
    pub(super) fn list(
        &mut self,
        board: &mut Board,
        finder: &mut FourFinder,
        plies: u32,
    ) -> Pressure {
        self.spots.clear();
        self.ranked.clear();
        let pressure = if let Some(block) = tactics::forced_block(board) {
            self.spots.push(block);
            Pressure::Four
        } else if tactics::faces_three(board) {
            tactics::add_blocks(board, &mut self.spots);
            self.spots.extend(tactics::fours(board, board.mover()));
            Pressure::Three
        } else if finder.add_defences(board, plies, &mut self.spots) {
            Pressure::Fours
        } else {
            self.add(board, board.nearby());
            return Pressure::None;
        };
        self.spots.sort_unstable();
        self.spots.dedup();
        self.ranked.extend(self.spots.iter().map(|&spot| rank(board.appeal(spot), spot)));
        pressure
    }

    fn add(&mut self, board: &Board, spots: impl Iterator<Item = Spot>) {
        spots.for_each(|spot| self.ranked.push(rank(board.appeal(spot), spot)));
    }

    /// Adds to the appeal of `spot`, if it is listed.
    pub(super) fn favour(&mut self, spot: Spot, bonus: i32) {
        if let Some(ranked) = self.ranked.iter_mut().find(|ranked| spot_of(**ranked) == spot) {
            *ranked += bonus << 16;
        }
    }

    /// Takes the best move that is left. Most positions need only a few, so none are sorted.
    pub(super) fn take(&mut self) -> Option<Spot> {
        let best = self.ranked.iter().copied().max()?;
        let index = self.ranked.iter().position(|&ranked| ranked == best)?;
        Some(spot_of(self.ranked.swap_remove(index)))
    }

    /// The same, but when the list runs out and `has_remote`, it goes on to the remote cells.
    pub(super) fn take_or_remote(&mut self, board: &Board, has_remote: &mut bool) -> Option<Spot> {
        if self.ranked.is_empty() && std::mem::take(has_remote) {
            self.add(board, board.remote());
        }
        self.take()
    }

    /// Drops the moves that `keeps` refuses, and says whether there were any.
    pub(super) fn retain(&mut self, mut keeps: impl FnMut(Spot) -> bool) -> bool {
        let before = self.ranked.len();
        self.ranked.retain(|&ranked| keeps(spot_of(ranked)));
        self.ranked.len() < before
    }

    pub(super) fn into_sorted(mut self) -> Vec<Spot> {
        self.ranked.sort_unstable();
        self.ranked.into_iter().rev().map(spot_of).collect()
    }
}

fn rank(appeal: i32, spot: Spot) -> i32 {
    appeal << 16 | spot.index() as i32
}

fn spot_of(ranked: i32) -> Spot {
    Spot::new(ranked as usize & 0xffff)
}
