//! The board for games with several marks to a turn. It counts the marks that each winning set (a
//! line or shape) lacks, so that placing or taking back a mark touches only the sets through its
//! cell.

use crate::bot::search::score::Score;
use crate::engine::variant::winning_sets;
use crate::engine::{Cell, GridRules, mix};

/// A seat's index: 0 or 1.
pub(super) type Side = usize;
/// A cell's index on the board. Variables call such a cell a *point*, as in Go.
pub(super) type CellIndex = usize;

/// Added to a set's count of lacking marks for each mark that keeps the set from being filled. So a
/// set whose count is below this can still be filled, and is called *live*.
const OBSTACLE: u16 = 256;
/// `SET_WORTH[n]` is what a live set adds to its side's score if it lacks `n` more marks than one
/// turn can place. At `n` = 0 the set is a threat, which the opponent will block, so it is worth
/// little more than at `n` = 1, where it can be made into a threat at any time.
const SET_WORTH: [Score; 4] = [20, 16, 6, 2];

pub(super) struct Board {
    /// The marks in a full turn.
    pub(super) per_turn: usize,
    /// The cells of each winning set.
    cells: Vec<Vec<CellIndex>>,
    /// For each cell, the sets that contain it.
    sets_through: Vec<Vec<usize>>,
    /// For each cell, the exact lines that a side's own mark there would make too long.
    sets_spoilt_by: Vec<Vec<usize>>,
    is_free: Vec<bool>,
    /// For each side and set: the marks that the set lacks, plus [`OBSTACLE`] for each obstacle.
    lacks: [Vec<u16>; 2],
    /// `nearly_filled[side][n]` lists the sets that have come to lack `n` marks or fewer, for each
    /// `n` up to the marks of two turns. Some of them may have been blocked since. Each list is a
    /// stack, because marks are taken back in reverse order.
    nearly_filled: [Vec<Vec<usize>>; 2],
    /// The worth of a live set, indexed by the marks that it lacks.
    worth: Vec<Score>,
    /// The Zobrist hash of the marks: the XOR of a number for each.
    hash: u64,
}

impl Board {
    /// An empty board.
    pub(super) fn new(rules: &GridRules) -> Self {
        let (size, sets) = (rules.size, winning_sets(rules));
        let per_turn = usize::from(rules.variations.turns.each);
        let points =
            |cells: &[Cell]| cells.iter().map(|&cell| size.index(cell)).collect::<Vec<_>>();
        let (mut sets_through, mut sets_spoilt_by) =
            (vec![Vec::new(); size.area()], vec![Vec::new(); size.area()]);
        for (number, set) in sets.iter().enumerate() {
            points(&set.cells).into_iter().for_each(|point| sets_through[point].push(number));
            points(&set.spoilers).into_iter().for_each(|point| sets_spoilt_by[point].push(number));
        }
        let cells: Vec<_> = sets.iter().map(|set| points(&set.cells)).collect();
        let lacks: Vec<_> = cells.iter().map(|set| set.len() as u16).collect();
        let sets_within = |most| (0..cells.len()).filter(|&set| cells[set].len() <= most).collect();
        let nearly_filled: Vec<_> = (0..=2 * per_turn).map(sets_within).collect();
        let worth =
            |lack: usize| SET_WORTH.get(lack.saturating_sub(per_turn)).copied().unwrap_or(1);
        Self {
            per_turn,
            sets_through,
            sets_spoilt_by,
            is_free: size.cells().map(|cell| !rules.variations.blocked.contains(&cell)).collect(),
            lacks: [lacks.clone(), lacks],
            nearly_filled: [nearly_filled.clone(), nearly_filled],
            worth: (0..OBSTACLE.into()).map(worth).collect(),
            cells,
            hash: 0,
        }
    }

    pub(super) fn place(&mut self, side: Side, point: CellIndex) {
        for &set in &self.sets_through[point] {
            self.lacks[side][set] -= 1;
            self.lacks[1 - side][set] += OBSTACLE;
            if let Some(sets) = self.nearly_filled[side].get_mut(usize::from(self.lacks[side][set]))
            {
                sets.push(set);
            }
        }
        self.sets_spoilt_by[point].iter().for_each(|&set| self.lacks[side][set] += OBSTACLE);
        self.is_free[point] = false;
        self.hash ^= mark_hash(side, point);
    }

    /// Takes back the latest mark.
    pub(super) fn take_back(&mut self, side: Side, point: CellIndex) {
        self.sets_spoilt_by[point].iter().for_each(|&set| self.lacks[side][set] -= OBSTACLE);
        for &set in &self.sets_through[point] {
            if let Some(sets) = self.nearly_filled[side].get_mut(usize::from(self.lacks[side][set]))
            {
                sets.pop();
            }
            self.lacks[side][set] += 1;
            self.lacks[1 - side][set] -= OBSTACLE;
        }
        self.is_free[point] = true;
        self.hash ^= mark_hash(side, point);
    }

    pub(super) fn place_all(&mut self, side: Side, points: &[CellIndex]) {
        points.iter().for_each(|&point| self.place(side, point));
    }

    pub(super) fn take_all_back(&mut self, side: Side, points: &[CellIndex]) {
        points.iter().rev().for_each(|&point| self.take_back(side, point));
    }

    pub(super) fn hash(&self) -> u64 {
        self.hash
    }

    pub(super) fn is_free(&self, point: CellIndex) -> bool {
        self.is_free[point]
    }

    pub(super) fn free_points(&self) -> impl Iterator<Item = CellIndex> {
        (0..self.is_free.len()).filter(|&point| self.is_free[point])
    }

    /// The sets that `side` can fill with at most `marks` more marks. `marks` is at most two turns'
    /// worth.
    pub(super) fn sets_within(&self, side: Side, marks: usize) -> impl Iterator<Item = usize> {
        self.nearly_filled[side][marks]
            .iter()
            .copied()
            .filter(move |&set| self.lacks[side][set] < OBSTACLE)
    }

    /// The sets that `side` can fill in one turn.
    pub(super) fn threats(&self, side: Side) -> impl Iterator<Item = usize> {
        self.sets_within(side, self.per_turn)
    }

    /// The free cells of `set`.
    pub(super) fn gaps(&self, set: usize) -> impl Iterator<Item = CellIndex> {
        self.cells[set].iter().copied().filter(|&point| self.is_free[point])
    }

    /// What a mark on `point` adds to the worth of `side`'s sets, plus what it takes from its
    /// opponent's.
    pub(super) fn gain(&self, side: Side, point: CellIndex) -> Score {
        let worth = |lack: u16| self.worth.get(usize::from(lack)).copied().unwrap_or(0);
        let (mine, theirs, mut gain) = (&self.lacks[side], &self.lacks[1 - side], 0);
        for &set in &self.sets_through[point] {
            if mine[set] < OBSTACLE {
                gain += worth(mine[set] - 1) - worth(mine[set]);
            }
            gain += worth(theirs[set]);
        }
        gain - self.sets_spoilt_by[point].iter().map(|&set| worth(mine[set])).sum::<Score>()
    }
}

fn mark_hash(side: Side, point: CellIndex) -> u64 {
    mix((2 * point + side + 2) as u64)
}
