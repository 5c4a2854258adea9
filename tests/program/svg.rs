//! Draws a terminal's screen of 80×24 cells as SVG, either still or animated.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::time::Duration;

// The size of one cell of the terminal, in pixels.
const CELL_WIDTH: u16 = 10;
const CELL_HEIGHT: u16 = 20;

/// Left, top, width and height.
type Rectangle = (u16, u16, u16, u16);

/// An animation that shows each screen for its duration, in an endless loop. A single screen makes
/// a still picture.
pub fn svg(frames: &[(vt100::Screen, Duration)]) -> String {
    let page_colour = colour(frames[0].0.cell(0, 0).unwrap().bgcolor());
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 800 480' width='800' \
         font-family='DejaVu Sans Mono,Menlo,Consolas,monospace' font-size='16' text-anchor='middle' \
         shape-rendering='crispEdges'>\n<rect width='800' height='480' fill='{page_colour}'/>\n"
    );
    // Most rows are the same from one frame to the next. So each distinct row is drawn once, and is
    // shown only during the frames that have it. This maps a row's number and SVG to those frames.
    let mut rows: BTreeMap<(u16, String), Vec<bool>> = BTreeMap::new();
    for (index, (screen, _)) in frames.iter().enumerate() {
        for row in 0..24 {
            rows.entry((row, draw_row(screen, row, &page_colour)))
                .or_insert(vec![false; frames.len()])[index] = true;
        }
    }
    let total_time: Duration = frames.iter().map(|(_, time)| *time).sum();
    for ((_, row), is_shown) in rows.iter().filter(|((_, row), _)| !row.is_empty()) {
        let (mut values, mut times, mut at) = (Vec::new(), Vec::new(), Duration::ZERO);
        for (&is_shown, (_, time)) in is_shown.iter().zip(frames) {
            let value = if is_shown { "inline" } else { "none" };
            if values.last() != Some(&value) {
                values.push(value);
                times.push(format!("{:.4}", at.div_duration_f32(total_time)));
            }
            at += *time;
        }
        if values.len() == 1 {
            writeln!(svg, "{row}").unwrap();
            continue;
        }
        let (first, values, times, seconds) =
            (values[0], values.join(";"), times.join(";"), total_time.as_secs_f32());
        writeln!(
            svg,
            "<g display='{first}'><animate attributeName='display' calcMode='discrete' values='{values}' \
             keyTimes='{times}' dur='{seconds:.1}s' repeatCount='indefinite'/>{row}</g>"
        )
        .unwrap();
    }
    svg + "</svg>\n"
}

/// The SVG elements for one row of the screen.
fn draw_row(screen: &vt100::Screen, row: u16, page_colour: &str) -> String {
    // Rectangles are grouped by layer (0 for backgrounds, 1 for symbols) and colour. Characters are
    // grouped by colour and by whether they are bold.
    let mut shapes: BTreeMap<(u8, String), Vec<Rectangle>> = BTreeMap::new();
    let mut texts: BTreeMap<(String, bool), String> = BTreeMap::new();
    for column in 0..80 {
        let (cell, x, y) =
            (screen.cell(row, column).unwrap(), column * CELL_WIDTH, row * CELL_HEIGHT);
        let (mut text_colour, mut background_colour) =
            (colour(cell.fgcolor()), colour(cell.bgcolor()));
        if cell.inverse() {
            (text_colour, background_colour) = (background_colour, text_colour);
        }
        let parts = rectangles(cell.contents());
        let background = (background_colour != page_colour)
            .then_some(((0, background_colour), (0, 0, CELL_WIDTH, CELL_HEIGHT)));
        for (key, (left, top, width, height)) in
            background.into_iter().chain(parts.iter().map(|&part| ((1, text_colour.clone()), part)))
        {
            let (all, (left, top)) = (shapes.entry(key).or_default(), (x + left, y + top));
            // A rectangle that continues another to the right is merged into it.
            match all
                .iter_mut()
                .find(|other| (other.0 + other.2, other.1, other.3) == (left, top, height))
            {
                Some(neighbour) => neighbour.2 += width,
                None => all.push((left, top, width, height)),
            }
        }
        if parts.is_empty() && !cell.contents().trim().is_empty() {
            // Some viewers ignore a list of positions in `x`, so each character gets a `tspan`.
            let symbol = cell.contents().replace('&', "&amp;").replace('<', "&lt;");
            let text = texts.entry((text_colour, cell.bold())).or_default();
            *text += &format!("<tspan x='{}'>{symbol}</tspan>", x + CELL_WIDTH / 2);
        }
    }
    let path = |((_, fill), all): ((u8, String), Vec<Rectangle>)| {
        let outline =
            |(x, y, width, height): Rectangle| format!("M{x} {y}h{width}v{height}h-{width}z");
        format!("<path d='{}' fill='{fill}'/>", all.into_iter().map(outline).collect::<String>())
    };
    let text = |((fill, is_bold), text): ((String, bool), String)| {
        let weight = if is_bold { " font-weight='bold'" } else { "" };
        format!("<text y='{}' fill='{fill}'{weight}>{text}</text>", row * CELL_HEIGHT + 15)
    };
    shapes.into_iter().map(path).chain(texts.into_iter().map(text)).collect()
}

/// The rectangles that make up a block or box-drawing character, or none for any other `symbol`.
/// Drawn as text, these characters would leave gaps between cells in some fonts.
fn rectangles(symbol: &str) -> Vec<Rectangle> {
    let thickness = if "━┃╋".contains(symbol) { 3 } else { 1 };
    let (x, y) = (5 - thickness / 2, 10 - thickness / 2);
    // The strokes from the cell's centre to the left, right, top and bottom, each with the
    // characters that have it. A block fills the upper or lower half of the cell instead.
    let arms = [
        ("─━┼╋┬┴┤┐┘", (0, y, 5, thickness)),
        ("─━┼╋┬┴├┌└", (5, y, 5, thickness)),
        ("│┃┼╋├┤┴└┘█▀", (x, 0, thickness, 10)),
        ("│┃┼╋├┤┬┌┐█▄", (x, 10, thickness, 10)),
    ];
    let is_block = "█▀▄".contains(symbol);
    let own =
        arms.into_iter().filter(|(symbols, _)| !symbol.is_empty() && symbols.contains(symbol));
    own.map(|(_, arm)| if is_block { (0, arm.1, CELL_WIDTH, 10) } else { arm }).collect()
}

/// The CSS colour for an index into xterm's 256 colours. Only its greys and its 6×6×6 cube are
/// known here, and any other colour becomes black.
fn colour(colour: vt100::Color) -> String {
    let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
    let [red, green, blue] = match colour {
        vt100::Color::Idx(grey @ 232..) => [8 + 10 * (grey - 232); 3],
        vt100::Color::Idx(cube @ 16..) => {
            [(cube - 16) / 36, (cube - 16) / 6 % 6, (cube - 16) % 6].map(level)
        }
        _ => [0; 3],
    };
    format!("#{red:02x}{green:02x}{blue:02x}")
}
