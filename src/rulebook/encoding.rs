//! Bytes into text, however an editor saved them.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The text, without byte-order marks or DOS's end-of-file mark, and with every line ending in `\n`.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let utf16 =
        |encoding: &'static Encoding| encoding.decode_without_bom_handling(bytes).0.into_owned();
    // A line at a time, since a file of many games may be joined from several sources.
    let line = |line| {
        str::from_utf8(line)
            .map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(line).0, Into::into)
    };
    let without_mark = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let text = match bytes {
        // Our formats all begin with an ASCII character, whose other half is zero in UTF-16.
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => utf16(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => utf16(UTF_16BE),
        _ => without_mark.split_inclusive(|&byte| byte == b'\n').map(line).collect(),
    };
    text.trim_end_matches('\u{1a}')
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace('\u{feff}', "")
}
