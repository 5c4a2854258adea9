//! A chequered board, on which pieces move.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::marks::draw_picture;
use super::{
    BoardWidget, Brush, Geometry, draw_cursor, draw_last_move, flank, middle, put_in_middle,
};
use crate::engine::{Cell, Mark, Move, Piece, Seat};
use crate::tui::{Canvas, centred};

const SPRITE: (u16, u16) = (7, 6);
/// Side by side, in the order of [`Piece`].
const SPRITES: [&str; SPRITE.1 as usize] = [
    "....... ..#.#.. ...#... .#.#.#. #..#..# ...#...",
    "...#... .#####. ..##... .#####. #.###.# ..###..",
    "..###.. ##.###. .##.##. ..###.. .#####. #..#..#",
    "...#... ...###. .#####. ..###.. ..###.. #######",
    "..###.. ..###.. ...#... ..###.. ..###.. .#####.",
    ".#####. .#####. .#####. .#####. .#####. .#####.",
];

/// One character for a piece. Solid shapes take a colour best; without colour, White is hollow.
pub(crate) fn piece_symbol(canvas: &Canvas, mark: Mark) -> char {
    let is_hollow = !canvas.styles.has_colour() && mark.seat() == Seat::FIRST;
    // Some fonts draw the solid pawn as an emoji, two cells wide.
    let symbols = if is_hollow { "♙♘♗♖♕♔" } else { "♙♞♝♜♛♚" };
    let piece = mark.piece().filter(|_| !canvas.styles.ascii);
    piece.and_then(|piece| symbols.chars().nth(piece as usize)).unwrap_or(mark.letter())
}

pub(super) fn draw(view: &BoardWidget, canvas: &mut Canvas, geometry: &Geometry) {
    let (game, styles) = (view.game, canvas.styles);
    let moves = game.legal_moves().into_iter().filter(|mv| mv.origin() == view.held);
    let targets: Vec<Cell> = moves.map(Move::cell).collect();
    let last = game.last_move().map_or([None; 2], |mv| [mv.origin(), Some(mv.cell())]);
    let signs = styles.pieces[0];

    for (cell, place) in geometry.cells() {
        let is_dark = (cell.column() + cell.row()) % 2 == 0;
        let (is_held, is_target) = (view.held == Some(cell), targets.contains(&cell));
        let is_chosen = is_held || (is_target && game.mark(cell).is_some());
        let square = styles.squares[usize::from(is_dark)];
        canvas.tint(place, if is_chosen { styles.chosen } else { square });
        if is_dark && !styles.has_colour() {
            canvas.fill(place, '░', Style::new());
        }
        match game.mark(cell) {
            Some(mark) => draw_piece(canvas, place, mark),
            None if is_target && place.height >= 4 => {
                draw_picture(canvas, place, 2, Brush::solid(canvas, '*'), signs, |x, _| {
                    x.abs() <= 1.0
                });
            }
            None if is_target => put_in_middle(canvas, place, '•', signs),
            None => {}
        }
        if is_chosen {
            flank(canvas, place, if is_held { ['‹', '›'] } else { ['•', '•'] }, signs);
        } else if game.endangered() == Some(cell) {
            flank(canvas, place, ['!', '!'], styles.warning.reversed());
        } else if last.contains(&Some(cell)) {
            draw_last_move(canvas, place, styles.pieces[1]);
        }
    }
    if let Some(place) = view.cursor.and_then(|cell| geometry.place(cell)) {
        draw_cursor(canvas, place, signs);
    }
}

fn draw_piece(canvas: &mut Canvas, place: Rect, mark: Mark) {
    let (style, at) = (canvas.styles.pieces[mark.seat().index()], middle(place));
    canvas.fill(centred(place, place.width.saturating_sub(2), place.height), ' ', style);
    match (place.height, mark.piece()) {
        (4.., Some(piece)) if !canvas.styles.ascii => draw_sprite(canvas, place, mark, piece),
        // The letter's case tells the sides apart where one character for a pawn can't.
        (1, _) if !canvas.styles.has_colour() => canvas.put(at.x, at.y, mark.letter(), style),
        _ => {
            canvas.put(at.x, at.y, piece_symbol(canvas, mark), style);
            if place.height > 1 && !canvas.styles.ascii {
                canvas.put(at.x, at.y + 1, mark.letter(), style);
            }
        }
    }
}

fn draw_sprite(canvas: &mut Canvas, place: Rect, mark: Mark, piece: Piece) {
    let zoom = (place.width / SPRITE.0).min(place.height * 2 / (SPRITE.1 + 1));
    let is_solid = canvas.styles.has_colour() || mark.seat() == Seat::FIRST;
    let brush = if is_solid { Brush::Blocks } else { Brush::Symbol(mark.letter()) };
    let is_inked = |x: f32, y: f32| {
        let pixel = |offset: f32, side: u16| {
            let pixel = offset / f32::from(zoom) + f32::from(side) / 2.0;
            (0.0..f32::from(side)).contains(&pixel).then_some(pixel as usize)
        };
        let (column, row) = (pixel(x, SPRITE.0), pixel(y, SPRITE.1));
        column.zip(row).is_some_and(|(column, row)| {
            SPRITES[row].as_bytes()[piece as usize * 8 + column] == b'#'
        })
    };
    let style = canvas.styles.pieces[mark.seat().index()];
    draw_picture(canvas, place, SPRITE.1 * zoom, brush, style, is_inked);
}
