//! A position that keeps only its *live* winning sets: the lines or shapes that a side can still
//! fill. The cells that those sets still lack are all that decides whether one side, the
//! *attacker*, can force a win. The *defender* succeeds by drawing or by winning.
//!
//! Every short cut here rests on one fact about these games: an extra mark never harms its owner.

use super::layout::{Cells, Layout, Sets, each_cell, each_set};
use crate::engine::mix;

/// A role in the question "can the attacker force a win?". Either seat may have either role.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Attacker,
    Defender,
}

impl Side {
    pub(super) fn other(self) -> Self {
        match self {
            Self::Attacker => Self::Defender,
            Self::Defender => Self::Attacker,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct LiveSetPosition<'a> {
    layout: &'a Layout,
    free: Cells,
    /// Indexed by [`Side`]: the sets that the side may still fill, less those that can't affect the
    /// result.
    live: [Sets; 2],
    mover: Side,
}

impl<'a> LiveSetPosition<'a> {
    /// `marks` are the attacker's, then the defender's. A cell that is in neither, and isn't
    /// `free`, is closed to both sides.
    pub(super) fn new(layout: &'a Layout, free: Cells, marks: [Cells; 2], mover: Side) -> Self {
        let board = layout.cells_of.iter().fold(0, |board, cells| board | cells);
        // Another program may hand over a board on which a set is full already. Nobody can fill it.
        let unfilled = !layout.sets_clear_of(free);
        let live = marks.map(|own| layout.sets_clear_of(board & !own & !free) & unfilled);
        let mut position = Self { layout, free, live, mover };
        position.drop_supersets(Side::Attacker, Sets::MAX);
        position.drop_supersets(Side::Defender, Sets::MAX);
        position
    }

    pub(super) fn mover(&self) -> Side {
        self.mover
    }

    /// The Maker–Breaker form of the game, in which the defender can't win by filling a set, and so
    /// has no threats. If the defender holds here, it also holds in the real game.
    pub(super) fn blocking_only(mut self) -> Self {
        self.live[Side::Defender as usize] = 0;
        self.drop_paired_sets();
        self
    }

    pub(super) fn is_blocking_only(&self) -> bool {
        self.live[Side::Defender as usize] == 0
    }

    /// The position after a move that fills no set.
    pub(super) fn after(mut self, cell: usize) -> Self {
        let (mover, through) = (self.mover, self.layout.sets_through[cell]);
        self.free &= !(1 << cell);
        self.live[mover.other() as usize] &= !through;
        self.drop_supersets(mover, through);
        self.mover = mover.other();
        // Once the defender has no live set, `blocking_only` can drop more of the attacker's sets.
        if self.is_blocking_only() { self.blocking_only() } else { self }
    }

    /// For each of `side`'s live sets, the cells that it lacks.
    pub(super) fn missing_cells(&self, side: Side) -> impl Iterator<Item = Cells> {
        each_set(self.live[side as usize]).map(|set| self.lacks(set))
    }

    /// The free cells of `set`.
    fn lacks(&self, set: usize) -> Cells {
        self.layout.cells_of[set] & self.free
    }

    /// Drops each of `side`'s sets that lacks every cell that another set lacks, since it
    /// can't be filled sooner than that other set. Only the `shrunk` sets, which have just gained a
    /// mark, are tried as the other set.
    fn drop_supersets(&mut self, side: Side, shrunk: Sets) {
        for set in each_set(self.live[side as usize] & shrunk) {
            let live = self.live[side as usize];
            // An earlier turn of this loop may have dropped `set` itself.
            if live & 1 << set != 0 {
                let through = each_cell(self.lacks(set)).map(|cell| self.layout.sets_through[cell]);
                let supersets = through.fold(live, |sets, through| sets & through);
                self.live[side as usize] = live & !supersets | 1 << set;
            }
        }
    }

    /// Drops the sets through any two cells that lie in exactly the same sets. The defender answers
    /// either cell with the other, which blocks them all.
    fn drop_paired_sets(&mut self) {
        let (through, mut live) = (&self.layout.sets_through, self.live[Side::Attacker as usize]);
        loop {
            let before = live;
            for cell in each_cell(self.free) {
                let sets = through[cell] & live;
                if sets == 0 {
                    continue;
                }
                // A partner must be in every one of `sets`, so it is enough to look in the first.
                // The mask `!1 << cell` keeps the cells after `cell`, so that each pair is tried
                // once.
                let later = self.lacks(sets.trailing_zeros() as usize) & !1 << cell;
                if each_cell(later).any(|other| through[other] & live == sets) {
                    live &= !sets;
                }
            }
            if live == before {
                break;
            }
        }
        self.live[Side::Attacker as usize] = live;
    }

    /// The cells on which `side` would fill a set. A lone missing cell is one bit, and so
    /// is a power of two.
    pub(super) fn wins(&self, side: Side) -> Cells {
        self.missing_cells(side)
            .filter(|missing| missing.is_power_of_two())
            .fold(0, |wins, missing| wins | missing)
    }

    /// A hash that is equal for positions with the same mover and missing cells, however the other
    /// cells are filled.
    pub(super) fn key(&self) -> u64 {
        self.key_under(|cells| cells)
    }

    /// The key after `image` has mapped each set's missing cells. The sets' hashes are summed, so
    /// that their order doesn't matter.
    fn key_under(&self, image: impl Fn(Cells) -> Cells) -> u64 {
        let sum = |side| {
            self.missing_cells(side)
                .fold(0, |sum: u64, missing| sum.wrapping_add(mix(image(missing))))
        };
        sum(Side::Attacker) ^ mix(sum(Side::Defender) ^ self.mover as u64)
    }

    /// The moves to try, which always include a best one. The mover must have no win at once.
    pub(super) fn moves(&self) -> Cells {
        // A threat must be blocked. If there are several, any one block is as good as another.
        let blocks = self.wins(self.mover.other());
        if blocks != 0 {
            return 1 << blocks.trailing_zeros();
        }
        if let Some(cell) = self.costless_threat() {
            return 1 << cell;
        }
        let missing_cells =
            self.missing_cells(Side::Attacker).chain(self.missing_cells(Side::Defender));
        let useful = missing_cells.fold(0, |useful, missing| useful | missing);
        let symmetries = self.layout.symmetries.iter();
        let symmetries: Vec<_> =
            symmetries.filter(|map| self.is_symmetric_under(map, useful)).collect();
        // Of cells that a symmetry of the position makes equivalent, only the lowest is tried.
        each_cell(useful)
            .filter(|&cell| symmetries.iter().all(|map| map[cell] >= cell))
            .filter(|&cell| !self.is_dominated(cell))
            .fold(0, |moves, cell| moves | 1 << cell)
    }

    /// A move that costs the attacker nothing: it threatens to fill a set, and the forced block is
    /// in no other set.
    fn costless_threat(&self) -> Option<usize> {
        if self.mover == Side::Defender || !self.is_blocking_only() {
            return None;
        }
        let is_in_one_set = |&cell: &usize| self.sets_at(cell).is_power_of_two();
        self.missing_cells(Side::Attacker).filter(|missing| missing.count_ones() == 2).find_map(
            |missing| {
                let block = each_cell(missing).find(is_in_one_set)?;
                each_cell(missing).find(|&cell| cell != block)
            },
        )
    }

    /// The sets through `cell` that are live for either side.
    fn sets_at(&self, cell: usize) -> Sets {
        self.layout.sets_through[cell] & (self.live[0] | self.live[1])
    }

    /// Whether another cell is in every live set that `cell` is in, and so is at least as good a
    /// move. Of cells that are in exactly the same sets, the lowest dominates the others.
    fn is_dominated(&self, cell: usize) -> bool {
        let sets = self.sets_at(cell);
        each_cell(self.lacks(sets.trailing_zeros() as usize)).any(|other| {
            let others = self.sets_at(other);
            sets & !others == 0 && (others != sets || other < cell)
        })
    }

    /// Whether the symmetry `map` leaves the position unchanged. `useful` is the free cells of all
    /// live sets, which give a quick first test.
    fn is_symmetric_under(&self, map: &[usize], useful: Cells) -> bool {
        let image = |cells| each_cell(cells).fold(0, |image, cell| image | 1 << map[cell]);
        each_cell(useful).all(|cell| useful & 1 << map[cell] != 0)
            && self.key_under(image) == self.key()
    }
}
