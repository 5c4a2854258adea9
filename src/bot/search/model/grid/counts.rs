//! How far each letter has got with each winning set. Threats, move ordering, estimates and the
//! reasons of hints all come from these counts, which each move updates.

use std::ops::AddAssign;

use super::tally::Tally;
use crate::bot::search::score::Score;
use crate::engine::variant::{Pattern, SetTable};
use crate::engine::{Cell, GridRules, Seat, SeatSet};

/// One letter's progress with all the sets. Its lists are indexed by the [`SetTable`]'s places.
#[derive(Clone, Default)]
struct LetterCounts {
    /// For each pattern and anchor. A place that is no anchor has an obstacle.
    tallies: Vec<Vec<Tally>>,
    /// The total worth of the live sets through each cell.
    cell_worth: Vec<Score>,
    /// The total worth of the live sets.
    worth: Score,
    live_sets: u32,
    /// The pattern and the anchor of each live set that one turn's marks could fill.
    nearly_complete: Vec<(usize, usize)>,
}

/// A set that a letter can still complete.
#[derive(Clone, Copy)]
pub(super) struct LiveSet<'a> {
    table: &'a SetTable,
    pattern: &'a Pattern,
    anchor: usize,
    /// The letter's marks in the set.
    pub(super) marks: u8,
}

impl<'a> LiveSet<'a> {
    pub(super) fn name(self) -> &'static str {
        self.pattern.name
    }

    /// The number of marks that the set still needs.
    pub(super) fn missing(self) -> u8 {
        self.pattern.steps.len() as u8 - self.marks
    }

    pub(super) fn cells(self) -> impl Iterator<Item = Cell> + Clone + 'a {
        self.table.cells(self.pattern, self.anchor)
    }

    pub(super) fn spoilers(self) -> impl Iterator<Item = Cell> + 'a {
        self.table.spoilers(self.pattern, self.anchor)
    }
}

pub(super) struct SetCounts {
    table: SetTable,
    letters: Vec<LetterCounts>,
    /// The most marks in one turn.
    longest_turn: u8,
    /// Under renju only X needs a line of the exact length, so O's marks spoil none of O's lines.
    is_renju: bool,
}

impl SetCounts {
    /// The counts for a board whose cells hold `letter_on` them. They are made by sums over the whole
    /// board, which the compiler vectorises. Placing the marks one by one would give the same counts,
    /// but on a large board it could take more time than the bot has for its move.
    pub(super) fn new(rules: &GridRules, letter_on: impl Fn(Cell) -> Option<Seat>) -> Self {
        let (table, turns) = (SetTable::new(rules), rules.variations.turns);
        let blank =
            LetterCounts { cell_worth: vec![0; table.home.len()], ..LetterCounts::default() };
        let (longest_turn, is_renju) = (turns.each.max(turns.first), rules.variations.renju);
        let mut letters = vec![blank; rules.players.into()];
        // For each letter and place, 1 if the letter is there.
        let on_places = Vec::from_iter(table.cell_at.iter().map(|cell| cell.and_then(&letter_on)));
        let holds =
            |letter| Vec::from_iter(on_places.iter().map(|&found| u8::from(found == Some(letter))));
        let held = Vec::from_iter(rules.seats().map(holds));
        for pattern in &table.patterns {
            let steps = || pattern.steps.iter().map(|&step| step as isize);
            let marks = Vec::from_iter(held.iter().map(|held| sum_over(steps(), held)));
            // A letter's obstacles in a set are this number less its own marks there.
            let mut marks_or_edge =
                Vec::from_iter(pattern.is_anchor.iter().map(|&fits| u8::from(!fits)));
            marks.iter().for_each(|marks| add_each(&mut marks_or_edge, marks));
            for (letter, counts) in letters.iter_mut().enumerate() {
                let spoiler_steps =
                    pattern.spoiler_steps.iter().copied().filter(|_| !is_renju || letter == 0);
                let mut obstacles = sum_over(spoiler_steps, &held[letter]);
                add_each(&mut obstacles, &marks_or_edge);
                let tally = |(&marks, all): (&u8, u8)| Tally { marks, obstacles: all - marks };
                counts.add_pattern(
                    pattern,
                    marks[letter].iter().zip(obstacles).map(tally).collect(),
                    longest_turn,
                );
            }
        }
        // A wrapping set has added its worth to places in the margin.
        for (place, home) in table
            .home
            .iter()
            .map(|&home| home as usize)
            .enumerate()
            .filter(|(place, home)| place != home)
        {
            letters.iter_mut().for_each(|counts| {
                counts.cell_worth[home] += std::mem::take(&mut counts.cell_worth[place])
            });
        }
        Self { table, letters, longest_turn, is_renju }
    }

    /// Updates every set that `letter` on `cell` touches. `change` is 1 when the mark is placed, and
    /// −1 when it is removed.
    pub(super) fn count(&mut self, cell: Cell, letter: Seat, change: i8) {
        let Self { table, letters, longest_turn, is_renju } = self;
        let place = table.place_of(cell);
        for (index, pattern) in table.patterns.iter().enumerate() {
            let anchor =
                |step| table.anchor_before(place, step).filter(|&anchor| pattern.is_anchor[anchor]);
            for anchor in pattern.steps.iter().filter_map(|&step| anchor(step as isize)) {
                for (other, counts) in letters.iter_mut().enumerate() {
                    let change = if other == letter.index() { (change, 0) } else { (0, change) };
                    counts.adjust(table, (index, anchor), change, *longest_turn);
                }
            }
            if !*is_renju || letter == Seat::FIRST {
                for anchor in pattern.spoiler_steps.iter().filter_map(|&step| anchor(step)) {
                    letters[letter.index()].adjust(
                        table,
                        (index, anchor),
                        (0, change),
                        *longest_turn,
                    );
                }
            }
        }
    }

    /// The worth of all of `letter`'s live sets.
    pub(super) fn worth(&self, letter: Seat) -> Score {
        self.letters[letter.index()].worth
    }

    /// How much `cell` matters to `letter`: the total worth of its live sets through the cell.
    pub(super) fn cell_worth(&self, cell: Cell, letter: Seat) -> Score {
        self.letters[letter.index()].cell_worth[self.table.place_of(cell)]
    }

    /// How much `cell` matters to all of these `letters` together.
    #[inline]
    pub(super) fn cell_worth_to(&self, cell: Cell, letters: SeatSet) -> Score {
        let (place, all) = (self.table.place_of(cell), Seat::all().zip(&self.letters));
        all.filter(|&(letter, _)| letters.contains(letter))
            .map(|(_, counts)| counts.cell_worth[place])
            .sum()
    }

    pub(super) fn has_nearly_complete_set(&self) -> bool {
        self.letters.iter().any(|counts| !counts.nearly_complete.is_empty())
    }

    pub(super) fn has_live_set(&self, letter: Seat) -> bool {
        self.letters[letter.index()].live_sets > 0
    }

    /// The number of cells in the smallest set.
    pub(super) fn smallest_set(&self) -> usize {
        self.table.patterns.iter().map(|pattern| pattern.steps.len()).min().unwrap_or(0)
    }

    /// `letter`'s live sets that lack at least one mark, and no more than a turn has.
    pub(super) fn nearly_complete(&self, letter: Seat) -> impl Iterator<Item = LiveSet<'_>> {
        let sets = self.letters[letter.index()].nearly_complete.iter();
        sets.filter_map(move |&(pattern, anchor)| self.live_set(letter, pattern, anchor))
    }

    /// `letter`'s live sets through `cell`.
    pub(super) fn through(&self, cell: Cell, letter: Seat) -> impl Iterator<Item = LiveSet<'_>> {
        self.through_among_first(cell, letter, usize::MAX)
    }

    /// `letter`'s live sets that have `cell` among their first `count` cells.
    pub(super) fn through_among_first(
        &self,
        cell: Cell,
        letter: Seat,
        count: usize,
    ) -> impl Iterator<Item = LiveSet<'_>> {
        let place = self.table.place_of(cell);
        self.table.patterns.iter().enumerate().flat_map(move |(index, pattern)| {
            let set = move |&step| {
                self.live_set(letter, index, self.table.anchor_before(place, step as isize)?)
            };
            pattern.steps.iter().take(count).filter_map(set)
        })
    }

    fn live_set(&self, letter: Seat, pattern: usize, anchor: usize) -> Option<LiveSet<'_>> {
        let Tally { marks, obstacles } = self.letters[letter.index()].tallies[pattern][anchor];
        (obstacles == 0).then(|| LiveSet {
            table: &self.table,
            pattern: &self.table.patterns[pattern],
            anchor,
            marks,
        })
    }
}

impl LetterCounts {
    /// Appends the next pattern's `tallies`, and adds them to the totals.
    fn add_pattern(&mut self, pattern: &Pattern, tallies: Vec<Tally>, longest_turn: u8) {
        let cells = pattern.steps.len() as u8;
        let live_sets: u32 = tallies.iter().map(|tally| u32::from(tally.obstacles == 0)).sum();
        if live_sets > 0 {
            self.live_sets += live_sets;
            // `i16` is enough: one pattern's sets through a cell are worth less than 2^15 together.
            let worth = Vec::from_iter(tallies.iter().map(|tally| tally.worth_in_bulk(cells)));
            self.worth += worth.iter().map(|&worth| Score::from(worth)).sum::<Score>();
            add_each(
                &mut self.cell_worth,
                &sum_over(pattern.steps.iter().map(|&step| -(step as isize)), &worth),
            );
            // Few patterns have such a set, and counting is much quicker than finding.
            let is_near = |tally: &Tally| tally.lacks_at_most(longest_turn, cells);
            let count = tallies.iter().map(|tally| u32::from(is_near(tally))).sum::<u32>() as usize;
            let anchors =
                (0..tallies.len()).filter(|&anchor| is_near(&tallies[anchor])).take(count);
            self.nearly_complete.extend(anchors.map(|anchor| (self.tallies.len(), anchor)));
        }
        self.tallies.push(tallies);
    }

    /// Adds `marks` and `obstacles` to the tally of one `set`, and updates the totals.
    #[inline(always)]
    fn adjust(
        &mut self,
        table: &SetTable,
        set: (usize, usize),
        (marks, obstacles): (i8, i8),
        longest_turn: u8,
    ) {
        let (pattern, anchor) = set;
        let before = self.tallies[pattern][anchor];
        let after = before.changed_by(marks, obstacles);
        self.tallies[pattern][anchor] = after;
        // A set that was dead and stays dead changes no total.
        if before.obstacles > 0 && after.obstacles > 0 {
            return;
        }
        let steps = &table.patterns[pattern].steps;
        let cells = steps.len() as u8;
        let worth_change = after.worth(cells) - before.worth(cells);
        self.worth += worth_change;
        steps
            .iter()
            .for_each(|step| self.cell_worth[table.home[anchor + step] as usize] += worth_change);
        self.live_sets =
            self.live_sets + u32::from(after.obstacles == 0) - u32::from(before.obstacles == 0);
        match [before.lacks_at_most(longest_turn, cells), after.lacks_at_most(longest_turn, cells)]
        {
            [false, true] => self.nearly_complete.push(set),
            [true, false] => self.nearly_complete.retain(|&other| other != set),
            _ => {}
        }
    }
}

/// For each place, the sum of the `terms` that lie these `steps` away from it.
fn sum_over<T: Copy + Default + AddAssign>(
    steps: impl Iterator<Item = isize>,
    terms: &[T],
) -> Vec<T> {
    let mut sums = vec![T::default(); terms.len()];
    for step in steps {
        let [behind, ahead] =
            [-step, step].map(|by| usize::try_from(by).unwrap_or(0).min(terms.len()));
        add_each(&mut sums[behind..], &terms[ahead..]);
    }
    sums
}

fn add_each<S: AddAssign, T: Copy + Into<S>>(sums: &mut [S], terms: &[T]) {
    sums.iter_mut().zip(terms).for_each(|(sum, &term)| *sum += term.into());
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use rand::seq::SliceRandom;

    use super::*;
    use crate::bot::interface::seeded_rng;
    use crate::engine::Rules;

    #[test]
    fn counting_a_whole_board_at_once_gives_the_same_as_placing_its_marks_one_by_one() {
        let totals = |counts: &LetterCounts| {
            (
                counts.cell_worth.clone(),
                counts.worth,
                counts.live_sets,
                BTreeSet::from_iter(counts.nearly_complete.clone()),
            )
        };
        for keys in [
            "size: 9x7, players: 3, win: [{line: 3, exact: true}, {line: 8}, {shape: [XX., .XX]}]",
            "size: 5x4, wrap: true, per_turn: 2, blocked: [b2], win: {line: 4, exact: true}",
            "size: 3x4x2, wrap: true, win: {line: 3}",
            "size: 9, renju: true, win: {line: 5}",
        ] {
            let rules = Rules::parse(format!("{{{keys}}}")).unwrap();
            let (rules, mut marks) = (rules.as_grid().unwrap(), BTreeMap::new());
            let mut cells = Vec::from_iter(
                rules.size.cells().filter(|cell| !rules.variations.blocked.contains(cell)),
            );
            cells.shuffle(&mut seeded_rng(Some(1)));
            let mut placed = SetCounts::new(rules, |_| None);
            for (cell, letter) in
                cells.into_iter().zip(Vec::from_iter(rules.seats()).into_iter().cycle())
            {
                marks.insert(cell, letter);
                placed.count(cell, letter, 1);
                let at_once = SetCounts::new(rules, |cell| marks.get(&cell).copied());
                assert!(
                    at_once.letters.iter().map(totals).eq(placed.letters.iter().map(totals)),
                    "{keys}: {marks:?}"
                );
            }
        }
    }
}
