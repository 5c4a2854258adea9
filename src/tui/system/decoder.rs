//! Turns the bytes from a Unix terminal into events.
//!
//! crossterm's own reader can't serve here. It reads `ESC ESC [ C`, which is Alt with an arrow, as
//! Esc and two letters, and after a paste that lacks its end marker it never reports a key again.

use std::time::Duration;

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};

use super::LONGEST_PASTE;

const ESC: u8 = 0x1b;
const CTRL_C: u8 = 0x03;
const PASTE_START: &[u8] = b"\x1b[200~";
const PASTE_END: &[u8] = b"\x1b[201~";

#[derive(Default)]
pub(crate) struct Decoder {
    /// Bytes that may be the start of a longer sequence.
    pending: Vec<u8>,
    /// The text so far, while a paste is coming in.
    paste: Option<Vec<u8>>,
}

/// What some bytes are.
enum Sequence {
    Unfinished,
    /// `None` is a whole sequence that means nothing to us.
    Whole(Option<Event>),
    /// The last byte can't belong to the others, which are dropped.
    Broken,
}

impl Decoder {
    /// How long to wait for more bytes, before calling [`Self::give_up`].
    pub(crate) fn patience(&self) -> Option<Duration> {
        match (&self.paste, &self.pending[..]) {
            (None, []) => None,
            (None, [ESC] | [ESC, ESC]) => Some(Duration::from_millis(25)),
            _ => Some(Duration::from_secs(1)),
        }
    }

    /// Ends whatever is unfinished. An ESC that nothing followed was the Esc key.
    pub(crate) fn give_up(&mut self) -> Vec<Event> {
        let pending = std::mem::take(&mut self.pending);
        match self.paste.take() {
            Some(text) => vec![Event::Paste(String::from_utf8_lossy(&text).into())],
            None if pending.iter().all(|&byte| byte == ESC) => {
                vec![Event::Key(KeyCode::Esc.into()); pending.len()]
            }
            None => Vec::new(),
        }
    }

    pub(crate) fn feed(&mut self, byte: u8) -> Vec<Event> {
        if self.paste.is_some() {
            return self.feed_paste(byte);
        }
        // After two, an ESC can only begin an arrow or the like, with Alt.
        if self.pending == [ESC, ESC] && !matches!(byte, b'[' | b'O') {
            self.pending.pop();
            return [self.give_up(), self.feed(ESC), self.feed(byte)].concat();
        }
        self.pending.push(byte);
        if self.pending.ends_with(PASTE_START) {
            (self.pending, self.paste) = (Vec::new(), Some(Vec::new()));
            return Vec::new();
        }
        match sequence(&self.pending) {
            Sequence::Unfinished => Vec::new(),
            Sequence::Whole(event) => {
                self.pending.clear();
                event.into_iter().collect()
            }
            Sequence::Broken => {
                self.pending.clear();
                self.feed(byte)
            }
        }
    }

    fn feed_paste(&mut self, byte: u8) -> Vec<Event> {
        if byte == CTRL_C {
            return [self.give_up(), self.feed(byte)].concat();
        }
        self.pending.push(byte);
        while !PASTE_END.starts_with(&self.pending) {
            let text = self.pending.remove(0);
            let paste = self.paste.as_mut().filter(|paste| paste.len() < LONGEST_PASTE);
            paste.into_iter().for_each(|paste| paste.push(text));
        }
        if self.pending == PASTE_END { self.give_up() } else { Vec::new() }
    }
}

fn key(code: KeyCode, modifiers: KeyModifiers) -> Sequence {
    Sequence::Whole(Some(Event::Key(KeyEvent::new(code, modifiers))))
}

fn sequence(bytes: &[u8]) -> Sequence {
    match *bytes {
        [] | [ESC] | [ESC, b'[' | b'O'] => Sequence::Unfinished,
        [ESC, b'[' | b'O', .., ..0x20] => Sequence::Broken,
        // The mouse, as terminals without the SGR format report it.
        [ESC, b'[', b'M', button, x, y] => {
            Sequence::Whole(mouse([button, x, y].map(|byte| u16::from(byte) - 0x20)))
        }
        // The Linux console's function keys have a second bracket.
        [ESC, b'[', b'M', ..] | [ESC, b'[', b'['] => Sequence::Unfinished,
        [ESC, b'[', b'[', _] => Sequence::Whole(None),
        [ESC, b'[' | b'O', .., 0x20..0x40] if bytes.len() < 64 => Sequence::Unfinished,
        [ESC, b'[' | b'O', ref parameters @ .., last] => control_sequence(parameters, last),
        [ESC, ref rest @ ..] => match sequence(rest) {
            Sequence::Whole(Some(Event::Key(inner))) => {
                key(inner.code, inner.modifiers | KeyModifiers::ALT)
            }
            other => other,
        },
        [b'\r'] => key(KeyCode::Enter, KeyModifiers::NONE),
        [b'\t'] => key(KeyCode::Tab, KeyModifiers::NONE),
        [0x7f] => key(KeyCode::Backspace, KeyModifiers::NONE),
        [control @ ..0x20] => key(KeyCode::Char((control | 0x60).into()), KeyModifiers::CONTROL),
        _ => character(bytes),
    }
}

fn character(bytes: &[u8]) -> Sequence {
    match str::from_utf8(bytes).map(|text| text.chars().next().unwrap_or_default()) {
        Ok(upper) if upper.is_uppercase() => key(KeyCode::Char(upper), KeyModifiers::SHIFT),
        Ok(symbol) => key(KeyCode::Char(symbol), KeyModifiers::NONE),
        Err(error) if error.error_len().is_none() => Sequence::Unfinished,
        Err(_) if bytes.len() > 1 => Sequence::Broken,
        Err(_) => Sequence::Whole(None),
    }
}

/// What follows `ESC [` or `ESC O`: numbers with semicolons between them, and a last byte.
fn control_sequence(parameters: &[u8], last: u8) -> Sequence {
    let text = String::from_utf8_lossy(parameters);
    let numbers = text.trim_start_matches('<').split(';').map(|number| number.parse().unwrap_or(0));
    let numbers: Vec<u16> = numbers.collect();
    let code = match (last, &numbers[..]) {
        (b'M', &[button, x, y]) if text.starts_with('<') => {
            return Sequence::Whole(mouse([button, x, y]));
        }
        // The keypad's Enter.
        (b'M', [0]) => KeyCode::Enter,
        (b'A', _) => KeyCode::Up,
        (b'B', _) => KeyCode::Down,
        (b'C', _) => KeyCode::Right,
        (b'D', _) => KeyCode::Left,
        (b'H', _) | (b'~', [1 | 7, ..]) => KeyCode::Home,
        (b'F', _) | (b'~', [4 | 8, ..]) => KeyCode::End,
        (b'Z', _) => KeyCode::BackTab,
        (b'~', [3, ..]) => KeyCode::Delete,
        (b'~', [5, ..]) => KeyCode::PageUp,
        (b'~', [6, ..]) => KeyCode::PageDown,
        _ => return Sequence::Whole(None),
    };
    // The second number, less one, has a bit for each modifier. Only Shift changes these keys.
    let has_shift = numbers.get(1).is_some_and(|bits| bits.saturating_sub(1) & 1 == 1);
    key(code, if has_shift { KeyModifiers::SHIFT } else { KeyModifiers::NONE })
}

/// A press of the left button, or a turn of the wheel. `x` and `y` count from 1.
fn mouse([button, x, y]: [u16; 3]) -> Option<Event> {
    const MODIFIER_BITS: u16 = 0b1_1100;
    let kind = match button & !MODIFIER_BITS {
        0 => MouseEventKind::Down(MouseButton::Left),
        64 => MouseEventKind::ScrollUp,
        65 => MouseEventKind::ScrollDown,
        _ => return None,
    };
    let (column, row) = (x.checked_sub(1)?, y.checked_sub(1)?);
    Some(Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The events for some bytes and then silence, as text.
    fn decode(bytes: &[u8]) -> String {
        let mut decoder = Decoder::default();
        let events: Vec<_> = bytes.iter().flat_map(|&byte| decoder.feed(byte)).collect();
        let name = |event| match event {
            Event::Key(key) if key.modifiers.is_empty() => format!("{:?}", key.code),
            Event::Key(key) => format!("{}+{:?}", key.modifiers.bits(), key.code),
            Event::Mouse(mouse) => format!("{:?}@{},{}", mouse.kind, mouse.column, mouse.row),
            other => format!("{other:?}"),
        };
        events.into_iter().chain(decoder.give_up()).map(name).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn every_way_to_send_a_key_is_one_event() {
        for (bytes, events) in [
            (&b"\x1b[C\x1bOA\x1b[1;2D\x1b[5~"[..], "Right Up 1+Left PageUp"),
            (b"\x1b[1;3C\x1b[1;9C\x1b[1;5C\x1b\x1b[C", "Right Right Right 4+Right"),
            (b"\x1b", "Esc"),
            (b"\x1b\x1b\x1b", "Esc Esc Esc"),
            (b"\x1b\x1b5", "Esc 4+Char('5')"),
            ("ж\r\x03".as_bytes(), "Char('ж') Enter 2+Char('c')"),
            (b"\x1b[<0;3;4M\x1b[<0;3;4m\x1b[<35;9;9M\x1b[M`!!", "Down(Left)@2,3 ScrollUp@0,0"),
            (b"\x1b[15~\x1bOP\x1b[[A\x1b[I\x1b[?62;c", ""),
        ] {
            assert_eq!(decode(bytes), events);
        }
    }

    #[test]
    fn nothing_unfinished_swallows_ctrl_c() {
        for start in [&b"\x1b["[..], b"\x1b[1;", b"\x1bO", b"\x1b[M ", b"\xd0", b"\xff"] {
            assert_eq!(decode(&[start, b"\x03"].concat()), "2+Char('c')");
        }
        assert_eq!(decode(b"\x1b[200~q\x03"), "Paste(\"q\") 2+Char('c')");
    }

    #[test]
    fn a_paste_ends_at_its_marker_or_in_silence() {
        assert_eq!(decode(b"\x1b[200~a\x1b[2b\x1b[201~q"), "Paste(\"a\\u{1b}[2b\") Char('q')");
        assert_eq!(decode(b"\x1b[200~quit"), "Paste(\"quit\")");
    }
}
