//! Which cells can matter to a win that is only a few plies off.
//!
//! So soon, a seat can fill only those sets that it has already begun. All the cells that touch no
//! such set are alike, so one of them stands for the rest, however large the board.

use std::cmp::Reverse;

use crate::bot::model::Turn;
use crate::engine::{Cell, Game, Mark, Move, Pattern, Seat, Size};

pub(super) struct Reach {
    size: Size,
    patterns: Vec<Pattern>,
    /// The number of cells in the smallest pattern.
    smallest: usize,
    /// By cell.
    owners: Vec<Option<Seat>>,
    marks: Vec<(Cell, Seat)>,
    /// By cell, and all 0 between calls: how much it matters.
    urgency: Vec<u32>,
    /// The cells whose urgency is not 0.
    urgent: Vec<Cell>,
}

impl Reach {
    /// There is none under gravity or misère, where a mark far from any set still changes much.
    pub(super) fn new(game: &Game) -> Option<Self> {
        let rules = game.rules().as_grid().filter(|rules| !rules.gravity && !rules.misere)?;
        let size = rules.size;
        let patterns = rules.win.iter().flat_map(|condition| condition.strategy().patterns(size));
        let patterns: Vec<_> = patterns.collect();
        let smallest = patterns.iter().map(|pattern| pattern.cells.len()).min()?;
        let owner = |cell| game.mark(cell).map(Mark::seat);
        let owners = size.cells().map(owner).collect();
        let marks = size.cells().filter_map(|cell| Some((cell, owner(cell)?))).collect();
        let (urgency, urgent) = (vec![0; size.area()], Vec::new());
        Some(Self { size, patterns, smallest, owners, marks, urgency, urgent })
    }

    pub(super) fn play(&mut self, seat: Seat, mv: Move) {
        self.owners[self.size.index(mv.cell())] = Some(seat);
        self.marks.push((mv.cell(), seat));
    }

    pub(super) fn undo(&mut self, mv: Move) {
        self.owners[self.size.index(mv.cell())] = None;
        self.marks.pop();
    }

    /// Fills `moves`, best first, with enough to tell whether `attacker` wins within `plies`.
    /// It leaves them empty if that is time enough to fill a set from nothing.
    pub(super) fn options(
        &mut self,
        turn: Turn,
        attacker: Seat,
        plies: usize,
        moves: &mut Vec<Move>,
    ) {
        let attacks = turn.seat == attacker;
        let attacker_turns = (plies + usize::from(attacks)) / 2;
        if attacker_turns >= self.smallest {
            return;
        }
        // Only the defender's turns before the attacker's last one count.
        let defender_turns = attacker_turns - usize::from(attacks);
        let defender = if attacks { turn.next_seat() } else { turn.seat };
        let threat = self.survey(attacker, attacker_turns);
        let counter =
            if self.urgent.is_empty() { None } else { self.survey(defender, defender_turns) };

        // A win comes first, then a block.
        if let Some(forced) = if attacks { threat.or(counter) } else { counter.or(threat) } {
            moves.push(Move::at(forced));
        } else {
            let (size, urgency) = (self.size, &self.urgency);
            self.urgent.sort_unstable_by_key(|&cell| (Reverse(urgency[size.index(cell)]), cell));
            let is_idle =
                |&cell: &Cell| self.owner(cell).is_none() && urgency[size.index(cell)] == 0;
            let idle = size.cells().find(is_idle);
            moves.extend(self.urgent.iter().copied().chain(idle).map(Move::at));
        }
        self.urgent.drain(..).for_each(|cell| self.urgency[self.size.index(cell)] = 0);
    }

    /// Notes the free cells that bear on the sets that `seat` could fill in `turns`, and returns
    /// one that fills a set at once, if there is any.
    fn survey(&mut self, seat: Seat, turns: usize) -> Option<Cell> {
        let (mut win, mut noted) = (None, Vec::new());
        for (pattern, first, missing) in self.begun_sets(seat, turns) {
            let free = |offset: &_| {
                self.size.shift(first, *offset).filter(|&cell| self.owner(cell).is_none())
            };
            if missing == 1 {
                win = pattern.cells.iter().find_map(free);
            }
            let weight = 1 + (1024 >> (2 * missing).min(16));
            noted.extend(pattern.cells.iter().filter_map(free).map(|cell| (cell, weight)));
            noted.extend(pattern.spoilers.iter().filter_map(free).map(|cell| (cell, 1)));
        }
        for (cell, weight) in noted {
            let urgency = &mut self.urgency[self.size.index(cell)];
            if *urgency == 0 {
                self.urgent.push(cell);
            }
            *urgency += weight;
        }
        win
    }

    /// Those sets, each with its first cell and the number of marks that it lacks.
    fn begun_sets(
        &self,
        seat: Seat,
        turns: usize,
    ) -> impl Iterator<Item = (&Pattern, Cell, usize)> {
        let marks = self.marks.iter().filter(move |&&(_, owner)| owner == seat);
        marks.flat_map(move |&(mark, _)| {
            self.patterns.iter().flat_map(move |pattern| {
                // A set is met once, at its first mark, which has only free cells before it.
                let places = pattern.cells.iter().enumerate().take(turns + 1);
                places.filter_map(move |(place, &(right, up))| {
                    let first = self.size.shift(mark, (-right, -up))?;
                    Some((pattern, first, self.missing(seat, pattern, first, place, turns)?))
                })
            })
        })
    }

    /// How many marks a live set lacks, if that is at most `most` and it has none before `place`.
    fn missing(
        &self,
        seat: Seat,
        pattern: &Pattern,
        first: Cell,
        place: usize,
        most: usize,
    ) -> Option<usize> {
        let owner_at = |offset| self.size.shift(first, offset).map(|cell| self.owner(cell));
        let mut missing = 0;
        for (index, &offset) in pattern.cells.iter().enumerate() {
            match owner_at(offset)? {
                None if missing < most => missing += 1,
                Some(owner) if owner == seat && index >= place => {}
                _ => return None,
            }
        }
        let is_spoilt = pattern.spoilers.iter().any(|&offset| owner_at(offset) == Some(Some(seat)));
        (!is_spoilt).then_some(missing)
    }

    fn owner(&self, cell: Cell) -> Option<Seat> {
        self.owners[self.size.index(cell)]
    }
}
