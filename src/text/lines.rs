//! Reading lines from a pipe, a file or a keyboard, without trusting their length or their bytes.

use std::io::{self, BufRead};

/// The most bytes in a line. This is twenty times the move list of a full 99×99 board.
const LONGEST_LINE: usize = 1 << 20;
/// The text that replaces a line that is too long. No parser takes it for a move, so it ends up
/// quoted in the error message.
const TOO_LONG: &str = "(a-line-over-1-MiB)";

/// The lines of `input`, trimmed and without a byte-order mark. A line may end in CR, LF or CRLF,
/// and is returned at the first of those bytes, so an interactive sender is never kept waiting.
/// Bytes that aren't UTF-8 become U+FFFD, and spoil only their own line.
pub(crate) fn lines(input: impl BufRead) -> impl Iterator<Item = io::Result<String>> {
    let (mut bytes, mut previous) = (input.bytes(), 0);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        loop {
            let byte = match bytes.next() {
                Some(Ok(byte)) => byte,
                Some(Err(error)) => return Some(Err(error)),
                None if line.is_empty() => return None,
                None => break,
            };
            match (std::mem::replace(&mut previous, byte), byte) {
                // The CR of this CRLF has ended a line already.
                (b'\r', b'\n') => {}
                (_, b'\r' | b'\n') => break,
                // One byte over the limit shows that the line is too long. The rest is dropped.
                _ if line.len() > LONGEST_LINE => {}
                _ => line.push(byte),
            }
        }
        let is_too_long = line.len() > LONGEST_LINE;
        let text = if is_too_long { TOO_LONG.into() } else { String::from_utf8_lossy(&line) };
        Some(Ok(text.trim_start_matches('\u{feff}').trim().to_string()))
    })
}
