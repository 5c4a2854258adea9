//! The keys of the menus and the history.

use ratatui::layout::Position;

use super::{Direction, Key};

/// What can be done with the selected game in the history, or with the selected study.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HistoryKey {
    Replay,
    Resume,
    /// Ask whether to delete it.
    Delete,
    /// Answer that question. Any other key says no, so no double tap deletes anything.
    Yes,
}

pub(crate) fn history(key: Key) -> Option<HistoryKey> {
    match key {
        Key::Confirm => Some(HistoryKey::Replay),
        Key::Letter('r') => Some(HistoryKey::Resume),
        Key::Letter('d') => Some(HistoryKey::Delete),
        Key::Letter('y') => Some(HistoryKey::Yes),
        _ => None,
    }
}

/// What a key means in any menu.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MenuKey {
    Next,
    Previous,
    First,
    Last,
    ChooseSelected,
    ChooseClicked(Position),
    /// Start a game of plain tic-tac-toe.
    PlayNow,
    /// Say who is playing.
    ChangePerson,
    /// Switch animations off or on.
    ToggleMotion,
    Help,
    Back,
}

pub(crate) fn menu(key: Key) -> Option<MenuKey> {
    Some(match key {
        Key::Move(Direction::Down) => MenuKey::Next,
        Key::Move(Direction::Up) => MenuKey::Previous,
        Key::Jump(Direction::Up) => MenuKey::First,
        Key::Jump(Direction::Down) => MenuKey::Last,
        Key::Confirm => MenuKey::ChooseSelected,
        Key::Click(position) => MenuKey::ChooseClicked(position),
        Key::Letter('n') => MenuKey::PlayNow,
        Key::Letter('p') => MenuKey::ChangePerson,
        Key::Letter('m') => MenuKey::ToggleMotion,
        Key::Help => MenuKey::Help,
        Key::Back => MenuKey::Back,
        _ => return None,
    })
}
