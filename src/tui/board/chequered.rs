//! Draws a chessboard and its pieces.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::paint::{Brush, draw_picture, fill_with_overhang};
use super::{
    BoardWidget, Geometry, LAST_MOVE, Look, draw_cursor, expanded, middle, put_at_sides,
    put_in_middle,
};
use crate::engine::{Cell, Mark, Move, Piece, Seat};
use crate::tui::Canvas;

/// The size of a piece's bitmap, in pixels.
const SPRITE_WIDTH: u16 = 7;
const SPRITE_HEIGHT: u16 = 6;
/// Bitmaps of the pieces in the order of [`Piece`], side by side with a space between them.
const SPRITES: [&str; SPRITE_HEIGHT as usize] = [
    "....... ..#.#.. ...#... .#.#.#. #..#..# ...#...",
    "...#... .#####. ..##... .#####. #.###.# ..###..",
    "..###.. ##.###. .##.##. ..###.. .#####. #..#..#",
    "...#... ...###. .#####. ..###.. ..###.. #######",
    "..###.. ..###.. ...#... ..###.. ..###.. .#####.",
    ".#####. .#####. .#####. .#####. .#####. .#####.",
];

/// The character for a piece. With colours, both sides get solid shapes, which show a colour best.
/// Without, White's are hollow.
pub(crate) fn piece_symbol(canvas: &Canvas, mark: Mark) -> char {
    let is_hollow = !canvas.styles.has_colour() && mark.seat() == Seat::FIRST;
    // The pawn is always hollow, because some fonts draw the solid one as a double-width emoji.
    let symbols = if is_hollow { "♙♘♗♖♕♔" } else { "♙♞♝♜♛♚" };
    match mark.piece() {
        Some(piece) if !canvas.styles.ascii => {
            symbols.chars().nth(piece as usize).unwrap_or(mark.letter())
        }
        _ => mark.letter(),
    }
}

pub(super) fn draw(board: &BoardWidget, canvas: &mut Canvas, geometry: &Geometry) {
    let (game, styles, palette) = (board.game, canvas.styles, &canvas.styles.palette);
    let moves = game.legal_moves().into_iter().filter(|mv| mv.origin() == board.held);
    let targets: Vec<Cell> = moves.map(Move::cell).collect();
    let last_move_cells = game.last_move().map_or([None; 2], |mv| [mv.origin(), Some(mv.cell())]);
    let highlight = styles.palette.black.ink().bold();

    for (cell, place) in geometry.cells() {
        let (is_dark, is_last) =
            ((cell.column() + cell.row()) % 2 == 0, last_move_cells.contains(&Some(cell)));
        let (is_held, is_target) = (board.held == Some(cell), targets.contains(&cell));
        let can_be_captured = is_target && board.mark(cell).is_some();
        let is_in_check = game.endangered() == Some(cell);
        let squares = if is_last { palette.last_squares } else { palette.squares };
        let colour =
            if is_held || can_be_captured { palette.chosen } else { squares[usize::from(is_dark)] };
        // A cell of one row with a gap of one is painted half a row into the gap on each side. That
        // makes a square two rows tall, with its piece in the middle.
        let with_gap = Rect { height: place.height + geometry.scale.gap.height, ..place };
        match (styles.has_colour(), styles.ascii) {
            (true, false) => {
                fill_with_overhang(canvas, place, geometry.scale.gap.height, colour.ink())
            }
            (true, true) => canvas.tint(with_gap, colour.paper()),
            (false, _) => canvas.fill(with_gap, if is_dark { '░' } else { ' ' }, styles.grid),
        }
        match board.mark(cell) {
            Some(mark) => draw_piece(canvas, place, mark),
            None if is_target => {
                put_in_middle(canvas, place, '●', palette.chosen.ink().patch(highlight))
            }
            None => {}
        }
        if is_held {
            put_at_sides(canvas, place, ['‹', '›'], highlight);
        } else if can_be_captured {
            put_at_sides(canvas, place, ['•', '•'], highlight);
        } else if is_in_check {
            put_at_sides(canvas, place, ['!', '!'], palette.wood_signs.chip());
        } else if is_last && place.width > 1 {
            put_at_sides(canvas, place, LAST_MOVE, palette.wood_lines.ink());
        }
    }
    if let Some(place) = board.cursor.and_then(|cell| geometry.place(cell)) {
        draw_cursor(canvas, place, palette.wood_signs.chip());
    }
}

fn draw_piece(canvas: &mut Canvas, place: Rect, mark: Mark) {
    let (styles, colour) = (canvas.styles, Look::Chequered.colour(canvas.styles, mark.seat()));
    if let Some(piece) = mark.piece()
        && place.height >= 4
        && !styles.ascii
    {
        canvas.fill(Rect { x: place.x + 1, width: place.width - 2, ..place }, ' ', Style::new());
        return draw_sprite(canvas, place, mark, piece);
    }
    // The colour of one character is too little to tell the sides apart, so the piece gets a
    // background of its side's colour. Its letter is added, because some fonts draw the pieces very
    // small.
    let is_plain = !styles.has_colour() && mark.seat() == Seat::SECOND;
    let style = if is_plain { styles.text.bold() } else { colour.chip() };
    let at = middle(place);
    canvas.fill(expanded(Rect::new(at.x, at.y, 1, 1), 1, 0).intersection(place), ' ', style);
    if styles.ascii || place.width == 1 {
        canvas.put(at.x, at.y, mark.letter(), style);
    } else if mark.piece() == Some(Piece::Pawn) {
        canvas.put(at.x, at.y, piece_symbol(canvas, mark), style);
    } else {
        canvas.put(at.x - 1, at.y, piece_symbol(canvas, mark), style);
        canvas.put(at.x + 1, at.y, mark.letter().to_ascii_uppercase(), style);
    }
}

/// Draws a piece's bitmap, enlarged by the greatest whole factor that fits.
fn draw_sprite(canvas: &mut Canvas, place: Rect, mark: Mark, piece: Piece) {
    let zoom = (place.width / SPRITE_WIDTH).min(place.height * 2 / (SPRITE_HEIGHT + 1));
    let is_solid = canvas.styles.has_colour() || mark.seat() == Seat::FIRST;
    let brush = if is_solid { Brush::Blocks } else { Brush::Symbol(mark.letter()) };
    let is_inked = |x: f32, y: f32| {
        // Turns a distance from the centre into an index in the bitmap, along a side this long.
        let index = |offset: f32, side: u16| {
            let pixel = offset / f32::from(zoom) + f32::from(side) / 2.0;
            (0.0..f32::from(side)).contains(&pixel).then_some(pixel as usize)
        };
        let (column, row) = (index(x, SPRITE_WIDTH), index(y, SPRITE_HEIGHT));
        column.zip(row).is_some_and(|(column, row)| {
            SPRITES[row].as_bytes()[piece as usize * usize::from(SPRITE_WIDTH + 1) + column] == b'#'
        })
    };
    let style = Look::Chequered.colour(canvas.styles, mark.seat()).ink();
    draw_picture(canvas, place, SPRITE_HEIGHT * zoom, brush, style, is_inked);
}
