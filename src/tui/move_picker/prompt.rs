//! The row under the board, where a move is typed or a promotion is chosen.

use std::time::Duration;

use ratatui::layout::Rect;
use ratatui::text::Line;
use tui_input::InputRequest;

use crate::controller::around;
use crate::engine::{BoardKind, Mark, Move, Rules, Seat};
use crate::tui::board::piece_symbol;
use crate::tui::widgets::TextField;
use crate::tui::{Canvas, Context, Key, centred, keymap};

/// Two letters that come within this time are taken to be of one word.
const ONE_WORD: Duration = Duration::from_secs(1);

/// What the prompt opens with. The `j` of `j9` has been taken for a command by the time that the `9`
/// shows it to be a column, and so has the `nx` of `nxe5`.
pub(super) fn typed_so_far(symbol: char, rules: &Rules, context: &Context) -> String {
    let is_chess = rules.board_kind() == BoardKind::Pieces;
    // After an undo, the move that is being typed is for another position.
    let begins = |letter| keymap::may_begin_a_move(letter, rules) && letter != 'u';
    let is_recent = |at| is_chess && context.now - at < ONE_WORD;
    match context.last_typed {
        [Some((piece, at)), Some(('x', _))] if begins(piece) && is_recent(at) => {
            format!("{piece}x{symbol}")
        }
        [_, Some((letter, at))] if begins(letter) && (symbol.is_ascii_digit() || is_recent(at)) => {
            format!("{letter}{symbol}")
        }
        _ => symbol.to_string(),
    }
}

/// Moves the selection among a promotion's moves. Returns the one that the key chooses, if any.
pub(super) fn choose_promotion(
    key: Key,
    moves: &[Move],
    selected: &mut usize,
    row: Rect,
) -> Option<Move> {
    match key {
        Key::Edit(InputRequest::GoToPrevChar) => {
            *selected = around::previous(*selected, moves.len())
        }
        Key::Edit(InputRequest::GoToNextChar) => *selected = around::next(*selected, moves.len()),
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
    let area = centred(row, 30, 1);
    canvas.line(area, Line::styled("Move: ", canvas.styles.accent));
    field.draw(canvas, Rect { x: area.x + 6, ..area }.intersection(area));
}
