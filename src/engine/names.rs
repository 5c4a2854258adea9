//! The names of games and players, which come from anywhere and must stay mere text.

use alloc::string::String;

/// In characters. Whatever reads a name refuses a longer one.
pub(crate) const LONGEST_NAME: usize = 200;

/// `text` without the characters that would steer a terminal, break a line or reverse it.
pub(crate) fn printable(text: &str) -> String {
    let safe = |symbol: char| match symbol {
        '\t' | '\n' | '\r' | '\u{2028}' | '\u{2029}' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '?',
        _ if symbol.is_control() => '?',
        _ => symbol,
    };
    text.chars().map(safe).collect()
}
