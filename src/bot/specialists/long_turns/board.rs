//! The winning sets of a game with long turns, counted so that a mark is cheap to place and take back.

use crate::bot::search::score::Score;
use crate::engine::variant::winning_sets;
use crate::engine::{Cell, GridRules, mix};

/// A seat's index: 0 or 1.
pub(super) type Side = usize;
/// A cell's index.
pub(super) type Point = usize;

/// Added to the marks that a set lacks, for each mark that keeps it from being filled.
const OBSTACLE: u16 = 256;
/// What a set is worth that one turn can fill, that lacks one mark more, and so on. A threat will be
/// blocked, so it is worth little more than the set from which it can be made at any time.
const WORTH: [Score; 4] = [20, 16, 6, 2];

pub(super) struct Board {
    pub(super) per_turn: usize,
    /// By set.
    cells: Vec<Vec<Point>>,
    /// By cell: the sets that hold it, and those whose line it would make too long.
    through: Vec<Vec<usize>>,
    spoilt: Vec<Vec<usize>>,
    is_free: Vec<bool>,
    /// By side, then by set: the marks that it lacks, plus its obstacles.
    lacks: [Vec<u16>; 2],
    /// By side, then by a number of marks up to two turns' worth: the sets that lacked no more than
    /// that at some time. They are stacks, since marks are taken back in order.
    reached: [Vec<Vec<usize>>; 2],
    /// By the marks that a set lacks.
    worth: Vec<Score>,
    hash: u64,
}

impl Board {
    /// An empty board.
    pub(super) fn new(rules: &GridRules) -> Self {
        let (size, sets) = (rules.size, winning_sets(rules));
        let per_turn = usize::from(rules.variations.turns.each);
        let points =
            |cells: &[Cell]| cells.iter().map(|&cell| size.index(cell)).collect::<Vec<_>>();
        let (mut through, mut spoilt) =
            (vec![Vec::new(); size.area()], vec![Vec::new(); size.area()]);
        for (number, set) in sets.iter().enumerate() {
            points(&set.cells).into_iter().for_each(|point| through[point].push(number));
            points(&set.spoilers).into_iter().for_each(|point| spoilt[point].push(number));
        }
        let cells: Vec<_> = sets.iter().map(|set| points(&set.cells)).collect();
        let lacks: Vec<_> = cells.iter().map(|set| set.len() as u16).collect();
        let within = |most| (0..cells.len()).filter(|&set| cells[set].len() <= most).collect();
        let reached: Vec<_> = (0..=2 * per_turn).map(within).collect();
        let worth = |lack: usize| WORTH.get(lack.saturating_sub(per_turn)).copied().unwrap_or(1);
        Self {
            per_turn,
            through,
            spoilt,
            is_free: size.cells().map(|cell| !rules.variations.blocked.contains(&cell)).collect(),
            lacks: [lacks.clone(), lacks],
            reached: [reached.clone(), reached],
            worth: (0..OBSTACLE.into()).map(worth).collect(),
            cells,
            hash: 0,
        }
    }

    pub(super) fn place(&mut self, side: Side, point: Point) {
        for &set in &self.through[point] {
            self.lacks[side][set] -= 1;
            self.lacks[1 - side][set] += OBSTACLE;
            if let Some(sets) = self.reached[side].get_mut(usize::from(self.lacks[side][set])) {
                sets.push(set);
            }
        }
        self.spoilt[point].iter().for_each(|&set| self.lacks[side][set] += OBSTACLE);
        self.is_free[point] = false;
        self.hash ^= mark_hash(side, point);
    }

    /// Takes back the latest mark.
    pub(super) fn take_back(&mut self, side: Side, point: Point) {
        self.spoilt[point].iter().for_each(|&set| self.lacks[side][set] -= OBSTACLE);
        for &set in &self.through[point] {
            if let Some(sets) = self.reached[side].get_mut(usize::from(self.lacks[side][set])) {
                sets.pop();
            }
            self.lacks[side][set] += 1;
            self.lacks[1 - side][set] -= OBSTACLE;
        }
        self.is_free[point] = true;
        self.hash ^= mark_hash(side, point);
    }

    pub(super) fn place_all(&mut self, side: Side, points: &[Point]) {
        points.iter().for_each(|&point| self.place(side, point));
    }

    pub(super) fn take_all_back(&mut self, side: Side, points: &[Point]) {
        points.iter().rev().for_each(|&point| self.take_back(side, point));
    }

    pub(super) fn hash(&self) -> u64 {
        self.hash
    }

    pub(super) fn is_free(&self, point: Point) -> bool {
        self.is_free[point]
    }

    pub(super) fn free_points(&self) -> impl Iterator<Item = Point> {
        (0..self.is_free.len()).filter(|&point| self.is_free[point])
    }

    /// The sets that `side` can fill with so many `marks`, which are at most two turns' worth.
    pub(super) fn within(&self, side: Side, marks: usize) -> impl Iterator<Item = usize> {
        self.reached[side][marks]
            .iter()
            .copied()
            .filter(move |&set| self.lacks[side][set] < OBSTACLE)
    }

    /// The sets that `side` can fill in one turn.
    pub(super) fn threats(&self, side: Side) -> impl Iterator<Item = usize> {
        self.within(side, self.per_turn)
    }

    pub(super) fn gaps(&self, set: usize) -> impl Iterator<Item = Point> {
        self.cells[set].iter().copied().filter(|&point| self.is_free[point])
    }

    /// What a mark there adds to the worth of `side`'s sets, and takes from its rival's.
    pub(super) fn gain(&self, side: Side, point: Point) -> Score {
        let worth = |lack: u16| self.worth.get(usize::from(lack)).copied().unwrap_or(0);
        let (mine, theirs, mut gain) = (&self.lacks[side], &self.lacks[1 - side], 0);
        for &set in &self.through[point] {
            if mine[set] < OBSTACLE {
                gain += worth(mine[set] - 1) - worth(mine[set]);
            }
            gain += worth(theirs[set]);
        }
        gain - self.spoilt[point].iter().map(|&set| worth(mine[set])).sum::<Score>()
    }
}

fn mark_hash(side: Side, point: Point) -> u64 {
    mix((2 * point + side + 2) as u64)
}
