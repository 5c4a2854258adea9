//! Every position that can be reached from one, each with its exact value.

use std::collections::{HashMap, VecDeque};

use super::board::{Board, Marks, Sequel};
use crate::bot::{Interrupted, StopCheck};

const STOP_CHECK_INTERVAL: u64 = 512;
/// The clock is ignored for so many moves. They take a few milliseconds and are enough for `infinite`,
/// so that a busy machine doesn't make `expert` fallible there.
const UNTIMED_NODES: u64 = 30_000;

/// For the seat to move: 0 for a draw, or ±([`WON`] less the plies to the end).
pub(super) type Value = i32;
const WON: Value = 1 << 30;

pub(super) fn plies(value: Value) -> Option<u32> {
    (value != 0).then(|| WON.abs_diff(value.abs()))
}

/// An index into [`Graph::values`].
type NodeId = u32;

/// The games that a move has won, those that it has lost, and the drawn ones, are a node each. Their
/// values are for the seat that moved.
const ENDS: [(NodeId, Value); 3] = [(0, WON), (1, -WON), (2, 0)];
const DRAWN: NodeId = ENDS[2].0;

/// A move, in the list of those that lead to one node.
#[derive(Clone, Copy)]
struct Edge {
    from: NodeId,
    /// Whether the value of the node that it leads to is for the other seat.
    changes_seat: bool,
    /// The next in the list, as an index into [`Edges::all`].
    next: Option<u32>,
}

/// The moves, by the node that they lead to.
struct Edges {
    all: Vec<Edge>,
    /// By node: the first in its list.
    first: Vec<Option<u32>>,
    /// By node: its own moves that are not yet known to lose.
    open_moves: Vec<u8>,
}

pub(super) struct Graph {
    /// Whether the images of a position, for either seat, share a node.
    is_folded: bool,
    ids: HashMap<u64, NodeId>,
    values: Vec<Value>,
}

impl Graph {
    /// A move to one of `draws` ends the game as a draw. That tells a position from its images, so
    /// only a graph without any is folded.
    pub(super) fn new(
        board: &Board,
        root: Marks,
        draws: &[u64],
        stop: &StopCheck,
    ) -> Result<Self, Interrupted> {
        let ids = draws.iter().map(|&key| (key, DRAWN)).collect();
        let values = ENDS.map(|(_, value)| value).into();
        let mut graph = Self { is_folded: draws.is_empty(), ids, values };
        let edges = graph.explore(board, root, stop.fork(STOP_CHECK_INTERVAL))?;
        graph.work_back(edges);
        Ok(graph)
    }

    fn key(&self, board: &Board, marks: Marks) -> u64 {
        if self.is_folded { board.folded_key(marks) } else { marks.key() }
    }

    /// Adds every position, breadth first, so that they are visited in the order of their ids.
    fn explore(
        &mut self,
        board: &Board,
        root: Marks,
        mut stop: StopCheck,
    ) -> Result<Edges, Interrupted> {
        let (all, first, open_moves) =
            (Vec::new(), vec![None; ENDS.len() + 1], vec![0; ENDS.len()]);
        let (mut edges, mut waiting) = (Edges { all, first, open_moves }, VecDeque::from([root]));
        self.ids.entry(self.key(board, root)).or_insert(ENDS.len() as NodeId);
        while let Some(marks) = waiting.pop_front() {
            let (from, known_moves) = (edges.open_moves.len() as NodeId, edges.all.len());
            for (_, sequel) in board.moves(marks) {
                if stop.count_node().is_err() && stop.nodes() > UNTIMED_NODES {
                    return Err(Interrupted);
                }
                let to = match sequel {
                    Sequel::Win => ENDS[0].0,
                    Sequel::Loss => ENDS[1].0,
                    Sequel::Draw => DRAWN,
                    Sequel::Position(after) => {
                        *self.ids.entry(self.key(board, after)).or_insert_with(|| {
                            waiting.push_back(after);
                            edges.first.push(None);
                            edges.first.len() as NodeId - 1
                        })
                    }
                };
                let next = edges.first[to as usize].replace(edges.all.len() as u32);
                edges.all.push(Edge {
                    from,
                    changes_seat: to > DRAWN && !marks.moves_again(),
                    next,
                });
            }
            edges.open_moves.push((edges.all.len() - known_moves) as u8);
        }
        self.values.resize(edges.first.len(), 0);
        Ok(edges)
    }

    /// Settles positions in the order of their distance from the end. So a win gets the distance of
    /// its quickest move, and a loss that of its slowest.
    fn work_back(&mut self, mut edges: Edges) {
        let mut settled = VecDeque::from([ENDS[0].0, ENDS[1].0]);
        while let Some(id) = settled.pop_front() {
            let mut next = edges.first[id as usize];
            while let Some(edge) = next.map(|index| edges.all[index as usize]) {
                let value = a_ply_before(self.values[id as usize], edge.changes_seat);
                let from = edge.from as usize;
                edges.open_moves[from] -= 1;
                if self.values[from] == 0 && (value > 0 || edges.open_moves[from] == 0) {
                    self.values[from] = value;
                    settled.push_back(edge.from);
                }
                next = edge.next;
            }
        }
    }

    /// The value of a position, if its moves are all in the graph.
    pub(super) fn value(&self, board: &Board, marks: Marks) -> Option<Value> {
        let id = self.ids.get(&self.key(board, marks)).filter(|&&id| id != DRAWN)?;
        Some(self.values[*id as usize])
    }

    /// The best cell in a position whose moves are all in the graph, and its value.
    pub(super) fn best(&self, board: &Board, marks: Marks) -> Option<(usize, Value)> {
        let value = |sequel| match sequel {
            Sequel::Win => a_ply_before(WON, false),
            Sequel::Loss => a_ply_before(-WON, false),
            Sequel::Draw => 0,
            Sequel::Position(after) => {
                a_ply_before(self.value(board, after).unwrap_or(0), !marks.moves_again())
            }
        };
        board
            .moves(marks)
            .map(|(cell, sequel)| (cell, value(sequel)))
            .max_by_key(|&(_, value)| value)
    }
}

fn a_ply_before(value: Value, changes_seat: bool) -> Value {
    (value - value.signum()) * if changes_seat { -1 } else { 1 }
}
