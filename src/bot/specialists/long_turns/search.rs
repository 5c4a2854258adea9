//! Alpha-beta search with whole turns as its moves. A position counts as won if its mover has a win
//! by [`forcing`](super::forcing) turns. Otherwise a leaf is scored by adding up the
//! [gains](Board::gain) of the turns that led to it.

use super::board::{Board, Side};
use super::forcing::{ForcingEntry, ForcingSearch};
use super::turns;
use super::turns::Turn;
use crate::bot::search::score::{DECISIVE, Score, WIN};
use crate::bot::search::transposition::TranspositionTable;
use crate::bot::{Interrupted, StopCheck};

/// The greatest depth of the search, in turns.
const MAX_DEPTH: i8 = 12;
/// Beyond depth 1, only this many of the root's turns are searched, not counting those that lose.
const ROOT_TURNS_SEARCHED: usize = 24;
/// About how many turns are listed in a position below the root.
const TURNS_LISTED: usize = 100;
/// How many of the listed turns are searched.
const TURNS_SEARCHED: usize = 16;
/// While the mover faces a threat, the search goes on for up to this many turns beyond its depth.
const MAX_EXTENSION: i8 = 2;
/// How many turns are searched in a position beyond the depth.
const TURNS_SEARCHED_IN_EXTENSION: usize = 3;
/// The positions that the search for forcing turns may expand at a leaf.
const LEAF_POSITIONS: u32 = 16;

pub(super) struct TurnSearch<'a> {
    pub(super) board: &'a mut Board,
    pub(super) table: &'a mut TranspositionTable<ForcingEntry>,
    pub(super) stop: StopCheck,
}

/// Where the search stands, as the side to move sees it. The marks themselves are on the board.
#[derive(Clone, Copy)]
struct TurnNode {
    side: Side,
    /// The gains of the mover's turns since the root, less the gains of its opponent's.
    net_gain: Score,
    /// The turns played since the root.
    turns_from_root: i8,
    /// The turns still to search. This is negative in an extension.
    depth: i8,
}

impl TurnSearch<'_> {
    /// Brings the best of `side`'s `turns` to the front, searching ever deeper until time is up.
    /// Turns that are proven to lose are removed. If all are, the one that loses last is kept.
    pub(super) fn move_best_to_front(
        &mut self,
        side: Side,
        turns: &mut Vec<Turn>,
    ) -> Result<(), Interrupted> {
        for depth in 1..=MAX_DEPTH {
            let (root, mut best) =
                (TurnNode { side, net_gain: 0, turns_from_root: 0, depth }, -WIN);
            let (mut index, mut slowest_loss) = (0, None);
            let width = if depth == 1 { usize::MAX } else { ROOT_TURNS_SEARCHED };
            while index < turns.len().min(width) {
                let score = self.try_turn(root, &turns[index], best, WIN)?;
                if score <= -DECISIVE {
                    let turn = turns.remove(index);
                    if score > best {
                        (best, slowest_loss) = (score, Some(turn));
                    }
                    continue;
                }
                if score > best {
                    best = score;
                    turns[..=index].rotate_right(1);
                }
                index += 1;
            }

            if turns.is_empty() {
                turns.extend(slowest_loss);
            }
            if best >= DECISIVE || turns.len() <= 1 {
                break;
            }
        }
        Ok(())
    }

    /// The score of playing `turn` at `node`, for the side that plays it.
    fn try_turn(
        &mut self,
        node: TurnNode,
        turn: &Turn,
        alpha: Score,
        beta: Score,
    ) -> Result<Score, Interrupted> {
        let TurnNode { side, net_gain, turns_from_root, depth } = node;
        let after = TurnNode {
            side: 1 - side,
            net_gain: -net_gain - turn.gain,
            turns_from_root: turns_from_root + 1,
            depth: depth - 1,
        };
        self.board.place_all(side, &turn.points);
        let value = self.value(after, -beta, -alpha);
        self.board.take_all_back(side, &turn.points);
        Ok(-value?)
    }

    /// The score of `node` for its mover. The score is exact between `alpha` and `beta`, and only a
    /// bound outside them.
    fn value(&mut self, node: TurnNode, alpha: Score, beta: Score) -> Result<Score, Interrupted> {
        let (side, marks, win) =
            (node.side, self.board.per_turn, WIN - Score::from(node.turns_from_root));
        let is_threatened = self.board.threats(1 - side).next().is_some();
        let is_leaf = node.depth <= if is_threatened { -MAX_EXTENSION } else { 0 };
        if is_leaf && node.net_gain >= beta {
            return Ok(node.net_gain);
        }
        if !turns::can_block(self.board, 1 - side, marks) {
            // The opponent wins on its next turn, which is one turn further from the root.
            return Ok(-(win - 1));
        }
        if let Some(win) = self.forced_win(node, 0)? {
            return Ok(win);
        }
        if is_leaf {
            return Ok(node.net_gain);
        }
        self.stop.count_node()?;
        let mut turns = turns::quiet(self.board, side, marks, TURNS_LISTED);
        turns.truncate(if node.depth > 0 { TURNS_SEARCHED } else { TURNS_SEARCHED_IN_EXTENSION });
        // The list is empty only if the board is too full for a turn, which is a draw.
        let mut best = if turns.is_empty() { 0 } else { -WIN };
        for turn in &turns {
            best = best.max(self.try_turn(node, turn, alpha.max(best), beta)?);
            if best >= beta {
                return Ok(best);
            }
        }
        // No turn is good enough, so a longer search for a forced win is worth its cost. That
        // matters most right after the root's turn.
        let effort = node.depth.max(0) + i8::from(node.turns_from_root == 1);
        Ok(self.forced_win(node, effort)?.unwrap_or(best))
    }

    /// The score of the mover's win by forcing turns, if one is found. The search for it is four times
    /// as large for each step of `effort`.
    fn forced_win(&mut self, node: TurnNode, effort: i8) -> Result<Option<Score>, Interrupted> {
        let positions_left = LEAF_POSITIONS << (2 * effort);
        let Self { board, table, stop } = self;
        let turns = ForcingSearch { board, table, stop, attacker: node.side, positions_left }
            .turns_to_win()?;
        Ok(turns.map(|turns| WIN - Score::from(node.turns_from_root) - 2 * Score::from(turns)))
    }
}
