//! Lines from a pipe, a file or a keyboard, whatever bytes they hold.

use std::io::{self, BufRead, Read};

/// Twenty times the move list of a full 99×99 board.
const LONGEST_LINE: u64 = 1 << 20;

/// Stands in for a longer line. No reader takes it for a move, and each quotes it.
const TOO_LONG: &str = "(a-line-over-1-MiB)";

/// Each line without its margins or byte-order mark. Bytes that aren't UTF-8 become U+FFFD, so
/// they spoil only their own line.
pub(crate) fn lines(mut input: impl BufRead) -> impl Iterator<Item = io::Result<String>> {
    std::iter::from_fn(move || {
        let mut bytes = Vec::new();
        match input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes) {
            Ok(0) => None,
            Ok(read) if read as u64 == LONGEST_LINE => {
                let skipped = if bytes.ends_with(b"\n") { Ok(0) } else { input.skip_until(b'\n') };
                Some(skipped.map(|_| TOO_LONG.to_string()))
            }
            Ok(_) => {
                let text = String::from_utf8_lossy(&bytes);
                Some(Ok(text.trim_start_matches('\u{feff}').trim().to_string()))
            }
            Err(error) => Some(Err(error)),
        }
    })
}
