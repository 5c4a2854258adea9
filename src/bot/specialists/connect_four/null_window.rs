//! One thread's null-window search: does a move score at least `target`?
//!
//! This is alpha-beta with no gap between alpha and beta, so every node is a yes or a no. The
//! search makes only *safe* moves, after which the opponent can't win at once, so it never has to
//! test for a finished game. Several threads can run the same search, and share the work through
//! the transposition table and [`BusyNodes`].

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::bitboard::{Cells, Geometry, each_cell};
use super::move_order::{MoveOrder, MoveQueue};
use super::position::{Position, Score};
use super::transposition::BoundsTable;
use super::{claimeven, three_rows};
use crate::bot::StopCheck;
use crate::bot::search::hardware::with_best_simd;

/// After this many nodes a thread looks at the clock, and checks whether another thread has
/// answered a node that it is searching.
pub(super) const STOP_CHECK_INTERVAL: u64 = 512;
/// Up to this many stones, a position shares its key with its mirror image. Later the two rarely
/// occur in one search, so the mirroring isn't worth its cost.
const MAX_STONES_TO_MIRROR: i32 = 12;
/// A node with fewer free cells than this is too small for threads to share.
const MIN_FREE_CELLS_TO_SHARE: i32 = 18;

/// Why a search ended without its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Halt {
    /// The time or the nodes ran out.
    Interrupted,
    /// Another thread has answered a node that this thread is still searching.
    AnsweredElsewhere,
}

/// The keys of the nodes that some thread is searching, so that other threads can try different
/// moves first (as in the ABDADA algorithm). This only affects the order of moves, so keys may
/// overwrite each other.
pub(super) struct BusyNodes([AtomicU64; 1024]);

impl BusyNodes {
    pub(super) fn new() -> Self {
        Self(std::array::from_fn(|_| AtomicU64::new(0)))
    }

    fn slot(&self, key: u64) -> &AtomicU64 {
        // The modulus is a prime, so that every column of the key affects the slot.
        &self.0[(key % 1021) as usize]
    }
}

/// The position that a move leads to once the forced replies have been played, with the question to
/// ask there: does the mover in `position` score at least `target`?
#[derive(Clone, Copy)]
struct SearchNode {
    position: Position,
    /// The key of `position` in the transposition table.
    key: u64,
    target: Score,
    /// The answer which shows that the original move succeeds. It is yes if the side that made that
    /// move is also the mover in `position`, and no if its opponent is.
    wanted_answer: bool,
}

/// What is known, before any search, of whether a move reaches its target.
enum Lookahead {
    Succeeds,
    Fails,
    /// Only a search of this node can tell.
    Depends(SearchNode),
}

/// One thread's search. `STANDARD` is true if the board is 7×6. The compiler then makes a faster
/// copy of the search, in which the board's shifts and masks are constants.
pub(super) struct NullWindowSearch<'a, const STANDARD: bool> {
    geometry: Geometry,
    order: &'a MoveOrder,
    table: &'a BoundsTable,
    /// `None` if this thread searches alone.
    busy: Option<&'a BusyNodes>,
    stop: StopCheck,
    /// The key and target of each shared node on the way from the root to the current node.
    path: Vec<(u64, Score)>,
}

impl<'a, const STANDARD: bool> NullWindowSearch<'a, STANDARD> {
    pub(super) fn new(
        geometry: Geometry,
        order: &'a MoveOrder,
        table: &'a BoundsTable,
        busy: Option<&'a BusyNodes>,
        stop: StopCheck,
    ) -> Self {
        Self { geometry, order, table, busy, stop, path: Vec::new() }
    }

    /// Whether the safe move to `cell` scores at least `target`. Returns `None` if interrupted.
    pub(super) fn run(mut self, position: &Position, cell: Cells, target: Score) -> Option<bool> {
        let node = match self.look_ahead(position.after(self.geometry, cell), target) {
            Lookahead::Succeeds => return Some(true),
            Lookahead::Fails => return Some(false),
            Lookahead::Depends(node) => node,
        };
        loop {
            // If another thread answers a node first, this one starts again from the root. That
            // costs little, since the table holds every finished result.
            match self.reaches_target(&node) {
                Ok(answer) => return Some(answer == node.wanted_answer),
                Err(Halt::Interrupted) => return None,
                Err(Halt::AnsweredElsewhere) => {}
            }
        }
    }

    #[inline(always)]
    fn geometry(&self) -> Geometry {
        if STANDARD { Geometry::STANDARD } else { self.geometry }
    }

    /// Whether the move that led to `position` scores at least `target`, if that shows without a
    /// search. Forced replies are played out here, so that they cost neither a node nor an entry in
    /// the table.
    #[inline(always)]
    fn look_ahead(&self, mut position: Position, target: Score) -> Lookahead {
        let geometry = self.geometry();
        // A move scores at least `target` if the opponent then fails to score `1 - target`.
        let (mut target, mut wanted_answer) = (1 - target, false);
        let answer = loop {
            // With no safe move, the mover loses in two plies. With one or more, it can't win in
            // fewer than three plies, nor lose in fewer than four.
            let safe = position.safe_moves(geometry);
            if safe == 0 {
                break -position.score_of_win_in(2) >= target;
            } else if target > position.score_of_win_in(3) {
                break false;
            } else if target <= -position.score_of_win_in(4) {
                break true;
            } else if safe & (safe - 1) == 0 {
                // There is exactly one safe move, so play it.
                (position, target, wanted_answer) =
                    (position.after(geometry, safe), 1 - target, !wanted_answer);
            } else if claimeven::holds_below(geometry, &position, target)
                || (three_rows::applies_to(geometry)
                    && target > 0
                    && three_rows::column_pairs_hold(geometry, &position))
            {
                // The opponent has a pairing strategy that keeps the mover below its target.
                break false;
            } else {
                let key = self.key(&position);
                self.table.prefetch(key);
                return Lookahead::Depends(SearchNode { position, key, target, wanted_answer });
            }
        };
        if answer == wanted_answer { Lookahead::Succeeds } else { Lookahead::Fails }
    }

    /// The position's key in the transposition table.
    #[inline(always)]
    fn key(&self, position: &Position) -> u64 {
        let (geometry, key) = (self.geometry(), position.key(self.geometry()));
        let stones = (geometry.width * geometry.height) as i32 - position.free;
        if three_rows::applies_to(geometry) {
            three_rows::key(geometry, position)
        } else if stones <= MAX_STONES_TO_MIRROR {
            key.min(geometry.mirrored(key))
        } else {
            key
        }
    }

    /// Whether the node's mover reaches its target, from the table or by searching.
    #[inline(never)]
    fn reaches_target(&mut self, node: &SearchNode) -> Result<bool, Halt> {
        with_best_simd!(|_| self.look_up_or_expand(node))
    }

    #[inline(always)]
    fn look_up_or_expand(&mut self, node: &SearchNode) -> Result<bool, Halt> {
        let known = self.table.get(node.key);
        if let Some(answer) = known.is_at_least(node.target) {
            return Ok(answer);
        }
        let nodes_before = self.stop.nodes();
        self.count_node()?;
        let is_worth_sharing = node.position.free >= MIN_FREE_CELLS_TO_SHARE;
        let answer = match self.busy {
            Some(busy) if is_worth_sharing => self.expand_shared(node, busy)?,
            _ => self.expand(node, None)?,
        };
        let work = self.stop.nodes() - nodes_before;
        self.table.set(node.key, known.narrowed(node.target, answer), work);
        Ok(answer)
    }

    #[inline(always)]
    fn count_node(&mut self) -> Result<(), Halt> {
        self.stop.count_node().map_err(|_| Halt::Interrupted)?;
        let is_due = self.stop.nodes().is_multiple_of(STOP_CHECK_INTERVAL);
        if is_due && self.is_answered_elsewhere() { Err(Halt::AnsweredElsewhere) } else { Ok(()) }
    }

    /// Whether the table has the answer to a node on `path`, which another thread must have found.
    #[cold]
    fn is_answered_elsewhere(&self) -> bool {
        self.path.iter().any(|&(key, target)| self.table.get(key).is_at_least(target).is_some())
    }

    /// Expands a node, and marks it as busy for the other threads meanwhile.
    #[inline(never)]
    fn expand_shared(&mut self, node: &SearchNode, busy: &BusyNodes) -> Result<bool, Halt> {
        busy.slot(node.key).store(node.key, Relaxed);
        self.path.push((node.key, node.target));
        let answer = self.expand(node, Some(busy));
        self.path.pop();
        busy.slot(node.key).store(0, Relaxed);
        answer
    }

    /// Looks for a move that reaches the node's target: first by looking ahead, then in the table,
    /// and only then by searching. The table's buckets are prefetched during the first pass.
    #[inline(always)]
    fn expand(&mut self, node: &SearchNode, busy: Option<&BusyNodes>) -> Result<bool, Halt> {
        let (geometry, position) = (self.geometry(), &node.position);
        let mut children = [const { None }; Geometry::MAX_WIDTH];
        let mut ratings = [0; Geometry::MAX_WIDTH];
        let mut count = 0;
        let redundant = if three_rows::applies_to(geometry) {
            three_rows::redundant_moves(geometry, position)
        } else {
            0
        };
        for cell in each_cell(position.safe_moves(geometry) & !redundant) {
            let after = position.after(geometry, cell);
            match self.look_ahead(after, node.target) {
                Lookahead::Succeeds => return Ok(true),
                Lookahead::Fails => {}
                Lookahead::Depends(child) => {
                    children[count] = Some(child);
                    ratings[count] = self.order.rate(geometry, position, &after, node.target);
                    count += 1;
                }
            }
        }
        let mut queue = MoveQueue::default();
        for (index, child) in children[..count].iter().flatten().enumerate() {
            match self.table.get(child.key).is_at_least(child.target) {
                Some(answer) if answer == child.wanted_answer => return Ok(true),
                Some(_) => {}
                None => queue.push(index, ratings[index]),
            }
        }
        self.try_in_turn(&children, queue, busy)
    }

    /// Searches the queued children until one gives the wanted answer.
    #[inline(always)]
    fn try_in_turn(
        &mut self,
        children: &[Option<SearchNode>; Geometry::MAX_WIDTH],
        mut queue: MoveQueue,
        busy: Option<&BusyNodes>,
    ) -> Result<bool, Halt> {
        let mut is_first = true;
        while let Some((index, rating)) = queue.pop() {
            let Some(child) = &children[index] else { continue };
            // The first move usually settles the node, so all threads search it. If it doesn't,
            // every move is likely to be needed, so a move that another thread is searching is put
            // last. A move that has the lowest rating has been put last once already.
            let is_busy = |busy: &BusyNodes| busy.slot(child.key).load(Relaxed) == child.key;
            let may_postpone = !is_first && rating > MoveQueue::LOWEST_RATING;
            if may_postpone && busy.is_some_and(is_busy) {
                queue.push(index, MoveQueue::LOWEST_RATING);
            } else if self.reaches_target(child)? == child.wanted_answer {
                return Ok(true);
            }
            is_first = false;
        }
        Ok(false)
    }
}
