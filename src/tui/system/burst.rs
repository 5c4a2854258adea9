//! Recognises pasted text on Windows, whose console delivers it as ordinary key presses.
//!
//! Taken as keys, the first line break would be Enter, and the other lines would be commands for
//! the next screen. So several lines that arrive at once become one paste event.

use crossterm::event::{Event, KeyCode};

use crate::tui::keymap::LONGEST_PASTE;

/// Events that came with no pause between them.
#[derive(Default)]
pub(super) struct Burst(Vec<Event>);

impl Burst {
    pub(super) fn add(&mut self, event: Event) {
        if !event.is_key_release() && self.0.len() < LONGEST_PASTE {
            self.0.push(event);
        }
    }

    /// The events as they came, or with their keys joined into a paste if those span several lines.
    pub(super) fn into_events(self) -> Vec<Event> {
        let typed_character = |event: &Event| match event.as_key_event()?.code {
            KeyCode::Enter => Some('\n'),
            KeyCode::Tab => Some('\t'),
            code => code.as_char(),
        };
        let text = String::from_iter(self.0.iter().filter_map(typed_character));
        if !text.trim().contains('\n') {
            return self.0;
        }
        // Other events, such as a move of the mouse, can arrive during a paste, and are kept.
        let others = self.0.into_iter().filter(|event| typed_character(event).is_none());
        others.chain([Event::Paste(text)]).collect()
    }
}

#[cfg(test)]
mod tests {
    use crossterm::event::{KeyEvent, KeyEventKind, KeyModifiers};

    use super::*;

    fn typed_at_once(text: &str) -> Vec<Event> {
        let mut burst = Burst::default();
        for symbol in text.chars() {
            let code = if symbol == '\n' { KeyCode::Enter } else { KeyCode::Char(symbol) };
            for kind in [KeyEventKind::Press, KeyEventKind::Release] {
                burst.add(Event::Key(KeyEvent::new_with_kind(code, KeyModifiers::NONE, kind)));
            }
        }
        burst.into_events()
    }

    #[test]
    fn several_lines_are_a_paste_and_one_line_stays_keys() {
        assert_eq!(typed_at_once("1. e4\ne5\n"), [Event::Paste("1. e4\ne5\n".into())]);
        assert_eq!(typed_at_once("b2\n").len(), 3);
        assert_eq!(typed_at_once("\n\n"), vec![Event::Key(KeyCode::Enter.into()); 2]);
    }

    #[test]
    fn another_event_among_the_keys_leaves_them_a_paste() {
        let [a, enter] = [KeyCode::Char('a'), KeyCode::Enter].map(|key| Event::Key(key.into()));
        let burst = Burst(vec![a.clone(), Event::FocusGained, enter, a]);
        assert_eq!(burst.into_events(), [Event::FocusGained, Event::Paste("a\na".into())]);
    }
}
