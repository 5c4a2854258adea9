//! The search at the root: ever deeper, dropping the moves that are shown to lose.

use rand::Rng;
use rand::seq::SliceRandom;

use super::board::Board;
use super::moves::{Moves, Pressure};
use super::search::{FOURS_PLIES, Node, PLY, Rigour, Search, Stopped, cost, reduction};
use super::spots::Spot;
use super::table::{LOST, OPEN, Score, is_forced, win_in};
use super::tactics;

/// What is known of the position so far.
pub(super) struct Root {
    /// The moves that are not known to lose, best first. It is empty once the result is forced.
    open: Vec<Spot>,
    best: Spot,
    score: Score,
    pressure: Pressure,
    /// The losing move that holds out longest.
    last_stand: (Score, Spot),
}

impl Root {
    /// Lists the moves of a game that is not over.
    pub(super) fn new(search: &mut Search) -> Self {
        let Search { board, finder, .. } = search;
        let (mut moves, last_stand) = (Moves::default(), (LOST, Spot::default()));
        if let Some(win) = tactics::plain_win(board).or_else(|| finder.win(board, FOURS_PLIES)) {
            let (best, score) = (win.first, win_in(win.plies));
            return Self { open: Vec::new(), best, score, pressure: Pressure::None, last_stand };
        }
        let pressure = moves.list(board, finder, FOURS_PLIES);
        let mut open = moves.into_sorted();
        if pressure == Pressure::None && (search.rigour == Rigour::Every || open.is_empty()) {
            open.extend(board.remote());
        }
        Self { best: open[0], open, score: 0, pressure, last_stand }
    }

    /// Of equal moves the search keeps the first, so this is how a bot varies its play.
    pub(super) fn shuffle_ties(&mut self, board: &Board, dice: &mut impl Rng) {
        let ties = self.open.chunk_by_mut(|&a, &b| board.appeal(a) == board.appeal(b));
        ties.for_each(|tied| tied.shuffle(dice));
        self.best = self.open.first().copied().unwrap_or(self.best);
    }

    /// How many moves are still in question. None are, once the result is forced.
    pub(super) fn choices(&self) -> usize {
        self.open.len()
    }

    pub(super) fn best(&self) -> Spot {
        self.best
    }

    pub(super) fn score(&self) -> Score {
        self.score
    }

    /// Searches `plies` deep, first in a narrow window round the last score. If it is stopped,
    /// `best` is still the best that is known.
    pub(super) fn deepen(&mut self, search: &mut Search, plies: u32) -> Result<(), Stopped> {
        let mut margin = if plies < 4 { 2 * OPEN } else { 40 };
        let (mut alpha, mut beta) = (self.score - margin, self.score + margin);
        while !self.open.is_empty() {
            let node =
                Node { alpha: alpha.max(-OPEN), beta: beta.min(OPEN), depth: plies as i32 * PLY };
            self.score = self.sweep(search, node)?;
            margin *= 3;
            match self.score {
                score if score <= node.alpha => alpha = score - margin,
                score if score >= node.beta => beta = score + margin,
                _ => break,
            }
        }
        Ok(())
    }

    fn sweep(&mut self, search: &mut Search, mut node: Node) -> Result<Score, Stopped> {
        let (depth, mut best, mut index) = (node.depth, LOST, 0);
        node.depth -= cost(self.pressure);
        while let Some(&spot) = self.open.get(index).filter(|_| best < node.beta) {
            if index as i32 >= 30 + depth * 2 / PLY {
                break;
            }
            let cut = (index > 0).then(|| reduction(depth, index, false));
            let score = search.try_move(spot, node, cut)?;
            best = best.max(score);
            if score < -OPEN {
                self.open.remove(index);
                self.last_stand = self.last_stand.max((score, spot));
            } else {
                if score > node.alpha {
                    node.alpha = score;
                    self.open[..=index].rotate_right(1);
                }
                index += 1;
            }
            self.best = self.open.first().copied().unwrap_or(self.last_stand.1);
        }
        if is_forced(best) {
            self.open.clear();
            best = best.max(self.last_stand.0);
        }
        Ok(best)
    }
}
