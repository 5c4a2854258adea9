//! Turns chosen cells into a move. It only filters the legal moves, so it serves placing,
//! dropping and moving alike.

use crate::engine::{BoardKind, Cell, ColumnName, Game, Move, Rules};
use crate::tui::board::cell_for_digit;

/// The result of choosing a cell.
pub(crate) enum Pick {
    /// A move to submit. If it is illegal, the game will say why.
    Move(Move),
    /// These moves all fit; the player must say which.
    Several(Vec<Move>),
    /// This piece is now in hand, or none is.
    Hold(Option<Cell>),
    Refused(String),
}

pub(crate) fn pick(game: &Game, held: Option<Cell>, cell: Cell) -> Pick {
    match game.rules().board_kind() {
        BoardKind::Cells => Pick::Move(Move::at(cell)),
        BoardKind::Columns => match game.parse_move(&ColumnName(cell.column()).to_string()) {
            Ok(mv) => Pick::Move(mv),
            Err(reason) => Pick::Refused(reason.to_string()),
        },
        BoardKind::Pieces => pick_piece_or_target(game, held, cell),
    }
}

fn pick_piece_or_target(game: &Game, held: Option<Cell>, cell: Cell) -> Pick {
    let mut moves = game.legal_moves();
    let can_move = moves.iter().any(|mv| mv.origin() == Some(cell));
    let is_own = game.mark(cell).is_some_and(|mark| Some(mark.seat()) == game.status().turn());
    moves.retain(|mv| (mv.origin(), mv.cell()) == (held, cell));
    match held {
        _ if held == Some(cell) => Pick::Hold(None),
        _ if can_move => Pick::Hold(Some(cell)),
        _ if is_own => Pick::Refused(format!("the piece on {cell} has no legal move")),
        None => Pick::Refused("first pick up a piece of yours".to_string()),
        Some(_) if moves.len() > 1 => Pick::Several(moves.into_iter().rev().collect()),
        Some(from) => Pick::Move(Move::between(from, cell)),
    }
}

/// The cell that a digit key chooses. Under gravity it is a column, at the cursor's height.
pub(crate) fn numbered_cell(rules: &Rules, digit: u8, cursor: Cell) -> Option<Cell> {
    match rules.board_kind() {
        BoardKind::Columns => Some(Cell::new(digit.checked_sub(1)?, cursor.row()))
            .filter(|&cell| rules.size().contains(cell)),
        _ => cell_for_digit(rules, digit),
    }
}

/// The nearest cell that may be played, on a board with regions.
pub(crate) fn nearest_playable(game: &Game, from: Cell) -> Option<Cell> {
    let distance =
        |cell: &Cell| cell.column().abs_diff(from.column()) + cell.row().abs_diff(from.row());
    (!game.regions().is_empty())
        .then(|| game.legal_moves().into_iter().map(Move::cell).min_by_key(distance))?
}
