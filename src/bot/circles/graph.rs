//! Every position that can be reached from one, each with its exact value.

use std::collections::{HashMap, VecDeque};

use crate::bot::stop_check::{Interrupted, StopCheck};
use crate::engine::variant::Variant;
use crate::engine::{Move, Position, Seat, Standing, Status};

const STOP_CHECK_INTERVAL: u64 = 1024;

/// For some seat: 0 for a draw, or ±([`WON`] less the plies to the end).
pub(super) type Value = i32;
const WON: Value = 1 << 30;

pub(super) fn plies(value: Value) -> Option<u32> {
    (value != 0).then(|| WON.abs_diff(value.abs()))
}

/// An index into [`Graph::nodes`].
type NodeId = u32;

/// The games that X has won, those that O has, and the drawn ones, are a node each.
const ENDS: [NodeId; 3] = [0, 1, 2];

#[derive(Default)]
struct Node {
    mover: Option<Seat>,
    /// The winner, and the plies to the end. A draw has none.
    result: Option<(Seat, u32)>,
    /// The moves that are not yet known to lose.
    open_moves: u32,
}

pub(super) struct Graph {
    /// By a position's hash.
    ids: HashMap<u64, NodeId>,
    nodes: Vec<Node>,
}

/// A position on the way from the start to the one in hand.
struct Visit {
    id: NodeId,
    standing: Standing,
    untried: Vec<Move>,
    /// How it was reached.
    by: Option<(Seat, Move)>,
}

impl Graph {
    /// `draws` are the hashes of positions that end the game as a draw.
    pub(super) fn new(
        board: &mut Variant,
        standing: Standing,
        draws: &[u64],
        stop: &StopCheck,
    ) -> Result<Self, Interrupted> {
        let end =
            |winner: Option<Seat>| Node { result: winner.map(|seat| (seat, 0)), ..Node::default() };
        let nodes = [Some(Seat::FIRST), Some(Seat::SECOND), None].map(end).into();
        let mut graph = Self { ids: draws.iter().map(|&hash| (hash, ENDS[2])).collect(), nodes };
        let moves = graph.explore(board, standing, stop.fork(STOP_CHECK_INTERVAL))?;
        graph.work_back(moves);
        Ok(graph)
    }

    /// Adds every position, depth first. Returns each move, as the nodes after it and before it.
    fn explore(
        &mut self,
        board: &mut Variant,
        standing: Standing,
        mut stop: StopCheck,
    ) -> Result<Vec<[NodeId; 2]>, Interrupted> {
        let (mut path, mut moves) = (vec![self.add(board, standing, None)], Vec::new());
        while let Some(visit) = path.last_mut() {
            let (Some(mv), Some(seat)) = (visit.untried.pop(), visit.standing.status.turn()) else {
                path.pop()
                    .and_then(|visit| visit.by)
                    .into_iter()
                    .for_each(|(seat, mv)| board.undo(seat, mv));
                continue;
            };
            stop.count_node()?;
            let (from, after) = (visit.id, visit.standing.after_move(seat, board.play(seat, mv)));
            if let Some(known) = self.id(board, after) {
                moves.push([known, from]);
                board.undo(seat, mv);
            } else {
                path.push(self.add(board, after, Some((seat, mv))));
                moves.push([self.nodes.len() as NodeId - 1, from]);
            }
        }
        Ok(moves)
    }

    fn add(&mut self, board: &Variant, standing: Standing, by: Option<(Seat, Move)>) -> Visit {
        let (id, mut untried) = (self.nodes.len() as NodeId, Vec::new());
        board.moves(&mut untried);
        self.ids.entry(board.hash()).or_insert(id);
        self.nodes.push(Node {
            mover: standing.status.turn(),
            result: None,
            open_moves: untried.len() as u32,
        });
        Visit { id, standing, untried, by }
    }

    fn id(&self, board: &Variant, standing: Standing) -> Option<NodeId> {
        match standing.status {
            Status::Turn(_) => self.ids.get(&board.hash()).copied(),
            Status::Won { seat, .. } => Some(ENDS[seat.index()]),
            Status::Drawn(_) => Some(ENDS[2]),
        }
    }

    /// Settles positions in the order of their distance from the end. So a win gets the distance of
    /// its quickest move, and a loss that of its slowest.
    fn work_back(&mut self, mut moves: Vec<[NodeId; 2]>) {
        moves.sort_unstable();
        let mut settled = VecDeque::from([ENDS[0], ENDS[1]]);
        while let Some(id) = settled.pop_front() {
            let Some((winner, plies)) = self.nodes[id as usize].result else { continue };
            let first = moves.partition_point(|&[to, _]| to < id);
            for &[_, from] in moves[first..].iter().take_while(|&&[to, _]| to == id) {
                let node = &mut self.nodes[from as usize];
                node.open_moves -= 1;
                if node.result.is_none() && (node.mover == Some(winner) || node.open_moves == 0) {
                    node.result = Some((winner, plies + 1));
                    settled.push_back(from);
                }
            }
        }
    }

    /// Whether the moves from this position are all in the graph.
    pub(super) fn has(&self, board: &Variant) -> bool {
        self.ids.get(&board.hash()).is_some_and(|id| !ENDS.contains(id))
    }

    /// What a move of `seat` leads to, for that seat.
    pub(super) fn value_of(
        &self,
        board: &mut Variant,
        standing: Standing,
        mv: Move,
        seat: Seat,
    ) -> Value {
        let after = standing.after_move(seat, board.play(seat, mv));
        let result = self.id(board, after).and_then(|id| self.nodes[id as usize].result);
        board.undo(seat, mv);
        result.map_or(0, |(winner, plies)| {
            (WON - 1 - plies as Value) * if winner == seat { 1 } else { -1 }
        })
    }
}
