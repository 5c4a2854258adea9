//! Alpha-beta over whole turns, in which a position is won if its mover has a win by forcing turns.

use super::board::{Board, Side};
use super::forcing::{ForcingSearch, Known};
use super::turns;
use super::turns::Turn;
use crate::bot::search::score::{DECISIVE, Score, WIN};
use crate::bot::search::transposition::TranspositionTable;
use crate::bot::{Interrupted, StopCheck};

/// In turns.
const DEEPEST: i8 = 12;
/// Below the root, so many turns are listed, and the best [`WIDTH`] of them are searched.
const EFFORT: usize = 100;
const WIDTH: usize = 16;
/// Threats are answered for so many turns beyond the depth, each in so many ways.
const MOST_REPLIES: i8 = 2;
const REPLY_WIDTH: usize = 3;
/// The positions for a search of forcing turns at a leaf. Each turn above it has four times as many.
const ALLOWANCE: u32 = 16;
/// What the rival can force after the root's turn matters most, so it gets the allowance of a
/// position this much higher.
const EXTRA_FOR_THE_REPLY: i8 = 1;

pub(super) struct TurnSearch<'a> {
    pub(super) board: &'a mut Board,
    pub(super) table: &'a mut TranspositionTable<Known>,
    pub(super) stop: StopCheck,
}

/// The mover's view of a position.
#[derive(Clone, Copy)]
struct Node {
    side: Side,
    /// The gains of its turns since the root, less those of its rival's.
    lead: Score,
    /// The turns since the root, and those still to search.
    height: i8,
    depth: i8,
}

impl TurnSearch<'_> {
    /// Brings the best of `side`'s turns to the front, searching ever deeper until time is up.
    pub(super) fn choose(&mut self, side: Side, turns: &mut Vec<Turn>) -> Result<(), Interrupted> {
        for depth in 1..=DEEPEST {
            let (root, mut best) = (Node { side, lead: 0, height: 0, depth }, -WIN);
            let (mut place, Some(so_far)) = (0, turns.first().cloned()) else { break };
            while place < turns.len() {
                let score = self.try_turn(root, &turns[place], best, WIN)?;
                if score <= -DECISIVE {
                    turns.remove(place);
                    continue;
                }
                if score > best {
                    best = score;
                    turns[..=place].rotate_right(1);
                }
                place += 1;
            }
            // Where every turn loses, the one that took the deepest search to refute resists best.
            if turns.is_empty() {
                turns.push(so_far);
            }
            if best >= DECISIVE || turns.len() == 1 {
                break;
            }
        }
        Ok(())
    }

    fn try_turn(
        &mut self,
        node: Node,
        turn: &Turn,
        alpha: Score,
        beta: Score,
    ) -> Result<Score, Interrupted> {
        let Node { side, lead, height, depth } = node;
        let after =
            Node { side: 1 - side, lead: -lead - turn.gain, height: height + 1, depth: depth - 1 };
        self.board.place_all(side, &turn.points);
        let value = self.value(after, -beta, -alpha);
        self.board.take_all_back(side, &turn.points);
        Ok(-value?)
    }

    /// Exact between `alpha` and `beta`, and a bound outside.
    fn value(&mut self, node: Node, alpha: Score, beta: Score) -> Result<Score, Interrupted> {
        let (side, marks, win) = (node.side, self.board.per_turn, WIN - Score::from(node.height));
        let is_threatened = self.board.threats(1 - side).next().is_some();
        let is_leaf = node.depth <= if is_threatened { -MOST_REPLIES } else { 0 };
        if is_leaf && node.lead >= beta {
            return Ok(node.lead);
        }
        if !turns::can_block(self.board, 1 - side, marks) {
            return Ok(1 - win);
        }
        if self.can_force_a_win(node)? {
            return Ok(win);
        }
        if is_leaf {
            return Ok(node.lead);
        }
        self.stop.count_node()?;
        let mut turns = turns::quiet(self.board, side, marks, EFFORT);
        turns.truncate(if node.depth > 0 { WIDTH } else { REPLY_WIDTH });
        // Only a board that is as good as full leaves no turn.
        let mut best = if turns.is_empty() { 0 } else { -WIN };
        for turn in &turns {
            best = best.max(self.try_turn(node, turn, alpha.max(best), beta)?);
            if best >= beta {
                break;
            }
        }
        Ok(best)
    }

    fn can_force_a_win(&mut self, node: Node) -> Result<bool, Interrupted> {
        let levels = node.depth.max(0) + if node.height == 1 { EXTRA_FOR_THE_REPLY } else { 0 };
        let allowance = ALLOWANCE << (2 * levels);
        let Self { board, table, stop } = self;
        ForcingSearch { board, table, stop, attacker: node.side, allowance }.wins()
    }
}
