//! Every key, and what it means. No other file looks at a key.

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind,
};
use ratatui::layout::Position;
use tui_input::InputRequest;

use crate::table::Request;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arrow {
    Left,
    Right,
    Up,
    Down,
}

/// What the player means. Each screen acts on those that concern it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    Go(Arrow),
    /// Several steps at once.
    Jump(Arrow),
    Confirm,
    Click(Position),
    Digit(u8),
    Ask(Request),
    /// Open the prompt for a typed move.
    Prompt,
    Edit(InputRequest),
    /// Show the coach's notes, or hide them.
    Coach,
    Delete,
    Back,
    Help,
    NextTheme,
    Repaint,
    Suspend,
    Quit,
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
pub(super) fn inputs(event: Event, is_typing: bool) -> Vec<Input> {
    let input = match event {
        // Windows sends a release after each press.
        Event::Key(key) if key.kind == KeyEventKind::Release => None,
        // Esc with a key close behind it arrives as Alt and that key.
        Event::Key(key) if key.modifiers - KeyModifiers::SHIFT == KeyModifiers::ALT => {
            return [Input::Back].into_iter().chain(command(key)).collect();
        }
        Event::Key(key) if key.modifiers == KeyModifiers::CONTROL => control(key.code),
        Event::Key(key) if is_typing => edit(key.code).map(Input::Edit).or_else(|| command(key)),
        Event::Key(key) => command(key),
        Event::Paste(text) if is_typing => {
            return text
                .chars()
                .filter_map(|symbol| edit(KeyCode::Char(symbol)))
                .map(Input::Edit)
                .collect();
        }
        Event::Mouse(mouse) => match mouse.kind {
            MouseEventKind::Down(MouseButton::Left) => {
                Some(Input::Click(Position::new(mouse.column, mouse.row)))
            }
            MouseEventKind::ScrollUp => Some(Input::Go(Arrow::Up)),
            MouseEventKind::ScrollDown => Some(Input::Go(Arrow::Down)),
            _ => None,
        },
        _ => None,
    };
    input.into_iter().collect()
}

fn command(key: KeyEvent) -> Option<Input> {
    let step = if key.modifiers.contains(KeyModifiers::SHIFT) { Input::Jump } else { Input::Go };
    Some(match key.code {
        KeyCode::Left | KeyCode::Char('h' | 'H') => step(Arrow::Left),
        KeyCode::Down | KeyCode::Char('j' | 'J') | KeyCode::Tab => step(Arrow::Down),
        KeyCode::Up | KeyCode::Char('k' | 'K') => step(Arrow::Up),
        KeyCode::Right | KeyCode::Char('l' | 'L') => step(Arrow::Right),
        KeyCode::BackTab => Input::Go(Arrow::Up),
        KeyCode::Delete => Input::Delete,
        KeyCode::PageUp | KeyCode::Home => Input::Jump(Arrow::Up),
        KeyCode::PageDown | KeyCode::End => Input::Jump(Arrow::Down),
        KeyCode::Enter | KeyCode::Char(' ') => Input::Confirm,
        KeyCode::Esc => Input::Back,
        KeyCode::Char(digit @ '0'..='9') => Input::Digit(digit as u8 - b'0'),
        KeyCode::Char(letter) => match letter.to_ascii_lowercase() {
            ':' => Input::Prompt,
            '?' => Input::Help,
            'c' => Input::NextTheme,
            'd' => Input::Delete,
            'm' => Input::Ask(Request::MoveNow),
            'n' => Input::Ask(Request::NextGame),
            'p' => Input::Ask(Request::Pause),
            'q' => Input::Quit,
            'r' => Input::Ask(Request::Redo),
            't' => Input::Ask(Request::Hint),
            'u' => Input::Ask(Request::Undo),
            'v' => Input::Coach,
            'y' => Input::Ask(Request::Accept),
            'x' => Input::Ask(Request::Resign),
            _ => return None,
        },
        _ => return None,
    })
}

/// In raw mode these arrive as keys, not as signals.
fn control(code: KeyCode) -> Option<Input> {
    Some(match code {
        KeyCode::Char('c') => Input::Quit,
        KeyCode::Char('z') => Input::Suspend,
        KeyCode::Char('l') => Input::Repaint,
        KeyCode::Char('j') => Input::Confirm,
        KeyCode::Char('h') => Input::Edit(InputRequest::DeletePrevChar),
        KeyCode::Char('w') => Input::Edit(InputRequest::DeletePrevWord),
        KeyCode::Char('u') => Input::Edit(InputRequest::DeleteLine),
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
