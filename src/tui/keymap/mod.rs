//! Every key, and what it means.
//!
//! [`translate`] turns a terminal event into an [`Input`]. Most inputs are a [`Key`] for the screen
//! in view, and the file for that kind of screen turns the key into the screen's own action.

mod analysis;
mod board;
mod editor;
mod first_letter;
mod game;
mod menus;
pub(super) mod puzzle;

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::Position;
use tui_input::InputRequest;

use super::terminal::Control;
pub(super) use analysis::{AnalysisKey, AnalysisKeys};
pub(super) use board::{BoardKey, may_begin_a_move};
pub(super) use editor::{EditorKey, editor};
pub(super) use first_letter::{FirstLetter, Role};
pub(super) use game::{GameKey, game, role_in_game};
pub(super) use menus::{HistoryKey, MenuKey, history, menu};

/// The most bytes of a paste that are used. The rest is dropped.
pub(super) const LONGEST_PASTE: usize = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Left,
    Right,
    Up,
    Down,
}

/// What a terminal event asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Input {
    NextTheme,
    Quit,
    /// Quit, with no question asked.
    Interrupt,
    /// A letter of another alphabet, where a command was expected.
    ForeignLetter,
    Control(Control),
    /// A key for the screen in view. The other variants mean the same on every screen.
    Key(Key),
}

/// A key or a click. Menus and forms act on these directly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Key {
    Move(Direction),
    /// Several steps at once: Shift with an arrow, Page Up, Page Down, Home or End.
    Jump(Direction),
    /// Enter or Space.
    Confirm,
    Click(Position),
    Digit(u8),
    /// A change to the text that is being typed.
    Edit(InputRequest),
    /// Esc.
    Back,
    Help,
    /// A lower-case letter, or a symbol such as `#`, whose meaning depends on the screen.
    Letter(char),
}

/// Whether the player pressed a key, clicked, scrolled or pasted. Other events, such as the release
/// of a key or a change of the window's size, are not meant for any screen.
pub(super) fn is_from_player(event: &Event) -> bool {
    match event {
        // Windows sends a release after each press.
        Event::Key(key) => key.kind != KeyEventKind::Release,
        Event::Mouse(mouse) => mouse_key(*mouse).is_some(),
        Event::Paste(_) => true,
        _ => false,
    }
}

/// What an event [from the player](is_from_player) means. `is_text` says whether the screen in view
/// takes a character as text, and not as a command. A space is text only while a text field is
/// open, so asking about a space tells whether one is.
pub(super) fn translate(event: Event, is_text: impl Fn(char) -> bool) -> Vec<Input> {
    let as_text = |code| Some(Input::Key(Key::Edit(edit_request(code)?)));
    let has_open_field = is_text(' ');
    let goes_to_field = |code: KeyCode| code.as_char().map_or(has_open_field, &is_text);
    // Subtracting a modifier ignores it: Alt counts with or without Shift, and Ctrl with or without
    // Alt.
    let input = match event {
        Event::Key(key) if is_line_break(key) && is_text('\n') => as_text(KeyCode::Char('\n')),
        Event::Key(key) if key.modifiers - KeyModifiers::SHIFT == KeyModifiers::ALT => {
            return with_alt(key, is_text);
        }
        Event::Key(key)
            if key.modifiers - KeyModifiers::ALT == KeyModifiers::CONTROL && !is_alt_gr(key) =>
        {
            with_control(key.code)
        }
        Event::Key(key) if goes_to_field(key.code) => as_text(key.code).or_else(|| as_command(key)),
        Event::Key(key) => as_command(key),
        Event::Paste(pasted) if has_open_field => {
            let kept = pasted[..pasted.floor_char_boundary(LONGEST_PASTE)].trim();
            // Terminals paste a line break as a carriage return, a line feed, or both.
            let lines = kept.replace("\r\n", "\n").replace('\r', "\n");
            let text = lines.replace(|symbol: char| symbol.is_whitespace() && symbol != '\n', " ");
            let insert = |symbol| Input::Key(Key::Edit(InputRequest::InsertChar(symbol)));
            return text
                .chars()
                .filter(|&symbol| symbol == '\n' || !symbol.is_control())
                .map(insert)
                .collect();
        }
        Event::Mouse(mouse) => mouse_key(mouse).map(Input::Key),
        _ => None,
    };
    input.into_iter().collect()
}

fn mouse_key(mouse: MouseEvent) -> Option<Key> {
    match mouse.kind {
        MouseEventKind::Down(MouseButton::Left) => {
            Some(Key::Click(Position::new(mouse.column, mouse.row)))
        }
        MouseEventKind::ScrollUp => Some(Key::Move(Direction::Up)),
        MouseEventKind::ScrollDown => Some(Key::Move(Direction::Down)),
        _ => None,
    }
}

fn is_line_break(key: KeyEvent) -> bool {
    matches!(
        (key.modifiers, key.code),
        (KeyModifiers::ALT, KeyCode::Enter) | (KeyModifiers::CONTROL, KeyCode::Char('j'))
    )
}

/// Windows reports AltGr, with which many layouts type `#` or `[`, as Ctrl and Alt together.
fn is_alt_gr(key: KeyEvent) -> bool {
    cfg!(windows) && key.modifiers.contains(KeyModifiers::CONTROL | KeyModifiers::ALT)
}

/// What a key means with Alt. A terminal sends the same bytes for Alt with a key as for Esc quickly
/// followed by that key, so we go by which is likelier.
///
/// People press Alt with an arrow or a letter out of habit from editors, so the arrow is a plain
/// arrow and the letter does nothing. Alt with Enter or `q` is taken for Esc and then that key.
fn with_alt(key: KeyEvent, is_text: impl Fn(char) -> bool) -> Vec<Input> {
    let bare = KeyEvent { modifiers: key.modifiers - KeyModifiers::ALT, ..key };
    match key.code {
        KeyCode::Enter | KeyCode::Char('q') => {
            [Input::Key(Key::Back)].into_iter().chain(as_command(bare)).collect()
        }
        KeyCode::Char(_) => Vec::new(),
        _ => translate(Event::Key(bare), is_text),
    }
}

/// The letters and symbols that are a command on at least one screen.
const COMMAND_LETTERS: &str = "!\"#+-:;=>@[]dfimnoprstuvwxyz";

/// What a key means when it is not text, and is pressed without Ctrl or Alt.
fn as_command(key: KeyEvent) -> Option<Input> {
    let arrow_key = if key.modifiers.contains(KeyModifiers::SHIFT) { Key::Jump } else { Key::Move };
    Some(Input::Key(match key.code {
        KeyCode::Char('q' | 'Q') => return Some(Input::Quit),
        KeyCode::Char('c' | '*') => return Some(Input::NextTheme),
        KeyCode::Left | KeyCode::Char('h' | 'H') => arrow_key(Direction::Left),
        KeyCode::Down | KeyCode::Char('j' | 'J') | KeyCode::Tab => arrow_key(Direction::Down),
        KeyCode::Up | KeyCode::Char('k' | 'K') => arrow_key(Direction::Up),
        KeyCode::Right | KeyCode::Char('l' | 'L') => arrow_key(Direction::Right),
        KeyCode::BackTab => Key::Move(Direction::Up),
        KeyCode::PageUp | KeyCode::Home => Key::Jump(Direction::Up),
        KeyCode::PageDown | KeyCode::End => Key::Jump(Direction::Down),
        KeyCode::Enter | KeyCode::Char(' ') => Key::Confirm,
        KeyCode::Esc => Key::Back,
        KeyCode::Delete => Key::Letter('d'),
        KeyCode::Char('?') => Key::Help,
        KeyCode::Char(digit @ '0'..='9') => Key::Digit(digit as u8 - b'0'),
        KeyCode::Char(letter) if letter.is_alphabetic() && !letter.is_ascii() => {
            return Some(Input::ForeignLetter);
        }
        KeyCode::Char(letter) => {
            Key::Letter(COMMAND_LETTERS.chars().find(|known| known.eq_ignore_ascii_case(&letter))?)
        }
        _ => return None,
    }))
}

/// What a key means with Ctrl. In raw mode, Ctrl-C and Ctrl-Z arrive as keys and not as signals.
fn with_control(code: KeyCode) -> Option<Input> {
    Some(match code {
        KeyCode::Char('c') => Input::Interrupt,
        KeyCode::Char('z') => Input::Control(Control::Suspend),
        KeyCode::Char('l') => Input::Control(Control::Repaint),
        KeyCode::Char('j') => Input::Key(Key::Confirm),
        KeyCode::Char('h') => Input::Key(Key::Edit(InputRequest::DeletePrevChar)),
        KeyCode::Char('w') => Input::Key(Key::Edit(InputRequest::DeletePrevWord)),
        KeyCode::Char('u') => Input::Key(Key::Edit(InputRequest::DeleteLine)),
        _ => return None,
    })
}

/// What a key does to a text field.
fn edit_request(code: KeyCode) -> Option<InputRequest> {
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
