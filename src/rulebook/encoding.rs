//! Bytes into text, however an editor saved them.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The text, without a byte-order mark, and with every line ending in `\n`.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let guess: &Encoding = match bytes {
        // Our formats all begin with an ASCII character, whose other half is zero in UTF-16.
        [1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    };
    // A byte-order mark overrules the guess.
    guess.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n").replace('\u{feff}', "")
}
