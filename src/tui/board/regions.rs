//! Draws a board that is made of small boards, or regions, as in ultimate. The regions that may be
//! played in are highlighted ("lit").

use ratatui::layout::Rect;
use ratatui::widgets::{Block, BorderType};

use super::grid::{LIGHT, draw_lines, pen};
use super::{
    BoardWidget, Geometry, draw_cursor, draw_last_move, draw_mark, expanded, put_in_middle,
    put_number, strike,
};
use crate::engine::{Cell, Move, Region, RegionState, Seat};
use crate::tui::Canvas;

/// The number of cells along each side of a region, and in a whole region.
const REGION_SIDE: u8 = 3;
const REGION_CELLS: usize = (REGION_SIDE * REGION_SIDE) as usize;

pub(super) fn draw(board: &BoardWidget, canvas: &mut Canvas, geometry: &Geometry) {
    let (game, styles, winning) = (board.game, canvas.styles, board.winning_cells());
    let playable: Vec<Cell> = game.legal_moves().into_iter().map(Move::cell).collect();
    let is_lit = |region: &&Region| playable.iter().any(|&cell| region.contains(cell));
    let (regions, has_lines) = (game.regions(), geometry.scale.gap.height > 0);
    let has_several_lit = regions.iter().filter(is_lit).count() > 1;

    for region in &regions {
        let cells = || geometry.cells().filter(|&(cell, _)| region.contains(cell));
        let Some(area) = cells().map(|(_, place)| place).reduce(Rect::union) else { continue };
        let (palette, is_lit) = (&styles.palette, is_lit(&region));
        canvas.tint(expanded(area, 1, 0), if is_lit { palette.lit } else { palette.tile }.paper());
        match region.state() {
            RegionState::Won(seat) => {
                let is_faded = !winning.is_empty() && !winning.contains(&region.first);
                draw_mark_or_letter(canvas, area, seat, is_faded);
            }
            RegionState::Drawn => canvas.fill(area, '░', styles.grid),
            RegionState::Open => {
                if has_lines {
                    draw_lines(
                        canvas,
                        cells(),
                        area,
                        LIGHT,
                        if is_lit { styles.muted } else { styles.grid },
                    );
                }
                draw_cells(board, canvas, cells(), &playable);
            }
        }
        if is_lit && has_lines && !has_several_lit {
            let frame = Block::bordered().border_type(BorderType::Rounded);
            canvas.render(expanded(area, 2, 1), frame.border_style(styles.accent.not_bold()));
        }
    }

    // The line through the win joins the centres of the regions, which are one side apart.
    let winning_centres: Vec<Cell> =
        regions.iter().map(Region::centre).filter(|cell| winning.contains(cell)).collect();
    for line in strike::winning_lines(&winning_centres, REGION_SIDE as i8) {
        let style = game.status().winner().map_or(styles.accent, |seat| styles.seat(seat));
        let pen = pen(u16::from(REGION_SIDE) * geometry.scale.cell.height, style);
        line.strike(canvas, geometry, pen, board.motion.strike_progress());
    }
    if let Some(place) = board.cursor.and_then(|cell| geometry.place(cell)) {
        draw_cursor(canvas, place, styles.accent);
    }
}

/// Draws the cells of a region that is still open.
fn draw_cells(
    board: &BoardWidget,
    canvas: &mut Canvas,
    cells: impl Iterator<Item = (Cell, Rect)>,
    playable: &[Cell],
) {
    let (styles, numbers) = (canvas.styles, board.numbers());
    // Once the game is won, every mark in an open region fades.
    let is_faded = board.game.status().winner().is_some();
    // Dots mark the legal moves, unless they span several regions and colour shows those already.
    let has_dots = !(styles.has_colour() && playable.len() > REGION_CELLS);
    for (cell, place) in cells {
        match (board.game.mark(cell), numbers.get(&cell)) {
            (Some(mark), Some(&number)) => {
                put_number(canvas, place, number, styles.seat(mark.seat()))
            }
            (Some(mark), None) => draw_mark_or_letter(canvas, place, mark.seat(), is_faded),
            (None, _) if has_dots && playable.contains(&cell) => {
                put_in_middle(canvas, place, '•', styles.accent)
            }
            (None, _) if place.width == 1 => {
                put_in_middle(canvas, place, styles.dot(), styles.grid)
            }
            (None, _) => {}
        }
        if board.last_cell() == Some(cell) && numbers.is_empty() {
            draw_last_move(canvas, place, styles.text.bold());
        }
    }
}

fn draw_mark_or_letter(canvas: &mut Canvas, place: Rect, seat: Seat, is_faded: bool) {
    let palette = &canvas.styles.palette;
    let style =
        if is_faded { palette.faded_seats } else { palette.seats }[seat.index()].ink().bold();
    match place.height {
        3.. => draw_mark(canvas, place, seat, style),
        _ => put_in_middle(canvas, place, seat.letter(), style),
    }
}
