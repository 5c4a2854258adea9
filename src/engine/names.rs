//! Limits on the names of games and players. Names come from files and from the network, so they
//! must be made safe before they are printed.

use alloc::string::String;

/// The most characters in a name.
pub(crate) const LONGEST_NAME: usize = 200;

/// `text` made safe to print on one line. Tabs and line breaks become spaces. Control characters,
/// which could steer a terminal, become `?`.
pub(crate) fn printable(text: &str) -> String {
    text.chars().map(printable_symbol).collect()
}

/// What [`printable`] makes of one character.
pub(crate) fn printable_symbol(symbol: char) -> char {
    match symbol {
        '\t' | '\n' | '\r' | '\u{2028}' | '\u{2029}' => ' ',
        // Unicode's bidirectional controls can reverse the text that follows them.
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '?',
        _ if symbol.is_control() => '?',
        _ => symbol,
    }
}
