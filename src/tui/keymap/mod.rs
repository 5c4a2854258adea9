//! Every key, and what it means. [`translate`] turns a terminal event into a [`Key`], and a file for
//! each kind of screen turns that into the screen's own action.

mod analysis;
mod board;
mod game;
mod menus;
pub(super) mod puzzle;

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind,
};
use ratatui::layout::Position;
use tui_input::InputRequest;

use super::terminal::Control;
pub(super) use analysis::{AnalysisKey, AnalysisKeys};
pub(super) use board::{BoardKey, may_begin_a_move};
pub(super) use game::{GameKey, game, opens_the_prompt};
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Input {
    NextTheme,
    Quit,
    /// Quit, with no question asked.
    Interrupt,
    /// A letter of another alphabet, where a command was expected.
    ForeignLetter,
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

/// What an event means. Where `is_text` says so of a character, it is typed, and is no command.
pub(super) fn translate(event: Event, is_text: impl Fn(char) -> bool) -> Vec<Input> {
    let text = |code| Some(Input::Key(Key::Edit(edit(code)?)));
    // Where a space is text, a field is open, and so the keys that edit it work.
    let is_typed = |code| is_text(if let KeyCode::Char(symbol) = code { symbol } else { ' ' });
    let input = match event {
        // Windows sends a release after each press.
        Event::Key(key) if key.kind == KeyEventKind::Release => None,
        Event::Key(key) if key.modifiers - KeyModifiers::SHIFT == KeyModifiers::ALT => {
            return with_alt(key, is_text);
        }
        Event::Key(key)
            if key.modifiers - KeyModifiers::ALT == KeyModifiers::CONTROL && !is_alt_gr(key) =>
        {
            with_control(key.code)
        }
        Event::Key(key) if is_typed(key.code) => text(key.code).or_else(|| plain(key)),
        Event::Key(key) => plain(key),
        Event::Paste(pasted) if is_text(' ') => {
            let symbols = pasted[..pasted.floor_char_boundary(LONGEST_PASTE)]
                .trim()
                .chars()
                .map(|symbol| if symbol.is_whitespace() { ' ' } else { symbol });
            return symbols.map(KeyCode::Char).filter_map(text).collect();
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

/// Windows reports AltGr, with which many layouts type signs, as Ctrl and Alt together.
fn is_alt_gr(key: KeyEvent) -> bool {
    cfg!(windows) && key.modifiers.contains(KeyModifiers::CONTROL | KeyModifiers::ALT)
}

/// A terminal sends Alt with a key just as it sends Esc with that key close behind. Alt with an
/// arrow or a letter is a habit from editors, and must do no harm. Alt with Enter or `q` is not.
fn with_alt(key: KeyEvent, is_text: impl Fn(char) -> bool) -> Vec<Input> {
    let bare = KeyEvent { modifiers: key.modifiers - KeyModifiers::ALT, ..key };
    match key.code {
        KeyCode::Enter | KeyCode::Char('q') => {
            [Input::Key(Key::Back)].into_iter().chain(plain(bare)).collect()
        }
        KeyCode::Char(_) => Vec::new(),
        _ => translate(Event::Key(bare), is_text),
    }
}

/// Those that mean something on some screen.
const LETTERS: &str = "#+-:=[]dfimnoprstuvwxyz";

fn plain(key: KeyEvent) -> Option<Input> {
    let step = if key.modifiers.contains(KeyModifiers::SHIFT) { Key::Jump } else { Key::Move };
    Some(Input::Key(match key.code {
        KeyCode::Char('q' | 'Q') => return Some(Input::Quit),
        KeyCode::Char('c' | '*') => return Some(Input::NextTheme),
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
        KeyCode::Char(letter) if letter.is_alphabetic() && !letter.is_ascii() => {
            return Some(Input::ForeignLetter);
        }
        KeyCode::Char(letter) => {
            Key::Letter(LETTERS.chars().find(|known| known.eq_ignore_ascii_case(&letter))?)
        }
        _ => return None,
    }))
}

/// In raw mode these arrive as keys, not as signals.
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
