//! A quick way to see that no win comes in time, for grid games where a seat fills sets of its own.
//!
//! In the race, the attacker has only the winning sets that it could still fill by the deadline,
//! and the defender can only block. That favours the attacker: no threat distracts it, no point is
//! forbidden to it, and no line is too long. So if it loses the race, it can't win the game in
//! time. If it wins the race, that proves nothing, but suggests a move.

use std::cmp::Reverse;

use super::effort::Work;
use super::ply_limit::Deadline;
use crate::bot::Interrupted;
use crate::engine::variant::{Marks, Variations, WinningSet};
use crate::engine::{Cell, Game, GridRules, Mark, Seat};

/// No race is longer than this many of the attacker's moves.
pub(super) const LONGEST: usize = 8;

/// The free cells of a winning set that the defender has not entered.
#[derive(Clone, Copy)]
struct Gaps {
    cells: [Cell; LONGEST],
    count: u8,
}

impl Gaps {
    fn cells(&self) -> &[Cell] {
        &self.cells[..self.count.into()]
    }

    fn without(mut self, cell: Cell) -> Self {
        if let Some(place) = self.cells().iter().position(|&gap| gap == cell) {
            self.count -= 1;
            self.cells.swap(place, self.count.into());
        }
        self
    }
}

pub(super) enum Prospect {
    /// The attacker can't win the game in time.
    Hopeless,
    /// It may. Where it is to move, this cell may begin its quickest win.
    Open(Option<Cell>),
}

pub(super) struct Race {
    sets: Vec<Gaps>,
    /// Whether the defender may take any free cell. Otherwise no block can be counted on.
    can_block: bool,
}

impl Race {
    /// There is none under rules where a win needs more, or less, than filling one of `sets`.
    pub(super) fn new(game: &Game, attacker: Seat, sets: &[WinningSet]) -> Option<Self> {
        // Every field is named, so that a new rule fails to compile until it has been considered.
        let GridRules { size: _, players: _, gravity, misere, win: _, variations } =
            game.rules().as_grid()?;
        let Variations { wrap: _, blocked: _, marks, breaker, keep, turns: _, renju } = variations;
        if *misere || *breaker || *marks != Marks::Own || keep.is_some() {
            return None;
        }
        let gaps = |set: &WinningSet| {
            let mut gaps = Gaps { cells: [Cell::new(0, 0); LONGEST], count: 0 };
            for &cell in &set.cells {
                match game.mark(cell).map(Mark::seat) {
                    Some(seat) if seat == attacker => {}
                    Some(_) => return None,
                    None => {
                        *gaps.cells.get_mut(usize::from(gaps.count))? = cell;
                        gaps.count += 1;
                    }
                }
            }
            // A full set has not ended the game, so it is part of a line that is too long.
            (gaps.count > 0).then_some(gaps)
        };
        let has_forbidden_blocks = *renju && attacker != Seat::FIRST;
        let can_block = !gravity && !has_forbidden_blocks;
        Some(Self { sets: sets.iter().filter_map(gaps).collect(), can_block })
    }

    /// With only the sets that can be filled by the deadline.
    pub(super) fn within(&self, deadline: Deadline) -> Self {
        self.keeping(self.sets.iter().copied(), deadline)
    }

    /// After the next ply of `deadline`, which takes `cell`.
    pub(super) fn after(&self, cell: Cell, deadline: Deadline) -> Self {
        let sets = self.sets.iter().copied();
        match deadline.attacks {
            true => self.keeping(sets.map(|set| set.without(cell)), deadline.next()),
            false => self.keeping(sets.filter(|set| !set.cells().contains(&cell)), deadline.next()),
        }
    }

    fn keeping(&self, sets: impl Iterator<Item = Gaps>, deadline: Deadline) -> Self {
        let moves = deadline.moves();
        Self { sets: sets.filter(|set| u32::from(set.count) <= moves).collect(), ..*self }
    }

    pub(super) fn len(&self) -> usize {
        self.sets.len()
    }

    pub(super) fn prospect(
        &self,
        deadline: Deadline,
        work: &mut Work,
    ) -> Result<Prospect, Interrupted> {
        if self.sets.is_empty() {
            return Ok(Prospect::Hopeless);
        }
        if !self.can_block {
            return Ok(Prospect::Open(None));
        }
        if !deadline.attacks {
            let is_open = self.is_won(deadline, work)?;
            return Ok(if is_open { Prospect::Open(None) } else { Prospect::Hopeless });
        }
        let sooner = (1..=deadline.plies).map(|plies| deadline.within(plies));
        for sooner in sooner.filter(|sooner| sooner.at_last_move().plies == sooner.plies) {
            if let Some(cell) = self.within(sooner).winning_cell(sooner, work)? {
                return Ok(Prospect::Open(Some(cell)));
            }
        }
        Ok(Prospect::Hopeless)
    }

    /// If the attacker is to move and has no move to spare, the only cells that it can use.
    pub(super) fn needed_cells(&self, deadline: Deadline) -> Option<Vec<Cell>> {
        let moves = deadline.moves();
        let is_tight = self.sets.iter().all(|set| u32::from(set.count) == moves);
        (deadline.attacks && is_tight).then(|| self.cells(1))
    }

    fn is_won(&self, deadline: Deadline, work: &mut Work) -> Result<bool, Interrupted> {
        if deadline.attacks {
            return Ok(self.winning_cell(deadline, work)?.is_some());
        }
        let Some(nearest) = self.nearest() else { return Ok(false) };
        work.spend(1 + self.sets.len())?;
        // A set that the attacker's next turn would fill must be blocked in this one.
        let is_urgent = u32::from(nearest.count) <= deadline.per_turn;
        for cell in if is_urgent { nearest.cells().to_vec() } else { self.cells(1) } {
            work.spend(1 + self.sets.len() / 8)?;
            if !self.after(cell, deadline).is_won(deadline.next(), work)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn winning_cell(
        &self,
        deadline: Deadline,
        work: &mut Work,
    ) -> Result<Option<Cell>, Interrupted> {
        let Some(nearest) = self.nearest() else { return Ok(None) };
        if u32::from(nearest.count) <= deadline.left_in_turn {
            return Ok(Some(nearest.cells[0]));
        }
        work.spend(1 + self.sets.len())?;
        // A lone mark in a single set is answered in that set, and has then gained nothing.
        let is_lone = deadline.per_turn == 1 && deadline.left_in_turn == 1;
        for cell in self.cells(if is_lone { 2 } else { 1 }) {
            work.spend(1 + self.sets.len() / 8)?;
            if self.after(cell, deadline).is_won(deadline.next(), work)? {
                return Ok(Some(cell));
            }
        }
        Ok(None)
    }

    fn nearest(&self) -> Option<&Gaps> {
        self.sets.iter().min_by_key(|set| set.count)
    }

    /// The gaps that lie in at least so many sets, the most valuable first.
    fn cells(&self, least_sets: usize) -> Vec<Cell> {
        let mut gaps = Vec::with_capacity(self.sets.len() * 4);
        for set in &self.sets {
            let worth = 1_u32 << (2 * (LONGEST - usize::from(set.count)));
            gaps.extend(set.cells().iter().map(|&cell| (cell, worth)));
        }
        gaps.sort_unstable_by_key(|&(cell, _)| cell);
        let by_cell = gaps.chunk_by(|a, b| a.0 == b.0).filter(|same| same.len() >= least_sets);
        let mut ranked: Vec<_> = by_cell
            .map(|same| (Reverse(same.iter().map(|gap| gap.1).sum::<u32>()), same[0].0))
            .collect();
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, cell)| cell).collect()
    }
}
