//! The keys of the editor, in which a position is set up. A mark's own letter places it, and so
//! comes before any of these.

use ratatui::layout::Position;

use super::board::JUMP_CELLS;
use super::{Direction, Key};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EditorKey {
    /// Move the cursor in this direction, by this number of cells.
    MoveCursor(Direction, u8),
    /// Put the chosen kind of mark under the cursor, or take it off.
    Place,
    Click(Position),
    NextKind,
    PreviousKind,
    Remove,
    Clear,
    /// Go back to the position with which the editor opened.
    Reset,
    Undo,
    /// Type the cells on which marks go.
    Type,
    /// Where discs fall, drop one into the column with this number.
    Drop(u8),
    PassTheTurn,
    Finish,
    Back,
    Help,
}

pub(crate) fn editor(key: Key) -> Option<EditorKey> {
    Some(match key {
        Key::Move(direction) => EditorKey::MoveCursor(direction, 1),
        Key::Jump(direction) => EditorKey::MoveCursor(direction, JUMP_CELLS),
        Key::Confirm => EditorKey::Place,
        Key::Click(position) => EditorKey::Click(position),
        Key::Letter(']') => EditorKey::NextKind,
        Key::Letter('[') => EditorKey::PreviousKind,
        Key::Letter('d') => EditorKey::Remove,
        Key::Letter('-') => EditorKey::Clear,
        Key::Letter('=') => EditorKey::Reset,
        Key::Letter('u') => EditorKey::Undo,
        Key::Letter(':') => EditorKey::Type,
        Key::Digit(column) => EditorKey::Drop(column),
        Key::Letter('m') => EditorKey::PassTheTurn,
        Key::Letter('s') => EditorKey::Finish,
        Key::Back => EditorKey::Back,
        Key::Help => EditorKey::Help,
        _ => return None,
    })
}
