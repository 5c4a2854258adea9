//! The solver's specialist: it proves wins and losses that rest on threats, and never a draw.

use std::sync::atomic::Ordering;

use super::Variant;
use super::board::Board;
use super::points::Point;
use super::root::Root;
use super::search::{GomokuSearch, Replies};
use super::shape::Shape;
use super::table::{Score, Table, is_forced};
use super::threat_search;
use crate::bot::solver::{Aim, Proof, Question, Specialist, Verdict};
use crate::engine::{Game, Move};

const MEMORY: usize = 64 << 20;
const DEEPEST: u32 = 60;
/// How many stones are tried before giving up, where the mover's threats have run out and neither
/// side stands better.
const BASE_NODES: u64 = 100_000;
/// Each lead of this size doubles that, up to a point. Threats that are still alive count as more.
const PROMISING: Score = 75;
const MOST_DOUBLINGS: Score = 8;
const LIVE_THREATS: Score = 5;

#[derive(Default)]
pub(in crate::bot) struct GomokuProver {
    /// With the rules that its entries are about.
    table: (Option<Variant>, Table),
}

impl Specialist for GomokuProver {
    fn takes(&self, game: &Game) -> bool {
        Variant::of(game.rules()).is_some()
    }

    fn prove(&mut self, question: &Question) -> Option<Proof> {
        let variant = Variant::of(question.game.rules())?;
        let board = variant.board(question.game);
        if !can_make_three(&board) {
            return None;
        }
        if self.table.0 != Some(variant) {
            self.table = (Some(variant), Table::default());
        }
        let table = &mut self.table.1;
        table.prepare(question.budget, MEMORY.min(question.memory / 4));
        let search =
            GomokuSearch::new(board, table, Replies::All, question.budget, question.started);
        let mut attempt = Attempt { search, question, reported: 0 };
        let proof = attempt.prove();
        attempt.report();
        proof
    }
}

/// Whether either side can make so much as a three.
fn can_make_three(board: &Board) -> bool {
    let crosses = board.nearby().flat_map(|point| [0, 1].map(|side| board.cross(side, point)));
    crosses.flat_map(|cross| cross.shapes()).any(|shape| shape >= Shape::ClosedThree)
}

fn node_limit(root: &Root) -> u64 {
    let threats = if root.threats_ran_out() { 0 } else { LIVE_THREATS };
    BASE_NODES << (root.score().abs() / PROMISING).clamp(threats, MOST_DOUBLINGS)
}

struct Attempt<'a> {
    search: GomokuSearch<'a>,
    question: &'a Question<'a>,
    reported: u64,
}

impl Attempt<'_> {
    fn prove(&mut self) -> Option<Proof> {
        let root = self.forced_result()?;
        let verdict = if root.score() > 0 { Verdict::Win } else { Verdict::Loss };
        let (proof, free_cells) =
            (self.proof(verdict, root.best(), None), self.search.board.free_cells() as u32);
        match (self.question.budget.depth(), self.question.aim) {
            (Some(plies), _) => self.timed(verdict, plies.min(free_cells)),
            (None, Aim::Distance) => self.timed(verdict, free_cells).or(Some(proof)),
            (None, Aim::Verdict) => Some(proof),
        }
    }

    /// Searches until the result is forced, or the threats have come to nothing.
    fn forced_result(&mut self) -> Option<Root> {
        let mut root = Root::new(&mut self.search);
        let deepest = self.question.budget.depth().unwrap_or(DEEPEST).min(DEEPEST);
        for plies in 1..=deepest.min(self.search.board.free_cells() as u32) {
            if root.choices() == 0 || self.search.board.nodes() > node_limit(&root) {
                break;
            }
            root.deepen(&mut self.search, plies).ok()?;
            let effort = self.search.board.nodes() / 2;
            root.follow_threats(&mut self.search, deepest, effort);
            self.report();
        }
        is_forced(root.score()).then_some(root)
    }

    /// A proof with its exact distance, if that is within `plies`.
    fn timed(&mut self, verdict: Verdict, plies: u32) -> Option<Proof> {
        let (best, plies) = match verdict {
            Verdict::Win => threat_search::quickest_win(&mut self.search, plies, u64::MAX)
                .map(|win| (win.first, win.plies)),
            _ => threat_search::longest_defence(&mut self.search, plies),
        }?;
        Some(self.proof(verdict, best, Some(plies)))
    }

    fn proof(&self, verdict: Verdict, best: Point, plies: Option<u32>) -> Proof {
        Proof { verdict, plies, best: Move::at(self.search.board.cell(best)) }
    }

    fn report(&mut self) {
        let nodes = self.search.board.nodes();
        self.question.nodes.fetch_add(nodes - self.reported, Ordering::Relaxed);
        self.reported = nodes;
    }
}
