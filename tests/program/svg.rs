//! A terminal's screen as SVG, still or moving.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::time::Duration;

const WIDTH: u16 = 10;
const HEIGHT: u16 = 20;

/// Left, top, width and height.
type Rectangle = (u16, u16, u16, u16);

/// The screens in turn, each for its time, round and round. One screen makes a still picture.
pub fn svg(frames: &[(vt100::Screen, Duration)]) -> String {
    let page = colour(frames[0].0.cell(0, 0).unwrap().bgcolor());
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 800 480' width='800' \
         font-family='DejaVu Sans Mono,Menlo,Consolas,monospace' font-size='16' text-anchor='middle' \
         shape-rendering='crispEdges'>\n<rect width='800' height='480' fill='{page}'/>\n"
    );
    // Most rows are the same from one frame to the next, so each is drawn once, and switched on and off.
    let mut rows: BTreeMap<(u16, String), Vec<bool>> = BTreeMap::new();
    for (index, (screen, _)) in frames.iter().enumerate() {
        for row in 0..24 {
            rows.entry((row, draw_row(screen, row, &page))).or_insert(vec![false; frames.len()])
                [index] = true;
        }
    }
    let whole: Duration = frames.iter().map(|(_, time)| *time).sum();
    for ((_, row), is_shown) in rows.iter().filter(|((_, row), _)| !row.is_empty()) {
        let (mut values, mut times, mut at) = (Vec::new(), Vec::new(), Duration::ZERO);
        for (&is_shown, (_, time)) in is_shown.iter().zip(frames) {
            let value = if is_shown { "inline" } else { "none" };
            if values.last() != Some(&value) {
                values.push(value);
                times.push(format!("{:.4}", at.div_duration_f32(whole)));
            }
            at += *time;
        }
        if values.len() == 1 {
            writeln!(svg, "{row}").unwrap();
            continue;
        }
        let (first, values, times, seconds) =
            (values[0], values.join(";"), times.join(";"), whole.as_secs_f32());
        writeln!(
            svg,
            "<g display='{first}'><animate attributeName='display' calcMode='discrete' values='{values}' \
             keyTimes='{times}' dur='{seconds:.1}s' repeatCount='indefinite'/>{row}</g>"
        )
        .unwrap();
    }
    svg + "</svg>\n"
}

fn draw_row(screen: &vt100::Screen, row: u16, page: &str) -> String {
    // By layer, and then by colour.
    let mut shapes: BTreeMap<(u8, String), Vec<Rectangle>> = BTreeMap::new();
    let mut texts: BTreeMap<(String, bool), String> = BTreeMap::new();
    for column in 0..80 {
        let (cell, x, y) = (screen.cell(row, column).unwrap(), column * WIDTH, row * HEIGHT);
        let (mut ink, mut paper) = (colour(cell.fgcolor()), colour(cell.bgcolor()));
        if cell.inverse() {
            (ink, paper) = (paper, ink);
        }
        let parts = rectangles(cell.contents());
        let background = (paper != page).then_some(((0, paper), (0, 0, WIDTH, HEIGHT)));
        for (key, (left, top, width, height)) in
            background.into_iter().chain(parts.iter().map(|&part| ((1, ink.clone()), part)))
        {
            let (all, (left, top)) = (shapes.entry(key).or_default(), (x + left, y + top));
            match all
                .iter_mut()
                .find(|other| (other.0 + other.2, other.1, other.3) == (left, top, height))
            {
                Some(neighbour) => neighbour.2 += width,
                None => all.push((left, top, width, height)),
            }
        }
        if parts.is_empty() && !cell.contents().trim().is_empty() {
            // Not every viewer follows a list of places, so each character has its own.
            let symbol = cell.contents().replace('&', "&amp;").replace('<', "&lt;");
            let text = texts.entry((ink, cell.bold())).or_default();
            *text += &format!("<tspan x='{}'>{symbol}</tspan>", x + WIDTH / 2);
        }
    }
    let path = |((_, fill), all): ((u8, String), Vec<Rectangle>)| {
        let outline =
            |(x, y, width, height): Rectangle| format!("M{x} {y}h{width}v{height}h-{width}z");
        format!("<path d='{}' fill='{fill}'/>", all.into_iter().map(outline).collect::<String>())
    };
    let text = |((fill, is_bold), text): ((String, bool), String)| {
        let weight = if is_bold { " font-weight='bold'" } else { "" };
        format!("<text y='{}' fill='{fill}'{weight}>{text}</text>", row * HEIGHT + 15)
    };
    shapes.into_iter().map(path).chain(texts.into_iter().map(text)).collect()
}

/// Blocks and lines are drawn as rectangles, as terminals do, so that they meet in any font.
fn rectangles(symbol: &str) -> Vec<Rectangle> {
    let thick = if "━┃╋".contains(symbol) { 3 } else { 1 };
    let (x, y) = (5 - thick / 2, 10 - thick / 2);
    let arms = [
        ("─━┼╋┬┴┤┐┘", (0, y, 5, thick)),
        ("─━┼╋┬┴├┌└", (5, y, 5, thick)),
        ("│┃┼╋├┤┴└┘█▀", (x, 0, thick, 10)),
        ("│┃┼╋├┤┬┌┐█▄", (x, 10, thick, 10)),
    ];
    let is_block = "█▀▄".contains(symbol);
    let own =
        arms.into_iter().filter(|(symbols, _)| !symbol.is_empty() && symbols.contains(symbol));
    own.map(|(_, arm)| if is_block { (0, arm.1, WIDTH, 10) } else { arm }).collect()
}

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
