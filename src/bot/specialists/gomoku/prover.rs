//! Proofs for gomoku: wins and losses that rest on threats. It never proves a draw.

use super::Variant;
use super::board::Board;
use super::root::Root;
use super::search::{GomokuSearch, Replies};
use super::shape::Shape;
use super::threat_search::{Attack, ThreatSearch};
use crate::bot::specialists::pace::{RootSearch, deepen};
use crate::bot::specialists::shared_table::SharedTable;
use crate::bot::specialists::short_score::{Score, is_forced};
use crate::bot::{Aim, Proof, Prover, StopCheck, Verdict};
use crate::engine::{Game, Move, Rules};

const MEMORY: usize = 64 << 20;
const DEEPEST: u32 = 60;
/// It gives up after this many nodes, if the position is level and the mover has no threats left.
const BASE_NODES: u64 = 100_000;
/// That limit doubles for each lead of this size, at most [`MOST_DOUBLINGS`] times. While the mover
/// has threats, it doubles at least [`DOUBLINGS_WITH_THREATS`] times.
const LEAD_PER_DOUBLING: Score = 75;
const MOST_DOUBLINGS: Score = 8;
const DOUBLINGS_WITH_THREATS: Score = 5;

pub(crate) fn prover(rules: &Rules, memory: usize) -> Option<Box<dyn Prover>> {
    let variant = Variant::of(rules)?;
    Some(Box::new(GomokuProver { variant, table: SharedTable::new(memory.min(MEMORY)) }))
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
        // This counts the last few nodes.
        let _ = root.search.check_stop();
        proof
    }
}

fn prove(root: &mut Root, aim: Aim, depth: Option<u32>) -> Option<Proof> {
    let free_cells = root.search.board.free_cells() as u32;
    let deepest = depth.unwrap_or(DEEPEST).min(DEEPEST);
    deepen(root, 1..=deepest.min(free_cells), |root| {
        root.follow_threats(deepest, root.search.board.nodes() / 2);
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

/// A proof of `verdict` with its exact distance, if that is within `plies`.
fn with_distance(search: &mut GomokuSearch, verdict: Verdict, plies: u32) -> Option<Proof> {
    let exact = ThreatSearch::new(search, Attack::Everything, u64::MAX);
    let (best, plies) = match verdict {
        Verdict::Win => exact.shortest_win(plies).ok()?.map(|win| (win.first, win.plies))?,
        _ => exact.longest_defence(plies)?,
    };
    Some(Proof { verdict, plies: Some(plies), best: Move::at(search.board.cell(best)) })
}

/// Whether either side can make a three or better.
fn can_make_three(board: &Board) -> bool {
    let crosses = board.nearby().flat_map(|point| [0, 1].map(|side| board.cross(side, point)));
    crosses.flat_map(|cross| cross.shapes()).any(|shape| shape >= Shape::ClosedThree)
}

fn node_limit(root: &Root) -> u64 {
    let threats = if root.threats_ran_out() { 0 } else { DOUBLINGS_WITH_THREATS };
    BASE_NODES << (root.score().abs() / LEAD_PER_DOUBLING).clamp(threats, MOST_DOUBLINGS)
}
