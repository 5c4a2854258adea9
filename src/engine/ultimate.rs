//! Ultimate tic-tac-toe: nine small boards, which are the cells of a large one. A move's place in
//! its small board *sends* the opponent to the small board that has the same place in the large
//! one.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::position::{Position, mix};
use super::status::Outcome;
use super::{Cell, DrawReason, Mark, Move, Region, RegionState, Rejected, Seat, Size, WinReason};

/// A set of the nine places of a 3×3 board, one bit each, row by row: bit 0 is the bottom left, and
/// bit 8 the top right. The places are the cells of a small board, or the small boards of the large
/// one.
pub(crate) type Places = u16;

/// All nine places. In octal, each digit is one row.
pub(crate) const ALL: Places = 0o777;
/// The three rows, the three columns and the two diagonals.
pub(crate) const LINES: [Places; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];
/// What players call each small board.
const BOARD_NAMES: [&str; 9] = [
    "bottom left",
    "bottom middle",
    "bottom right",
    "middle left",
    "centre",
    "middle right",
    "top left",
    "top middle",
    "top right",
];

/// Whether `places` includes a whole row, column or diagonal.
pub(crate) fn has_line(places: Places) -> bool {
    LINES.iter().any(|line| line & !places == 0)
}

/// A cell, as the small board that it is in and its place there. Both count from 0 to 8, as the
/// bits of [`Places`] do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Spot {
    pub(crate) board: usize,
    pub(crate) place: usize,
}

impl Spot {
    pub(crate) fn of(cell: Cell) -> Self {
        let (column, row) = (usize::from(cell.column()), usize::from(cell.row()));
        Self { board: row / 3 * 3 + column / 3, place: row % 3 * 3 + column % 3 }
    }

    pub(crate) fn cell(self) -> Cell {
        let (board, place) = (self.board as u8, self.place as u8);
        Cell::new(board % 3 * 3 + place % 3, board / 3 * 3 + place / 3)
    }

    pub(crate) fn board_name(self) -> &'static str {
        BOARD_NAMES[self.board]
    }
}

/// The position of a game of ultimate.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Ultimate {
    /// Each seat's marks in each small board: `marks[seat][board]`.
    marks: [[Places; 9]; 2],
    /// The small boards that each seat has won.
    won: [Places; 2],
    /// The small boards that are won or full.
    closed: Places,
    /// For each move so far, the small board to which it sent the opponent.
    sent_to: Vec<u8>,
    /// The XOR of the Zobrist keys of all the marks.
    hash: u64,
}

impl Ultimate {
    pub(super) const SIZE: Size = Size::square(9);
    pub(super) const GOAL: &str = "3 boards in a row";
    pub(super) const EXPLANATION: [&str; 4] = [
        "Three in a row wins a small board, and three won boards in a row win the game.",
        "Where you play within a small board sends your opponent to the matching board.",
        "A board that is won or full is closed, \
         and whoever is sent there may play in any open one.",
        "A drawn board counts for no one. When all are closed with no winner, the game is a draw.",
    ];

    pub(crate) fn marks(&self, seat: Seat, board: usize) -> Places {
        self.marks[seat.index()][board]
    }

    pub(crate) fn won(&self, seat: Seat) -> Places {
        self.won[seat.index()]
    }

    pub(crate) fn is_closed(&self, board: usize) -> bool {
        self.closed & (1 << board) != 0
    }

    /// The empty places of a small board, even if it is closed.
    pub(crate) fn free(&self, board: usize) -> Places {
        ALL & !(self.marks[0][board] | self.marks[1][board])
    }

    /// The board in which the next move must be made, unless the choice is free.
    pub(crate) fn forced_board(&self) -> Option<usize> {
        self.sent_to.last().map(|&board| board.into()).filter(|&board| !self.is_closed(board))
    }

    fn zobrist_key(spot: Spot, seat: Seat) -> u64 {
        mix(((spot.board * 9 + spot.place) * 2 + seat.index()) as u64)
    }
}

impl Position for Ultimate {
    fn size(&self) -> Size {
        Self::SIZE
    }

    fn mark(&self, cell: Cell) -> Option<Mark> {
        let Spot { board, place } = Spot::of(cell);
        let owner = Seat::all().take(2).find(|&seat| self.marks(seat, board) & (1 << place) != 0);
        owner.map(Mark::plain)
    }

    fn moves(&self, moves: &mut Vec<Move>) {
        let boards = match self.forced_board() {
            Some(board) => board..board + 1,
            None => 0..9,
        };
        for board in boards.filter(|&board| !self.is_closed(board)) {
            let places = (0..9).filter(|place| self.free(board) & (1 << place) != 0);
            moves.extend(places.map(|place| Move::at(Spot { board, place }.cell())));
        }
    }

    fn check(&self, mv: Move) -> Result<(), Rejected> {
        let cell = mv.placement()?;
        if !Self::SIZE.contains(cell) {
            return Err(Rejected::out_of_bounds(cell, Self::SIZE));
        }
        let spot = Spot::of(cell);
        match (self.mark(cell), self.forced_board()) {
            (Some(mark), _) => Err(Rejected::Occupied { cell, by: mark.seat() }),
            (_, Some(board)) if board != spot.board => {
                let [first, last] = [0, 8].map(|place| Spot { board, place }.cell());
                let advice =
                    format!("you must play in the {} board, {first} to {last}", BOARD_NAMES[board]);
                Err(Rejected::Illegal(advice))
            }
            _ if self.is_closed(spot.board) => {
                Err(Rejected::Illegal(format!("the {} board is closed", spot.board_name())))
            }
            _ => Ok(()),
        }
    }

    fn play(&mut self, seat: Seat, mv: Move) -> Outcome {
        let spot @ Spot { board, place } = Spot::of(mv.cell());
        self.marks[seat.index()][board] |= 1 << place;
        self.sent_to.push(place as u8);
        self.hash ^= Self::zobrist_key(spot, seat);

        let wins_board = has_line(self.marks(seat, board));
        self.won[seat.index()] |= Places::from(wins_board) << board;
        self.closed |= Places::from(wins_board || self.free(board) == 0) << board;
        if wins_board && has_line(self.won(seat)) {
            Outcome::Wins(WinReason::Completed)
        } else if self.closed == ALL {
            Outcome::Draws(DrawReason::BoardFull)
        } else {
            Outcome::Continues
        }
    }

    fn undo(&mut self, seat: Seat, mv: Move) {
        let spot @ Spot { board, place } = Spot::of(mv.cell());
        self.marks[seat.index()][board] &= !(1 << place);
        self.sent_to.pop();
        self.hash ^= Self::zobrist_key(spot, seat);
        // The move was legal, so its board was open.
        self.won[seat.index()] &= !(1 << board);
        self.closed &= !(1 << board);
    }

    fn hash(&self) -> u64 {
        // The marks' keys are made from the numbers 0 to 161. Adding 1,000 gives the forced board a
        // key that no mark has.
        self.hash ^ self.forced_board().map_or(0, |board| mix(1_000 + board as u64))
    }

    fn deciding_cells(&self, seat: Seat, _: Move) -> Vec<Cell> {
        let won_lines = LINES.iter().filter(|&line| line & !self.won(seat) == 0);
        let boards = won_lines.fold(0, |boards, line| boards | line);
        Self::SIZE.cells().filter(|&cell| boards & (1 << Spot::of(cell).board) != 0).collect()
    }

    fn goal_met(&self, _: Seat, _: Move) -> Option<String> {
        Some(Self::GOAL.to_string())
    }

    fn threats(&self, seat: Seat) -> Vec<Cell> {
        let wins_its_board = |&cell: &Cell| {
            let Spot { board, place } = Spot::of(cell);
            !self.is_closed(board)
                && self.mark(cell).is_none()
                && has_line(self.marks(seat, board) | 1 << place)
        };
        Self::SIZE.cells().filter(wins_its_board).collect()
    }

    fn constraint(&self, _: Seat) -> Option<String> {
        Some(match self.forced_board() {
            Some(board) => format!("in the {} board", BOARD_NAMES[board]),
            None => "in any open board".into(),
        })
    }

    fn regions(&self) -> Vec<Region> {
        let region = |board: usize| Region {
            name: BOARD_NAMES[board],
            first: Spot { board, place: 0 }.cell(),
            last: Spot { board, place: 8 }.cell(),
            state: match Seat::all().take(2).find(|&seat| self.won(seat) & (1 << board) != 0) {
                Some(seat) => RegionState::Won(seat),
                None if self.is_closed(board) => RegionState::Drawn,
                None => RegionState::Open,
            },
        };
        (0..9).map(region).collect()
    }
}
