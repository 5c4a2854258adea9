//! Stand-ins for terminals that can't show Unicode.

use std::env;

/// Whether the locale's environment variables say that the terminal shows UTF-8. Windows has no
/// such variables, and always shows it.
pub(crate) fn locale_is_utf8() -> bool {
    let non_empty_variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
    let locale =
        ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(non_empty_variable).unwrap_or_default();
    cfg!(windows) || locale.to_ascii_lowercase().replace('-', "").contains("utf8")
}

/// The ASCII character nearest to `symbol`.
pub(crate) fn stand_in(symbol: char) -> char {
    match symbol {
        _ if symbol.is_ascii() => symbol,
        '─' | '–' | '·' => '-',
        '━' => '=',
        '│' => '|',
        '┃' | '█' => '#',
        // The other box-drawing characters, which are mostly corners and crossings.
        '\u{2500}'..='\u{257f}' => '+',
        '▀' | '▲' | '↑' => '^',
        '▄' => '_',
        '▼' | '↓' => 'v',
        '‹' | '←' => '<',
        '›' | '→' => '>',
        '…' | '░' | '▒' => '.',
        '•' | '●' | '★' => '*',
        '○' | '☆' => '-',
        '×' => 'x',
        '±' => '~',
        _ => '?',
    }
}

pub(crate) fn to_ascii(text: &str) -> String {
    text.chars().map(stand_in).collect()
}
