//! How far each seat has got with each winning set of a plain grid game. Threats, move ordering,
//! estimates and the reasons of hints all come from these counts, which each move updates.
//!
//! A set is *live* for a seat while the seat can still win with it. A set is known by its pattern
//! and its first cell, the *anchor*. [`Tally`] defines a set's *worth* and its *obstacles*.

use super::tally::Tally;
use crate::bot::search::score::Score;
use crate::bot::search::winning_sets::{PatternSets, add_each, add_from_offset, winning_sets};
use crate::engine::{Cell, GridRules, Pattern, Seat, Size};

/// One seat's progress with all the sets.
#[derive(Clone)]
struct SeatCounts {
    /// Indexed by `pattern * area + anchor`. Where the pattern doesn't fit, the edge counts as an
    /// obstacle.
    tallies: Vec<Tally>,
    /// For each cell, the total worth of the live sets through it.
    cell_worth: Vec<Score>,
    /// For each cell, how many live sets through it lack only one mark.
    completions: Vec<u16>,
    /// The total worth of the live sets.
    worth: Score,
    live_sets: u32,
    sets_lacking_one: u32,
}

/// A live set through some cell.
pub(super) struct LiveSet<'a> {
    pub(super) pattern: &'a Pattern,
    /// The index of that cell in `pattern.cells`.
    pub(super) place: usize,
    /// The seat's marks in the set.
    pub(super) marks: usize,
    /// The marks that the seat still needs to complete the set.
    pub(super) missing: usize,
}

/// Every seat's progress with all the sets.
pub(super) struct SetCounts {
    size: Size,
    patterns: Vec<PatternSets>,
    seats: Vec<SeatCounts>,
}

impl SetCounts {
    /// The counts for a board with these `marks`, computed with sums over whole-board arrays.
    /// Placing the marks one by one would give the same counts, but on a large board it could take
    /// more time than the bot has for its move.
    pub(super) fn new(rules: &GridRules, marks: &[(Cell, Seat)]) -> Self {
        let (size, patterns) = (rules.size, winning_sets(rules));
        // For each seat and cell, 1 if the seat has a mark there.
        let mut owned = vec![vec![0_u8; size.area()]; rules.players.into()];
        marks.iter().for_each(|&(cell, seat)| owned[seat.index()][size.index(cell)] = 1);
        let mut seats: Vec<_> =
            owned.iter().map(|_| SeatCounts::blank(size, patterns.len())).collect();
        for sets in &patterns {
            // For each seat and anchor, the seat's marks in that set.
            let filled: Vec<_> = owned.iter().map(|cells| sets.sum_by_anchor(cells)).collect();
            // For each anchor, the marks of all seats in that set, plus 1 if the set would cross an
            // edge. A seat's obstacles in a set are this number minus the seat's own marks there.
            let mut marks_or_edge = vec![1; size.area()];
            sets.anchors.iter().for_each(|&anchor| marks_or_edge[anchor] = 0);
            filled.iter().for_each(|marks| add_each(&mut marks_or_edge, marks));
            for ((counts, marks), cells) in seats.iter_mut().zip(&filled).zip(&owned) {
                let mut obstacles: Vec<_> =
                    marks_or_edge.iter().zip(marks).map(|(all, own)| all - own).collect();
                // A seat's own mark just beyond the end of an exact line is an obstacle too.
                for &offset in &sets.pattern.spoilers {
                    add_from_offset(&mut obstacles, cells, offset, size);
                }
                counts.add_pattern(sets, marks, &obstacles);
            }
        }
        Self { size, patterns, seats }
    }

    pub(super) fn place(&mut self, cell: Cell, seat: Seat) {
        self.count(cell, seat, 1);
    }

    pub(super) fn remove(&mut self, cell: Cell, seat: Seat) {
        self.count(cell, seat, -1);
    }

    /// Updates every set that `owner`'s mark on `cell` touches. `change` is 1 when the mark is
    /// placed, and −1 when it is removed.
    fn count(&mut self, cell: Cell, owner: Seat, change: i8) {
        for (seat, counts) in self.seats.iter_mut().enumerate() {
            let (marks, obstacles) = if seat == owner.index() { (change, 0) } else { (0, change) };
            for (index, sets) in self.patterns.iter().enumerate() {
                for anchor in sets.anchors_over(self.size.index(cell)) {
                    counts.adjust(sets, index, anchor, marks, obstacles);
                }
            }
        }
        // The mark is also an obstacle to its owner's exact lines that it would make too long.
        for (index, sets) in self.patterns.iter().enumerate() {
            for &(right, up) in &sets.pattern.spoilers {
                if let Some(first) = self.size.shift(cell, (-right, -up)) {
                    let anchor = self.size.index(first);
                    let (marks, obstacles) = (0, change);
                    self.seats[owner.index()].adjust(sets, index, anchor, marks, obstacles);
                }
            }
        }
    }

    /// Whether `seat`'s mark on the free `cell` would meet a win condition.
    pub(super) fn completes(&self, cell: Cell, seat: Seat) -> bool {
        self.seats[seat.index()].completions[self.size.index(cell)] > 0
    }

    /// Whether `seat` has a live set that lacks only one mark.
    pub(super) fn has_threat(&self, seat: Seat) -> bool {
        self.seats[seat.index()].sets_lacking_one > 0
    }

    /// How much `cell` matters to `seat`: the total worth of its live sets through the cell.
    pub(super) fn cell_worth(&self, cell: Cell, seat: Seat) -> Score {
        self.seats[seat.index()].cell_worth[self.size.index(cell)]
    }

    /// The worth of all of `seat`'s live sets.
    pub(super) fn worth(&self, seat: Seat) -> Score {
        self.seats[seat.index()].worth
    }

    /// The number of cells in the smallest set.
    pub(super) fn smallest_set(&self) -> usize {
        self.patterns.iter().map(|sets| sets.steps.len()).min().unwrap_or(0)
    }

    pub(super) fn has_no_live_set(&self) -> bool {
        self.seats.iter().all(|counts| counts.live_sets == 0)
    }

    /// The sets through `cell` that are live for `seat`.
    pub(super) fn through(&self, cell: Cell, seat: Seat) -> impl Iterator<Item = LiveSet<'_>> {
        self.through_among_first(cell, seat, usize::MAX)
    }

    /// The sets that are live for `seat` and have `cell` among their first `places` cells.
    pub(super) fn through_among_first(
        &self,
        cell: Cell,
        seat: Seat,
        places: usize,
    ) -> impl Iterator<Item = LiveSet<'_>> {
        let tallies = self.seats[seat.index()].tallies.chunks(self.size.area());
        self.patterns.iter().zip(tallies).flat_map(move |(sets, tallies)| {
            let anchors = sets.anchors_over(self.size.index(cell)).take(places).enumerate();
            anchors.filter(|&(_, anchor)| tallies[anchor].obstacles == 0).map(|(place, anchor)| {
                let marks = usize::from(tallies[anchor].marks);
                LiveSet { pattern: &sets.pattern, place, marks, missing: sets.steps.len() - marks }
            })
        })
    }
}

impl SeatCounts {
    fn blank(size: Size, patterns: usize) -> Self {
        let (cell_worth, completions) = (vec![0; size.area()], vec![0; size.area()]);
        let tallies = Vec::with_capacity(patterns * size.area());
        Self { tallies, cell_worth, completions, worth: 0, live_sets: 0, sets_lacking_one: 0 }
    }

    /// Appends the next pattern's tallies, from `marks` and `obstacles` indexed by anchor. Each
    /// pass works on narrow integers and has no branch, so that the compiler vectorises it.
    fn add_pattern(&mut self, sets: &PatternSets, marks: &[u8], obstacles: &[u8]) {
        let cells = sets.steps.len() as u8;
        let tallies =
            marks.iter().zip(obstacles).map(|(&marks, &obstacles)| Tally { marks, obstacles });
        self.tallies.extend(tallies.clone());
        let live_sets: u16 = obstacles.iter().map(|&count| u16::from(count == 0)).sum();
        if live_sets == 0 {
            return;
        }
        self.live_sets += u32::from(live_sets);
        // `i16` is enough: one pattern's sets through a cell are worth less than 2^15 together.
        let worth: Vec<_> = tallies.clone().map(|tally| tally.worth_in_bulk(cells)).collect();
        self.worth += worth.iter().map(|&worth| Score::from(worth)).sum::<Score>();
        add_each(&mut self.cell_worth, &sets.sum_by_cell(&worth));

        let lacks_one: Vec<_> = tallies.map(|tally| u8::from(tally.lacks_one(cells))).collect();
        let sets_lacking_one: u16 = lacks_one.iter().map(|&set| u16::from(set)).sum();
        if sets_lacking_one > 0 {
            self.sets_lacking_one += u32::from(sets_lacking_one);
            add_each(&mut self.completions, &sets.sum_by_cell(&lacks_one));
        }
    }

    /// Adds `marks` and `obstacles` to the tally of the one of `sets` that is at `anchor`, and
    /// updates the totals. `pattern_index` is the index of `sets` among all the patterns.
    fn adjust(
        &mut self,
        sets: &PatternSets,
        pattern_index: usize,
        anchor: usize,
        marks: i8,
        obstacles: i8,
    ) {
        let area = self.cell_worth.len();
        let slot = pattern_index * area + anchor;
        let before = self.tallies[slot];
        let after = before.changed_by(marks, obstacles);
        self.tallies[slot] = after;
        // A set that was dead and stays dead changes no total.
        if before.obstacles > 0 && after.obstacles > 0 {
            return;
        }
        let cells = sets.steps.len() as u8;
        let worth_change = after.worth(cells) - before.worth(cells);
        let threat_change = i16::from(after.lacks_one(cells)) - i16::from(before.lacks_one(cells));
        self.worth += worth_change;
        self.live_sets =
            self.live_sets + u32::from(after.obstacles == 0) - u32::from(before.obstacles == 0);
        self.sets_lacking_one = self.sets_lacking_one.wrapping_add_signed(threat_change.into());
        for step in &sets.steps {
            let cell = anchor + step;
            self.cell_worth[cell] += worth_change;
            self.completions[cell] = self.completions[cell].wrapping_add_signed(threat_change);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::SliceRandom;

    use super::*;
    use crate::bot::interface::seeded_rng;
    use crate::engine::Rules;

    #[test]
    fn counting_a_whole_board_at_once_gives_the_same_as_placing_its_marks_one_by_one() {
        let file = "{size: 9x7, players: 3, win: [{line: 3, exact: true}, {line: 8}, {shape: [XX., .XX]}]}";
        let rules = Rules::parse(file).unwrap();
        let (rules, mut rng) = (rules.as_grid().unwrap(), seeded_rng(Some(1)));
        let totals = |counts: &SeatCounts| {
            let SeatCounts { tallies, cell_worth, completions, worth, live_sets, sets_lacking_one } =
                counts.clone();
            let tallies: Vec<_> =
                tallies.iter().map(|tally| (tally.marks, tally.obstacles)).collect();
            (tallies, cell_worth, completions, worth, live_sets, sets_lacking_one)
        };
        for count in 0..rules.size.area() {
            let mut cells: Vec<_> = rules.size.cells().collect();
            cells.shuffle(&mut rng);
            let seats = (1..=3).cycle().filter_map(Seat::new);
            let marks: Vec<_> = cells.into_iter().zip(seats).take(count).collect();
            let (at_once, mut placed) = (SetCounts::new(rules, &marks), SetCounts::new(rules, &[]));
            marks.iter().for_each(|&(cell, seat)| placed.place(cell, seat));
            assert!(
                at_once.seats.iter().map(totals).eq(placed.seats.iter().map(totals)),
                "{marks:?}"
            );
        }
    }
}
