//! The rules of a game with vanishing marks, on positions that fit in a few words.

use crate::bot::specialists::small_board::symmetry;
use crate::engine::variant::winning_sets;
use crate::engine::{Cell, GridRules, Seat};

/// One bit to a cell.
type Cells = u64;
pub(super) const MOST_CELLS: usize = Cells::BITS as usize;
/// The most marks that a [`Queue`] holds.
pub(super) const MOST_KEPT: u8 = 4;
/// A mark in a [`Queue`] is its cell's index plus one, in so many bits.
const MARK_BITS: u8 = 7;

/// A seat's marks, with the newest in the lowest bits.
#[derive(Clone, Copy, Default)]
pub(super) struct Queue(u32);

impl Queue {
    /// With a new mark, and without the oldest if there are then more than `keep`.
    pub(super) fn with(self, cell: usize, keep: u8) -> Self {
        Self((self.0 << MARK_BITS | (cell as u32 + 1)) & ((1 << (MARK_BITS * keep)) - 1))
    }

    /// Newest first.
    fn each(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let mark = self.0 as usize % (1 << MARK_BITS);
            self.0 >>= MARK_BITS;
            mark.checked_sub(1)
        })
    }

    fn cells(self) -> Cells {
        self.each().fold(0, |cells, cell| cells | 1 << cell)
    }

    fn under(self, map: &[usize]) -> Self {
        let (mut image, mut shift) = (0, 0);
        for cell in self.each() {
            image |= (map[cell] as u32 + 1) << shift;
            shift += MARK_BITS;
        }
        Self(image)
    }
}

/// A position, as the seat to move sees it.
#[derive(Clone, Copy)]
pub(super) struct Marks {
    pub(super) mine: Queue,
    pub(super) theirs: Queue,
    /// In this turn.
    pub(super) marks_left: u8,
    pub(super) is_first_seat: bool,
}

impl Marks {
    pub(super) fn of(queues: [Queue; 2], mover: Seat, marks_left: u8) -> Self {
        let (mine, theirs) = (queues[mover.index()], queues[1 - mover.index()]);
        Self { mine, theirs, marks_left, is_first_seat: mover == Seat::FIRST }
    }

    pub(super) fn moves_again(self) -> bool {
        self.marks_left > 1
    }

    /// Equal only for the same position.
    pub(super) fn key(self) -> u64 {
        let queues = u64::from(self.mine.0) << (MARK_BITS * MOST_KEPT) | u64::from(self.theirs.0);
        queues << 8 | u64::from(self.marks_left) << 1 | u64::from(self.is_first_seat)
    }
}

/// What a move leads to, for the seat that makes it.
#[derive(Clone, Copy)]
pub(super) enum Sequel {
    Win,
    Loss,
    Draw,
    Position(Marks),
}

pub(super) struct Board {
    /// Those that are not blocked.
    open: Cells,
    /// By cell: the winning sets that hold it.
    sets_through: Vec<Vec<Cells>>,
    /// By cell: the symmetries that take it to the least of its images.
    lowering: Vec<Vec<Vec<usize>>>,
    pub(super) keep: u8,
    per_turn: u8,
    is_misere: bool,
}

impl Board {
    pub(super) fn new(rules: &GridRules, keep: u8) -> Self {
        let (size, variations) = (rules.size, &rules.variations);
        let mask =
            |cells: &[Cell]| cells.iter().fold(0, |mask, &cell| mask | 1 << size.index(cell));
        let sets: Vec<Cells> = winning_sets(rules).iter().map(|set| mask(&set.cells)).collect();
        let open = Cells::MAX >> (MOST_CELLS - size.area()) & !mask(&variations.blocked);
        let mut symmetries = symmetry::of_rectangle(size.width().into(), size.height().into());
        symmetries.retain(|map| {
            !size.is_layered()
                && symmetry::image(map, open) == open
                && sets.iter().all(|&set| sets.contains(&symmetry::image(map, set)))
        });
        symmetries.push((0..size.area()).collect());
        let lowering = |cell: usize| {
            let least = symmetries.iter().map(|map| map[cell]).min();
            symmetries.iter().filter(|map| Some(map[cell]) == least).cloned().collect()
        };
        let lowering = (0..size.area()).map(lowering).collect();
        let through =
            |cell: usize| sets.iter().copied().filter(|&set| set & 1 << cell != 0).collect();
        let sets_through = (0..size.area()).map(through).collect();
        let (per_turn, is_misere) = (variations.turns.each, rules.misere);
        Self { open, sets_through, lowering, keep, per_turn, is_misere }
    }

    /// Each free cell, with what a mark there leads to. Repetitions are left to the caller.
    pub(super) fn moves(&self, marks: Marks) -> impl Iterator<Item = (usize, Sequel)> {
        let theirs = marks.theirs.cells();
        let mut free = self.open & !marks.mine.cells() & !theirs;
        std::iter::from_fn(move || {
            let cell = (free != 0).then(|| free.trailing_zeros() as usize)?;
            free &= free - 1;
            let placed = Marks { mine: marks.mine.with(cell, self.keep), ..marks };
            let mine = placed.mine.cells();
            let sequel = match self.sets_through[cell].iter().any(|set| set & !mine == 0) {
                true if self.is_misere => Sequel::Loss,
                true => Sequel::Win,
                false if mine | theirs == self.open => Sequel::Draw,
                false => Sequel::Position(self.turn_after(placed)),
            };
            Some((cell, sequel))
        })
    }

    fn turn_after(&self, placed: Marks) -> Marks {
        match placed.moves_again() {
            true => Marks { marks_left: placed.marks_left - 1, ..placed },
            false => Marks {
                mine: placed.theirs,
                theirs: placed.mine,
                marks_left: self.per_turn,
                is_first_seat: !placed.is_first_seat,
            },
        }
    }

    /// Equal for positions that differ only by a symmetry, or in which seat is which.
    pub(super) fn folded_key(&self, marks: Marks) -> u64 {
        let marks = Marks { is_first_seat: true, ..marks };
        // Only the images with one particular mark on its least cell are compared, which saves most.
        let Some(newest) = marks.theirs.each().chain(marks.mine.each()).next() else {
            return marks.key();
        };
        let image = |map: &Vec<usize>| {
            Marks { mine: marks.mine.under(map), theirs: marks.theirs.under(map), ..marks }.key()
        };
        self.lowering[newest].iter().map(image).fold(u64::MAX, u64::min)
    }
}
