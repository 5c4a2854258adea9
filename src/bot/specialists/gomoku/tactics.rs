//! Forced play that needs no alpha-beta search: wins that the threats on the board show at once,
//! VCFs (victories by continuous fours), and the only defences to each.
//!
//! A *four* threatens to make five, so it must be blocked. An *open four* threatens five on two
//! cells, so it can't be. [The parent module](super) has the other terms.
//!
//! All of this is exact, because proofs rest on it. In renju any stone may forbid a point or allow
//! it again, so defences are listed only against a threat that no such change can upset.

use super::board::Board;
use super::forbidden::{allows, always_allows, has_forbidden_block, has_spare_moves};
use super::points::Point;
use super::threats::Threat;

/// The most fours that one run of a [`VcfSearch`] tries. It bounds the work on a crowded board.
const MAX_FOURS_TRIED: u32 = 60;

// The plies that a win takes, counting the move that makes the five, the open four or the fork.
const PLIES_BY_FIVE: u32 = 1;
const PLIES_BY_OPEN_FOUR: u32 = 3;
const PLIES_BY_FORK: u32 = 5;

/// A forced win for the mover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Win {
    /// The move with which the win begins.
    pub(super) first: Point,
    /// The win takes at most this many plies.
    pub(super) plies: u32,
}

/// A win within five plies that the board's threats show without any search.
#[inline]
pub(crate) fn immediate_win(board: &Board) -> Option<Win> {
    if let Some(win) = win_by_threat(board, Threat::Five, PLIES_BY_FIVE) {
        return Some(win);
    }
    // If the opponent threatens five, any slower win comes too late.
    if !board.cells(board.opponent(), Threat::Five).is_empty() {
        None
    } else if board.is_renju() {
        renju_win(board)
    } else {
        win_by_threat(board, Threat::OpenFour, PLIES_BY_OPEN_FOUR).or_else(|| fork(board))
    }
}

/// A win in `plies` that begins on a cell where the mover makes `threat`, if there is such a cell.
#[inline]
fn win_by_threat(board: &Board, threat: Threat, plies: u32) -> Option<Win> {
    board.cells(board.mover(), threat).first().map(|first| Win { first, plies })
}

/// A win by a four-three or a double three. One stone can't block both lines, so the fork wins
/// unless the opponent can answer with a four of its own.
#[inline]
fn fork(board: &Board) -> Option<Win> {
    let win = win_by_threat(board, Threat::FourThree, PLIES_BY_FORK)
        .or_else(|| win_by_threat(board, Threat::DoubleThree, PLIES_BY_FORK))?;
    let opponent_lacks = |threat| board.cells(board.opponent(), threat).is_empty();
    let has_no_answer =
        opponent_lacks(Threat::OpenFour) && Threat::FOURS.into_iter().all(opponent_lacks);
    has_no_answer.then_some(win)
}

/// The part of [`immediate_win`] that differs in renju. Neither side can make five at once.
///
/// Black's forks are left to the search, as their threes may be false. White's fork counts only if
/// black has no four at all, not even a forbidden one, since the fork's stone might make it legal.
#[inline(never)]
fn renju_win(board: &Board) -> Option<Win> {
    let mover = board.mover();
    let win_by_four = |first| Win { first, plies: PLIES_BY_OPEN_FOUR };
    let open_four =
        board.cells(mover, Threat::OpenFour).iter().find(|&point| allows(board, mover, point));
    if board.has_forbidden_points(mover) {
        return open_four.map(win_by_four);
    }
    let win = open_four
        .or_else(|| four_with_forbidden_block(board))
        .map(win_by_four)
        .or_else(|| fork(board));
    // If black ran out of allowed points before the five was made, the game would be drawn.
    if win.is_some() && has_spare_moves(board, board.opponent()) { win } else { None }
}

/// In renju, a cell on which white, who is to move, makes a four that black is forbidden to block.
fn four_with_forbidden_block(board: &Board) -> Option<Point> {
    fours(board, board.mover()).find(|&four| has_forbidden_block(board, four))
}

/// The cell on which the opponent threatens to make five. The mover may be forbidden to play there.
pub(super) fn forced_block(board: &Board) -> Option<Point> {
    board.cells(board.opponent(), Threat::Five).first()
}

/// If the opponent has an open three: a cell on which it threatens to make an open four.
#[inline]
pub(super) fn threatened_open_four(board: &Board) -> Option<Point> {
    if board.cells(board.opponent(), Threat::OpenFour).is_empty() {
        return None;
    }
    threatened_open_fours(board).next()
}

/// Every cell on which the opponent threatens to make an open four. In renju, a cell is left out if
/// the mover might escape without a block: by making the cell forbidden, or by running out of
/// moves.
fn threatened_open_fours(board: &Board) -> impl Iterator<Item = Point> {
    let (mover, opponent) = (board.mover(), board.opponent());
    let fours = board.cells(opponent, Threat::OpenFour).iter();
    fours.filter(move |&four| always_allows(board, opponent, four) && has_spare_moves(board, mover))
}

/// The cells on which `side` makes a four that one stone can block. Some may be forbidden.
pub(super) fn fours(board: &Board, side: usize) -> impl Iterator<Item = Point> {
    Threat::FOURS.into_iter().flat_map(move |threat| board.cells(side, threat).iter())
}

/// The cells that stop the opponent from making an open four on `four`: that cell itself, and the
/// cells on which the open four would become five.
pub(super) fn blocks_of(board: &Board, four: Point) -> impl Iterator<Item = Point> {
    std::iter::once(four).chain(board.completions(board.opponent(), four))
}

/// Fills the empty list `blocks` with the cells that stop every open four that the opponent
/// threatens. If no cell stops them all, it lists one that stops some.
pub(super) fn list_blocks(board: &Board, blocks: &mut Vec<Point>) {
    let mut fours = threatened_open_fours(board);
    blocks.extend(fours.next().into_iter().flat_map(|four| blocks_of(board, four)));
    for four in fours {
        let fallback = blocks[0];
        blocks.retain(|&block| blocks_of(board, four).any(|point| point == block));
        if blocks.is_empty() {
            blocks.push(fallback);
        }
    }
}

/// Looks for a VCF: a win in which every move is a four, so that every reply is forced. It misses
/// some, but each one that it finds is a certain win.
#[derive(Default)]
pub(crate) struct VcfSearch {
    /// The cells of the attacker's fours in the latest win that was found, in reverse order.
    winning_fours: Vec<Point>,
    /// How many more fours this run may try.
    fours_left: u32,
    /// Whether the defender gets to place a stone before the VCF begins. That stone may change
    /// renju's forbidden points, so the win must then hold however they change.
    must_survive_defence: bool,
}

impl VcfSearch {
    /// A VCF of at most `plies` for the mover, who must not be able to make five at once.
    pub(crate) fn win(&mut self, board: &mut Board, plies: u32) -> Option<Win> {
        self.must_survive_defence = false;
        self.search(board, plies)
    }

    fn search(&mut self, board: &mut Board, plies: u32) -> Option<Win> {
        self.winning_fours.clear();
        self.fours_left = MAX_FOURS_TRIED;
        let is_first = true;
        if !self.extend(board, plies, is_first) {
            return None;
        }
        let first = *self.winning_fours.last()?;
        // Each four gets a reply, and then one more ply makes the five.
        Some(Win { first, plies: 2 * self.winning_fours.len() as u32 + 1 })
    }

    /// Whether the mover wins by fours within `plies`. If so, the winning fours are added to
    /// `winning_fours`. `is_first` says that no four has been played yet.
    fn extend(&mut self, board: &mut Board, plies: u32, is_first: bool) -> bool {
        let mover = board.mover();
        // The defender has a four, so the VCF goes on only if blocking it makes a four too.
        if let Some(block) = forced_block(board) {
            return board.cells(board.opponent(), Threat::Five).len() == 1
                && board.threat(mover, block) >= Threat::Four
                && self.wins_with(board, block, plies);
        }
        if self.uses_forbidden_blocks(board)
            && let Some(four) = four_with_forbidden_block(board)
        {
            return self.wins_with(board, four, plies);
        }
        for threat in [Threat::OpenFour, Threat::FourThree, Threat::FourAndMore] {
            let mut next = board.cells(mover, threat).first();
            while let Some(four) = next {
                // An open four or a four-three is always tried. A weaker four must prepare another.
                // It is also skipped if the last two stones didn't help to make it, since it could
                // then have been played earlier.
                let continues_attack = || is_first || board.age(four) <= 1;
                let may_win = threat > Threat::FourAndMore
                    || (continues_attack() && board.prepares_four(four));
                if may_win && self.wins_with(board, four, plies) {
                    return true;
                }
                next = board.cells(mover, threat).after(four);
            }
        }
        false
    }

    /// Whether making a four on the cell `four` wins within `plies`. If so, that cell is added to
    /// `winning_fours`, after the fours that follow it.
    fn wins_with(&mut self, board: &mut Board, four: Point, plies: u32) -> bool {
        if board.is_renju() && !self.is_forcing(board, four) {
            return false;
        }
        let is_unstoppable = board.threat(board.mover(), four) == Threat::OpenFour
            || (self.uses_forbidden_blocks(board) && has_forbidden_block(board, four));
        let wins = if is_unstoppable {
            plies >= PLIES_BY_OPEN_FOUR
        } else if plies >= 2 + PLIES_BY_OPEN_FOUR && self.fours_left > 0 {
            self.fours_left -= 1;
            play_four_and_block(board, four);
            let is_first = false;
            let wins = self.extend(board, plies - 2, is_first);
            board.undo();
            board.undo();
            wins
        } else {
            false
        };
        if wins {
            self.winning_fours.push(four);
        }
        wins
    }

    /// Whether a four may count as a win because black is forbidden to block it.
    fn uses_forbidden_blocks(&self, board: &Board) -> bool {
        board.has_forbidden_points(board.opponent()) && !self.must_survive_defence
    }

    /// In renju: whether the mover may play `four`, and the opponent is sure to have a reply.
    fn is_forcing(&self, board: &Board, four: Point) -> bool {
        let is_allowed = if self.must_survive_defence { always_allows } else { allows };
        is_allowed(board, board.mover(), four) && has_spare_moves(board, board.opponent())
    }

    /// Whether the opponent threatens a VCF within `plies`. If so, every move that might stop it is
    /// added to `defences`, some more than once.
    ///
    /// A stone can stop a VCF only by taking one of its cells, or by making a four for the
    /// defender, either at once or together with the blocks that the VCF forces.
    pub(super) fn add_defences(
        &mut self,
        board: &mut Board,
        plies: u32,
        defences: &mut Vec<Point>,
    ) -> bool {
        let (defender, attacker) = (board.mover(), board.opponent());
        // Give the opponent the move, to see whether it would have a VCF. If it has none, the
        // search leaves `winning_fours` empty, and no defences are added.
        board.pass();
        self.must_survive_defence = true;
        let is_threat = self.search(board, plies).is_some();
        for (fours_after, &four) in self.winning_fours.iter().enumerate().rev() {
            defences.push(four);
            defences.extend(board.completions(attacker, four));
            defences.extend(fours(board, defender));
            defences.extend(board.cells(defender, Threat::OpenFour).iter());
            if fours_after > 0 {
                play_four_and_block(board, four);
            }
        }
        // Every four but the last was played, each with its block.
        for _ in 0..2 * self.winning_fours.len().saturating_sub(1) {
            board.undo();
        }
        board.pass();
        is_threat
    }
}

/// Plays a four and the block that it forces. The block is played even if it is forbidden: the
/// attacker then only wins sooner than the search reports.
fn play_four_and_block(board: &mut Board, four: Point) {
    board.place(four);
    board.place(forced_block(board).expect("a four threatens five"));
}
