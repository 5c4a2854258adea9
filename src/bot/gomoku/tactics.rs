//! What threats settle without a search: short wins, wins by fours, and the only real defences.
//!
//! All of it is exact, because proofs rest on it.

use super::board::Board;
use super::cross::Threat;
use super::points::Point;

/// The most fours that one [`FourSearch`] tries. It bounds the work on a crowded board.
const MOST_FOURS: u32 = 60;

/// A forced win for the mover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Win {
    pub(super) first: Point,
    /// It takes no more plies than this.
    pub(super) plies: u32,
}

/// A win within five plies that the board's threats show without any search.
#[inline]
pub(super) fn immediate_win(board: &Board) -> Option<Win> {
    let (mover, opponent) = (board.mover(), board.opponent());
    let by = |threat, plies| board.cells(mover, threat).first().map(|first| Win { first, plies });
    let lacks = |threat| board.cells(opponent, threat).is_empty();
    if !lacks(Threat::Five) {
        return by(Threat::Five, 1);
    }
    by(Threat::Five, 1).or_else(|| by(Threat::OpenFour, 3)).or_else(|| {
        // One stone can't block two lines, so only a four in return would help.
        let win = by(Threat::FourThree, 5).or_else(|| by(Threat::DoubleThree, 5))?;
        (lacks(Threat::OpenFour) && Threat::FOURS.into_iter().all(lacks)).then_some(win)
    })
}

/// The cell on which the mover must stop a five.
pub(super) fn forced_block(board: &Board) -> Option<Point> {
    board.cells(board.opponent(), Threat::Five).first()
}

/// A cell on which the opponent is about to make an open four.
pub(super) fn open_four_ahead(board: &Board) -> Option<Point> {
    board.cells(board.opponent(), Threat::OpenFour).first()
}

/// The cells on which `side` makes a four that one stone stops.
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
    let mut fours = board.cells(board.opponent(), Threat::OpenFour).iter();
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
pub(super) struct FourSearch {
    /// The fours of the latest win, last first.
    line: Vec<Point>,
    fours_left: u32,
}

impl FourSearch {
    /// A win by fours within `plies`, where the mover can't make five at once.
    pub(super) fn win(&mut self, board: &mut Board, plies: u32) -> Option<Win> {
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
        let wins = if board.threat(board.mover(), four) == Threat::OpenFour {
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
        let is_threat = self.win(board, plies).is_some();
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

/// Plays a four and the block that it forces.
fn exchange(board: &mut Board, four: Point) {
    board.place(four);
    board.place(forced_block(board).expect("a four threatens five"));
}
