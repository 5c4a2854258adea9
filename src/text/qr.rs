//! A QR code, as rows of text.

use qrcode::{Color, EcLevel, QrCode};

/// The width of the light border, in modules (the squares of a QR code). The standard asks for
/// four, but a border of two scans well from a screen, and a terminal of 24 rows has no room for
/// more.
const MARGIN: usize = 2;

/// The QR code for `text`, or `None` if the text is too long for one. Each character shows two
/// modules, one above the other. The light modules are the ones drawn, as suits a dark terminal.
pub(crate) fn rows(text: &str) -> Option<Vec<String>> {
    let code = QrCode::with_error_correction_level(text, EcLevel::L).ok()?;
    let inside_margin = MARGIN..MARGIN + code.width();
    let full_width = code.width() + 2 * MARGIN;
    let is_light = |x, y| {
        !inside_margin.contains(&x)
            || !inside_margin.contains(&y)
            || code[(x - MARGIN, y - MARGIN)] == Color::Light
    };
    let symbol = |x, y| match (is_light(x, y), is_light(x, y + 1)) {
        (true, true) => '█',
        (true, false) => '▀',
        (false, true) => '▄',
        (false, false) => ' ',
    };
    Some(
        (0..full_width)
            .step_by(2)
            .map(|y| (0..full_width).map(|x| symbol(x, y)).collect())
            .collect(),
    )
}
