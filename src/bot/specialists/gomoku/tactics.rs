//! What threats settle without a search: short wins, wins by fours, and the only real defences.
//!
//! All of it is exact, because proofs rest on it. In renju any stone may forbid a point or allow it
//! again, so defences are listed only against a threat that no such change can upset.

use super::board::Board;
use super::forbidden::{allows, has_room, is_trap, surely_allows};
use super::points::Point;
use super::threats::Threat;

/// The most fours that one [`FourSearch`] tries. It bounds the work on a crowded board.
const MOST_FOURS: u32 = 60;

/// A forced win for the mover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Win {
    pub(super) first: Point,
    /// It takes no more plies than this.
    pub(super) plies: u32,
}

/// A win within five plies that the board's threats show without any search.
#[inline]
pub(crate) fn immediate_win(board: &Board) -> Option<Win> {
    if !board.cells(board.opponent(), Threat::Five).is_empty() {
        win_by(board, Threat::Five, 1)
    } else if board.is_renju() {
        win_by(board, Threat::Five, 1).or_else(|| renju_win(board))
    } else {
        let win = win_by(board, Threat::Five, 1).or_else(|| win_by(board, Threat::OpenFour, 3));
        win.or_else(|| fork(board))
    }
}

#[inline]
fn win_by(board: &Board, threat: Threat, plies: u32) -> Option<Win> {
    board.cells(board.mover(), threat).first().map(|first| Win { first, plies })
}

/// A win by threats on two lines. One stone can't block both, so only a four in return would help.
#[inline]
fn fork(board: &Board) -> Option<Win> {
    let win =
        win_by(board, Threat::FourThree, 5).or_else(|| win_by(board, Threat::DoubleThree, 5))?;
    let lacks = |threat| board.cells(board.opponent(), threat).is_empty();
    (lacks(Threat::OpenFour) && Threat::FOURS.into_iter().all(lacks)).then_some(win)
}

/// The rest of [`immediate_win`] in renju, where neither side can make five.
///
/// Black's forks are left to the search, as their threes may be false. White's need black to lack
/// even forbidden fours, as the fork itself may allow one.
#[inline(never)]
fn renju_win(board: &Board) -> Option<Win> {
    let mover = board.mover();
    let in_three = |first| Win { first, plies: 3 };
    let open_four =
        board.cells(mover, Threat::OpenFour).iter().find(|&at| allows(board, mover, at));
    if board.restricts(mover) {
        return open_four.map(in_three);
    }
    let win = open_four.or_else(|| trap(board)).map(in_three).or_else(|| fork(board));
    win.filter(|_| has_room(board, board.opponent()))
}

/// A four of the mover's whose only block is forbidden.
fn trap(board: &Board) -> Option<Point> {
    fours(board, board.mover()).find(|&four| is_trap(board, four))
}

/// The cell on which the mover must stop a five. It may be forbidden.
pub(super) fn forced_block(board: &Board) -> Option<Point> {
    board.cells(board.opponent(), Threat::Five).first()
}

/// A cell on which the opponent is about to make an open four.
#[inline]
pub(super) fn open_four_ahead(board: &Board) -> Option<Point> {
    match board.cells(board.opponent(), Threat::OpenFour).is_empty() {
        true => None,
        false => open_fours_ahead(board).next(),
    }
}

/// All such cells, but for those that the mover could foil by some other means than a block.
fn open_fours_ahead(board: &Board) -> impl Iterator<Item = Point> {
    let (mover, opponent) = (board.mover(), board.opponent());
    let fours = board.cells(opponent, Threat::OpenFour).iter();
    fours.filter(move |&four| surely_allows(board, opponent, four) && has_room(board, mover))
}

/// The cells on which `side` makes a four that one stone stops. Some may be forbidden.
pub(super) fn fours(board: &Board, side: usize) -> impl Iterator<Item = Point> {
    Threat::FOURS.into_iter().flat_map(move |threat| board.cells(side, threat).iter())
}

/// The cells that stop the opponent's open four on `four`: that cell, and its two ends.
pub(super) fn blocks_of(board: &Board, four: Point) -> impl Iterator<Item = Point> {
    std::iter::once(four).chain(board.completions(board.opponent(), four))
}

/// Fills an empty list with the cells that stop all the opponent's open fours. If no cell stops
/// them all, it gives one that stops some.
pub(super) fn list_blocks(board: &Board, blocks: &mut Vec<Point>) {
    let mut fours = open_fours_ahead(board);
    blocks.extend(fours.next().into_iter().flat_map(|four| blocks_of(board, four)));
    for four in fours {
        let fallback = blocks[0];
        blocks.retain(|&block| blocks_of(board, four).any(|point| point == block));
        if blocks.is_empty() {
            blocks.push(fallback);
        }
    }
}

/// Looks for wins in which every move is a four (VCF). It misses some, but those it finds are sure.
#[derive(Default)]
pub(crate) struct FourSearch {
    /// The fours of the latest win, last first.
    line: Vec<Point>,
    fours_left: u32,
    /// Whether the win must stand however the forbidden points change.
    must_be_sturdy: bool,
}

impl FourSearch {
    /// A win by fours within `plies`, where the mover can't make five at once.
    pub(crate) fn win(&mut self, board: &mut Board, plies: u32) -> Option<Win> {
        self.must_be_sturdy = false;
        self.search(board, plies)
    }

    fn search(&mut self, board: &mut Board, plies: u32) -> Option<Win> {
        self.line.clear();
        self.fours_left = MOST_FOURS;
        let wins = self.extend(board, plies, true);
        let first = *self.line.last().filter(|_| wins)?;
        Some(Win { first, plies: 2 * self.line.len() as u32 + 1 })
    }

    fn extend(&mut self, board: &mut Board, plies: u32, is_first: bool) -> bool {
        let mover = board.mover();
        if let Some(block) = forced_block(board) {
            return board.cells(board.opponent(), Threat::Five).len() == 1
                && board.threat(mover, block) >= Threat::Four
                && self.wins_by(board, block, plies);
        }
        if self.sets_traps(board)
            && let Some(four) = trap(board)
        {
            return self.wins_by(board, four, plies);
        }
        for threat in [Threat::OpenFour, Threat::FourThree, Threat::FourAndMore] {
            let mut next = board.cells(mover, threat).first();
            while let Some(four) = next {
                // Skip a four that the last two stones didn't touch: it could have been played
                // earlier.
                let follows = || is_first || board.age(four) <= 1;
                let may_win =
                    threat > Threat::FourAndMore || (follows() && board.prepares_four(four));
                if may_win && self.wins_by(board, four, plies) {
                    return true;
                }
                next = board.cells(mover, threat).after(four);
            }
        }
        false
    }

    fn wins_by(&mut self, board: &mut Board, four: Point, plies: u32) -> bool {
        if board.is_renju() && !self.may_count_on(board, four) {
            return false;
        }
        let is_unstoppable = board.threat(board.mover(), four) == Threat::OpenFour
            || (self.sets_traps(board) && is_trap(board, four));
        let wins = if is_unstoppable {
            plies >= 3
        } else if plies >= 5 && self.fours_left > 0 {
            self.fours_left -= 1;
            exchange(board, four);
            let wins = self.extend(board, plies - 2, false);
            board.undo();
            board.undo();
            wins
        } else {
            false
        };
        if wins {
            self.line.push(four);
        }
        wins
    }

    fn sets_traps(&self, board: &Board) -> bool {
        board.restricts(board.opponent()) && !self.must_be_sturdy
    }

    /// Whether the mover may play `four`, and the opponent will have to reply.
    fn may_count_on(&self, board: &Board, four: Point) -> bool {
        let is_allowed = if self.must_be_sturdy { surely_allows } else { allows };
        is_allowed(board, board.mover(), four) && has_room(board, board.opponent())
    }

    /// Whether the opponent threatens to win by fours within `plies`. If so, adds every move that
    /// might stop that, some more than once.
    ///
    /// A stone upsets the line only if it takes one of its cells, or makes a four, whether at once
    /// or with the help of the blocks that the line forces.
    pub(super) fn add_defences(
        &mut self,
        board: &mut Board,
        plies: u32,
        defences: &mut Vec<Point>,
    ) -> bool {
        let (defender, attacker) = (board.mover(), board.opponent());
        board.pass();
        self.must_be_sturdy = true;
        let is_threat = self.search(board, plies).is_some();
        for (left, &four) in self.line.iter().enumerate().rev() {
            defences.push(four);
            defences.extend(board.completions(attacker, four));
            defences.extend(fours(board, defender));
            defences.extend(board.cells(defender, Threat::OpenFour).iter());
            if left > 0 {
                exchange(board, four);
            }
        }
        (2..2 * self.line.len()).for_each(|_| board.undo());
        board.pass();
        is_threat
    }
}

/// Plays a four and the block that it forces. If the block is forbidden, the attacker only wins
/// sooner than the line says.
fn exchange(board: &mut Board, four: Point) {
    board.place(four);
    board.place(forced_block(board).expect("a four threatens five"));
}
