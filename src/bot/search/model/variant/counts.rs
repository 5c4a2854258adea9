//! How far each letter is with each winning set of a variant.

use crate::bot::search::model::tally::Tally;
use crate::bot::search::score::Score;
use crate::engine::variant::{WinningSet, winning_sets};
use crate::engine::{Cell, GridRules, Seat, Size};

/// One letter's progress with all the sets.
#[derive(Clone)]
struct LetterCounts {
    /// By set.
    tallies: Vec<Tally>,
    /// By cell: the worth of the live sets through it.
    cell_worth: Vec<Score>,
    worth: Score,
    /// By the marks that they lack: how many live sets there are.
    lacking: Vec<u32>,
}

pub(super) struct Counts {
    size: Size,
    sets: Vec<WinningSet>,
    /// By cell: the sets that hold it, and those that it spoils.
    through: Vec<Vec<u32>>,
    spoilt: Vec<Vec<u32>>,
    /// Whether only X is held to the exact length.
    is_renju: bool,
    letters: Vec<LetterCounts>,
}

impl Counts {
    /// For an empty board.
    pub(super) fn new(rules: &GridRules) -> Self {
        let (size, sets) = (rules.size, winning_sets(rules));
        let (mut through, mut spoilt) =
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
            set.cells.iter().for_each(|&cell| through[size.index(cell)].push(number));
            set.spoilers.iter().for_each(|&cell| spoilt[size.index(cell)].push(number));
            blank.add(set, Tally::default().worth(set.cells.len() as u8), size);
            blank.lacking[set.cells.len()] += 1;
        }
        let letters = vec![blank; rules.players.into()];
        Self { size, sets, through, spoilt, is_renju: rules.variations.renju, letters }
    }

    /// Counts a mark in, with a `change` of 1, or out, with −1.
    pub(super) fn count(&mut self, cell: Cell, letter: Seat, change: i8) {
        let index = self.size.index(cell);
        for (other, counts) in self.letters.iter_mut().enumerate() {
            let (marks, obstacles) =
                if other == letter.index() { (change, 0) } else { (0, change) };
            for &set in &self.through[index] {
                counts.adjust(&self.sets, set as usize, (marks, obstacles), self.size);
            }
        }
        for &set in self.spoilt[index].iter().filter(|_| !self.is_renju || letter == Seat::FIRST) {
            self.letters[letter.index()].adjust(&self.sets, set as usize, (0, change), self.size);
        }
    }

    pub(super) fn worth(&self, letter: Seat) -> Score {
        self.letters[letter.index()].worth
    }

    pub(super) fn cell_worth(&self, cell: Cell, letter: Seat) -> Score {
        self.letters[letter.index()].cell_worth[self.size.index(cell)]
    }

    /// How many of `letter`'s live sets lack from one mark to `most`.
    pub(super) fn near_count(&self, letter: Seat, most: u8) -> u32 {
        self.letters[letter.index()].lacking.iter().skip(1).take(most.into()).sum()
    }

    /// Those sets, each with the number that it lacks.
    pub(super) fn near(&self, letter: Seat, most: u8) -> impl Iterator<Item = (&WinningSet, u8)> {
        let live = self.sets.iter().zip(&self.letters[letter.index()].tallies).filter_map(lack);
        live.filter(move |&(_, missing)| (1..=most).contains(&missing))
            .take(self.near_count(letter, most) as usize)
    }

    /// `letter`'s live sets through `cell`, each with the number of marks that it lacks.
    pub(super) fn through(
        &self,
        cell: Cell,
        letter: Seat,
    ) -> impl Iterator<Item = (&WinningSet, u8)> {
        let tallies = &self.letters[letter.index()].tallies;
        let sets = self.through[self.size.index(cell)].iter();
        sets.filter_map(|&set| lack((&self.sets[set as usize], &tallies[set as usize])))
    }

    pub(super) fn is_live(&self, letter: Seat) -> bool {
        self.near_count(letter, u8::MAX) > 0
    }
}

fn lack<'a>((set, tally): (&'a WinningSet, &Tally)) -> Option<(&'a WinningSet, u8)> {
    (tally.obstacles == 0).then(|| (set, set.cells.len() as u8 - tally.marks))
}

impl LetterCounts {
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
        if before.obstacles > 0 && after.obstacles > 0 {
            return;
        }
        let (set, cells) = (&sets[number], sets[number].cells.len() as u8);
        self.lacking[usize::from(cells - before.marks)] -= u32::from(before.obstacles == 0);
        self.lacking[usize::from(cells - after.marks)] += u32::from(after.obstacles == 0);
        self.add(set, after.worth(cells) - before.worth(cells), size);
    }

    fn add(&mut self, set: &WinningSet, worth: Score, size: Size) {
        self.worth += worth;
        set.cells.iter().for_each(|&cell| self.cell_worth[size.index(cell)] += worth);
    }
}
