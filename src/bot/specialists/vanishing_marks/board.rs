//! The rules of a game with vanishing marks, on positions that are packed into a few words.

use crate::bot::specialists::small_board::symmetry;
use crate::engine::variant::winning_sets;
use crate::engine::{Cell, GridRules, Seat};

/// A set of cells as a bitboard: bit `n` is the cell with index `n`.
type Cells = u64;
pub(super) const MAX_CELLS: usize = Cells::BITS as usize;
/// The most marks that a [`MarkQueue`] holds.
pub(super) const MAX_KEPT: u8 = 4;
/// The bits for one mark in a [`MarkQueue`]. They hold the cell's index plus one, so that 0 is no
/// mark.
const MARK_BITS: u8 = 7;

/// A seat's marks in order of age, with the newest in the lowest bits.
#[derive(Clone, Copy, Default)]
pub(super) struct MarkQueue(u32);

impl MarkQueue {
    /// The queue with a new mark on `cell`. The mask drops the oldest mark if there are then more
    /// than `keep`.
    pub(super) fn with(self, cell: usize, keep: u8) -> Self {
        Self((self.0 << MARK_BITS | (cell as u32 + 1)) & ((1 << (MARK_BITS * keep)) - 1))
    }

    /// The marks' cells, newest first.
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

    /// The queue's image under the symmetry `map`, which gives the new index of each cell.
    fn mapped_by(self, map: &[usize]) -> Self {
        let (mut image, mut shift) = (0, 0);
        for cell in self.each() {
            image |= (map[cell] as u32 + 1) << shift;
            shift += MARK_BITS;
        }
        Self(image)
    }
}

/// A position, as the seat to move (the *mover*) sees it.
#[derive(Clone, Copy)]
pub(super) struct PackedPosition {
    pub(super) mine: MarkQueue,
    pub(super) theirs: MarkQueue,
    /// How many marks the mover has yet to place in this turn.
    pub(super) marks_left: u8,
    pub(super) is_first_seat: bool,
}

impl PackedPosition {
    /// `queues` are the first seat's marks, then the second's.
    pub(super) fn of(queues: [MarkQueue; 2], mover: Seat, marks_left: u8) -> Self {
        let (mine, theirs) = (queues[mover.index()], queues[1 - mover.index()]);
        Self { mine, theirs, marks_left, is_first_seat: mover == Seat::FIRST }
    }

    pub(super) fn moves_again(self) -> bool {
        self.marks_left > 1
    }

    /// A number that no other position has: 28 bits for each queue, 7 for `marks_left` and 1 for
    /// the seat.
    pub(super) fn key(self) -> u64 {
        let queues = u64::from(self.mine.0) << (MARK_BITS * MAX_KEPT) | u64::from(self.theirs.0);
        queues << 8 | u64::from(self.marks_left) << 1 | u64::from(self.is_first_seat)
    }
}

/// What a move leads to, for the seat that makes it.
#[derive(Clone, Copy)]
pub(super) enum MoveOutcome {
    Win,
    Loss,
    Draw,
    /// The game goes on from this position.
    Continues(PackedPosition),
}

/// What never changes during a game.
pub(super) struct Board {
    /// The cells that are not blocked.
    open: Cells,
    /// For each cell, the winning sets (lines or shapes) that contain it.
    sets_through: Vec<Vec<Cells>>,
    /// For each cell, the board's symmetries that map the cell to the lowest possible index. A
    /// symmetry is a list that gives the new index of each cell.
    lowering_symmetries: Vec<Vec<Vec<usize>>>,
    /// How many marks a seat keeps on the board.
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
        let open = Cells::MAX >> (MAX_CELLS - size.area()) & !mask(&variations.blocked);
        let mut symmetries = symmetry::of_rectangle(size.width().into(), size.height().into());
        // A symmetry must map the open cells and the winning sets onto themselves. A board with
        // layers uses only the identity, which is added below.
        symmetries.retain(|map| {
            !size.is_layered()
                && symmetry::image(map, open) == open
                && sets.iter().all(|&set| sets.contains(&symmetry::image(map, set)))
        });
        symmetries.push((0..size.area()).collect());
        let lowering_symmetries = |cell: usize| {
            let least = symmetries.iter().map(|map| map[cell]).min();
            symmetries.iter().filter(|map| Some(map[cell]) == least).cloned().collect()
        };
        let lowering_symmetries = (0..size.area()).map(lowering_symmetries).collect();
        let through =
            |cell: usize| sets.iter().copied().filter(|&set| set & 1 << cell != 0).collect();
        let sets_through = (0..size.area()).map(through).collect();
        let (per_turn, is_misere) = (variations.turns.each, rules.misere);
        Self { open, sets_through, lowering_symmetries, keep, per_turn, is_misere }
    }

    /// Each free cell, with what a mark there leads to. Repetitions are left to the caller.
    pub(super) fn moves(
        &self,
        position: PackedPosition,
    ) -> impl Iterator<Item = (usize, MoveOutcome)> {
        let theirs = position.theirs.cells();
        let mut free = self.open & !position.mine.cells() & !theirs;
        std::iter::from_fn(move || {
            let cell = (free != 0).then(|| free.trailing_zeros() as usize)?;
            free &= free - 1;
            let placed = PackedPosition { mine: position.mine.with(cell, self.keep), ..position };
            let mine = placed.mine.cells();
            let fills_a_set = self.sets_through[cell].iter().any(|set| set & !mine == 0);
            let outcome = match fills_a_set {
                true if self.is_misere => MoveOutcome::Loss,
                true => MoveOutcome::Win,
                false if mine | theirs == self.open => MoveOutcome::Draw,
                false => MoveOutcome::Continues(self.turn_after(placed)),
            };
            Some((cell, outcome))
        })
    }

    /// Counts off the mark that was just placed, and hands the turn over if it was the last.
    fn turn_after(&self, placed: PackedPosition) -> PackedPosition {
        match placed.moves_again() {
            true => PackedPosition { marks_left: placed.marks_left - 1, ..placed },
            false => PackedPosition {
                mine: placed.theirs,
                theirs: placed.mine,
                marks_left: self.per_turn,
                is_first_seat: !placed.is_first_seat,
            },
        }
    }

    /// A key that is equal for positions that differ only by a symmetry, or by swapping the seats.
    /// It is the least key among the position's images.
    pub(super) fn symmetric_key(&self, position: PackedPosition) -> u64 {
        let position = PackedPosition { is_first_seat: true, ..position };
        // To save time, only the images that give the newest mark its lowest index are compared.
        // Two symmetrical positions have the same set of those images, and so get the same key.
        let Some(newest) = position.theirs.each().chain(position.mine.each()).next() else {
            return position.key();
        };
        let image = |map: &Vec<usize>| {
            PackedPosition {
                mine: position.mine.mapped_by(map),
                theirs: position.theirs.mapped_by(map),
                ..position
            }
            .key()
        };
        self.lowering_symmetries[newest].iter().map(image).fold(u64::MAX, u64::min)
    }
}
