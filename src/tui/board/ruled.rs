//! A board of lines, on whose cells marks are put.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::{BoardWidget, Brush, Geometry, draw_cursor, draw_last_move, draw_mark, put_in_middle};
use crate::engine::{Cell, Move, Region, RegionState, Rules, Seat, Size};
use crate::tui::Canvas;

/// The cell that a digit key plays: on 3×3 they are numbered like a telephone's keys.
pub(crate) fn cell_for_digit(rules: &Rules, digit: u8) -> Option<Cell> {
    let is_numbered = rules.size() == Size::CLASSIC && (1..=9).contains(&digit);
    is_numbered.then(|| Cell::new((digit - 1) % 3, 2 - (digit - 1) / 3))
}

pub(super) fn draw(view: &BoardWidget, canvas: &mut Canvas, geometry: &Geometry) {
    let (game, styles) = (view.game, canvas.styles);
    let (regions, winning) = (game.regions(), game.winning_cells());
    let has_won = |cell: Cell| winning.binary_search(&cell).is_ok();
    // Where there are regions, not every free cell may be played, and those that may get a dot.
    let playable = (!regions.is_empty()).then(|| game.legal_moves());
    let dotted: Vec<Cell> = playable.into_iter().flatten().map(Move::cell).collect();
    let may_play = |cell: Cell| regions.is_empty() || dotted.contains(&cell);

    draw_lines(canvas, geometry, &regions);
    for (cell, place) in geometry.cells() {
        if view.cursor == Some(cell) && !has_won(cell) {
            canvas.tint(place, styles.cursor);
        }
        match (game.mark(cell), view.mover.filter(|_| may_play(cell))) {
            (Some(mark), _) => draw_taken(canvas, place, mark.seat(), has_won(cell)),
            (None, Some(seat)) if view.cursor == Some(cell) => {
                draw_ghost(view, canvas, place, cell, seat)
            }
            _ if dotted.contains(&cell) => put_in_middle(canvas, place, '•', styles.accent),
            (None, Some(_)) if let Some(digit) = digit_of(game.rules(), cell) => {
                put_in_middle(canvas, place, digit, styles.grid)
            }
            _ if place.width == 1 => put_in_middle(canvas, place, styles.dot(), styles.grid),
            _ => {}
        }
    }
    for region in &regions {
        draw_region(canvas, geometry, region, has_won(region.first));
    }

    let last = game.last_move().map(Move::cell).filter(|&cell| !has_won(cell));
    if let Some(place) = last.and_then(|cell| geometry.place(cell)) {
        draw_last_move(canvas, place, styles.text.bold());
    }
    if let Some((cell, place)) = view.cursor.and_then(|cell| Some((cell, geometry.place(cell)?))) {
        draw_cursor(canvas, place, if has_won(cell) { Style::new() } else { styles.accent });
    }
}

/// The lines between regions are heavy.
fn draw_lines(canvas: &mut Canvas, geometry: &Geometry, regions: &[Region]) {
    if geometry.scale.gap.1 == 0 {
        // With no room for lines, regions are set off like the squares of a chessboard.
        for (cell, place) in geometry.cells() {
            if regions.iter().step_by(2).any(|region| region.contains(cell)) {
                canvas.tint(Rect { width: place.width + 1, ..place }, canvas.styles.cursor);
            }
        }
        return;
    }
    let (inner, styles) = (geometry.inner(), canvas.styles);
    let style = |is_heavy| if is_heavy { styles.muted } else { styles.grid };
    for (cell, place) in geometry.cells() {
        let (has_right, has_below) =
            (place.right() < inner.right(), place.bottom() < inner.bottom());
        let heavy_right = regions.iter().any(|region| region.last.column() == cell.column());
        let heavy_below = regions.iter().any(|region| region.first.row() == cell.row());
        if has_right {
            let line = Rect { x: place.right(), width: 1, ..place };
            canvas.fill(line, if heavy_right { '┃' } else { '│' }, style(heavy_right));
        }
        if has_below {
            let line = Rect { y: place.bottom(), height: 1, ..place };
            canvas.fill(line, if heavy_below { '━' } else { '─' }, style(heavy_below));
        }
        if has_right && has_below {
            let crossing =
                [['┼', '┿'], ['╂', '╋']][usize::from(heavy_right)][usize::from(heavy_below)];
            canvas.put(place.right(), place.bottom(), crossing, style(heavy_right || heavy_below));
        }
    }
}

fn draw_taken(canvas: &mut Canvas, place: Rect, seat: Seat, has_won: bool) {
    let style = canvas.styles.seat(seat);
    if has_won {
        canvas.tint(place, style.reversed());
    }
    if place.height >= 3 {
        draw_mark(canvas, place, seat, Brush::solid(canvas, seat.letter()), style);
    } else {
        put_in_middle(canvas, place, seat.letter(), style);
    }
}

fn draw_ghost(view: &BoardWidget, canvas: &mut Canvas, place: Rect, cell: Cell, seat: Seat) {
    let styles = canvas.styles;
    if place.height < 3 {
        return put_in_middle(canvas, place, seat.letter().to_ascii_lowercase(), styles.muted);
    }
    draw_mark(canvas, place, seat, Brush::faint(canvas), styles.ghosts[seat.index()]);
    let tag = digit_of(view.game.rules(), cell).unwrap_or(seat.letter().to_ascii_lowercase());
    // The tag goes where the mark has a gap.
    let gap = if seat == Seat::SECOND { place } else { Rect { height: 1, ..place } };
    put_in_middle(canvas, gap, tag, styles.text);
}

/// A region that is won becomes one large mark, and one that is drawn is shaded over.
fn draw_region(canvas: &mut Canvas, geometry: &Geometry, region: &Region, has_won: bool) {
    let places = geometry.cells().filter(|&(cell, _)| region.contains(cell));
    let Some(area) = places.map(|(_, place)| place).reduce(Rect::union) else { return };
    match region.state() {
        RegionState::Open => {}
        RegionState::Drawn => canvas.fill(area, '░', canvas.styles.grid.not_bold()),
        RegionState::Won(seat) => {
            canvas.fill(area, ' ', canvas.styles.page);
            draw_taken(canvas, area, seat, has_won);
        }
    }
}

fn digit_of(rules: &Rules, cell: Cell) -> Option<char> {
    (1..=9)
        .find(|&digit| cell_for_digit(rules, digit) == Some(cell))
        .map(|digit| char::from(b'0' + digit))
}
