//! Turns the bytes of a file into text, however an editor saved it.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// Decodes a file, and makes every line end in `\n`. A byte-order mark decides the encoding.
/// Without one, chardetng guesses it from the content.
pub(crate) fn decode(bytes: &[u8]) -> String {
    // chardetng takes a country's domain as a hint. Given a western country, it prefers
    // Windows-1252 when a short file could be in several encodings. For example, the bytes of
    // `4×4×4` are also valid Chinese.
    const WESTERN_DOMAIN: &[u8] = b"fr";
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let is_whole_input = true;
    detector.feed(bytes, is_whole_input);
    let (text, _, _) = detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Allow).decode(bytes);
    normalize_lines(text.into_owned())
}

/// Turns `\r\n` and `\r` into `\n`. It also drops DOS's end-of-file character, and the byte-order
/// marks that are left at the start of a line when files are joined.
pub(crate) fn normalize_lines(mut text: String) -> String {
    const END_OF_FILE: char = '\u{1a}';
    const BYTE_ORDER_MARK: char = '\u{feff}';
    // The text may be large, so it is changed in place where that is possible.
    text.truncate(text.trim_end_matches(END_OF_FILE).len());
    let mut previous = '\n';
    text.retain(|current| {
        let is_dropped =
            matches!((previous, current), ('\r', '\n') | ('\r' | '\n', BYTE_ORDER_MARK));
        previous = current;
        !is_dropped
    });
    if text.contains('\r') { text.replace('\r', "\n") } else { text }
}

/// Blanks the lines that people put round JSON: `//` comments, and Markdown's code fences. The
/// lines stay, so that an error still gives the right line number.
pub(crate) fn without_comments_and_fences(text: String) -> String {
    let mut bytes = text.into_bytes();
    for line in bytes.split_mut(|&byte| byte == b'\n') {
        let start = line.trim_ascii_start();
        if start.starts_with(b"//") || start.starts_with(b"```") {
            line.fill(b' ');
        }
    }
    // Only whole lines have changed, so this is still UTF-8.
    String::from_utf8(bytes).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use encoding_rs::{SHIFT_JIS, WINDOWS_1252};

    use super::*;

    #[test]
    fn short_files_in_windows_1252_are_read() {
        for text in [
            "name: Carré\nsize: 4\nwin: {line: 3}\n",
            "name: Misère\nsize: 3\nwin: {line: 3}\n",
            "name: Größe\nsize: 4\nwin: {line: 3}\n",
            "size: 6×6\nwin: {line: 4}\n",
            "size: “6”\nwin: {line: 4}\n",
            "size: 4×4×4\nwin: {line: 4}\n",
            "name: Æ\nsize: 4\nwin: {line: 3}\n",
            r#"{"seats": [{"name": "Zoë", "kind": "human"}, {"name": "Bo", "kind": "human"}]}"#,
            r#"{"seats": [{"name": "Søren", "kind": "human"}, {"name": "José", "kind": "human"}]}"#,
        ] {
            assert_eq!(decode(&WINDOWS_1252.encode(text).0), text);
        }
    }

    #[test]
    fn utf_8_is_read_with_or_without_a_byte_order_mark_and_utf_16_with_one() {
        let text = "name: Carré 五目\n";
        let marked = format!("\u{feff}{text}");
        assert_eq!(decode(text.as_bytes()), text);
        assert_eq!(decode(marked.as_bytes()), text);
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_eq!(decode(&Vec::from_iter(marked.encode_utf16().flat_map(to_bytes))), text);
        }
    }

    #[test]
    fn shift_jis_is_read() {
        // The name alone is too little to go by: chardetng takes its four characters for Cyrillic.
        let text =
            "name: 五目並べ\ndescription: 石を五つ並べると勝ちです。\nsize: 15\nwin: {line: 5}\n";
        assert_eq!(decode(&SHIFT_JIS.encode(text).0), text);
    }

    #[test]
    fn line_endings_become_line_feeds_and_stray_marker_characters_are_dropped() {
        // U+FEFF is a byte-order mark, and U+001A is DOS's end-of-file character.
        assert_eq!(decode("a\r\nb\rc\n\u{feff}d\n\u{1a}".as_bytes()), "a\nb\nc\nd\n");
    }
}
