//! Lines from a pipe, a file or a keyboard, whatever bytes they hold.

use std::io::{self, BufRead};

/// Twenty times the move list of a full 99×99 board.
const LONGEST_LINE: usize = 1 << 20;
/// Stands in for a longer line. No reader takes it for a move, and each quotes it.
const TOO_LONG: &str = "(a-line-over-1-MiB)";

/// Each line, as soon as its CR, LF or CRLF begins, without its margins or byte-order mark. Bytes
/// that aren't UTF-8 become U+FFFD, so they spoil only their own line.
pub(crate) fn lines(input: impl BufRead) -> impl Iterator<Item = io::Result<String>> {
    let (mut bytes, mut previous) = (input.bytes(), 0);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        loop {
            let with_previous = |byte| (std::mem::replace(&mut previous, byte), byte);
            match bytes.next().map(|byte| byte.map(with_previous)) {
                Some(Ok((b'\r', b'\n'))) => {}
                Some(Ok((_, b'\r' | b'\n'))) => break,
                Some(Ok((_, byte))) => line.extend((line.len() <= LONGEST_LINE).then_some(byte)),
                Some(Err(error)) => return Some(Err(error)),
                None if line.is_empty() => return None,
                None => break,
            }
        }
        let is_too_long = line.len() > LONGEST_LINE;
        let text = if is_too_long { TOO_LONG.into() } else { String::from_utf8_lossy(&line) };
        Some(Ok(text.trim_start_matches('\u{feff}').trim().to_string()))
    })
}
