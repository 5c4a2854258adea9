//! Every key, and what it means. [`translate`] turns a terminal event into a [`Key`], and a function
//! for each screen turns that into the screen's own action.

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind,
};
use ratatui::layout::Position;
use tui_input::InputRequest;

use super::terminal::Control;
use crate::controller::{GameAction, Seek};
use crate::table::Request;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Left,
    Right,
    Up,
    Down,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Input {
    NextTheme,
    Quit,
    Control(Control),
    /// For the screen in view. The other variants are global.
    Key(Key),
}

/// A key or a click. Menus and forms act on these directly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Key {
    Move(Direction),
    /// Several steps at once.
    Jump(Direction),
    Confirm,
    Click(Position),
    Digit(u8),
    /// A change to the text that is being typed.
    Edit(InputRequest),
    Back,
    Help,
    /// In lower case. What it means depends on the screen.
    Letter(char),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum GameKey {
    /// The direction, and the number of cells.
    MoveCursor(Direction, u8),
    ChooseCursorCell,
    ChooseClickedCell(Position),
    ChooseNumberedCell(u8),
    OpenPrompt,
    OpenMenu,
    /// Something for the controller, which line mode has a word for too.
    Act(GameAction),
}

pub(super) fn game(key: Key, is_over: bool) -> Option<GameKey> {
    let request = |request| GameKey::Act(GameAction::Request(request));
    Some(match key {
        Key::Move(direction) => GameKey::MoveCursor(direction, 1),
        Key::Jump(direction) => GameKey::MoveCursor(direction, 5),
        Key::Confirm => GameKey::ChooseCursorCell,
        Key::Click(position) => GameKey::ChooseClickedCell(position),
        Key::Digit(digit) => GameKey::ChooseNumberedCell(digit),
        Key::Back => GameKey::OpenMenu,
        Key::Help => GameKey::Act(GameAction::Help),
        Key::Letter(':') => GameKey::OpenPrompt,
        Key::Letter('u') => request(Request::Undo),
        Key::Letter('r') => request(Request::Redo),
        Key::Letter('t') if is_over => GameKey::Act(GameAction::Review),
        Key::Letter('t') => request(Request::Hint),
        Key::Letter('v') => GameKey::Act(GameAction::ToggleCoach),
        Key::Letter('n') => request(Request::NextGame),
        Key::Letter('p') => request(Request::Pause),
        Key::Letter('m') => request(Request::MoveNow),
        Key::Letter('x') => request(Request::Resign),
        Key::Letter('y') => request(Request::Accept),
        Key::Letter('d') => request(Request::Decline),
        _ => return None,
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ReplayKey {
    Seek(Seek),
    ToggleAutoplay,
    ToggleCoach,
    NextRecord,
    /// Start a new game from the position in view.
    PlayOn,
    /// Start a new game from before the move that lost this one.
    Retry,
    Help,
    Back,
}

pub(super) fn replay(key: Key) -> Option<ReplayKey> {
    use Direction::{Down, Left, Right, Up};
    Some(match key {
        Key::Move(Right) | Key::Letter('r') => ReplayKey::Seek(Seek::Forward(1)),
        Key::Move(Left) | Key::Letter('u') => ReplayKey::Seek(Seek::Back(1)),
        Key::Jump(Right) => ReplayKey::Seek(Seek::Forward(10)),
        Key::Jump(Left) => ReplayKey::Seek(Seek::Back(10)),
        Key::Move(Up) | Key::Jump(Up) => ReplayKey::Seek(Seek::To(0)),
        Key::Move(Down) | Key::Jump(Down) => ReplayKey::Seek(Seek::End),
        Key::Letter('p') => ReplayKey::ToggleAutoplay,
        Key::Letter('v') => ReplayKey::ToggleCoach,
        Key::Letter('n') => ReplayKey::NextRecord,
        Key::Letter('t') => ReplayKey::Retry,
        Key::Confirm => ReplayKey::PlayOn,
        Key::Help => ReplayKey::Help,
        Key::Back => ReplayKey::Back,
        _ => return None,
    })
}

/// What can be done with the selected game of the history.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum HistoryKey {
    Replay,
    Resume,
    Delete,
}

pub(super) fn history(key: Key) -> Option<HistoryKey> {
    match key {
        Key::Confirm => Some(HistoryKey::Replay),
        Key::Letter('r') => Some(HistoryKey::Resume),
        Key::Letter('d') => Some(HistoryKey::Delete),
        _ => None,
    }
}

/// The keys of a game, for the help screen.
pub(super) const GAME_KEYS: &[(&str, &str)] = &[
    ("arrows, hjkl", "move the cursor; with Shift, five cells"),
    ("Enter, Space", "play; a click plays too"),
    ("1 to 9", "play that cell of 3×3, or drop into that column"),
    (":", "type a move"),
    ("u, r", "undo, redo"),
    ("t", "hint; after a game, its review"),
    ("v", "show threats, and moves that win (+), draw (=), lose (-)"),
    ("n", "next game, which the next player opens"),
    ("p, m", "pause the bots, make a bot move now"),
    ("x", "resign"),
    ("y, d", "online: accept or decline a take-back or a rematch"),
    ("c", "change the colours"),
    ("Esc, q", "menu, quit"),
];

pub(super) const REPLAY_KEYS: &[(&str, &str)] = &[
    ("←, →", "a move back or on; with Shift, ten"),
    ("↑, ↓", "the start, the end"),
    ("p", "autoplay"),
    ("Enter", "play on from here, as a new game"),
    ("t", "try again from the move that lost it"),
    ("v", "show threats, and what each move leads to"),
    ("n", "the file's next game"),
    ("Esc, q", "back, quit"),
];

/// What an event means. While the player `is_typing`, letters are text and not commands.
pub(super) fn translate(event: Event, is_typing: bool) -> Vec<Input> {
    let text = |code| Some(Input::Key(Key::Edit(edit(code)?)));
    let input = match event {
        // Windows sends a release after each press.
        Event::Key(key) if key.kind == KeyEventKind::Release => None,
        // Esc with a key close behind it arrives as Alt and that key.
        Event::Key(key) if key.modifiers - KeyModifiers::SHIFT == KeyModifiers::ALT => {
            return [Input::Key(Key::Back)].into_iter().chain(plain(key)).collect();
        }
        Event::Key(key) if key.modifiers == KeyModifiers::CONTROL => with_control(key.code),
        Event::Key(key) if is_typing => text(key.code).or_else(|| plain(key)),
        Event::Key(key) => plain(key),
        Event::Paste(pasted) if is_typing => {
            return pasted.chars().map(KeyCode::Char).filter_map(text).collect();
        }
        Event::Mouse(mouse) => match mouse.kind {
            MouseEventKind::Down(MouseButton::Left) => {
                Some(Key::Click(Position::new(mouse.column, mouse.row)))
            }
            MouseEventKind::ScrollUp => Some(Key::Move(Direction::Up)),
            MouseEventKind::ScrollDown => Some(Key::Move(Direction::Down)),
            _ => None,
        }
        .map(Input::Key),
        _ => None,
    };
    input.into_iter().collect()
}

/// Those that mean something on some screen.
const LETTERS: &str = ":dmnprtuvxy";

fn plain(key: KeyEvent) -> Option<Input> {
    let step = if key.modifiers.contains(KeyModifiers::SHIFT) { Key::Jump } else { Key::Move };
    Some(Input::Key(match key.code {
        KeyCode::Char('q' | 'Q') => return Some(Input::Quit),
        KeyCode::Char('c' | 'C') => return Some(Input::NextTheme),
        KeyCode::Left | KeyCode::Char('h' | 'H') => step(Direction::Left),
        KeyCode::Down | KeyCode::Char('j' | 'J') | KeyCode::Tab => step(Direction::Down),
        KeyCode::Up | KeyCode::Char('k' | 'K') => step(Direction::Up),
        KeyCode::Right | KeyCode::Char('l' | 'L') => step(Direction::Right),
        KeyCode::BackTab => Key::Move(Direction::Up),
        KeyCode::PageUp | KeyCode::Home => Key::Jump(Direction::Up),
        KeyCode::PageDown | KeyCode::End => Key::Jump(Direction::Down),
        KeyCode::Enter | KeyCode::Char(' ') => Key::Confirm,
        KeyCode::Esc => Key::Back,
        KeyCode::Delete => Key::Letter('d'),
        KeyCode::Char('?') => Key::Help,
        KeyCode::Char(digit @ '0'..='9') => Key::Digit(digit as u8 - b'0'),
        KeyCode::Char(letter) => {
            Key::Letter(LETTERS.chars().find(|known| known.eq_ignore_ascii_case(&letter))?)
        }
        _ => return None,
    }))
}

/// In raw mode these arrive as keys, not as signals.
fn with_control(code: KeyCode) -> Option<Input> {
    Some(match code {
        KeyCode::Char('c') => Input::Quit,
        KeyCode::Char('z') => Input::Control(Control::Suspend),
        KeyCode::Char('l') => Input::Control(Control::Repaint),
        KeyCode::Char('j') => Input::Key(Key::Confirm),
        KeyCode::Char('h') => Input::Key(Key::Edit(InputRequest::DeletePrevChar)),
        KeyCode::Char('w') => Input::Key(Key::Edit(InputRequest::DeletePrevWord)),
        KeyCode::Char('u') => Input::Key(Key::Edit(InputRequest::DeleteLine)),
        _ => return None,
    })
}

fn edit(code: KeyCode) -> Option<InputRequest> {
    Some(match code {
        KeyCode::Char(symbol) if !symbol.is_control() => InputRequest::InsertChar(symbol),
        KeyCode::Backspace => InputRequest::DeletePrevChar,
        KeyCode::Delete => InputRequest::DeleteNextChar,
        KeyCode::Left => InputRequest::GoToPrevChar,
        KeyCode::Right => InputRequest::GoToNextChar,
        KeyCode::Home => InputRequest::GoToStart,
        KeyCode::End => InputRequest::GoToEnd,
        _ => return None,
    })
}
