//! A quick proof that the attacker has no win in time, for grid games that a seat wins by filling a
//! set of cells with its own marks.
//!
//! It solves a simpler game, the Maker-Breaker game. There the attacker (Maker) tries to fill one
//! winning set, and the defender (Breaker) can only block. That favours the attacker: it has no
//! threats to answer, no forbidden points, and no line that is too long. So if it can't win the
//! simpler game in time, it can't win the real one. If it can, that proves nothing, but suggests a
//! move.

use std::cmp::Reverse;

use super::effort::EffortMeter;
use super::ply_limit::PlyLimit;
use crate::bot::Interrupted;
use crate::engine::variant::{Marks, Variations, WinningSet};
use crate::engine::{Cell, Game, GridRules, Mark, Seat};

/// The most free cells that an [`OpenSet`] holds.
const MAX_GAPS: usize = 8;

/// A winning set that has no mark of the defender's. Only its free cells, the gaps, are kept.
#[derive(Clone, Copy)]
struct OpenSet {
    cells: [Cell; MAX_GAPS],
    /// How many of `cells` are in use.
    gap_count: u8,
}

impl OpenSet {
    /// `None` if the set is blocked, or has more than [`MAX_GAPS`] gaps.
    fn new(set: &WinningSet, game: &Game, attacker: Seat) -> Option<Self> {
        let mut open = Self { cells: [Cell::new(0, 0); MAX_GAPS], gap_count: 0 };
        for &cell in &set.cells {
            match game.mark(cell).map(Mark::seat) {
                Some(seat) if seat == attacker => {}
                Some(_) => return None,
                None => {
                    *open.cells.get_mut(usize::from(open.gap_count))? = cell;
                    open.gap_count += 1;
                }
            }
        }
        // A set that is full, in a game that goes on, is part of a line that is too long to win.
        (open.gap_count > 0).then_some(open)
    }

    fn gaps(&self) -> &[Cell] {
        &self.cells[..self.gap_count.into()]
    }

    /// This set after the attacker has taken `cell`.
    fn filling(mut self, cell: Cell) -> Self {
        if let Some(index) = self.gaps().iter().position(|&gap| gap == cell) {
            self.gap_count -= 1;
            self.cells.swap(index, self.gap_count.into());
        }
        self
    }
}

/// What the Maker-Breaker game tells about the real one.
pub(super) enum Finding {
    /// The attacker can't win in time.
    NoWin,
    /// The attacker might win. If it is to move, there may be a cell to try first.
    MayWin(Option<Cell>),
}

/// A position of the Maker-Breaker game.
pub(super) struct MakerBreaker {
    sets: Vec<OpenSet>,
    /// Whether the defender may take any free cell. If not, as under gravity, no block can be
    /// counted on, and only the lack of an open set proves anything.
    can_block_anywhere: bool,
}

impl MakerBreaker {
    /// How many sets can be updated after a move for one unit of effort.
    pub(super) const SETS_PER_UNIT: usize = 8;

    /// `None` under rules where the attacker can win without filling one of `sets` with its own
    /// marks, or where marks leave the board.
    pub(super) fn new(game: &Game, attacker: Seat, sets: &[WinningSet]) -> Option<Self> {
        // Every field is named, so that a new rule fails to compile until it has been considered.
        let GridRules { size: _, players: _, gravity, misere, win: _, variations } =
            game.rules().as_grid()?;
        let Variations { wrap: _, blocked: _, marks, breaker, keep, turns: _, renju } = variations;
        if *misere || *breaker || *marks != Marks::Own || keep.is_some() {
            return None;
        }
        // In renju, some points are forbidden to the first seat.
        let has_forbidden_blocks = *renju && attacker != Seat::FIRST;
        Some(Self {
            sets: sets.iter().filter_map(|set| OpenSet::new(set, game, attacker)).collect(),
            can_block_anywhere: !gravity && !has_forbidden_blocks,
        })
    }

    /// Whether the Maker-Breaker game is sound for `limit`. [`Self::new`] leaves out the sets with
    /// more than [`MAX_GAPS`] gaps, so the attacker must have too few moves to fill one of those.
    pub(super) fn can_handle(limit: PlyLimit) -> bool {
        limit.attacker_moves() as usize <= MAX_GAPS
    }

    /// This position with only the sets that the attacker can fill within `limit`.
    pub(super) fn within(&self, limit: PlyLimit) -> Self {
        self.with_fillable(self.sets.iter().copied(), limit)
    }

    /// The position after the seat that has the next ply of `limit` takes `cell`.
    pub(super) fn after(&self, cell: Cell, limit: PlyLimit) -> Self {
        let (sets, rest) = (self.sets.iter().copied(), limit.after_one_ply());
        match limit.attacker_to_move {
            true => self.with_fillable(sets.map(|set| set.filling(cell)), rest),
            false => self.with_fillable(sets.filter(|set| !set.gaps().contains(&cell)), rest),
        }
    }

    fn with_fillable(&self, sets: impl Iterator<Item = OpenSet>, limit: PlyLimit) -> Self {
        let moves = limit.attacker_moves();
        Self { sets: sets.filter(|set| u32::from(set.gap_count) <= moves).collect(), ..*self }
    }

    pub(super) fn set_count(&self) -> usize {
        self.sets.len()
    }

    /// Solves the Maker-Breaker game within `limit`.
    pub(super) fn solve(
        &self,
        limit: PlyLimit,
        effort: &mut EffortMeter,
    ) -> Result<Finding, Interrupted> {
        if self.sets.is_empty() {
            return Ok(Finding::NoWin);
        }
        if !self.can_block_anywhere {
            return Ok(Finding::MayWin(None));
        }
        if !limit.attacker_to_move {
            let may_win = self.attacker_wins(limit, effort)?;
            return Ok(if may_win { Finding::MayWin(None) } else { Finding::NoWin });
        }
        // Shorter limits go first, so that the suggested cell begins the quickest win.
        for shorter in (1..=limit.plies).map(|plies| limit.with_plies(plies)) {
            let ends_on_attackers_move = shorter.ending_with_attacker().plies == shorter.plies;
            if ends_on_attackers_move
                && let Some(cell) = self.within(shorter).winning_cell(shorter, effort)?
            {
                return Ok(Finding::MayWin(Some(cell)));
            }
        }
        Ok(Finding::NoWin)
    }

    /// If the attacker is to move, and every set needs all of its remaining moves, it must play
    /// in a gap. Returns the gaps in that case.
    pub(super) fn only_useful_cells(&self, limit: PlyLimit) -> Option<Vec<Cell>> {
        let moves = limit.attacker_moves();
        let has_no_spare_move = self.sets.iter().all(|set| u32::from(set.gap_count) == moves);
        (limit.attacker_to_move && has_no_spare_move).then(|| self.ranked_gaps())
    }

    /// Whether the attacker wins the Maker-Breaker game within `limit`, whichever seat is to move.
    fn attacker_wins(
        &self,
        limit: PlyLimit,
        effort: &mut EffortMeter,
    ) -> Result<bool, Interrupted> {
        if limit.attacker_to_move {
            return Ok(self.winning_cell(limit, effort)?.is_some());
        }
        let Some(fullest) = self.fullest_set() else { return Ok(false) };
        effort.spend(1 + self.sets.len())?;
        // A set that the attacker's next turn would fill must be blocked in this turn.
        let is_urgent = u32::from(fullest.gap_count) <= limit.moves_per_turn;
        let blocks = if is_urgent { fullest.gaps().to_vec() } else { self.ranked_gaps() };
        for cell in blocks {
            if !self.attacker_wins_after(cell, limit, effort)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A cell by which the attacker, who is to move, wins within `limit`.
    fn winning_cell(
        &self,
        limit: PlyLimit,
        effort: &mut EffortMeter,
    ) -> Result<Option<Cell>, Interrupted> {
        let Some(fullest) = self.fullest_set() else { return Ok(None) };
        if u32::from(fullest.gap_count) <= limit.left_in_turn {
            return Ok(Some(fullest.cells[0]));
        }
        effort.spend(1 + self.sets.len())?;
        // With one move a turn, a mark that lies in only one set gains nothing, because the
        // defender blocks that set at once.
        let is_single_move = limit.moves_per_turn == 1 && limit.left_in_turn == 1;
        let min_sets = if is_single_move { 2 } else { 1 };
        for cell in self.ranked_gaps_in_at_least(min_sets) {
            if self.attacker_wins_after(cell, limit, effort)? {
                return Ok(Some(cell));
            }
        }
        Ok(None)
    }

    fn attacker_wins_after(
        &self,
        cell: Cell,
        limit: PlyLimit,
        effort: &mut EffortMeter,
    ) -> Result<bool, Interrupted> {
        effort.spend(1 + self.sets.len() / Self::SETS_PER_UNIT)?;
        self.after(cell, limit).attacker_wins(limit.after_one_ply(), effort)
    }

    /// The set with the fewest gaps.
    fn fullest_set(&self) -> Option<&OpenSet> {
        self.sets.iter().min_by_key(|set| set.gap_count)
    }

    /// All the gaps, the most valuable first.
    fn ranked_gaps(&self) -> Vec<Cell> {
        self.ranked_gaps_in_at_least(1)
    }

    /// The gaps that lie in at least `min_sets` sets, the most valuable first. A gap is worth the
    /// sum of its sets, and a set's worth grows fourfold with each gap that is filled.
    fn ranked_gaps_in_at_least(&self, min_sets: usize) -> Vec<Cell> {
        let mut gaps = Vec::with_capacity(self.sets.len() * 4);
        for set in &self.sets {
            let worth = 1_u32 << (2 * (MAX_GAPS - usize::from(set.gap_count)));
            gaps.extend(set.gaps().iter().map(|&cell| (cell, worth)));
        }
        gaps.sort_unstable_by_key(|&(cell, _)| cell);
        let mut ranked = Vec::new();
        for one_cell in gaps.chunk_by(|(a, _), (b, _)| a == b) {
            if one_cell.len() >= min_sets {
                let total: u32 = one_cell.iter().map(|&(_, worth)| worth).sum();
                ranked.push((Reverse(total), one_cell[0].0));
            }
        }
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, cell)| cell).collect()
    }
}
