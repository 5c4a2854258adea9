//! Finds a position's score by binary search, in which each step is a null-window search: one that
//! only answers "is the score at least this target?". This file also grows the transposition table
//! and starts the threads.

use std::cmp::Reverse;
use std::thread;
use std::time::Duration;

use super::bitboard::{Cells, Geometry, each_cell, lowest};
use super::move_order::MoveOrder;
use super::null_window::{BusyNodes, NullWindowSearch, STOP_CHECK_INTERVAL};
use super::position::{Position, Score};
use super::three_rows;
use super::transposition::{Bounds, BoundsTable};
use crate::bot::{Aim, Interrupted, StopCheck, Verdict};

/// A search starts by spending this many nodes on looking for a quick win or loss.
const QUICK_WIN_NODES: u64 = 4_000;
/// Other threads join only after this many nodes, since a shorter search doesn't repay the cost of
/// starting them.
const SOLO_NODES: u64 = 4_000;
/// The table starts small, so that an easy position doesn't wait for memory to be cleared.
const FIRST_TABLE_BYTES: usize = 64 << 10;
const GROWTH_FACTOR: usize = 4;
/// The table grows when it has no more than this many bytes for each node searched so far.
const BYTES_PER_NODE: usize = 4;
/// Growing the table can't be interrupted, so it starts only if this much time is left for each MiB
/// of the new table. Growing takes far less than that.
const GROWTH_TIME_PER_MIB: Duration = Duration::from_millis(4);

/// What has been proven so far of one position.
pub(crate) struct ProvenSoFar {
    position: Position,
    pub(super) bounds: Bounds,
    /// A move that scores at least the lower bound.
    pub(crate) best: Cells,
    /// The moves that don't lose at once, most promising first, each with an upper bound on its
    /// score.
    pub(super) moves: Vec<(Cells, Score)>,
}

impl ProvenSoFar {
    /// What is known before any search. The game must not be over.
    pub(crate) fn new(geometry: Geometry, position: Position) -> Self {
        let (playable, safe) = (position.playable(geometry), position.safe_moves(geometry));
        let decided = |score, best| {
            let bounds = Bounds { lower: score, upper: score };
            Self { position, bounds, best: lowest(best), moves: Vec::new() }
        };
        if playable & position.my_threats != 0 {
            return decided(position.score_of_win_in(1), playable & position.my_threats);
        } else if safe == 0 {
            let blocks = playable & position.their_threats;
            let best = if blocks == 0 { playable } else { blocks };
            return decided(-position.score_of_win_in(2), best);
        }
        // The mover can't win at once, so it wins in three plies at best. It has a move that
        // doesn't lose at once, so it loses in four at worst.
        let (order, upper) = (MoveOrder::new(geometry), position.score_of_win_in(3));
        let target_for_a_win = 1;
        let mut moves: Vec<_> = each_cell(safe).map(|cell| (cell, upper)).collect();
        moves.sort_by_cached_key(|&(cell, _)| {
            let after = position.after(geometry, cell);
            Reverse(order.rate(geometry, &position, &after, target_for_a_win))
        });
        let bounds = Bounds { lower: -position.score_of_win_in(4), upper };
        Self { position, bounds, best: moves[0].0, moves }
    }

    /// Narrows the bounds by a verdict from an opening book. `best` is a move that keeps the
    /// verdict.
    pub(super) fn adopt(&mut self, verdict: Verdict, best: Cells) {
        let (lower, upper) = match verdict {
            Verdict::Win => (1, Score::MAX),
            Verdict::Draw => (0, 0),
            Verdict::Loss => (Score::MIN, -1),
        };
        if self.score().is_none() {
            self.bounds.lower = self.bounds.lower.max(lower);
            self.bounds.upper = self.bounds.upper.min(upper);
            // In a lost position the book's move may lose at once, and so score less than the lower
            // bound. The safe move that is already chosen stays.
            if verdict != Verdict::Loss {
                self.best = best;
            }
        }
    }

    /// Win, draw or loss, if the bounds are narrow enough to tell.
    pub(crate) fn verdict(&self) -> Option<Verdict> {
        match (self.bounds.is_at_least(1)?, self.bounds.is_at_least(0)?) {
            (true, _) => Some(Verdict::Win),
            (false, true) => Some(Verdict::Draw),
            (false, false) => Some(Verdict::Loss),
        }
    }

    /// The exact score, if the bounds have met.
    pub(super) fn score(&self) -> Option<Score> {
        (self.bounds.lower == self.bounds.upper).then_some(self.bounds.lower)
    }

    /// The next target to test, if `aim` needs one. Targets far from 0 mean a quick win or loss and
    /// are cheap, so they come first. Then the verdict is tested, and then the range is halved.
    fn next_target(&self, aim: Aim, seeks_quick_win: bool) -> Option<Score> {
        let Bounds { lower, upper } = self.bounds;
        match self.verdict() {
            // Try to cut three scores off whichever end of the range is further from a draw.
            None if seeks_quick_win && upper >= -lower => Some((upper - 2).max(1)),
            None if seeks_quick_win => Some((lower + 3).min(0)),
            // Ask whether the mover wins or, once that is ruled out, whether it draws.
            None => Some(upper.min(1)),
            // The middle of the range, rounded up.
            Some(_) => (aim == Aim::Distance && lower < upper).then_some((lower + upper + 1) >> 1),
        }
    }
}

/// Scores positions on one size of board, and keeps its table from one position to the next.
pub(crate) struct ScoreSearch {
    geometry: Geometry,
    order: MoveOrder,
    table: BoundsTable,
    /// The most bytes that the table may take.
    memory: usize,
    /// The nodes searched so far, over all positions.
    nodes: u64,
}

impl ScoreSearch {
    /// Starts with a small table. Returns `None` if even the smallest needs more than `memory`
    /// bytes.
    pub(crate) fn new(geometry: Geometry, memory: usize) -> Option<Self> {
        let key_bits = if three_rows::applies_to(geometry) {
            three_rows::key_bits(geometry)
        } else {
            geometry.width * geometry.stride()
        };
        let least = BoundsTable::least_bytes(key_bits);
        // A table's size must be a power of two, so the memory is rounded down to one.
        let bytes = FIRST_TABLE_BYTES.min(1 << memory.checked_ilog2()?).max(least);
        if bytes > memory {
            return None;
        }
        let table = BoundsTable::new(bytes)?;
        Some(Self { geometry, order: MoveOrder::new(geometry), table, memory, nodes: 0 })
    }

    /// Narrows the bounds in `proven` until they tell what `aim` asks for, or the time is up.
    pub(crate) fn narrow(&mut self, proven: &mut ProvenSoFar, aim: Aim, stop: &StopCheck) {
        let quick_wins_end = self.nodes + QUICK_WIN_NODES;
        while let Some(target) = proven.next_target(aim, self.nodes < quick_wins_end) {
            if self.test_target(proven, target, stop).is_err() {
                break;
            }
        }
    }

    /// Finds out whether the score is at least `target`, which must lie within the bounds, and
    /// narrows `proven` by the answer. A move that reaches the target goes to the front of the
    /// moves.
    pub(super) fn test_target(
        &mut self,
        proven: &mut ProvenSoFar,
        target: Score,
        stop: &StopCheck,
    ) -> Result<(), Interrupted> {
        let ProvenSoFar { position, bounds, best, moves } = proven;
        for index in 0..moves.len() {
            let (cell, upper_bound) = moves[index];
            if upper_bound >= target && self.move_reaches(position, cell, target, stop)? {
                (bounds.lower, *best) = (target, cell);
                moves[..=index].rotate_right(1);
                return Ok(());
            }
            moves[index].1 = upper_bound.min(target - 1);
        }
        bounds.upper = target - 1;
        Ok(())
    }

    /// Whether the move to `cell` scores at least `target`. The search pauses to add threads or to
    /// grow the table, and restarts cheaply because the table holds its results.
    pub(super) fn move_reaches(
        &mut self,
        position: &Position,
        cell: Cells,
        target: Score,
        stop: &StopCheck,
    ) -> Result<bool, Interrupted> {
        let solo_end = self.nodes + SOLO_NODES;
        while !stop.is_spent() {
            let (mut pause_at, mut threads) = (self.grow_when_due(stop), stop.budget().threads());
            if threads > 1 && self.nodes < solo_end {
                (threads, pause_at) = (1, pause_at.min(solo_end));
            }
            let (geometry, order, table) = (self.geometry, &self.order, &self.table);
            // `pause_at` is a value of `self.nodes`, whereas `stop` keeps a count of its own.
            let total_before = stop.total();
            let limit = total_before.saturating_add(pause_at - self.nodes);
            let answer = on_threads(threads, |busy| {
                let stop = stop.fork(STOP_CHECK_INTERVAL).until_total(limit);
                match geometry {
                    Geometry::STANDARD => {
                        NullWindowSearch::<true>::new(geometry, order, table, busy, stop)
                            .run(position, cell, target)
                    }
                    _ => NullWindowSearch::<false>::new(geometry, order, table, busy, stop)
                        .run(position, cell, target),
                }
            });
            self.nodes += stop.total() - total_before;
            if let Some(answer) = answer {
                return Ok(answer);
            }
        }
        Err(Interrupted)
    }

    /// Grows the table if it is crowded, and returns the value of `self.nodes` at which to call
    /// this again.
    fn grow_when_due(&mut self, stop: &StopCheck) -> u64 {
        loop {
            let bytes = self.table.bytes();
            let due = (bytes / BYTES_PER_NODE) as u64;
            if self.nodes < due {
                return due;
            }
            // The old table and the new both exist for a moment, so the new one gets the greatest
            // power of two that fits beside the old.
            let room = (self.memory - bytes).checked_ilog2().map_or(0, |power| 1 << power);
            let larger = bytes.saturating_mul(GROWTH_FACTOR).min(room);
            let time_left = stop.budget_left().time();
            let has_time =
                time_left.is_none_or(|left| left > GROWTH_TIME_PER_MIB * (larger >> 20) as u32);
            if larger > bytes
                && has_time
                && let Some(table) = self.table.grown_to(larger)
            {
                self.table = table;
            } else {
                // The table can't grow, so this search need not pause for it again.
                return u64::MAX;
            }
        }
    }
}

/// Runs the same search on each thread. When one thread has the answer, the others find it in the
/// table.
fn on_threads(
    threads: usize,
    search: impl Fn(Option<&BusyNodes>) -> Option<bool> + Sync,
) -> Option<bool> {
    if threads == 1 {
        return search(None);
    }
    let busy = BusyNodes::new();
    thread::scope(|scope| {
        for _ in 1..threads {
            // If the system refuses a thread, the others do its work.
            let _ = thread::Builder::new().spawn_scoped(scope, || search(Some(&busy)));
        }
        search(Some(&busy))
    })
}
