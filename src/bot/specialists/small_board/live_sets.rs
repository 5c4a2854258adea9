//! A position reduced to what decides whether one side, the attacker, can force a win.
//!
//! All of it rests on one fact about these games: an extra mark never harms its owner.

use super::layout::{Cells, Layout, Sets, each_cell, each_set};
use crate::engine::mix;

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
pub(super) struct ReducedGame<'a> {
    layout: &'a Layout,
    free: Cells,
    /// By side: the sets that it may still fill, less those that make no difference.
    live: [Sets; 2],
    mover: Side,
}

impl<'a> ReducedGame<'a> {
    /// `marks` are the attacker's, then the defender's. Any cell that is neither theirs nor `free`
    /// is a third seat's.
    pub(super) fn new(layout: &'a Layout, free: Cells, marks: [Cells; 2], mover: Side) -> Self {
        let board = layout.cells_of.iter().fold(0, |board, cells| board | cells);
        // Another program may hand over a board on which a set is full already. Nobody can fill it.
        let unfilled = !layout.sets_clear_of(free);
        let live = marks.map(|own| layout.sets_clear_of(board & !own & !free) & unfilled);
        let mut game = Self { layout, free, live, mover };
        game.drop_supersets(Side::Attacker, Sets::MAX);
        game.drop_supersets(Side::Defender, Sets::MAX);
        game
    }

    pub(super) fn mover(&self) -> Side {
        self.mover
    }

    /// The same game, but the defender can't win by filling a set. If the defender holds here, it
    /// also holds in the real game.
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
        if self.is_blocking_only() { self.blocking_only() } else { self }
    }

    /// For each of `side`'s live sets, the cells that it lacks.
    pub(super) fn needs(&self, side: Side) -> impl Iterator<Item = Cells> {
        each_set(self.live[side as usize]).map(|set| self.lacks(set))
    }

    fn lacks(&self, set: usize) -> Cells {
        self.layout.cells_of[set] & self.free
    }

    /// Drops each set that lacks all the cells that another lacks, since it can't be filled sooner.
    fn drop_supersets(&mut self, side: Side, shrunk: Sets) {
        for set in each_set(self.live[side as usize] & shrunk) {
            let live = self.live[side as usize];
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

    /// The cells on which `side` would fill a set.
    pub(super) fn wins(&self, side: Side) -> Cells {
        self.needs(side).filter(|need| need.is_power_of_two()).fold(0, |wins, need| wins | need)
    }

    /// Equal for positions whose sides have the same needs, however the other cells are filled.
    pub(super) fn key(&self) -> u64 {
        self.key_under(|cells| cells)
    }

    fn key_under(&self, image: impl Fn(Cells) -> Cells) -> u64 {
        let sum =
            |side| self.needs(side).fold(0, |sum: u64, need| sum.wrapping_add(mix(image(need))));
        sum(Side::Attacker) ^ mix(sum(Side::Defender) ^ self.mover as u64)
    }

    /// The moves to try, which include a best one. The mover has no win at once.
    pub(super) fn moves(&self) -> Cells {
        let blocks = self.wins(self.mover.other());
        if blocks != 0 {
            return 1 << blocks.trailing_zeros();
        }
        if let Some(cell) = self.free_threat() {
            return 1 << cell;
        }
        let needs = self.needs(Side::Attacker).chain(self.needs(Side::Defender));
        let useful = needs.fold(0, |useful, need| useful | need);
        let symmetries = self.layout.symmetries.iter();
        let symmetries: Vec<_> = symmetries.filter(|map| self.is_kept_by(map, useful)).collect();
        each_cell(useful)
            .filter(|&cell| symmetries.iter().all(|map| map[cell] >= cell))
            .filter(|&cell| !self.is_dominated(cell))
            .fold(0, |moves, cell| moves | 1 << cell)
    }

    /// A threat that costs the attacker nothing, because the forced block is in no other set.
    fn free_threat(&self) -> Option<usize> {
        if self.mover == Side::Defender || !self.is_blocking_only() {
            return None;
        }
        let is_lone = |&cell: &usize| self.sets_at(cell).is_power_of_two();
        self.needs(Side::Attacker).filter(|need| need.count_ones() == 2).find_map(|need| {
            let block = each_cell(need).find(is_lone)?;
            each_cell(need).find(|&cell| cell != block)
        })
    }

    /// The sets through `cell` that are live for either side.
    fn sets_at(&self, cell: usize) -> Sets {
        self.layout.sets_through[cell] & (self.live[0] | self.live[1])
    }

    /// Whether another cell is in every set that this one is in. Of equal cells, the first is kept.
    fn is_dominated(&self, cell: usize) -> bool {
        let sets = self.sets_at(cell);
        each_cell(self.lacks(sets.trailing_zeros() as usize)).any(|other| {
            let others = self.sets_at(other);
            sets & !others == 0 && (others != sets || other < cell)
        })
    }

    fn is_kept_by(&self, map: &[usize], useful: Cells) -> bool {
        let image = |cells| each_cell(cells).fold(0, |image, cell| image | 1 << map[cell]);
        each_cell(useful).all(|cell| useful & 1 << map[cell] != 0)
            && self.key_under(image) == self.key()
    }
}
