//! A position of ultimate as bitboards, small enough to copy at every move.
//!
//! A *place* is a number from 0 to 8, for a cell within a small board or for a small board within
//! the large one. [`Places`] is a set of them, one bit each. A small board is *closed* once it is
//! won or full. The sides are 0 and 1, and the *mover* is the side whose turn it is.

use crate::engine::ultimate::{ALL, LINES, Places, Spot};
use crate::engine::{Game, Move, mix};

/// One of the 81 cells, numbered `9 * small board + place in that board`.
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

    /// The square to which `symmetry` takes this one.
    pub(crate) fn transformed(self, symmetry: Symmetry) -> Self {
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

/// One of the 8 rotations and reflections of the board. Bit 0 reverses the columns, bit 1 reverses
/// the rows, and bit 2 then swaps columns with rows.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Symmetry(pub(crate) u8);

impl Symmetry {
    pub(crate) const COUNT: u8 = 8;

    /// The place to which this symmetry takes `place`.
    fn image(self, place: usize) -> usize {
        let flipped = |bit: u8, index: usize| if self.0 & bit == 0 { index } else { 2 - index };
        let (column, row) = (flipped(1, place % 3), flipped(2, place / 3));
        if self.0 & 4 == 0 { 3 * row + column } else { 3 * column + row }
    }
}

/// The flag in [`COMPLETIONS`] for a set of places that already holds three in a row.
const HAS_LINE: Places = 1 << 9;

/// For each set of places: the other places that would complete three in a row with it, and
/// [`HAS_LINE`] if it already has three.
static COMPLETIONS: [Places; 512] = {
    // One loop runs over every pair of a set of places and a line.
    let (mut table, mut index) = ([0; 512], 0);
    while index < 512 * LINES.len() {
        let (places, line) = (index / LINES.len(), LINES[index % LINES.len()]);
        let missing = line & !(places as Places);
        table[places] |= match missing.count_ones() {
            0 => HAS_LINE,
            1 => missing,
            _ => 0,
        };
        index += 1;
    }
    table
};

/// The places that would complete three in a row with `places`, whether or not they are free.
#[inline(always)]
pub(super) fn completions(places: Places) -> Places {
    COMPLETIONS[usize::from(places & ALL)] & ALL
}

#[inline(always)]
pub(super) fn has_line(places: Places) -> bool {
    COMPLETIONS[usize::from(places & ALL)] & HAS_LINE != 0
}

/// The places in a set, lowest first.
#[inline(always)]
pub(super) fn iter_places(mut places: Places) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (places != 0).then(|| places.trailing_zeros() as usize)?;
        places &= places - 1;
        Some(place)
    })
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Position {
    /// Indexed by small board, then by side.
    pub(super) marks: [[Places; 2]; 9],
    /// For each side, the small boards that it has won.
    pub(super) won: [Places; 2],
    /// For each side, the small boards that it has won or still could win.
    pub(super) winnable: [Places; 2],
    /// The small boards that are won or full.
    pub(super) closed: Places,
    /// The small boards in which the mover may play.
    pub(super) allowed: Places,
    pub(crate) mover: usize,
    /// The number of free cells in the open boards. The game can last no more plies than that.
    pub(crate) free_cells: u8,
    /// The hash of the open boards' marks and of the closed boards' winners.
    marks_hash: u64,
}

impl Position {
    pub(crate) const START: Self = Self {
        marks: [[0; 2]; 9],
        won: [0; 2],
        winnable: [ALL; 2],
        closed: 0,
        allowed: ALL,
        mover: 0,
        free_cells: Square::COUNT as u8,
        marks_hash: 0,
    };

    /// The position of a game of ultimate, rotated or reflected by `symmetry`.
    pub(super) fn of(game: &Game, symmetry: Symmetry) -> Self {
        let moves = game.history().iter().filter_map(|step| step.played());
        moves.fold(Self::START, |position, mv| position.after(Square::of(mv).transformed(symmetry)))
    }

    /// The free places in a small board.
    #[inline(always)]
    pub(super) fn free(&self, board: usize) -> Places {
        ALL & !(self.marks[board][0] | self.marks[board][1])
    }

    /// The free places on which `side` would win the small board `board`, if that is open.
    #[inline(always)]
    pub(super) fn board_winning_places(&self, side: usize, board: usize) -> Places {
        completions(self.marks[board][side]) & self.free(board)
    }

    /// The legal moves.
    #[inline(always)]
    pub(crate) fn squares(&self) -> impl Iterator<Item = Square> {
        iter_places(self.allowed).flat_map(|board| {
            iter_places(self.free(board)).map(move |place| Square::at(board, place))
        })
    }

    /// A move by which the mover wins the game at once.
    #[inline(always)]
    pub(crate) fn winning_square(&self) -> Option<Square> {
        let deciding_boards = completions(self.won[self.mover]) & self.allowed;
        iter_places(deciding_boards).find_map(|board| {
            let place = iter_places(self.board_winning_places(self.mover, board)).next()?;
            Some(Square::at(board, place))
        })
    }

    /// Whether some line of small boards is still open to `side`.
    #[inline(always)]
    pub(crate) fn can_win(&self, side: usize) -> bool {
        has_line(self.winnable[side])
    }

    /// The position's key in the transposition table.
    #[inline(always)]
    pub(super) fn hash(&self) -> u64 {
        // The bits are flipped so that `mix` gets a number that `board_hash` never gives it.
        self.marks_hash ^ mix(!(u64::from(self.allowed) << 1 | self.mover as u64))
    }

    /// One small board's part of the hash. A closed board's marks don't matter to the rest of the
    /// game, so only its winner counts, and positions that differ only in those marks share a hash.
    #[inline(always)]
    fn board_hash(&self, board: usize) -> u64 {
        // A closed board is hashed as if each side had a mark on every place, except that its
        // winner lacks place 0. No open board can look like that.
        let contents = match self.closed >> board & 1 {
            0 => self.marks[board],
            _ => self.won.map(|won| ALL - (won >> board & 1)),
        };
        let [first, second] = contents.map(u64::from);
        // An empty board adds nothing, so that the hash of the starting position is 0.
        if first | second == 0 { 0 } else { mix(first << 13 | second << 4 | board as u64) }
    }

    /// The position after the mover plays on `square`, which must be legal.
    #[inline(always)]
    pub(crate) fn after(&self, square: Square) -> Self {
        // The mask changes nothing, but lets the compiler drop the bounds checks on `mover`.
        let (board, place, mover) = (square.board(), square.place(), self.mover & 1);
        let mut next = Self { mover: 1 - mover, free_cells: self.free_cells - 1, ..*self };
        next.marks[board][mover] |= 1 << place;
        let (own, bit) = (next.marks[board][mover], 1 << board);
        let wins_board = has_line(own);
        if wins_board || next.free(board) == 0 {
            next.won[mover] |= if wins_board { bit } else { 0 };
            next.closed |= bit;
            next.free_cells -= next.free(board).count_ones() as u8;
        }
        // The opponent can't win a board that is won, or in which the mover blocks every line.
        if wins_board || !has_line(ALL & !own) {
            next.winnable[1 - mover] &= !bit;
        }
        // The opponent must play in the board at the move's place, or anywhere if that is closed.
        next.allowed = if next.closed >> place & 1 == 0 { 1 << place } else { ALL & !next.closed };
        next.marks_hash ^= self.board_hash(board) ^ next.board_hash(board);
        next
    }
}
