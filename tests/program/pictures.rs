//! The manual's pictures are the real program's screens, as SVG. To make them anew, run the tests
//! with `INSTA_UPDATE=always`.

use std::fmt::Write;
use std::{env, fs};

use crate::Home;
use crate::pty::{Pty, eventually};

const WIDTH: u16 = 10;
const HEIGHT: u16 = 20;

#[test]
fn the_picture_of_the_game_is_true() {
    let home = Home::new();
    let mut game = Pty::run(&home, "--seat human:Ada --seat human:Bo");
    compare("game.svg", game.shows("X to move").press("5193←").shows("O plays c3"));
}

#[test]
fn the_picture_of_the_review_is_true() {
    let home = Home::new();
    let mut game = Pty::run(&home, "--seat human:Ada --seat human:Bo");
    compare(
        "review.svg",
        game.shows("X to move").press("7853149").shows("X wins").press("t").shows("holds the draw"),
    );
}

fn compare(name: &str, game: &Pty) {
    let path = format!("{}/assets/{name}", env!("CARGO_MANIFEST_DIR"));
    if env::var("INSTA_UPDATE").is_ok_and(|update| update == "always") {
        std::thread::sleep(std::time::Duration::from_secs(2));
        fs::write(&path, svg(&game.screen())).unwrap();
    }
    let stored = fs::read_to_string(&path).unwrap();
    assert!(
        eventually(|| svg(&game.screen()) == stored),
        "{name} is not\n{}",
        game.screen().contents()
    );
}

fn svg(screen: &vt100::Screen) -> String {
    let page = colour(screen.cell(0, 0).unwrap().bgcolor());
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 800 480' width='800' font-family='monospace' \
         font-size='16' text-anchor='middle' shape-rendering='crispEdges'>\n<rect width='800' height='480' fill='{page}'/>\n"
    );
    for row in 0..24 {
        for column in 0..80 {
            draw_cell(
                &mut svg,
                screen.cell(row, column).unwrap(),
                (column * WIDTH, row * HEIGHT),
                &page,
            );
        }
        svg.push('\n');
    }
    svg + "</svg>\n"
}

/// Blocks and lines are drawn as rectangles, as terminals do, so that they meet in any font.
fn draw_cell(svg: &mut String, cell: &vt100::Cell, (x, y): (u16, u16), page: &str) {
    let (mut ink, mut paper) = (colour(cell.fgcolor()), colour(cell.bgcolor()));
    if cell.inverse() {
        (ink, paper) = (paper, ink);
    }
    let (across, down) = ((0, 10, WIDTH, 1), (5, 0, 1, HEIGHT));
    let rectangles = match cell.contents() {
        "█" => vec![(0, 0, WIDTH, HEIGHT)],
        "▀" => vec![(0, 0, WIDTH, 10)],
        "▄" => vec![(0, 10, WIDTH, 10)],
        "─" => vec![across],
        "│" => vec![down],
        "┼" => vec![across, down],
        _ => vec![],
    };
    let background = (paper != page).then_some((&paper, (0, 0, WIDTH, HEIGHT)));
    for (fill, (left, top, width, height)) in
        background.into_iter().chain(rectangles.iter().map(|&at| (&ink, at)))
    {
        write!(
            svg,
            "<path d='M{} {}h{width}v{height}h-{width}z' fill='{fill}'/>",
            x + left,
            y + top
        )
        .unwrap();
    }
    if rectangles.is_empty() && !cell.contents().trim().is_empty() {
        let text = cell.contents().replace('&', "&amp;").replace('<', "&lt;");
        let weight = if cell.bold() { " font-weight='bold'" } else { "" };
        write!(
            svg,
            "<text x='{}' y='{}' fill='{ink}'{weight}>{text}</text>",
            x + WIDTH / 2,
            y + 15
        )
        .unwrap();
    }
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
