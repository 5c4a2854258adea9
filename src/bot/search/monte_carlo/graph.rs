//! The search itself. Its positions form a graph and not a tree, since the same marks can be placed
//! in many orders. What is learnt of a position then counts for every way of reaching it.

use rand::seq::SliceRandom;

use super::board::{Board, Breadth};
use super::cell_set::CellSet;
use super::layout::{Layout, Placement};
use super::replies::Replies;
use super::{Sample, Sampler};
use crate::bot::interface::{BotRng, StopCheck};
use crate::bot::search::hardware::with_best_simd;
use crate::bot::search::transposition::{TableEntry, TranspositionTable};
use crate::engine::{Game, GridRules, Move, Seat, SeatSet};

/// How much a move is favoured for having been tried seldom: the constant of the UCB1 formula. It is
/// small, because a move's sightings draw the search to it too.
const EXPLORATION: f32 = 0.1;
/// A move's sightings count as much as this many tries of the move itself.
const SIGHTINGS_WEIGHT: f32 = 300.0;
/// A new move starts with these sightings and points, so that it looks a little better than even.
const FIRST_SIGHTINGS: (f32, f32) = (2.0, 1.2);
/// A position gets its moves listed once it has had this many playouts.
const PLAYOUTS_BEFORE_EXPANDING: f32 = 3.0;

/// A search ends after this many playouts, since an `f32` can't count very many more.
const MOST_PLAYOUTS: f32 = 4_000_000.0;

/// A position.
#[derive(Clone, Copy, Default)]
struct Node {
    playouts: f32,
    /// What those playouts gave the seat that moved into the position. A win is 1 point.
    points: f32,
    /// Who wins or draws from here, once every sensible line has been followed to its end.
    settled: Option<SeatSet>,
    edge_count: u16,
    first_edge: u32,
}

/// A move.
#[derive(Clone, Copy)]
struct Edge {
    placement: Placement,
    tries: f32,
    /// The node that it leads to. This is valid once it has been tried.
    child: NodeId,
    /// The playouts through the position in which the mover made this move at any time, and what they
    /// gave it. These "all moves as first" results come far sooner than the move's own.
    sightings: f32,
    sighted_points: f32,
}

impl Edge {
    fn new(placement: Placement) -> Self {
        let (sightings, sighted_points) = FIRST_SIGHTINGS;
        Self { placement, tries: 0.0, child: NodeId::default(), sightings, sighted_points }
    }
}

#[derive(Clone, Copy, Default)]
struct NodeId(u32);

impl TableEntry for NodeId {
    /// Older nodes have had more playouts.
    fn cost(&self) -> u32 {
        u32::MAX - self.0
    }
}

/// How a playout goes on from a position.
enum Selection {
    /// The playout takes the edge with this index.
    Edge(usize),
    /// The playout ends with these winners, whom the position's moves have settled.
    Settled(SeatSet),
}

pub(super) struct Graph<const WORDS: usize> {
    layout: Layout<WORDS>,
    replies: Replies,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    by_hash: TranspositionTable<NodeId>,
    /// The most bytes for all of the above.
    memory: usize,
    /// The nodes below the root that the current playout has passed, each with the seat that moved into it.
    path: Vec<(NodeId, Seat)>,
}

/// `seat`'s points for a game with these `winners`.
#[inline(always)]
fn points(winners: SeatSet, seat: Seat) -> f32 {
    if winners.contains(seat) { 1.0 / winners.len() as f32 } else { 0.0 }
}

impl<const WORDS: usize> Graph<WORDS> {
    pub(super) fn new(rules: &GridRules, memory: usize) -> Self {
        let by_hash = TranspositionTable::new(memory / 4);
        Self {
            layout: Layout::new(rules),
            replies: Replies::new(rules.size.area()),
            nodes: Vec::new(),
            edges: Vec::new(),
            by_hash,
            memory,
            path: Vec::new(),
        }
    }

    /// The share of their memory that the nodes and the edges have taken.
    fn fullness(&self) -> f32 {
        (size_of_val(&self.nodes[..]) + size_of_val(&self.edges[..])) as f32
            / (self.memory / 4 * 3) as f32
    }

    fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }

    fn edges_of(&self, id: NodeId) -> &[Edge] {
        &self.edges[self.node(id).first_edge as usize..][..self.node(id).edge_count.into()]
    }

    fn node_for(&mut self, board: &Board<WORDS>) -> NodeId {
        let hash = board.hash(&self.layout);
        // A finished game needs no sharing, and its hash doesn't say who has won.
        let known = self.by_hash.get(hash).filter(|_| board.winners.is_none());
        known.unwrap_or_else(|| {
            let id = NodeId(self.nodes.len() as u32);
            self.nodes.push(Node { settled: board.winners, ..Node::default() });
            if board.winners.is_none() {
                self.by_hash.put(hash, id);
            }
            id
        })
    }

    /// A node from which to search `board`. It is a new one, so that its moves can be kept to those
    /// `among` some. What is known of the positions after them is found again by their hashes.
    fn root_for(&mut self, board: &Board<WORDS>, among: &[Move], rng: &mut BotRng) -> NodeId {
        let root = NodeId(self.nodes.len() as u32);
        self.nodes.push(Node::default());
        self.expand(root, &mut board.clone(), rng);
        let mut edges = self.edges.split_off(self.node(root).first_edge as usize);
        if !among.is_empty() {
            edges.retain(|edge| among.contains(&self.layout.to_move(edge.placement)));
        }
        if edges.is_empty() {
            edges.extend(
                among.iter().map(|&mv| Edge::new(self.layout.to_placement(mv, board.mover))),
            );
        }
        self.nodes[root.0 as usize].edge_count = edges.len() as u16;
        self.edges.extend(edges);
        root
    }

    /// Lists the moves of the node for `board`, in random order.
    #[inline(always)]
    fn expand(&mut self, id: NodeId, board: &mut Board<WORDS>, rng: &mut BotRng) {
        let (moves, first) =
            (board.sensible_moves(Breadth::ForTheTree, &self.layout), self.edges.len());
        for rank in 0..moves.len() {
            self.edges.push(Edge::new(moves.nth(rank)));
        }
        self.edges[first..].shuffle(rng);
        let node = &mut self.nodes[id.0 as usize];
        (node.first_edge, node.edge_count) = (first as u32, moves.len() as u16);
    }

    /// The mean points of the `mover` who takes an edge that has been tried.
    #[inline(always)]
    fn value(&self, edge: &Edge, mover: Seat) -> f32 {
        let child = self.node(edge.child);
        child.settled.map_or(child.points / child.playouts, |winners| points(winners, mover))
    }

    /// Chooses the edge to try next, by UCB1.
    #[inline(always)]
    fn select(&self, id: NodeId, mover: Seat) -> Selection {
        let reach = EXPLORATION * self.node(id).playouts.max(2.0).ln().sqrt();

        let (mut best, mut best_urge) = (0, f32::MIN);
        let (mut is_all_settled, mut best_result) = (true, None);
        for (index, edge) in self.edges_of(id).iter().enumerate() {
            let (value, settled) = if edge.tries == 0.0 {
                (0.0, None)
            } else {
                (self.value(edge, mover), self.node(edge.child).settled)
            };
            let urge = match settled {
                Some(winners) if value == 1.0 => return Selection::Settled(winners),
                Some(winners) => {
                    best_result = best_result
                        .filter(|&other| points(other, mover) >= value)
                        .or(Some(winners));
                    if value == 0.0 { -1.0 } else { value }
                }
                None => {
                    is_all_settled = false;
                    let trust = SIGHTINGS_WEIGHT / (SIGHTINGS_WEIGHT + edge.tries);
                    let sighted = edge.sighted_points / edge.sightings;
                    value + trust * (sighted - value) + reach / (edge.tries + 1.0).sqrt()
                }
            };
            if urge > best_urge {
                (best, best_urge) = (index, urge);
            }
        }
        best_result
            .filter(|_| is_all_settled)
            .map_or(Selection::Edge(self.node(id).first_edge as usize + best), Selection::Settled)
    }

    /// Goes down from `root` by the most promising moves, plays out the rest of the game, and
    /// credits the positions on the way with its result.
    #[inline(always)]
    fn run_playout(&mut self, root: NodeId, board: &mut Board<WORDS>, rng: &mut BotRng) {
        let (mut id, has_room) = (root, self.fullness() < 1.0);
        let winners = loop {
            let node = self.node(id);
            if let Some(winners) = node.settled {
                break winners;
            } else if node.edge_count == 0 {
                if node.playouts < PLAYOUTS_BEFORE_EXPANDING || !has_room {
                    break board.play_out(&self.layout, &mut self.replies, rng);
                }
                self.expand(id, board, rng);
            }
            let mover = board.mover;
            let index = match self.select(id, mover) {
                Selection::Edge(index) => index,
                Selection::Settled(winners) => {
                    break *self.nodes[id.0 as usize].settled.insert(winners);
                }
            };
            self.replies.record(mover, self.edges[index].placement);
            board.play(self.edges[index].placement, &self.layout);
            if self.edges[index].tries == 0.0 {
                self.edges[index].child = self.node_for(board);
            }
            self.edges[index].tries += 1.0;
            id = self.edges[index].child;
            self.path.push((id, mover));
        };
        self.credit(root, winners);
        self.replies.learn(winners);
    }

    /// Adds the result of a playout to the positions on its path from `root`, and to their moves.
    #[inline(always)]
    fn credit(&mut self, root: NodeId, winners: SeatSet) {
        // For each seat, the cells on which it has put an X, and those on which it has put another letter.
        let mut placed = [[CellSet::<WORDS>::EMPTY; 2]; Seat::MOST as usize];
        let slot = |placement: Placement| usize::from(placement.letter != Seat::FIRST);
        for (seat, placement) in self.replies.played() {
            placed[seat.index()][slot(placement)] |= CellSet::only(placement.cell.into());
        }
        self.nodes[root.0 as usize].playouts += 1.0;
        let mut parent = root;
        for (id, mover) in self.path.drain(..) {
            let (Node { first_edge, edge_count, .. }, points) =
                (self.nodes[parent.0 as usize], points(winners, mover));
            for edge in &mut self.edges[first_edge as usize..][..edge_count.into()] {
                let was_made = placed[mover.index()][slot(edge.placement)]
                    .contains(edge.placement.cell.into());
                edge.sightings += f32::from(was_made);
                edge.sighted_points += f32::from(was_made) * points;
            }
            let node = &mut self.nodes[id.0 as usize];
            node.playouts += 1.0;
            node.points += points;
            parent = id;
        }
    }
}

impl<const WORDS: usize> Sampler for Graph<WORDS> {
    fn sample(
        &mut self,
        game: &Game,
        among: &[Move],
        stop: &mut StopCheck,
        rng: &mut BotRng,
    ) -> Option<Sample> {
        // What is known from earlier moves is kept, for as long as it leaves enough room.
        if self.fullness() > 0.5 {
            (self.nodes, self.edges, self.by_hash) =
                (Vec::new(), Vec::new(), TranspositionTable::new(self.memory / 4));
        }
        let start = Board::of(game, &self.layout)?;
        let (root, mut board) = (self.root_for(&start, among, rng), start.clone());
        let is_timed = stop.budget().time().is_some();
        with_best_simd!(|_| loop {
            board.reset_to(&start);
            self.run_playout(root, &mut board, rng);
            let Node { settled, playouts, .. } = *self.node(root);
            let is_over = settled.is_some()
                || playouts >= MOST_PLAYOUTS
                || (!is_timed && self.fullness() >= 1.0);
            if is_over || stop.count_node().is_err() {
                break;
            }
        });

        // A win is taken and a loss avoided. Otherwise the move that was tried most is the safest.
        let rank = |edge: &&Edge| {
            let settled_value =
                self.node(edge.child).settled.map(|winners| points(winners, start.mover));
            let is_best_result = self
                .node(root)
                .settled
                .is_some_and(|winners| Some(points(winners, start.mover)) == settled_value);
            (
                is_best_result,
                settled_value == Some(1.0),
                settled_value != Some(0.0),
                edge.tries as u32,
            )
        };
        let best = self.edges_of(root).iter().filter(|edge| edge.tries > 0.0).max_by_key(rank)?;
        Some(Sample {
            best: self.layout.to_move(best.placement),
            share: self.value(best, start.mover),
        })
    }
}
