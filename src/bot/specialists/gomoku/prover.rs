//! Proves wins and losses in gomoku that follow from threats. It never proves a draw.
//!
//! Most positions can't be proven, so it gives up after a number of nodes. That limit is higher
//! where a proof is more likely: see [`node_limit`].

use super::Variant;
use super::board::Board;
use super::root::Root;
use super::search::{GomokuSearch, Replies};
use super::shape::Shape;
use super::threat_search::{AttackerMoves, ThreatSearch};
use crate::bot::specialists::pace::{RootSearch, deepen};
use crate::bot::specialists::shared_table::SharedTable;
use crate::bot::specialists::short_score::{Score, is_forced};
use crate::bot::{Aim, Proof, Prover, StopCheck, Verdict};
use crate::engine::{Game, Move, Rules};

const MAX_TABLE_BYTES: usize = 64 << 20;
/// No search goes deeper than this many plies.
const MAX_DEPTH: u32 = 60;
/// The node limit when neither side is ahead, and the mover is known to have no VCT (victory by
/// continuous threats).
const BASE_NODES: u64 = 100_000;
/// The node limit doubles for every `SCORE_PER_DOUBLING` by which the score favours either side.
/// On the network's scale, a score of 200 means odds of e to 1.
const SCORE_PER_DOUBLING: Score = 75;
const MAX_DOUBLINGS: Score = 8;
/// Until the search for a VCT has ended, the node limit is doubled at least this many times.
const MIN_DOUBLINGS_DURING_VCT: Score = 5;

/// The prover, with a table of at most `memory` bytes, if this specialist supports `rules`.
pub(crate) fn prover(rules: &Rules, memory: usize) -> Option<Box<dyn Prover>> {
    let variant = Variant::of(rules)?;
    Some(Box::new(GomokuProver { variant, table: SharedTable::new(memory.min(MAX_TABLE_BYTES)) }))
}

struct GomokuProver {
    variant: Variant,
    table: SharedTable,
}

impl Prover for GomokuProver {
    fn prove(&mut self, game: &Game, aim: Aim, stop: &StopCheck) -> Option<Proof> {
        self.table.next_generation();
        let search = self.variant.search(game, &self.table, Replies::All, stop);
        if !can_make_three(&search.board) {
            return None;
        }
        let mut root = Root::new(search);
        let proof = prove(&mut root, aim, stop.budget().depth());
        // This adds the last few nodes to the count. Whether the budget is spent doesn't matter.
        let _ = root.search.check_stop();
        proof
    }
}

/// Deepens until the result is forced or the node limit is passed. With a cap on `depth`, a result
/// counts only if the game ends within that many plies.
fn prove(root: &mut Root, aim: Aim, depth: Option<u32>) -> Option<Proof> {
    let free_cells = root.search.board.free_cells() as u32;
    let max_depth = depth.unwrap_or(MAX_DEPTH).min(MAX_DEPTH);
    deepen(root, 1..=max_depth.min(free_cells), |root| {
        let vct_nodes = root.search.board.nodes() / 2;
        root.search_vct(max_depth, vct_nodes);
        root.search.board.nodes() <= node_limit(root)
    });
    if !is_forced(root.score()) {
        return None;
    }
    let verdict = if root.score() > 0 { Verdict::Win } else { Verdict::Loss };
    let best = Move::at(root.search.board.cell(root.best_move()));
    let (proof, search) = (Proof { verdict, plies: None, best }, &mut root.search);
    match (depth, aim) {
        (Some(plies), _) => with_distance(search, verdict, plies.min(free_cells)),
        (None, Aim::Distance) => with_distance(search, verdict, free_cells).or(Some(proof)),
        (None, Aim::Verdict) => Some(proof),
    }
}

/// Proves `verdict` again by an exhaustive search, which finds the exact number of plies to the
/// end. Returns `None` if that is more than `plies`, or if the search is interrupted.
fn with_distance(search: &mut GomokuSearch, verdict: Verdict, plies: u32) -> Option<Proof> {
    let no_node_limit = u64::MAX;
    let exact = ThreatSearch::new(search, AttackerMoves::All, no_node_limit);
    let (best, plies) = match verdict {
        Verdict::Win => exact.shortest_win(plies).ok()?.map(|win| (win.first, win.plies))?,
        _ => exact.longest_defence(plies)?,
    };
    Some(Proof { verdict, plies: Some(plies), best: Move::at(search.board.cell(best)) })
}

/// Whether either side can make a three or better. If neither can, a proof isn't attempted.
fn can_make_three(board: &Board) -> bool {
    let shapes = board.nearby().flat_map(|point| [0, 1].map(|side| board.cell_shapes(side, point)));
    shapes.flat_map(|cell| cell.by_direction()).any(|shape| shape >= Shape::ClosedThree)
}

/// The number of nodes after which no further iteration begins.
fn node_limit(root: &Root) -> u64 {
    let min_doublings = if root.vct_exhausted() { 0 } else { MIN_DOUBLINGS_DURING_VCT };
    BASE_NODES << (root.score().abs() / SCORE_PER_DOUBLING).clamp(min_doublings, MAX_DOUBLINGS)
}
