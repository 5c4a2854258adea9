//! Decides whether a letter is a command or the start of a typed move, before either takes effect.
//!
//! On a wide board, `n` is both the key for the next game and the column of the move `n5`. Such a
//! letter is held back until the next key shows which was meant, or until [`WAIT_FOR_NEXT_KEY`] has
//! passed. Vim settles its ambiguous mappings in the same way (`timeoutlen`).

use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use tui_input::InputRequest;

use super::{Input, Key, translate};

/// How long an ambiguous letter is held before it counts as a command.
const WAIT_FOR_NEXT_KEY: Duration = Duration::from_millis(700);

/// How the screen in view uses a typed character.
///
/// A letter with two possible meanings begins a move if the next key is a digit, or one of its
/// `next_letters`, such as the `f` of the chess move `nf3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Command,
    /// It goes into the open text field, or opens the prompt for a move.
    Text,
    /// It is a command, and could also begin a move. It is held back until the next key decides.
    CommandOrMove {
        next_letters: &'static str,
    },
    /// One of `h`, `j`, `k` and `l`. It moves the cursor at once, and may still begin a move. The
    /// two meanings don't conflict, because a typed move doesn't depend on where the cursor is.
    CursorOrMove {
        next_letters: &'static str,
    },
}

/// A letter that has just been pressed, and that the next key may show to be the start of a move.
pub(in crate::tui) struct FirstLetter {
    letter: char,
    next_letters: &'static str,
    /// When the wait for the next key ends.
    deadline: Instant,
    /// The letter's meaning as a command, which is being held back. A cursor key has none.
    held_command: Option<Input>,
}

impl FirstLetter {
    /// Returns `None` unless `event` is a letter with two possible meanings.
    pub(in crate::tui) fn new(
        event: &Event,
        role_of: impl Fn(char) -> Role,
        now: Instant,
    ) -> Option<Self> {
        let letter = typed_character(event)?;
        let (next_letters, held_command) = match role_of(letter) {
            Role::Command | Role::Text => return None,
            Role::CursorOrMove { next_letters } => (next_letters, None),
            Role::CommandOrMove { next_letters } => {
                let nothing_is_text = |_| false;
                (next_letters, translate(event.clone(), nothing_is_text).pop())
            }
        };
        Some(Self { letter, next_letters, deadline: now + WAIT_FOR_NEXT_KEY, held_command })
    }

    /// Whether the letter must have no effect yet.
    pub(in crate::tui) fn is_held_back(&self) -> bool {
        self.held_command.is_some()
    }

    /// When the held command is due, if one is held.
    pub(in crate::tui) fn deadline(&self) -> Option<Instant> {
        self.held_command.map(|_| self.deadline)
    }

    /// What the letter turns out to mean, now that `next` has come. The result is to be handled
    /// before `next` is.
    pub(in crate::tui) fn followed_by(self, next: &Event, now: Instant) -> Option<Input> {
        // A digit continues the move however late it comes, because a row's number means nothing
        // by itself. A letter must come before the deadline, because it has a meaning of its own.
        let continues_a_move = typed_character(next).is_some_and(|symbol| {
            symbol.is_ascii_digit() || (self.next_letters.contains(symbol) && now < self.deadline)
        });
        if continues_a_move {
            Some(Input::Key(Key::Edit(InputRequest::InsertChar(self.letter))))
        } else {
            self.held_command
        }
    }

    /// What the letter means when no key has followed it in time.
    pub(in crate::tui) fn into_command(self) -> Option<Input> {
        self.held_command
    }
}

/// The character of a key that was pressed with no modifier, or with Shift alone.
fn typed_character(event: &Event) -> Option<char> {
    match event.as_key_press_event()? {
        KeyEvent { code: KeyCode::Char(symbol), modifiers, .. } => {
            KeyModifiers::SHIFT.contains(modifiers).then_some(symbol)
        }
        _ => None,
    }
}
