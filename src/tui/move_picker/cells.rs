//! Cells and the cursor: the move that a chosen cell makes, and where the cursor goes.

use crate::engine::{BoardKind, Cell, ColumnName, Game, Move, Rules, Seat, Sign, Size};
use crate::text::{Phrase, phrase, words};

/// The result of choosing a cell.
pub(super) enum CellChoice {
    /// A move to submit. If it is illegal, the game will say why.
    Move(Move),
    /// These promotions all end on the cell, and the player must say which is meant.
    Promotions(Vec<Move>),
    /// The piece on this cell is picked up.
    PickUp(Cell),
    /// The piece in hand is put back.
    PutBack,
    Refused(Phrase),
}

/// What choosing `cell` does. `held` is the cell of the piece in hand, and `chosen_mark` is the mark to
/// place in a game where the mover chooses one.
pub(super) fn pick(
    game: &Game,
    held: Option<Cell>,
    chosen_mark: Option<Seat>,
    cell: Cell,
) -> CellChoice {
    match game.rules().board_kind() {
        BoardKind::Cells if game.signs().contains(&(cell, Sign::Blocked)) => {
            CellChoice::Refused(phrase!("{} is blocked", cell))
        }
        BoardKind::Cells => CellChoice::Move(match chosen_mark {
            Some(chosen_mark) => Move::at(cell).with_mark(chosen_mark),
            None => Move::at(cell),
        }),
        BoardKind::Columns => {
            let chosen_mark =
                chosen_mark.map(|chosen_mark| format!("={chosen_mark}")).unwrap_or_default();
            match game.parse_move(&format!("{}{chosen_mark}", ColumnName(cell.column()))) {
                Ok(mv) => CellChoice::Move(mv),
                Err(reason) => CellChoice::Refused(words::refusal(&reason, game.rules())),
            }
        }
        BoardKind::Pieces => pick_piece_or_target(game, held, cell),
    }
}

fn pick_piece_or_target(game: &Game, held: Option<Cell>, cell: Cell) -> CellChoice {
    let mut moves = game.legal_moves();
    let can_move = moves.iter().any(|mv| mv.origin() == Some(cell));
    let is_own = game.mark(cell).is_some_and(|mark| Some(mark.seat()) == game.status().turn());
    moves.retain(|mv| (mv.origin(), mv.cell()) == (held, cell));
    match held {
        _ if held == Some(cell) => CellChoice::PutBack,
        _ if can_move => CellChoice::PickUp(cell),
        _ if is_own => CellChoice::Refused(format!("the piece on {cell} has no legal move").into()),
        None => CellChoice::Refused("first pick up a piece of yours".to_string().into()),
        // The engine lists promotions from the knight up, and the queen is to be offered first.
        Some(_) if moves.len() > 1 => CellChoice::Promotions(moves.into_iter().rev().collect()),
        Some(from) => CellChoice::Move(Move::between(from, cell)),
    }
}

/// The cell that a digit key chooses. Where discs are dropped, the digit names a column, and the
/// cursor's row is kept. On 3×3, the cells are numbered like a telephone's keys.
pub(super) fn numbered_cell(rules: &Rules, digit: u8, cursor: Cell) -> Option<Cell> {
    let index = digit.checked_sub(1)?;
    let cell = match rules.board_kind() {
        BoardKind::Columns => Cell::new(index, cursor.row()),
        _ if rules.size() == Size::CLASSIC => Cell::new(index % 3, 2 - index / 3),
        _ => return None,
    };
    rules.size().contains(cell).then_some(cell)
}

/// Where the cursor belongs when the rules confine play to some regions, such as the small boards
/// of ultimate. A cursor in such a region stays. Any other goes to the nearest such region, to the
/// free cell that is closest to its centre.
pub(super) fn cursor_in_playable_region(game: &Game, cursor: Cell) -> Cell {
    let mut regions = game.regions();
    if regions.is_empty() {
        return cursor;
    }
    let playable: Vec<Cell> = game.legal_moves().into_iter().map(Move::cell).collect();
    regions.retain(|region| playable.iter().any(|&cell| region.contains(cell)));
    let distance = |a: Cell, b: Cell| a.column().abs_diff(b.column()) + a.row().abs_diff(b.row());
    let nearest = regions.iter().min_by_key(|region| distance(region.centre(), cursor));
    let Some(region) = nearest.filter(|region| !region.contains(cursor)) else { return cursor };
    let cells = playable.into_iter().filter(|&cell| region.contains(cell));
    cells.min_by_key(|&cell| distance(cell, region.centre())).unwrap_or(cursor)
}

/// The cell one step from the cursor, where `offset` is in columns to the right and rows up. The
/// layers of a cube are drawn side by side, so a step past the side of one enters the next.
pub(super) fn step(size: Size, cursor: Cell, offset: (i16, i16)) -> Cell {
    // Where the cursor goes if the step leaves its layer. `depth` is the index of a layer.
    let (column, depth) = match offset.0 {
        1 => (0, cursor.depth() + 1),
        -1 if cursor.depth() > 0 => (size.width() - 1, cursor.depth() - 1),
        _ => (cursor.column(), cursor.depth()),
    };
    let in_next_layer = (depth < size.layers()).then(|| size.cell(column, cursor.row(), depth));
    size.shift(cursor, offset).or(in_next_layer).unwrap_or(cursor)
}
