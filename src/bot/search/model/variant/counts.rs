//! How far each letter (X, O and so on) has got with each winning set of a variant. The counts are
//! by letter and not by seat, because in some variants a seat may place either letter.
//!
//! A set is *live* for a letter while that letter can still complete it. [`Tally`] defines a set's
//! *worth* and its *obstacles*.

use crate::bot::search::model::tally::Tally;
use crate::bot::search::score::Score;
use crate::engine::variant::{WinningSet, winning_sets};
use crate::engine::{Cell, GridRules, Seat, Size};

/// One letter's progress with all the sets.
#[derive(Clone)]
struct LetterCounts {
    /// One for each set.
    tallies: Vec<Tally>,
    /// For each cell, the total worth of the live sets through it.
    cell_worth: Vec<Score>,
    /// The total worth of the live sets.
    worth: Score,
    /// `lacking[n]` is the number of live sets that lack exactly `n` marks.
    lacking: Vec<u32>,
}

/// Every letter's progress with all the sets.
pub(super) struct VariantCounts {
    size: Size,
    sets: Vec<WinningSet>,
    /// For each cell, the indices of the sets that contain it.
    sets_by_cell: Vec<Vec<u32>>,
    /// For each cell, the indices of the exact lines that a mark there would make too long.
    spoiled_by_cell: Vec<Vec<u32>>,
    /// Under renju only X needs a line of the exact length, so O's marks spoil none of O's lines.
    is_renju: bool,
    letters: Vec<LetterCounts>,
}

impl VariantCounts {
    /// The counts for an empty board.
    pub(super) fn new(rules: &GridRules) -> Self {
        let (size, sets) = (rules.size, winning_sets(rules));
        let (mut sets_by_cell, mut spoiled_by_cell) =
            (vec![Vec::new(); size.area()], vec![Vec::new(); size.area()]);
        let longest = sets.iter().map(|set| set.cells.len()).max().unwrap_or(0);
        let tallies = vec![Tally::default(); sets.len()];
        let mut blank = LetterCounts {
            tallies,
            cell_worth: vec![0; size.area()],
            worth: 0,
            lacking: vec![0; longest + 1],
        };
        for (set, number) in sets.iter().zip(0..) {
            set.cells.iter().for_each(|&cell| sets_by_cell[size.index(cell)].push(number));
            set.spoilers.iter().for_each(|&cell| spoiled_by_cell[size.index(cell)].push(number));
            blank.add_worth(set, Tally::default().worth(set.cells.len() as u8), size);
            blank.lacking[set.cells.len()] += 1;
        }
        let letters = vec![blank; rules.players.into()];
        Self {
            size,
            sets,
            sets_by_cell,
            spoiled_by_cell,
            is_renju: rules.variations.renju,
            letters,
        }
    }

    /// Updates every set that `letter` on `cell` touches. `change` is 1 when the mark is placed,
    /// and −1 when it is removed.
    pub(super) fn count(&mut self, cell: Cell, letter: Seat, change: i8) {
        let index = self.size.index(cell);
        for (other, counts) in self.letters.iter_mut().enumerate() {
            let (marks, obstacles) =
                if other == letter.index() { (change, 0) } else { (0, change) };
            for &set in &self.sets_by_cell[index] {
                counts.adjust(&self.sets, set as usize, (marks, obstacles), self.size);
            }
        }
        let needs_exact_lines = !self.is_renju || letter == Seat::FIRST;
        if needs_exact_lines {
            let (counts, marks, obstacles) = (&mut self.letters[letter.index()], 0, change);
            for &set in &self.spoiled_by_cell[index] {
                counts.adjust(&self.sets, set as usize, (marks, obstacles), self.size);
            }
        }
    }

    pub(super) fn worth(&self, letter: Seat) -> Score {
        self.letters[letter.index()].worth
    }

    pub(super) fn cell_worth(&self, cell: Cell, letter: Seat) -> Score {
        self.letters[letter.index()].cell_worth[self.size.index(cell)]
    }

    /// How many of `letter`'s live sets lack at least one mark, and at most `most`.
    pub(super) fn count_nearly_complete(&self, letter: Seat, most: u8) -> u32 {
        self.letters[letter.index()].lacking.iter().skip(1).take(most.into()).sum()
    }

    /// `letter`'s live sets that lack at least one mark and at most `most`, each with the number
    /// that it lacks.
    pub(super) fn nearly_complete(
        &self,
        letter: Seat,
        most: u8,
    ) -> impl Iterator<Item = (&WinningSet, u8)> {
        let live = self
            .sets
            .iter()
            .zip(&self.letters[letter.index()].tallies)
            .filter_map(with_missing_marks);
        // The number of such sets is known, so `take` can end the scan once all are found.
        live.filter(move |&(_, missing)| (1..=most).contains(&missing))
            .take(self.count_nearly_complete(letter, most) as usize)
    }

    /// `letter`'s live sets through `cell`, each with the number of marks that it lacks.
    pub(super) fn through(
        &self,
        cell: Cell,
        letter: Seat,
    ) -> impl Iterator<Item = (&WinningSet, u8)> {
        let tallies = &self.letters[letter.index()].tallies;
        let sets = self.sets_by_cell[self.size.index(cell)].iter();
        sets.filter_map(|&set| {
            with_missing_marks((&self.sets[set as usize], &tallies[set as usize]))
        })
    }

    pub(super) fn has_live_set(&self, letter: Seat) -> bool {
        self.count_nearly_complete(letter, u8::MAX) > 0
    }
}

/// The set and the number of marks that it lacks, if it is live.
fn with_missing_marks<'a>((set, tally): (&'a WinningSet, &Tally)) -> Option<(&'a WinningSet, u8)> {
    (tally.obstacles == 0).then(|| (set, set.cells.len() as u8 - tally.marks))
}

impl LetterCounts {
    /// Adds `marks` and `obstacles` to the tally of the set with this `number`, and updates the
    /// totals.
    fn adjust(
        &mut self,
        sets: &[WinningSet],
        number: usize,
        (marks, obstacles): (i8, i8),
        size: Size,
    ) {
        let before = self.tallies[number];
        let after = before.changed_by(marks, obstacles);
        self.tallies[number] = after;
        // A set that was dead and stays dead changes no total.
        if before.obstacles > 0 && after.obstacles > 0 {
            return;
        }
        let (set, cells) = (&sets[number], sets[number].cells.len() as u8);
        self.lacking[usize::from(cells - before.marks)] -= u32::from(before.obstacles == 0);
        self.lacking[usize::from(cells - after.marks)] += u32::from(after.obstacles == 0);
        self.add_worth(set, after.worth(cells) - before.worth(cells), size);
    }

    fn add_worth(&mut self, set: &WinningSet, worth: Score, size: Size) {
        self.worth += worth;
        set.cells.iter().for_each(|&cell| self.cell_worth[size.index(cell)] += worth);
    }
}
