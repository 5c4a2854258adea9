//! Winning sets: every place where a line or a shape could be made, and how far each seat is
//! with each. Threats, move ordering, estimates and reasons all come from these counters, so a
//! new rule file needs no bot code.

use crate::bot::score::Score;
use crate::engine::{Cell, GridRules, Pattern, Seat, Size};

/// A pattern laid on a board of one size.
struct Stencil {
    pattern: Pattern,
    /// The pattern's cells, as distances in board order from the first.
    steps: Vec<usize>,
}

/// One winning set: a stencil, with its first cell at this index of the board.
#[derive(Clone, Copy)]
struct Set {
    stencil: usize,
    anchor: usize,
}

/// One seat's progress with one set.
#[derive(Clone, Copy)]
struct Tally {
    marks: u8,
    /// Rivals' marks in the set, own marks that spoil it, and the board's edge.
    obstacles: u8,
}

/// One seat's view of all the sets. A set is live for it while nothing obstructs it.
#[derive(Clone)]
struct SeatCounts {
    tallies: Vec<Tally>,
    /// By cell: the worth of the live sets through it.
    cell_worth: Vec<Score>,
    /// By cell: how many live sets through it lack only one mark.
    finishes: Vec<u16>,
    worth: Score,
    live: u32,
    nearly_done: u32,
}

/// A live set, as the coach speaks of it.
pub(super) struct LiveSet {
    pub(super) name: &'static str,
    pub(super) marks: usize,
    pub(super) missing: usize,
}

pub(super) struct WinningSets {
    size: Size,
    stencils: Vec<Stencil>,
    seats: Vec<SeatCounts>,
}

impl WinningSets {
    pub(super) fn new(rules: &GridRules) -> Self {
        let (size, area) = (rules.size, rules.size.area());
        let patterns = rules.win.iter().flat_map(|condition| condition.strategy().patterns(size));
        let laid: Vec<_> = patterns.filter_map(|pattern| Stencil::lay(pattern, size)).collect();
        let mut blank = SeatCounts {
            tallies: vec![Tally { marks: 0, obstacles: 1 }; laid.len() * area],
            cell_worth: vec![0; area],
            finishes: vec![0; area],
            worth: 0,
            live: 0,
            nearly_done: 0,
        };
        for (index, (stencil, anchors)) in laid.iter().enumerate() {
            for &anchor in anchors {
                blank.adjust(stencil, Set { stencil: index, anchor }, 0, -1);
            }
        }
        let stencils = laid.into_iter().map(|(stencil, _)| stencil).collect();
        Self { size, stencils, seats: vec![blank; rules.players.into()] }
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
            for (index, stencil) in self.stencils.iter().enumerate() {
                for anchor in stencil.anchors_over(self.size.index(cell)) {
                    counts.adjust(stencil, Set { stencil: index, anchor }, marks, obstacles);
                }
            }
        }
        for (index, stencil) in self.stencils.iter().enumerate() {
            for &(right, up) in &stencil.pattern.spoilers {
                if let Some(first) = self.size.shift(cell, (-right, -up)) {
                    let set = Set { stencil: index, anchor: self.size.index(first) };
                    self.seats[owner.index()].adjust(stencil, set, 0, change);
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

    pub(super) fn all_dead(&self) -> bool {
        self.seats.iter().all(|counts| counts.live == 0)
    }

    /// The sets through `cell` that are live for `seat`.
    pub(super) fn through(&self, cell: Cell, seat: Seat) -> impl Iterator<Item = LiveSet> {
        self.stencils.iter().enumerate().flat_map(move |(index, stencil)| {
            stencil.anchors_over(self.size.index(cell)).filter_map(move |anchor| {
                let counts = &self.seats[seat.index()];
                let tally = counts.tallies[counts.slot(Set { stencil: index, anchor })];
                let (name, marks) = (stencil.pattern.name, usize::from(tally.marks));
                (tally.obstacles == 0).then(|| LiveSet {
                    name,
                    marks,
                    missing: stencil.steps.len() - marks,
                })
            })
        })
    }
}

impl Stencil {
    /// The stencil and the anchors at which it fits, if there are any.
    fn lay(pattern: Pattern, size: Size) -> Option<(Self, Vec<usize>)> {
        let left = pattern.cells.iter().map(|cell| cell.0).min()?;
        let right = pattern.cells.iter().map(|cell| cell.0).max()?;
        let top = pattern.cells.last()?.1;
        let fits = |&cell: &Cell| {
            size.shift(cell, (left, top)).and(size.shift(cell, (right, 0))).is_some()
        };
        let first = size.cells().find(fits)?;
        let step = |&offset| Some(size.index(size.shift(first, offset)?) - size.index(first));
        let steps = pattern.cells.iter().map(step).collect::<Option<_>>()?;
        let anchors = size.cells().filter(fits).map(|cell| size.index(cell)).collect();
        Some((Self { pattern, steps }, anchors))
    }

    /// The anchors of the sets that hold the cell at `index`. Those that wrap round an edge come
    /// too, which is harmless: the edge is an obstacle that never goes away.
    fn anchors_over(&self, index: usize) -> impl Iterator<Item = usize> {
        self.steps.iter().map_while(move |&step| index.checked_sub(step))
    }
}

impl SeatCounts {
    fn slot(&self, set: Set) -> usize {
        set.stencil * self.cell_worth.len() + set.anchor
    }

    fn adjust(&mut self, stencil: &Stencil, set: Set, marks: i8, obstacles: i8) {
        let slot = self.slot(set);
        let before = self.tallies[slot];
        let after = Tally {
            marks: before.marks.wrapping_add_signed(marks),
            obstacles: before.obstacles.wrapping_add_signed(obstacles),
        };
        self.tallies[slot] = after;
        if before.obstacles > 0 && after.obstacles > 0 {
            return;
        }
        let cells = stencil.steps.len();
        let worth = after.worth(cells) - before.worth(cells);
        let finishes = i16::from(after.lacks_one(cells)) - i16::from(before.lacks_one(cells));
        self.worth += worth;
        self.live = self.live + u32::from(after.obstacles == 0) - u32::from(before.obstacles == 0);
        self.nearly_done = self.nearly_done.wrapping_add_signed(finishes.into());
        for step in &stencil.steps {
            let cell = set.anchor + step;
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
