//! A position of ultimate that is small enough to copy at every move.

use crate::engine::ultimate::{ALL, LINES, Places, Spot};
use crate::engine::{Game, Move, mix};

/// A cell, as 9 × its small board + its place there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Square(pub(crate) u8);

impl Square {
    pub(crate) const COUNT: usize = 81;

    #[inline(always)]
    pub(super) fn at(board: usize, place: usize) -> Self {
        Self((9 * board + place) as u8)
    }

    #[inline(always)]
    pub(super) fn board(self) -> usize {
        usize::from(self.0) / 9
    }

    #[inline(always)]
    pub(super) fn place(self) -> usize {
        usize::from(self.0) % 9
    }

    pub(crate) fn under(self, symmetry: Symmetry) -> Self {
        Self::at(symmetry.image(self.board()), symmetry.image(self.place()))
    }

    pub(super) fn of(mv: Move) -> Self {
        let Spot { board, place } = Spot::of(mv.cell());
        Self::at(board, place)
    }

    pub(super) fn to_move(self) -> Move {
        Move::at(Spot { board: self.board(), place: self.place() }.cell())
    }
}

/// A turn or mirror of the board: a bit to flip the columns, one for the rows, and one to swap them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Symmetry(pub(crate) u8);

impl Symmetry {
    pub(crate) const COUNT: u8 = 8;

    fn image(self, place: usize) -> usize {
        let flipped = |bit: u8, index: usize| if self.0 & bit == 0 { index } else { 2 - index };
        let (column, row) = (flipped(1, place % 3), flipped(2, place / 3));
        if self.0 & 4 == 0 { 3 * row + column } else { 3 * column + row }
    }
}

const LINE: Places = 1 << 9;

/// By a side's places: the others that would give it a line, and [`LINE`] if it has one.
static COMPLETIONS: [Places; 512] = {
    let (mut table, mut index) = ([0; 512], 0);
    while index < 512 * LINES.len() {
        let (places, line) = (index / LINES.len(), LINES[index % LINES.len()]);
        let missing = line & !(places as Places);
        table[places] |= match missing.count_ones() {
            0 => LINE,
            1 => missing,
            _ => 0,
        };
        index += 1;
    }
    table
};

#[inline(always)]
pub(super) fn completions(places: Places) -> Places {
    COMPLETIONS[usize::from(places & ALL)] & ALL
}

#[inline(always)]
pub(super) fn has_line(places: Places) -> bool {
    COMPLETIONS[usize::from(places & ALL)] & LINE != 0
}

#[inline(always)]
pub(super) fn each(mut places: Places) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (places != 0).then(|| places.trailing_zeros() as usize)?;
        places &= places - 1;
        Some(place)
    })
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Position {
    /// By small board and side.
    pub(super) marks: [[Places; 2]; 9],
    /// By side: the small boards that it has won, and those that it has won or still could.
    pub(super) won: [Places; 2],
    pub(super) hopes: [Places; 2],
    pub(super) closed: Places,
    /// The small boards in which the mover may play.
    pub(super) allowed: Places,
    pub(crate) mover: usize,
    /// The free cells of the open boards, and so the most plies that the game can last.
    pub(crate) free_cells: u8,
    /// Of the open boards' marks and the closed boards' owners.
    marks_hash: u64,
}

impl Position {
    pub(crate) const START: Self = Self {
        marks: [[0; 2]; 9],
        won: [0; 2],
        hopes: [ALL; 2],
        closed: 0,
        allowed: ALL,
        mover: 0,
        free_cells: Square::COUNT as u8,
        marks_hash: 0,
    };

    /// The position of a game of ultimate, as `symmetry` shows it.
    pub(super) fn of(game: &Game, symmetry: Symmetry) -> Self {
        let moves = game.history().iter().filter_map(|step| step.played());
        moves.fold(Self::START, |position, mv| position.after(Square::of(mv).under(symmetry)))
    }

    #[inline(always)]
    pub(super) fn free(&self, board: usize) -> Places {
        ALL & !(self.marks[board][0] | self.marks[board][1])
    }

    /// The places on which `side` would take an open board.
    #[inline(always)]
    pub(super) fn takes(&self, side: usize, board: usize) -> Places {
        completions(self.marks[board][side]) & self.free(board)
    }

    #[inline(always)]
    pub(crate) fn squares(&self) -> impl Iterator<Item = Square> {
        each(self.allowed)
            .flat_map(|board| each(self.free(board)).map(move |at| Square::at(board, at)))
    }

    /// A move by which the mover wins the game at once.
    #[inline(always)]
    pub(crate) fn winning_square(&self) -> Option<Square> {
        each(completions(self.won[self.mover]) & self.allowed)
            .find_map(|board| Some(Square::at(board, each(self.takes(self.mover, board)).next()?)))
    }

    /// Whether some line of small boards is still open to `side`.
    #[inline(always)]
    pub(crate) fn can_win(&self, side: usize) -> bool {
        has_line(self.hopes[side])
    }

    #[inline(always)]
    pub(super) fn hash(&self) -> u64 {
        self.marks_hash ^ mix(!(u64::from(self.allowed) << 1 | self.mover as u64))
    }

    /// A closed board's marks no longer matter, so positions that differ only there are the same.
    #[inline(always)]
    fn board_hash(&self, board: usize) -> u64 {
        let contents = match self.closed >> board & 1 {
            0 => self.marks[board],
            _ => self.won.map(|won| ALL - (won >> board & 1)),
        };
        let [first, second] = contents.map(u64::from);
        if first | second == 0 { 0 } else { mix(first << 13 | second << 4 | board as u64) }
    }

    #[inline(always)]
    pub(crate) fn after(&self, square: Square) -> Self {
        let (board, place, mover) = (square.board(), square.place(), self.mover & 1);
        let mut next = Self { mover: 1 - mover, free_cells: self.free_cells - 1, ..*self };
        next.marks[board][mover] |= 1 << place;
        let (own, bit) = (next.marks[board][mover], 1 << board);
        let is_taken = has_line(own);
        if is_taken || next.free(board) == 0 {
            next.won[mover] |= if is_taken { bit } else { 0 };
            next.closed |= bit;
            next.free_cells -= next.free(board).count_ones() as u8;
        }
        if is_taken || !has_line(ALL & !own) {
            next.hopes[1 - mover] &= !bit;
        }
        next.allowed = if next.closed >> place & 1 == 0 { 1 << place } else { ALL & !next.closed };
        next.marks_hash ^= self.board_hash(board) ^ next.board_hash(board);
        next
    }
}
