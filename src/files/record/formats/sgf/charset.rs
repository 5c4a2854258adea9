//! Decodes an SGF file by the character sets that its games name in their `CA` properties.

use encoding_rs::{Encoding, UTF_8};

use crate::rulebook::encoding::{self, normalize_lines};

/// Decodes a file. Files are often joined, so a character set holds only until a later game names
/// another.
///
/// This is a plain search, and not a parse: until the file is decoded, half of a two-byte character
/// may look like a square bracket. It never looks like a round bracket or a semicolon.
pub(crate) fn decode(content: &[u8]) -> String {
    let (mut text, mut part_start, mut game_start) = (String::new(), 0, 0);
    let mut charset = None;
    for at in 0..content.len() {
        let rest = &content[at..];
        if rest.strip_prefix(b"(").is_some_and(|rest| rest.trim_ascii_start().starts_with(b";")) {
            game_start = at;
        }
        let Some(named) = named_at_start(rest) else { continue };
        if charset.is_some_and(|earlier| earlier != named) {
            text += &decode_part(&content[part_start..game_start], charset);
            part_start = game_start;
        }
        charset = Some(named);
    }
    let last_part = decode_part(&content[part_start..], charset);
    // The text may be large, so it isn't copied if it has only one part.
    if text.is_empty() { last_part } else { text + &last_part }
}

/// The character set of the `CA` property with which `bytes` begin, if it is a known one.
fn named_at_start(bytes: &[u8]) -> Option<&'static Encoding> {
    const LONGEST_NAME: usize = 40;
    let value = bytes.strip_prefix(b"CA[")?;
    let length = value.iter().take(LONGEST_NAME).position(|&byte| byte == b']')?;
    // encoding_rs knows the web's names, which lack Windows' numbers for East Asian code pages.
    match &value[..length].to_ascii_lowercase()[..] {
        b"cp932" => Some(encoding_rs::SHIFT_JIS),
        b"cp936" => Some(encoding_rs::GBK),
        b"cp949" => Some(encoding_rs::EUC_KR),
        b"cp950" => Some(encoding_rs::BIG5),
        name => Encoding::for_label(name),
    }
}

/// Decodes games that name `charset`.
///
/// An editor that converts a file leaves `CA` as it was, and some programs always claim UTF-8. So
/// `CA` counts only if it names an older character set, and the games are not valid UTF-8.
fn decode_part(bytes: &[u8], charset: Option<&'static Encoding>) -> String {
    match charset.filter(|&charset| charset != UTF_8 && charset.is_ascii_compatible()) {
        Some(charset) if str::from_utf8(bytes).is_err() => {
            normalize_lines(charset.decode(bytes).0.into_owned())
        }
        _ => encoding::decode(bytes),
    }
}
