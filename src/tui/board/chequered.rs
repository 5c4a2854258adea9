//! A chequered board, on which pieces move.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::paint::{Brush, draw_picture, fill_beyond};
use super::{
    BoardWidget, Geometry, LAST_MOVE, Look, draw_cursor, flank, grown, middle, put_in_middle,
};
use crate::engine::{Cell, Mark, Move, Piece, Seat};
use crate::tui::Canvas;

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

pub(super) fn draw(board: &BoardWidget, canvas: &mut Canvas, geometry: &Geometry) {
    let (game, styles, palette) = (board.game, canvas.styles, &canvas.styles.palette);
    let moves = game.legal_moves().into_iter().filter(|mv| mv.origin() == board.held);
    let targets: Vec<Cell> = moves.map(Move::cell).collect();
    let last = game.last_move().map_or([None; 2], |mv| [mv.origin(), Some(mv.cell())]);
    let signs = styles.palette.black.ink().bold();

    for (cell, place) in geometry.cells() {
        let (is_dark, is_last) =
            ((cell.column() + cell.row()) % 2 == 0, last.contains(&Some(cell)));
        let (is_held, is_target) = (board.held == Some(cell), targets.contains(&cell));
        let is_chosen = is_held || (is_target && game.mark(cell).is_some());
        let squares = if is_last { palette.last_squares } else { palette.squares };
        let colour = if is_chosen { palette.chosen } else { squares[usize::from(is_dark)] };
        // With half of the gap above and half below, a square of two rows has a row in its middle.
        let with_gap = Rect { height: place.height + geometry.scale.gap.height, ..place };
        match (styles.has_colour(), styles.ascii) {
            (true, false) => fill_beyond(canvas, place, geometry.scale.gap.height, colour.ink()),
            (true, true) => canvas.tint(with_gap, colour.paper()),
            (false, _) => canvas.fill(with_gap, if is_dark { '░' } else { ' ' }, styles.grid),
        }
        match game.mark(cell) {
            Some(mark) => draw_piece(canvas, place, mark),
            None if is_target => {
                put_in_middle(canvas, place, '●', palette.chosen.ink().patch(signs))
            }
            None => {}
        }
        if is_chosen {
            flank(canvas, place, if is_held { ['‹', '›'] } else { ['•', '•'] }, signs);
        } else if game.endangered() == Some(cell) {
            flank(canvas, place, ['!', '!'], palette.wood_signs.chip());
        } else if is_last && place.width > 1 {
            flank(canvas, place, LAST_MOVE, palette.wood_lines.ink());
        }
    }
    if let Some(place) = board.cursor.and_then(|cell| geometry.place(cell)) {
        draw_cursor(canvas, place, palette.wood_signs.chip());
    }
}

fn draw_piece(canvas: &mut Canvas, place: Rect, mark: Mark) {
    let (styles, colour) = (canvas.styles, Look::Chequered.colour(canvas.styles, mark.seat()));
    if let (4.., Some(piece), false) = (place.height, mark.piece(), styles.ascii) {
        canvas.fill(Rect { x: place.x + 1, width: place.width - 2, ..place }, ' ', Style::new());
        return draw_sprite(canvas, place, mark, piece);
    }
    // One character is too little to tell a side by its ink, so the piece stands on a counter of
    // its side's colour. The letter tells the pieces apart where a font draws them small.
    let is_plain = !styles.has_colour() && mark.seat() == Seat::SECOND;
    let style = if is_plain { styles.text.bold() } else { colour.chip() };
    let at = middle(place);
    canvas.fill(grown(Rect::new(at.x, at.y, 1, 1), 1, 0).intersection(place), ' ', style);
    if styles.ascii || place.width == 1 {
        canvas.put(at.x, at.y, mark.letter(), style);
    } else if mark.piece() == Some(Piece::Pawn) {
        canvas.put(at.x, at.y, piece_symbol(canvas, mark), style);
    } else {
        canvas.put(at.x - 1, at.y, piece_symbol(canvas, mark), style);
        canvas.put(at.x + 1, at.y, mark.letter().to_ascii_uppercase(), style);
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
    let style = Look::Chequered.colour(canvas.styles, mark.seat()).ink();
    draw_picture(canvas, place, SPRITE.1 * zoom, brush, style, is_inked);
}
