//! One thread's search for the answer to one question: does the mover score at least `target`?
//!
//! This is alpha-beta with a null window, so every node is a yes or a no. It never makes a move
//! that lets the opponent win at once, so it need not test for such wins.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::bitboard::{Cells, Rack, each};
use super::move_order::{MoveOrder, MoveQueue};
use super::position::{Position, Score};
use super::transposition::SharedTable;
use super::{claimeven, three_rows};
use crate::bot::StopCheck;
use crate::bot::search::hardware::with_best_instructions;

pub(super) const STOP_CHECK_INTERVAL: u64 = 512;
/// Mirror images rarely meet in one search once the board has more stones than this.
const MIRRORED_STONES: i32 = 12;
/// With fewer free cells, a node is too small for threads to share.
const SHARED_FREE_CELLS: i32 = 18;

/// Why a search ended without its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Halt {
    Interrupted,
    /// Another thread has answered a node on its path.
    Overtaken,
}

/// The keys of the nodes that some thread is searching. It is only a hint, so they may collide.
pub(super) struct BusyNodes([AtomicU64; 1024]);

impl BusyNodes {
    pub(super) fn new() -> Self {
        Self(std::array::from_fn(|_| AtomicU64::new(0)))
    }

    fn slot(&self, key: u64) -> &AtomicU64 {
        // A prime, so that every column of the key counts.
        &self.0[(key % 1021) as usize]
    }
}

/// The position that a move leads to, once the forced replies have been played.
#[derive(Clone, Copy)]
struct Node {
    position: Position,
    key: u64,
    target: Score,
    /// The answer here that means that the move reaches its target.
    wanted: bool,
}

/// What is known of a move before any search.
enum Lookahead {
    Succeeds,
    Fails,
    Depends(Node),
}

/// `STANDARD` makes the rack a constant, so that 7×6 gets code with its shifts and masks built in.
pub(super) struct NullWindowSearch<'a, const STANDARD: bool> {
    rack: Rack,
    order: &'a MoveOrder,
    table: &'a SharedTable,
    /// Only if other threads are on the same question.
    busy: Option<&'a BusyNodes>,
    stop: StopCheck,
    /// The key and target of each shared node that is being searched.
    path: Vec<(u64, Score)>,
}

impl<'a, const STANDARD: bool> NullWindowSearch<'a, STANDARD> {
    pub(super) fn new(
        rack: Rack,
        order: &'a MoveOrder,
        table: &'a SharedTable,
        busy: Option<&'a BusyNodes>,
        stop: StopCheck,
    ) -> Self {
        Self { rack, order, table, busy, stop, path: Vec::new() }
    }

    /// Whether the safe move to `cell` scores at least `target`, unless it is interrupted.
    pub(super) fn run(mut self, position: &Position, cell: Cells, target: Score) -> Option<bool> {
        let node = match self.look_ahead(position.after(self.rack, cell), target) {
            Lookahead::Succeeds => return Some(true),
            Lookahead::Fails => return Some(false),
            Lookahead::Depends(node) => node,
        };
        loop {
            // Starting again costs little, since the table holds all that is finished.
            match self.answer(&node) {
                Ok(answer) => return Some(answer == node.wanted),
                Err(Halt::Interrupted) => return None,
                Err(Halt::Overtaken) => {}
            }
        }
    }

    #[inline(always)]
    fn rack(&self) -> Rack {
        if STANDARD { Rack::STANDARD } else { self.rack }
    }

    /// Whether the move that led to `position` scores at least `target`, if that is plain. Forced
    /// replies are played out here, so that they cost neither a node nor an entry in the table.
    #[inline(always)]
    fn look_ahead(&self, mut position: Position, target: Score) -> Lookahead {
        let rack = self.rack();
        let (mut target, mut wanted) = (1 - target, false);
        let answer = loop {
            let safe = position.safe_moves(rack);
            if safe == 0 {
                break -position.win_in(2) >= target;
            } else if target > position.win_in(3) {
                break false;
            } else if target <= -position.win_in(4) {
                break true;
            } else if safe & (safe - 1) == 0 {
                (position, target, wanted) = (position.after(rack, safe), 1 - target, !wanted);
            } else if claimeven::holds_below(rack, &position, target)
                || (three_rows::applies_to(rack)
                    && target > 0
                    && three_rows::column_pairs_hold(rack, &position))
            {
                break false;
            } else {
                let key = self.key(&position);
                self.table.prefetch(key);
                return Lookahead::Depends(Node { position, key, target, wanted });
            }
        };
        if answer == wanted { Lookahead::Succeeds } else { Lookahead::Fails }
    }

    #[inline(always)]
    fn key(&self, position: &Position) -> u64 {
        let (rack, key) = (self.rack(), position.key(self.rack()));
        let stones = (rack.width * rack.height) as i32 - position.free;
        if three_rows::applies_to(rack) {
            three_rows::key(rack, position)
        } else if stones <= MIRRORED_STONES {
            key.min(rack.mirrored(key))
        } else {
            key
        }
    }

    /// Whether the node's mover reaches its target, from the table or by searching.
    #[inline(never)]
    fn answer(&mut self, node: &Node) -> Result<bool, Halt> {
        with_best_instructions!(|_| self.look_up_or_expand(node))
    }

    #[inline(always)]
    fn look_up_or_expand(&mut self, node: &Node) -> Result<bool, Halt> {
        let known = self.table.get(node.key);
        if let Some(answer) = known.reach(node.target) {
            return Ok(answer);
        }
        let nodes_before = self.stop.nodes();
        self.count_node()?;
        let answer = match self.busy.filter(|_| node.position.free >= SHARED_FREE_CELLS) {
            Some(busy) => self.expand_shared(node, busy)?,
            None => self.expand(node, None)?,
        };
        let work = self.stop.nodes() - nodes_before;
        self.table.set(node.key, known.narrowed(node.target, answer), work);
        Ok(answer)
    }

    #[inline(always)]
    fn count_node(&mut self) -> Result<(), Halt> {
        self.stop.count_node().map_err(|_| Halt::Interrupted)?;
        let is_due = self.stop.nodes().is_multiple_of(STOP_CHECK_INTERVAL);
        if is_due && self.is_overtaken() { Err(Halt::Overtaken) } else { Ok(()) }
    }

    #[cold]
    fn is_overtaken(&self) -> bool {
        self.path.iter().any(|&(key, target)| self.table.get(key).reach(target).is_some())
    }

    /// Expands a node, and marks it as busy for the other threads meanwhile.
    #[inline(never)]
    fn expand_shared(&mut self, node: &Node, busy: &BusyNodes) -> Result<bool, Halt> {
        busy.slot(node.key).store(node.key, Relaxed);
        self.path.push((node.key, node.target));
        let answer = self.expand(node, Some(busy));
        self.path.pop();
        busy.slot(node.key).store(0, Relaxed);
        answer
    }

    /// Looks for a move that succeeds: first by looking ahead, then in the table, and only then by
    /// searching. The table's buckets are prefetched during the first pass.
    #[inline(always)]
    fn expand(&mut self, node: &Node, busy: Option<&BusyNodes>) -> Result<bool, Halt> {
        let (rack, position) = (self.rack(), &node.position);
        let mut children = [const { None }; Rack::WIDEST];
        let mut ratings = [0; Rack::WIDEST];
        let mut count = 0;
        let spare = if three_rows::applies_to(rack) {
            three_rows::redundant_moves(rack, position)
        } else {
            0
        };
        for cell in each(position.safe_moves(rack) & !spare) {
            let after = position.after(rack, cell);
            match self.look_ahead(after, node.target) {
                Lookahead::Succeeds => return Ok(true),
                Lookahead::Fails => {}
                Lookahead::Depends(child) => {
                    children[count] = Some(child);
                    ratings[count] = self.order.rate(rack, position, &after, node.target);
                    count += 1;
                }
            }
        }
        let mut queue = MoveQueue::default();
        for (index, child) in children[..count].iter().flatten().enumerate() {
            match self.table.get(child.key).reach(child.target) {
                Some(answer) if answer == child.wanted => return Ok(true),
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
        children: &[Option<Node>; Rack::WIDEST],
        mut queue: MoveQueue,
        busy: Option<&BusyNodes>,
    ) -> Result<bool, Halt> {
        let mut is_first = true;
        while let Some((index, rating)) = queue.pop() {
            let Some(child) = &children[index] else { continue };
            // The first move usually settles the node, so all threads search it. After that, every
            // move is likely to be needed, so one that another thread has is put last.
            let is_taken = |busy: &BusyNodes| busy.slot(child.key).load(Relaxed) == child.key;
            if busy.is_some_and(|busy| !is_first && rating > MoveQueue::LAST && is_taken(busy)) {
                queue.push(index, MoveQueue::LAST);
            } else if self.answer(child)? == child.wanted {
                return Ok(true);
            }
            is_first = false;
        }
        Ok(false)
    }
}
