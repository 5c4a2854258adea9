//! The keys that choose a move, on any screen that has a board.

use ratatui::layout::Position;
use tui_input::InputRequest;

use super::{Direction, Key, Role};
use crate::engine::variant::Marks;
use crate::engine::{BoardKind, Rules, Seat, Size};

/// How many cells the cursor moves with Shift.
pub(super) const JUMP_CELLS: u8 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BoardKey {
    /// Move the cursor in this direction, by this number of cells.
    MoveCursor(Direction, u8),
    ChooseCursorCell,
    ChooseClickedCell(Position),
    ChooseNumberedCell(u8),
    /// Place this seat's mark from now on, in a game where the mover chooses the mark.
    PickMark(Seat),
    /// Open the prompt, in which a move or a word is typed.
    OpenPrompt,
    /// Open the prompt, with this character in it.
    StartTyping(char),
    TurnBoard,
}

/// What `key` means on a board, if anything.
pub(crate) fn board(key: Key, rules: &Rules) -> Option<BoardKey> {
    Some(match key {
        Key::Letter(key) if let Some(mark) = mark_picked_by(key, rules) => BoardKey::PickMark(mark),
        Key::Move(direction) => BoardKey::MoveCursor(direction, 1),
        Key::Jump(direction) => BoardKey::MoveCursor(direction, JUMP_CELLS),
        Key::Confirm => BoardKey::ChooseCursorCell,
        Key::Click(position) => BoardKey::ChooseClickedCell(position),
        Key::Digit(digit) => BoardKey::ChooseNumberedCell(digit),
        Key::Edit(InputRequest::InsertChar(first)) => BoardKey::StartTyping(first),
        Key::Letter(':') => BoardKey::OpenPrompt,
        Key::Letter('z') if rules.is_chess() => BoardKey::TurnBoard,
        _ => return None,
    })
}

/// The mark that `key` picks. `x` and `o` pick one in games where the mover chooses which to place.
fn mark_picked_by(key: char, rules: &Rules) -> Option<Seat> {
    if !rules.has_choice_of_mark() {
        return None;
    }
    Marks::LETTERS.into_iter().find(|mark| mark.letter().eq_ignore_ascii_case(&key))
}

/// Whether `symbol` can begin the name of a move, such as the `j` of `j9` or the `N` of `Nf3`.
pub(crate) fn may_begin_a_move(symbol: char, rules: &Rules) -> bool {
    let letter = symbol.to_ascii_lowercase();
    let is_a_column = ('a'..='z').take(rules.size().width().into()).any(|column| column == letter);
    // The `o` is for castling, which is written O-O.
    let is_a_piece = "kqrbno".contains(letter) && rules.is_chess();
    is_a_column || is_a_piece
}

/// The role of `symbol` on a board whose prompt is closed. `is_command` says whether the screen has
/// a command of its own on that key.
pub(super) fn role_on_board(symbol: char, rules: &Rules, is_command: bool) -> Role {
    let kind = rules.board_kind();
    if symbol.is_ascii_digit() {
        let chooses_a_cell = match kind {
            BoardKind::Columns => rules.size().width() <= 9,
            _ => rules.size() == Size::CLASSIC,
        };
        return if chooses_a_cell { Role::Command } else { Role::Text };
    }
    // `q` always quits.
    if symbol == 'q' || !may_begin_a_move(symbol, rules) {
        return Role::Command;
    }
    let is_chess = kind == BoardKind::Pieces;
    // With Shift, the cursor keys jump. In chess, though, K is the king.
    let moves_cursor = "hjklHJL".contains(symbol) || (symbol == 'K' && !is_chess);
    let picks_a_mark = symbol.is_lowercase() && mark_picked_by(symbol, rules).is_some();
    let next_letters = if is_chess { second_letters_in_chess(symbol) } else { "" };
    if !(moves_cursor || picks_a_mark || is_command) {
        Role::Text
    } else if kind == BoardKind::Columns {
        // A column's letter is a whole move, so no next key could tell the two meanings apart.
        Role::Command
    } else if moves_cursor {
        Role::CursorOrMove { next_letters }
    } else {
        Role::CommandOrMove { next_letters }
    }
}

/// The letters that can follow `first` in a chess move: a file after a piece, or `x` for a capture.
fn second_letters_in_chess(first: char) -> &'static str {
    match first {
        // `h` is left out, because `kh` is also the cursor keys for up and then left.
        'k' => "abcdefgx",
        'n' | 'r' => "abcdefghx",
        _ => "x",
    }
}
