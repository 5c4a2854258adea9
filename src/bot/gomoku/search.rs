//! Alpha-beta below the root: selective about estimates, and strict about forced results.
//!
//! A move is skipped on a guess only once another is known not to lose by force. So a forced loss
//! has always met every defence, however much else was pruned.

use std::time::Instant;

use super::board::Board;
use super::cross::Threat;
use super::moves::{Moves, Pressure};
use super::spots::Spot;
use super::table::{Entry, LOST, OPEN, Score, Table, backed_up, is_forced, win_in};
use super::tactics::{self, FourFinder};
use crate::bot::Budget;

/// The depth that a free move uses up. An answer to a threat uses less.
pub(super) const PLY: i32 = 8;
/// The longest win by fours that is looked for.
pub(super) const FOURS_PLIES: u32 = 31;
/// The estimate for a mover whose every block loses, and who has only fours left to try.
const DESPERATE: Score = -1_500;

/// Which replies a forced win must have met.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rigour {
    /// Those in line with some stone, which is enough to play by.
    Nearby,
    /// All of them, which makes it a proof.
    Every,
}

/// The search ran out of time.
pub(super) struct Stopped;

pub(super) struct Search<'a> {
    pub(super) board: Board,
    pub(super) table: &'a mut Table,
    pub(super) finder: FourFinder,
    pub(super) rigour: Rigour,
    budget: &'a Budget,
    started: Instant,
    visits: u32,
    /// Lists to reuse, so that a node allocates nothing.
    pub(super) spare: Vec<Moves>,
    /// The move that last caused a cut-off, by the number of free cells.
    killers: [Spot; 64],
}

/// One position's window and depth.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) alpha: Score,
    pub(super) beta: Score,
    pub(super) depth: i32,
}

impl Node {
    fn is_scout(self) -> bool {
        self.beta == self.alpha + 1
    }
}

impl<'a> Search<'a> {
    pub(super) fn new(
        board: Board,
        table: &'a mut Table,
        rigour: Rigour,
        budget: &'a Budget,
        started: Instant,
    ) -> Self {
        let (finder, spare, killers) = (FourFinder::default(), Vec::new(), [Spot::default(); 64]);
        Self { board, table, finder, rigour, budget, started, visits: 0, spare, killers }
    }

    pub(super) fn check_time(&mut self) -> Result<(), Stopped> {
        self.visits = self.visits.wrapping_add(1);
        let is_spent = self.visits.is_multiple_of(32) && self.budget.is_spent(self.started);
        if is_spent { Err(Stopped) } else { Ok(()) }
    }

    /// The score of a move. One with a `cut` is expected to be no better than `alpha`, and is
    /// searched that much less deeply until it shows otherwise.
    pub(super) fn try_move(
        &mut self,
        spot: Spot,
        node: Node,
        cut: Option<i32>,
    ) -> Result<Score, Stopped> {
        self.board.place(spot);
        let score = self.score_replies(node, cut);
        self.board.undo();
        score
    }

    fn score_replies(&mut self, node: Node, cut: Option<i32>) -> Result<Score, Stopped> {
        let Node { alpha, beta, depth } = node;
        let mut reply = |beta: Score, depth| {
            self.score(Node { alpha: -beta, beta: -alpha, depth }).map(backed_up)
        };
        let mut score =
            reply(if cut.is_some() { alpha + 1 } else { beta }, depth - cut.unwrap_or(0))?;
        if let Some(cut) = cut {
            if cut > 0 && score > alpha && !is_forced(score) {
                score = reply(alpha + 1, depth)?;
            }
            if score > alpha && score < beta {
                score = reply(beta, depth)?;
            }
        }
        Ok(score)
    }

    fn score(&mut self, mut node: Node) -> Result<Score, Stopped> {
        self.check_time()?;
        if let Some(win) = tactics::plain_win(&self.board) {
            return Ok(win_in(win.plies));
        }
        if let Some(block) = tactics::forced_block(&self.board) {
            return self.try_move(block, node, None);
        }
        if self.board.room() == 0 {
            return Ok(0);
        }
        let is_calm = !tactics::faces_three(&self.board);
        let estimate = self.board.evaluation().clamp(1 - OPEN, OPEN - 1);
        if is_calm && node.depth <= 0 && estimate >= node.beta {
            return Ok(estimate);
        }
        let known = self.table.get(self.board.hash());
        if let Some(entry) = known.filter(|entry| settles(entry, node)) {
            return Ok(entry.score);
        }
        if known.is_none()
            && let Some(win) = self.finder.win(&mut self.board, FOURS_PLIES)
        {
            return Ok(win_in(win.plies));
        }
        if is_calm && let Some(score) = self.guess(node, estimate)? {
            return Ok(score);
        }
        if known.is_none() && node.depth >= 4 * PLY {
            node.depth -= 8;
        }
        let mut moves = self.spare.pop().unwrap_or_default();
        let (score, best) = self.best_of(&mut moves, node, known.map(|entry| entry.best))?;
        self.spare.push(moves);
        let (is_at_least, is_at_most) = (score > node.alpha, score < node.beta);
        let entry = Entry { score, best, depth: node.depth, is_at_least, is_at_most };
        self.table.put(self.board.hash(), entry);
        Ok(score)
    }

    /// A score for a calm position whose moves don't seem worth searching.
    fn guess(&mut self, node: Node, estimate: Score) -> Result<Option<Score>, Stopped> {
        let Node { alpha, beta, depth } = node;
        if depth <= 0 {
            return Ok(Some(estimate));
        }
        if !node.is_scout() {
            return Ok(None);
        }
        if estimate - 60 * depth / PLY >= beta
            || estimate + 100 * depth / PLY + 30 * depth * depth / (PLY * PLY) <= alpha
        {
            return Ok(Some(estimate));
        }
        if depth >= 3 * PLY && estimate >= beta + 100 {
            self.board.pass();
            let reply = Node { alpha: -beta, beta: -alpha, depth: depth * 2 / 3 - 2 * PLY };
            let answer = self.score(reply);
            self.board.pass();
            return Ok((-answer? >= beta).then_some(beta));
        }
        Ok(None)
    }

    fn best_of(
        &mut self,
        moves: &mut Moves,
        mut node: Node,
        hint: Option<Spot>,
    ) -> Result<(Score, Spot), Stopped> {
        let pressure = moves.list(&mut self.board, &mut self.finder, FOURS_PLIES);
        let killer = self.board.room() % self.killers.len();
        moves.favour(self.killers[killer], 150);
        if let Some(hint) = hint {
            moves.favour(hint, 10_000);
        }
        let depth = node.depth;
        node.depth -= cost(pressure);
        let mut has_remote = pressure == Pressure::None && self.rigour == Rigour::Every;
        let (mut best, mut tried) = ((LOST, Spot::default()), 0);
        let mut is_desperate = false;
        while let Some(spot) = moves.take_or_remote(&self.board, &mut has_remote) {
            if !is_forced(best.0) && tried >= breadth(depth) {
                break;
            }
            if pressure == Pressure::Three
                && self.board.threat(self.board.mover(), spot) >= Threat::Four
                && depth <= 0
                && !tactics::is_block(&self.board, spot)
            {
                is_desperate = true;
                continue;
            }
            let cut = (tried > 0).then(|| reduction(depth, tried, node.is_scout()));
            let score = self.try_move(spot, node, cut)?;
            tried += 1;
            if score > best.0 {
                best = (score, if score > node.alpha || is_forced(best.0) { spot } else { best.1 });
                node.alpha = node.alpha.max(score);
            }
            if score >= node.beta {
                if pressure != Pressure::Three {
                    self.killers[killer] = spot;
                }
                break;
            }
        }
        if is_desperate {
            best.0 = best.0.max(DESPERATE);
        }
        Ok(if best.0 == LOST { (0, best.1) } else { best })
    }
}

/// Whether what is known makes a search of `node` needless.
fn settles(entry: &Entry, node: Node) -> bool {
    let is_outside = (entry.is_at_least && entry.score >= node.beta)
        || (entry.is_at_most && entry.score <= node.alpha);
    is_forced(entry.score) || (is_outside && entry.depth >= node.depth)
}

/// The depth that a move uses up: the fewer the choices, the less.
pub(super) fn cost(pressure: Pressure) -> i32 {
    match pressure {
        Pressure::Four => 0,
        Pressure::Three => 3,
        Pressure::Fours => 6,
        Pressure::None => PLY,
    }
}

/// How many moves are tried at this depth, unless they all lose.
fn breadth(depth: i32) -> usize {
    (4 + depth.max(0) * 16 / (PLY * 8)) as usize
}

/// How much less deeply a move is searched at first, after this many others.
pub(super) fn reduction(depth: i32, tried: usize, is_scout: bool) -> i32 {
    if depth < 2 * PLY {
        return 0;
    }
    // Logarithms in quarters.
    let log = |number: u64| number.pow(4).ilog2() as i32;
    let cut = log((depth / PLY) as u64) * log(tried as u64 + 1) * 10 / 64;
    (cut - if is_scout { 0 } else { PLY / 2 }).clamp(0, depth - PLY - 1)
}
