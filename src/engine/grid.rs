//! The position of a plain grid game, such as tic-tac-toe, gomoku or Connect Four: seats take turns
//! to place one mark each until a win condition is met.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};

use super::board::Board;
use super::position::Position;
use super::status::Outcome;
use super::{
    Cell, DrawReason, GridRules, Mark, Move, Rejected, Seat, SetUp, Size, WinCondition, WinReason,
    notation,
};

/// A plain grid game in play. Games with layers or further rules use `Variant` instead.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Grid {
    rules: GridRules,
    board: Board,
    /// The number of marks in each column: under gravity, the row on which the next one lands.
    heights: Box<[u8]>,
}

impl Grid {
    pub(super) fn new(rules: GridRules) -> Self {
        let heights = vec![0; rules.size.width().into()].into();
        Self { board: Board::new(rules.size), heights, rules }
    }

    pub(crate) fn rules(&self) -> &GridRules {
        &self.rules
    }

    pub(crate) fn free_cells(&self) -> usize {
        self.board.free_cells()
    }

    /// Where a mark dropped into `column` comes to rest.
    fn landing(&self, column: u8) -> Result<Cell, Rejected> {
        let height = self.heights[usize::from(column)];
        if height < self.size().height() {
            Ok(Cell::new(column, height))
        } else {
            Err(Rejected::ColumnFull { top: Cell::new(column, height - 1) })
        }
    }
}

impl Position for Grid {
    fn size(&self) -> Size {
        self.rules.size
    }

    fn mark(&self, cell: Cell) -> Option<Mark> {
        self.board.owner(cell).map(Mark::plain)
    }

    fn set_up(&mut self, set_up: &SetUp) {
        for (&cell, &seat) in &set_up.marks {
            self.play(seat, Move::at(cell));
        }
    }

    fn moves(&self, moves: &mut Vec<Move>) {
        if self.rules.gravity {
            let landings = (0..self.size().width()).filter_map(|column| self.landing(column).ok());
            moves.extend(landings.map(Move::at));
        } else {
            let free = self.size().cells().filter(|&cell| self.board.owner(cell).is_none());
            moves.extend(free.map(Move::at));
        }
    }

    fn check(&self, mv: Move) -> Result<(), Rejected> {
        let cell = mv.placement()?;
        self.board.check_free(cell)?;
        if self.rules.gravity {
            let landing = self.landing(cell.column())?;
            if landing != cell {
                return Err(Rejected::Illegal(format!("a mark on {cell} would fall to {landing}")));
            }
        }
        Ok(())
    }

    fn play(&mut self, seat: Seat, mv: Move) -> Outcome {
        let cell = mv.cell();
        self.board.place(cell, seat);
        self.heights[usize::from(cell.column())] += 1;

        let is_met = |win: &WinCondition| win.as_dyn().is_met(&self.board, cell, seat);
        let board_full = self.free_cells() == 0;
        let meets_a_condition = self.rules.win.iter().any(is_met);
        if meets_a_condition && self.rules.misere {
            Outcome::DropsOut { board_full }
        } else if meets_a_condition {
            Outcome::Wins(WinReason::Completed)
        } else if board_full {
            Outcome::Draws(DrawReason::BoardFull)
        } else {
            Outcome::Continues
        }
    }

    fn undo(&mut self, seat: Seat, mv: Move) {
        self.board.remove(mv.cell(), seat);
        self.heights[usize::from(mv.cell().column())] -= 1;
    }

    fn hash(&self) -> u64 {
        self.board.hash()
    }

    fn deciding_cells(&self, seat: Seat, mv: Move) -> Vec<Cell> {
        let cells = |win: &WinCondition| win.as_dyn().cells(&self.board, mv.cell(), seat);
        self.rules.win.iter().flat_map(cells).collect()
    }

    fn goal_met(&self, seat: Seat, mv: Move) -> Option<String> {
        let mut conditions = self.rules.win.iter().map(WinCondition::as_dyn);
        let met = conditions.find(|win| win.is_met(&self.board, mv.cell(), seat))?;
        Some(met.goal(self.size()))
    }

    fn threats(&self, seat: Seat) -> Vec<Cell> {
        let mut board = self.board.clone();
        let completes = |&cell: &Cell| {
            board.place(cell, seat);
            let is_met = self.rules.win.iter().any(|win| win.as_dyn().is_met(&board, cell, seat));
            board.remove(cell, seat);
            is_met
        };
        let free = self.size().cells().filter(|&cell| self.board.owner(cell).is_none());
        free.filter(completes).collect()
    }

    fn split_first_move<'a>(&self, word: &'a str) -> (&'a str, &'a str) {
        if self.rules.gravity {
            notation::split_column(word, self.size())
        } else {
            notation::split_cell(word)
        }
    }

    fn parse(&self, text: &str) -> Result<Move, Rejected> {
        let cell = match self.rules.gravity {
            true => {
                notation::parse_cell_or_column(text, self.size(), |column| self.landing(column))
            }
            false => self.size().parse_cell(text),
        };
        cell.map(Move::at)
    }
}
