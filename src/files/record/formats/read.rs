//! Turns the bytes of a file, in any of the formats, into records. Every command reads through
//! here.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use anyhow::{Context, Result, ensure};
use encoding_rs::{Encoding, UTF_8};

use super::detect::{DETECTION_BYTES, is_blank_or_comment};
use super::{Format, lists, sgf};
use crate::files::record::{Record, RuleFlags};
use crate::rulebook::encoding::decode;

/// The most bytes in a file of games. That is room for some twenty thousand games of chess.
const LARGEST_FILE: u64 = 16 << 20;

/// The games of a file. A game that can't be read doesn't stop those after it.
pub(crate) type Records = Box<dyn Iterator<Item = Result<Record>>>;

/// Whether the caller needs a game's variations, or only its main line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    Tree,
    MainLine,
}

/// Reads the games in a file or a pipe. Move lists are read one line at a time, so the limit on a
/// file's size doesn't apply to them.
pub(crate) fn read_any(input: impl Read + 'static, flags: &RuleFlags) -> Result<Records> {
    read_stream(input, flags, Extent::Tree)
}

/// Does what [`read_any`] does, but saves time by skipping notes, and the variations of PGN games. The main
/// lines and the remarks on those are unchanged.
pub(crate) fn read_main_lines(input: impl Read + 'static, flags: &RuleFlags) -> Result<Records> {
    read_stream(input, flags, Extent::MainLine)
}

fn read_stream(input: impl Read + 'static, flags: &RuleFlags, extent: Extent) -> Result<Records> {
    let mut input = BufReader::with_capacity(DETECTION_BYTES, input);
    let start = read_start(&mut input)?;
    let format = Format::of(&decode(&start));
    // UTF-16 can't be cut into lines before it is decoded, so such a move list is read whole.
    let is_utf16 = Encoding::for_bom(&start).is_some_and(|(encoding, _)| encoding != UTF_8);
    let input = Cursor::new(start).chain(input);
    if format.is_none() && !is_utf16 {
        return Ok(Box::new(lists::read(input, flags.rules()?)));
    }
    let content = read_all(input)?;
    let text = match format {
        Some(Format::Sgf) => sgf::decode(&content),
        _ => decode(&content),
    };
    // The file may be large, so its bytes are freed before its text is parsed.
    drop(content);
    match format {
        Some(format) => format.read(text, flags, extent),
        None => Ok(Box::new(lists::read(Cursor::new(text), flags.rules()?))),
    }
}

/// Does what [`read_with_format`] does, for the tests that read an export back.
#[cfg(any(test, fuzzing))]
pub(crate) fn read(content: &[u8]) -> Result<Records> {
    read_with_format(content).map(|(_, records)| records)
}

/// Reads a file that states its own rules, as those in the archive do. Bare move lists state no
/// rules, and are refused. Returns the file's format and its games.
pub(crate) fn read_with_format(content: &[u8]) -> Result<(Format, Records)> {
    ensure!(!content.is_empty(), "the file is empty");
    let mut text = decode(content);
    let format = Format::of(&text).context("this is not a saved game")?;
    if format == Format::Sgf {
        text = sgf::decode(content);
    }
    Ok((format, format.read(text, &RuleFlags::default(), Extent::Tree)?))
}

/// Reads enough of `input` to tell its format: whatever has arrived, once that includes a whole
/// line which is neither blank nor a comment. Waiting for more would stall a program that sends one
/// move list at a time.
fn read_start(input: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    loop {
        let arrived = input.fill_buf()?;
        let length = arrived.len();
        start.extend(arrived);
        input.consume(length);
        let is_whole_content_line =
            |line: &str| line.ends_with('\n') && !is_blank_or_comment(line.trim());
        if length == 0
            || start.len() >= DETECTION_BYTES
            || decode(&start).split_inclusive('\n').any(is_whole_content_line)
        {
            return Ok(start);
        }
    }
}

/// Reads all of `input`. It is an error if that is more than a file of games may hold.
pub(crate) fn read_all(input: impl Read) -> Result<Vec<u8>> {
    let mut content = Vec::new();
    input.take(LARGEST_FILE + 1).read_to_end(&mut content)?;
    ensure!(content.len() as u64 <= LARGEST_FILE, "the file is over 16 MiB; split it");
    Ok(content)
}
