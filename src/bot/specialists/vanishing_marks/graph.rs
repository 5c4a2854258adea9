//! Retrograde analysis: builds the graph of every position that can be reached from a root, and
//! then works back from the finished games to give each position its exact value.

use std::collections::{HashMap, VecDeque};

use super::board::{Board, MoveOutcome, PackedPosition};
use crate::bot::{Interrupted, StopCheck};

/// The number of moves explored between two looks at the clock.
const STOP_CHECK_INTERVAL: u64 = 512;
/// How many moves are explored before the time limit applies. They take a few milliseconds and are
/// enough for the preset `infinite`, so `expert` plays that perfectly even on a busy machine.
const UNTIMED_NODES: u64 = 30_000;

/// A position's value for the seat to move: 0 for a draw, [`WON`] less the plies to the end for a
/// win, and the negative of that for a loss.
pub(super) type Value = i32;
const WON: Value = 1 << 30;

/// The plies to the end of the game, unless `value` is a draw.
pub(super) fn plies(value: Value) -> Option<u32> {
    (value != 0).then(|| WON.abs_diff(value.abs()))
}

/// An index into [`Graph::values`].
type NodeId = u32;

// The first three nodes stand for all finished games: those that the last move won, lost and drew.
const WON_NODE: NodeId = 0;
const LOST_NODE: NodeId = 1;
const DRAWN_NODE: NodeId = 2;
/// The values of the three nodes for finished games, for the seat that made the last move.
const END_VALUES: [Value; 3] = [WON, -WON, 0];

/// A move, as an item in the linked list of the moves that lead to one node.
#[derive(Clone, Copy)]
struct Edge {
    from: NodeId,
    /// Whether the value of the node that the move leads to is for the other seat.
    changes_seat: bool,
    /// The next move in the list, as an index into [`Edges::all`].
    next: Option<u32>,
}

/// All the moves, listed by the node that they lead to, so that they can be followed backwards.
struct Edges {
    all: Vec<Edge>,
    /// For each node, the head of the list of moves that lead to it.
    first: Vec<Option<u32>>,
    /// For each node, how many of its own moves lead to a node that isn't settled yet.
    unsettled_moves: Vec<u8>,
}

/// The value of every position that can be reached from a root.
pub(super) struct Graph {
    /// Whether positions that differ only by a symmetry, or by swapping the seats, share a node.
    uses_symmetry: bool,
    /// Maps a position's key to its node.
    ids: HashMap<u64, NodeId>,
    values: Vec<Value>,
}

impl Graph {
    /// Analyses the game from `root`. A move to a position whose key is in `draws` ends the game as
    /// a draw. Such a position differs from its mirror images, so symmetries are used only if
    /// `draws` is empty.
    pub(super) fn new(
        board: &Board,
        root: PackedPosition,
        draws: &[u64],
        stop: &StopCheck,
    ) -> Result<Self, Interrupted> {
        let ids = draws.iter().map(|&key| (key, DRAWN_NODE)).collect();
        let values = END_VALUES.into();
        let mut graph = Self { uses_symmetry: draws.is_empty(), ids, values };
        let edges = graph.explore(board, root, stop.fork(STOP_CHECK_INTERVAL))?;
        graph.work_back(edges);
        Ok(graph)
    }

    fn key(&self, board: &Board, position: PackedPosition) -> u64 {
        if self.uses_symmetry { board.symmetric_key(position) } else { position.key() }
    }

    /// Adds every position that can be reached. Breadth-first search visits them in the order of
    /// their ids.
    fn explore(
        &mut self,
        board: &Board,
        root: PackedPosition,
        mut stop: StopCheck,
    ) -> Result<Edges, Interrupted> {
        let root_id = END_VALUES.len();
        // The finished games have their nodes from the start, and the root is the next one. A node
        // gets its entry in `first` when it is found, and in `unsettled_moves` when it is explored.
        let mut edges = Edges {
            all: Vec::new(),
            first: vec![None; root_id + 1],
            unsettled_moves: vec![0; root_id],
        };
        let mut waiting = VecDeque::from([root]);
        self.ids.entry(self.key(board, root)).or_insert(root_id as NodeId);
        while let Some(position) = waiting.pop_front() {
            let (from, edges_before) = (edges.unsettled_moves.len() as NodeId, edges.all.len());
            for (_, outcome) in board.moves(position) {
                if stop.count_node().is_err() && stop.nodes() > UNTIMED_NODES {
                    return Err(Interrupted);
                }
                let to = match outcome {
                    MoveOutcome::Win => WON_NODE,
                    MoveOutcome::Loss => LOST_NODE,
                    MoveOutcome::Draw => DRAWN_NODE,
                    MoveOutcome::Continues(after) => {
                        *self.ids.entry(self.key(board, after)).or_insert_with(|| {
                            waiting.push_back(after);
                            edges.first.push(None);
                            edges.first.len() as NodeId - 1
                        })
                    }
                };
                let next = edges.first[to as usize].replace(edges.all.len() as u32);
                // A finished game's value is already for the seat that made the move.
                let game_goes_on = to > DRAWN_NODE;
                let changes_seat = game_goes_on && !position.moves_again();
                edges.all.push(Edge { from, changes_seat, next });
            }
            edges.unsettled_moves.push((edges.all.len() - edges_before) as u8);
        }
        self.values.resize(edges.first.len(), 0);
        Ok(edges)
    }

    /// Settles positions backwards from the finished games. A position is won as soon as one move
    /// wins, and lost once every move loses. They are settled in order of their distance from the
    /// end, so a win gets the distance of its quickest move, and a loss that of its slowest.
    fn work_back(&mut self, mut edges: Edges) {
        let mut settled = VecDeque::from([WON_NODE, LOST_NODE]);
        while let Some(id) = settled.pop_front() {
            let mut next = edges.first[id as usize];
            while let Some(edge) = next.map(|index| edges.all[index as usize]) {
                let value = value_one_ply_before(self.values[id as usize], edge.changes_seat);
                let from = edge.from as usize;
                edges.unsettled_moves[from] -= 1;
                let is_unsettled = self.values[from] == 0;
                let (move_wins, was_last_move) = (value > 0, edges.unsettled_moves[from] == 0);
                if is_unsettled && (move_wins || was_last_move) {
                    self.values[from] = value;
                    settled.push_back(edge.from);
                }
                next = edge.next;
            }
        }
    }

    /// The value of a position, or `None` if the graph doesn't have it or has it as one of the
    /// `draws` that were given to [`Self::new`].
    pub(super) fn value(&self, board: &Board, position: PackedPosition) -> Option<Value> {
        let id = self.ids.get(&self.key(board, position)).filter(|&&id| id != DRAWN_NODE)?;
        Some(self.values[*id as usize])
    }

    /// The best cell and its value, in a position for which [`Self::value`] has an answer.
    pub(super) fn best(&self, board: &Board, position: PackedPosition) -> Option<(usize, Value)> {
        let value = |outcome| match outcome {
            // The game ends after one ply, which is this move.
            MoveOutcome::Win => WON - 1,
            MoveOutcome::Loss => -(WON - 1),
            MoveOutcome::Draw => 0,
            MoveOutcome::Continues(after) => {
                // A position that has no value here is a draw by repetition.
                let value_after = self.value(board, after).unwrap_or(0);
                let changes_seat = !position.moves_again();
                value_one_ply_before(value_after, changes_seat)
            }
        };
        board
            .moves(position)
            .map(|(cell, outcome)| (cell, value(outcome)))
            .max_by_key(|&(_, value)| value)
    }
}

/// The value of a move that leads to a node with `value`: one ply further from the end, and negated
/// if that value is for the other seat.
fn value_one_ply_before(value: Value, changes_seat: bool) -> Value {
    (value - value.signum()) * if changes_seat { -1 } else { 1 }
}
