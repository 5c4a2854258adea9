//! Bytes into text, however an editor saved them.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The text, with every line ending in `\n`. A byte-order mark that opens a line is dropped, and
/// so is DOS's end-of-file mark.
pub(crate) fn decode(bytes: &[u8]) -> String {
    // A line at a time, since a file of many games may be joined from several sources.
    let line = |line| {
        str::from_utf8(line)
            .map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(line).0, Into::into)
    };
    let without_mark = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let mut text: String = match utf16(bytes) {
        Some(encoding) => encoding.decode_without_bom_handling(bytes).0.into_owned(),
        None => without_mark.split_inclusive(|&byte| byte == b'\n').map(line).collect(),
    };
    // In place where it can be, since the text may be large.
    text.truncate(text.trim_end_matches('\u{1a}').len());
    let mut previous = '\n';
    text.retain(|next| {
        let pair = (std::mem::replace(&mut previous, next), next);
        !matches!(pair, ('\r', '\n') | ('\r' | '\n', '\u{feff}'))
    });
    if text.contains('\r') { text.replace('\r', "\n") } else { text }
}

pub(crate) fn is_utf16(bytes: &[u8]) -> bool {
    utf16(bytes).is_some()
}

fn utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    match bytes {
        // Our formats all begin with an ASCII character, whose other half is zero in UTF-16.
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => Some(UTF_16BE),
        _ => None,
    }
}

/// Blanks the lines that people put round JSON: `//` comments, and the fences of pasted text.
/// Every other line keeps its number.
pub(crate) fn without_noise(text: String) -> String {
    let mut bytes = text.into_bytes();
    for line in bytes.split_mut(|&byte| byte == b'\n') {
        if matches!(line.trim_ascii_start(), [b'/', b'/', ..] | [b'`', b'`', b'`', ..]) {
            line.fill(b' ');
        }
    }
    // Only whole lines have changed, so this is still UTF-8.
    String::from_utf8(bytes).unwrap_or_default()
}
