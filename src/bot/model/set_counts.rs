//! How far each seat is with each winning set. Threats, move ordering, estimates and the reasons
//! of hints all come from these counts.

use crate::bot::score::Score;
use crate::bot::winning_sets::{PatternSets, winning_sets};
use crate::engine::{Cell, GridRules, Pattern, Seat, Size};

/// One seat's progress with one set. The set is *live* for the seat while it has no obstacles.
#[derive(Clone, Copy)]
struct Tally {
    marks: u8,
    /// Rivals' marks in the set, own marks that spoil it, and the board's edge.
    obstacles: u8,
}

/// One seat's progress with all the sets.
#[derive(Clone)]
struct SeatCounts {
    /// By pattern, then by anchor.
    tallies: Vec<Tally>,
    /// By cell: the worth of the live sets through it.
    cell_worth: Vec<Score>,
    /// By cell: how many live sets through it lack only one mark.
    finishes: Vec<u16>,
    worth: Score,
    live: u32,
    nearly_done: u32,
}

/// A live set through some cell.
pub(super) struct LiveSet<'a> {
    pub(super) pattern: &'a Pattern,
    /// Which of the pattern's cells that is.
    pub(super) place: usize,
    pub(super) marks: usize,
    pub(super) missing: usize,
}

pub(super) struct SetCounts {
    size: Size,
    patterns: Vec<PatternSets>,
    seats: Vec<SeatCounts>,
}

impl SetCounts {
    pub(super) fn new(rules: &GridRules) -> Self {
        let (patterns, area) = (winning_sets(rules), rules.size.area());
        // The edge is an obstacle at every anchor, except where the pattern fits.
        let mut blank = SeatCounts {
            tallies: vec![Tally { marks: 0, obstacles: 1 }; patterns.len() * area],
            cell_worth: vec![0; area],
            finishes: vec![0; area],
            worth: 0,
            live: 0,
            nearly_done: 0,
        };
        for (index, sets) in patterns.iter().enumerate() {
            sets.anchors.iter().for_each(|&anchor| blank.adjust(sets, index, anchor, 0, -1));
        }
        Self { size: rules.size, patterns, seats: vec![blank; rules.players.into()] }
    }

    pub(super) fn place(&mut self, cell: Cell, seat: Seat) {
        self.count(cell, seat, 1);
    }

    pub(super) fn remove(&mut self, cell: Cell, seat: Seat) {
        self.count(cell, seat, -1);
    }

    fn count(&mut self, cell: Cell, owner: Seat, change: i8) {
        for (seat, counts) in self.seats.iter_mut().enumerate() {
            let (marks, obstacles) = if seat == owner.index() { (change, 0) } else { (0, change) };
            for (index, sets) in self.patterns.iter().enumerate() {
                for anchor in sets.anchors_over(self.size.index(cell)) {
                    counts.adjust(sets, index, anchor, marks, obstacles);
                }
            }
        }
        for (index, sets) in self.patterns.iter().enumerate() {
            for &(right, up) in &sets.pattern.spoilers {
                if let Some(first) = self.size.shift(cell, (-right, -up)) {
                    let anchor = self.size.index(first);
                    self.seats[owner.index()].adjust(sets, index, anchor, 0, change);
                }
            }
        }
    }

    /// Whether `seat`'s mark on the free `cell` would meet a win condition.
    pub(super) fn completes(&self, cell: Cell, seat: Seat) -> bool {
        self.seats[seat.index()].finishes[self.size.index(cell)] > 0
    }

    /// Whether [`Self::completes`] holds anywhere.
    pub(super) fn has_threat(&self, seat: Seat) -> bool {
        self.seats[seat.index()].nearly_done > 0
    }

    /// How much `cell` matters to `seat`.
    pub(super) fn cell_worth(&self, cell: Cell, seat: Seat) -> Score {
        self.seats[seat.index()].cell_worth[self.size.index(cell)]
    }

    /// The worth of all of `seat`'s live sets.
    pub(super) fn worth(&self, seat: Seat) -> Score {
        self.seats[seat.index()].worth
    }

    /// The number of cells in the smallest set.
    pub(super) fn smallest(&self) -> usize {
        self.patterns.iter().map(|sets| sets.steps.len()).min().unwrap_or(0)
    }

    pub(super) fn all_dead(&self) -> bool {
        self.seats.iter().all(|counts| counts.live == 0)
    }

    /// The sets through `cell` that are live for `seat`.
    pub(super) fn through(&self, cell: Cell, seat: Seat) -> impl Iterator<Item = LiveSet<'_>> {
        self.starting_near(cell, seat, usize::MAX)
    }

    /// Only those that have `cell` among their first `places` cells.
    pub(super) fn starting_near(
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
    /// Adds to the tally of the set at `anchor`, of the pattern that has this `index`.
    fn adjust(
        &mut self,
        sets: &PatternSets,
        index: usize,
        anchor: usize,
        marks: i8,
        obstacles: i8,
    ) {
        let slot = index * self.cell_worth.len() + anchor;
        let before = self.tallies[slot];
        let after = Tally {
            marks: before.marks.wrapping_add_signed(marks),
            obstacles: before.obstacles.wrapping_add_signed(obstacles),
        };
        self.tallies[slot] = after;
        if before.obstacles > 0 && after.obstacles > 0 {
            return;
        }
        let cells = sets.steps.len();
        let worth = after.worth(cells) - before.worth(cells);
        let finishes = i16::from(after.lacks_one(cells)) - i16::from(before.lacks_one(cells));
        self.worth += worth;
        self.live = self.live + u32::from(after.obstacles == 0) - u32::from(before.obstacles == 0);
        self.nearly_done = self.nearly_done.wrapping_add_signed(finishes.into());
        for step in &sets.steps {
            let cell = anchor + step;
            self.cell_worth[cell] += worth;
            self.finishes[cell] = self.finishes[cell].wrapping_add_signed(finishes);
        }
    }
}

impl Tally {
    fn lacks_one(self, cells: usize) -> bool {
        self.obstacles == 0 && usize::from(self.marks) + 1 == cells
    }

    /// Each mark adds a little, and the last few add much.
    fn worth(self, cells: usize) -> Score {
        const BY_MISSING: [Score; 5] = [0, 220, 50, 10, 2];
        if self.obstacles > 0 {
            return 0;
        }
        let missing = cells - usize::from(self.marks);
        1 + Score::from(self.marks) + BY_MISSING.get(missing).copied().unwrap_or(0)
    }
}
