//! The row under the board, where a move is typed or a promotion is chosen.

use ratatui::layout::Rect;
use ratatui::text::Line;
use tui_input::InputRequest;

use crate::engine::{Mark, Move, Seat};
use crate::tui::board::piece_symbol;
use crate::tui::widgets::TextField;
use crate::tui::{Canvas, Key, centred, cyclic_index};

/// Handles a key while the player chooses what a pawn becomes. `moves` has one move for each piece,
/// and they are shown in `row`. Returns the move that the key chooses, if it chooses one.
pub(super) fn choose_promotion(
    key: Key,
    moves: &[Move],
    selected: &mut usize,
    row: Rect,
) -> Option<Move> {
    match key {
        Key::Edit(InputRequest::GoToPrevChar) => {
            *selected = cyclic_index::previous(*selected, moves.len())
        }
        Key::Edit(InputRequest::GoToNextChar) => {
            *selected = cyclic_index::next(*selected, moves.len())
        }
        Key::Confirm | Key::Edit(InputRequest::InsertChar(' ')) => return Some(moves[*selected]),
        Key::Edit(InputRequest::InsertChar(letter)) => {
            return moves.iter().copied().find(|mv| {
                mv.promotion().is_some_and(|piece| piece.letter().eq_ignore_ascii_case(&letter))
            });
        }
        Key::Click(position) => {
            let mut places = promotion_places(row, moves.len());
            return places.position(|place| place.contains(position)).map(|index| moves[index]);
        }
        _ => {}
    }
    None
}

/// Where each of a promotion's choices is, in the message row.
fn promotion_places(row: Rect, choices: usize) -> impl Iterator<Item = Rect> {
    const WIDTH: u16 = 11;
    let all = centred(row, WIDTH * choices as u16, 1);
    (0..choices as u16).map(move |index| Rect { x: all.x + index * WIDTH, width: WIDTH, ..all })
}

pub(super) fn draw_promotion(
    canvas: &mut Canvas,
    row: Rect,
    seat: Seat,
    moves: &[Move],
    selected: usize,
) {
    for ((index, mv), place) in moves.iter().enumerate().zip(promotion_places(row, moves.len())) {
        let symbol = piece_symbol(canvas, Mark { seat, piece: mv.promotion() });
        let name = mv.promotion().map_or(mv.to_string(), |piece| format!("{symbol} {piece:?}"));
        let line = match index == selected {
            true => Line::styled(format!("[{name}]"), canvas.styles.accent.reversed()),
            false => Line::from(name),
        };
        canvas.line(place, line.centered());
    }
}

pub(super) fn draw_field(canvas: &mut Canvas, row: Rect, field: &TextField) {
    const LABEL: &str = "Move: ";
    let area = centred(row, 30, 1);
    canvas.line(area, Line::styled(LABEL, canvas.styles.accent));
    field.draw(canvas, Rect { x: area.x + LABEL.len() as u16, ..area }.intersection(area));
}
