//! Alpha-beta below the root: selective about estimates, and strict about forced results.
//!
//! A move is skipped on a guess only once another is known not to lose by force. So a forced loss
//! has always met every defence, however much else was pruned. The margins are tuned by self-play.

use std::time::Instant;

use super::board::Board;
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

/// One position's window and depth.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) alpha: Score,
    pub(super) beta: Score,
    pub(super) depth: i32,
}

impl Node {
    /// Whether the only question is on which side of the window the score lies.
    fn is_scout(self) -> bool {
        self.beta == self.alpha + 1
    }

    /// Whether `entry` makes a search needless.
    fn is_settled_by(self, entry: &Entry) -> bool {
        let is_outside = (entry.is_at_least && entry.score >= self.beta)
            || (entry.is_at_most && entry.score <= self.alpha);
        is_forced(entry.score) || (is_outside && entry.depth >= self.depth)
    }

    /// Whether a move is worth a search, after `tried` others and `gap` less appealing than the best.
    fn has_room_for(self, tried: usize, gap: i32) -> bool {
        let depth = self.depth.max(0);
        (tried as i32) < 8 + depth * 3 / PLY && gap <= 350 + depth * 140 / PLY
    }

    /// How much less deeply such a move is searched at first.
    pub(super) fn cut(self, tried: usize, gap: i32) -> Option<i32> {
        let quarter_log = |number: u64| number.max(1).pow(4).ilog2() as i32;
        let lateness =
            quarter_log((self.depth.max(0) / PLY) as u64) * quarter_log(tried as u64 + 1);
        let cut = lateness * 10 / 64 + gap / 20 - if self.is_scout() { 0 } else { PLY / 2 };
        (tried > 0).then(|| cut.min(self.depth - PLY - 1).max(0))
    }

    /// The same window, less the depth that a move uses up: the fewer the choices, the less.
    pub(super) fn spent(self, pressure: Pressure) -> Self {
        let cost = match pressure {
            Pressure::Four => 0,
            Pressure::Three | Pressure::Fours => 6,
            Pressure::None => PLY,
        };
        Self { depth: self.depth - cost, ..self }
    }
}

pub(super) struct Search<'a> {
    pub(super) board: Board,
    pub(super) table: &'a mut Table,
    pub(super) finder: FourFinder,
    pub(super) rigour: Rigour,
    /// Lists to reuse, so that a position allocates nothing.
    pub(super) spare: Vec<Moves>,
    /// The move that last caused a cut-off, by the number of free cells.
    killers: [Spot; 64],
    budget: &'a Budget,
    started: Instant,
    visits: u32,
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
        Self { board, table, finder, rigour, spare, killers, budget, started, visits: 0 }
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
        let Some(cut) = cut else { return reply(beta, depth) };
        let mut score = reply(alpha + 1, depth - cut)?;
        if cut > 0 && score > alpha && !is_forced(score) {
            score = reply(alpha + 1, depth)?;
        }
        if score > alpha && score < beta { reply(beta, depth) } else { Ok(score) }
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
        if let Some(entry) = known.filter(|entry| node.is_settled_by(entry)) {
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
        // A position that no shallower search came to is unlikely to matter.
        if known.is_none() && node.depth >= 4 * PLY {
            node.depth -= PLY;
        }
        let mut moves = self.spare.pop().unwrap_or_default();
        let (score, best) = self.best_of(&mut moves, node, known.map(|entry| entry.best))?;
        self.spare.push(moves);
        let (is_at_least, is_at_most) = (score > node.alpha, score < node.beta);
        let entry = Entry { score, best, depth: node.depth, is_at_least, is_at_most };
        self.table.put(self.board.hash(), entry);
        Ok(score)
    }

    /// A score for a calm position whose moves don't seem worth searching: it is at the horizon,
    /// or far outside the window, or good enough even after a pass.
    fn guess(&mut self, node: Node, estimate: Score) -> Result<Option<Score>, Stopped> {
        let Node { alpha, beta, depth } = node;
        let is_far_ahead = estimate - 45 * depth / PLY >= beta;
        let is_far_behind = estimate + (115 + 30 * depth / PLY) * depth / PLY <= alpha;
        if depth <= 0 || (node.is_scout() && (is_far_ahead || is_far_behind)) {
            return Ok(Some(estimate));
        }
        if node.is_scout() && depth >= 3 * PLY && estimate >= beta + 60 {
            self.board.pass();
            let reply =
                self.score(Node { alpha: -beta, beta: -alpha, depth: depth * 2 / 3 - 2 * PLY });
            self.board.pass();
            return Ok((-reply? >= beta).then_some(beta));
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
        moves.favour(self.killers[killer], 180);
        hint.inspect(|&hint| moves.favour(hint, 10_000));
        // Near the horizon, a four that leaves a three standing only pushes the trouble out of sight.
        let skips_fours = pressure == Pressure::Three
            && node.depth <= 2 * PLY
            && moves.retain(|spot| tactics::is_block(&self.board, spot));
        let mut has_remote = pressure == Pressure::None && self.rigour == Rigour::Every;
        let (mut best, mut best_move, mut tried, mut top) = (LOST, Spot::default(), 0, i32::MIN);
        while let Some(spot) = moves.take_or_remote(&self.board, &mut has_remote) {
            let appeal = self.board.appeal(spot);
            top = top.max(appeal);
            if !is_forced(best) && !node.has_room_for(tried, top - appeal) {
                break;
            }
            let score = self.try_move(spot, node.spent(pressure), node.cut(tried, top - appeal))?;
            // Scores below the window are only bounds, which don't rank the moves.
            if score > node.alpha || (is_forced(best) && score > best) {
                best_move = spot;
            }
            (best, node.alpha, tried) = (best.max(score), node.alpha.max(score), tried + 1);
            if score >= node.beta {
                if pressure != Pressure::Three {
                    self.killers[killer] = spot;
                }
                break;
            }
        }
        let floor = match tried {
            0 => 0,
            _ if skips_fours => DESPERATE,
            _ => LOST,
        };
        Ok((best.max(floor), best_move))
    }
}
