//! A rack, into whose columns discs are dropped.

use std::time::{Duration, Instant};

use ratatui::layout::Rect;

use super::marks::{draw_picture, is_in_disc, is_in_ring};
use super::{BoardWidget, Brush, Geometry, LAST_MOVE, flank, put_in_middle};
use crate::engine::{Cell, Move, Seat};
use crate::tui::{Canvas, centred};

/// A disc on its way down. It is only a picture: the move has been made, and play goes on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FallingDisc {
    to: Cell,
    since: Instant,
    /// How much of the fall's time has passed, from 0 to 1.
    progress: f32,
}

impl FallingDisc {
    const LASTS: Duration = Duration::from_millis(260);

    pub(crate) fn new(to: Cell, now: Instant) -> Self {
        Self { to, since: now, progress: 0.0 }
    }

    /// Moves the disc on to `now`. Returns whether it is still falling.
    pub(crate) fn advance(&mut self, now: Instant) -> bool {
        self.progress = (now - self.since).div_duration_f32(Self::LASTS);
        self.progress < 1.0
    }

    /// Where the disc is now, gathering speed from the top of the view to `landing`.
    fn place(&self, top: u16, landing: Rect) -> Rect {
        let share = self.progress.powi(2);
        Rect { y: top + (f32::from(landing.y - top) * share) as u16, ..landing }
    }
}

pub(super) fn draw(view: &BoardWidget, canvas: &mut Canvas, geometry: &Geometry) {
    let (game, styles) = (view.game, canvas.styles);
    let winning = if view.falls.is_empty() { game.winning_cells() } else { Vec::new() };
    let fall_to = |cell| view.falls.iter().find(|fall| fall.to == cell);
    let column = view.cursor.map(Cell::column).filter(|_| !game.status().is_over());

    for (cell, place) in geometry.cells() {
        draw_walls(canvas, geometry, place);
        if column == Some(cell.column()) {
            canvas.tint(place, styles.cursor);
        }
        match game.mark(cell).filter(|_| fall_to(cell).is_none()) {
            Some(mark) => draw_disc(canvas, place, mark.seat(), winning.contains(&cell)),
            None => put_in_middle(canvas, place, styles.dot(), styles.grid),
        }
    }

    let landing =
        game.legal_moves().into_iter().map(Move::cell).find(|cell| Some(cell.column()) == column);
    if let (Some(place), Some(seat)) = (landing.and_then(|cell| geometry.place(cell)), view.mover) {
        if place.height >= 3 {
            let (brush, style) = (Brush::faint(canvas), styles.ghosts[seat.index()]);
            let is_inked = |x, y| is_in_disc((x, y), place.width);
            draw_picture(canvas, place, place.width, brush, style, is_inked);
        }
        put_in_middle(canvas, place, seat.letter().to_ascii_lowercase(), styles.muted);
    }
    let last = game.last_move().map(Move::cell);
    let last = last.filter(|cell| fall_to(*cell).is_none() && !winning.contains(cell));
    if let Some(place) = last.and_then(|cell| geometry.place(cell)) {
        let between_walls = Rect { x: place.x - 1, width: place.width + 2, ..place };
        flank(canvas, if place.height > 1 { between_walls } else { place }, LAST_MOVE, styles.text);
    }
    for fall in view.falls {
        if let (Some(landing), Some(mark)) = (geometry.place(fall.to), game.mark(fall.to)) {
            draw_disc(canvas, fall.place(geometry.area.y, landing), mark.seat(), false);
        }
    }
}

fn draw_walls(canvas: &mut Canvas, geometry: &Geometry, place: Rect) {
    if !geometry.scale.has_floor() {
        return;
    }
    let (inner, style) = (geometry.inner(), canvas.styles.grid);
    let floor = inner.bottom();
    canvas.fill(Rect { y: floor, height: 1, ..place }, '─', style);
    for x in [place.x - 1, place.right()] {
        canvas.fill(Rect { x, width: 1, ..place }, '│', style);
        let foot = if x == inner.right() { '┘' } else { '┴' };
        canvas.put(x, floor, if x < inner.x { '└' } else { foot }, style);
    }
}

/// Each disc bears its letter, every other seat's is a ring, and a winning one has stars.
fn draw_disc(canvas: &mut Canvas, place: Rect, seat: Seat, has_won: bool) {
    let (is_ring, style) = (seat.index() % 2 == 1, canvas.styles.seat(seat));
    let brush = Brush::solid(canvas, seat.letter());
    if has_won {
        canvas.tint(place, canvas.styles.highlight);
    }
    if place.height >= 3 {
        let shape = if is_ring { is_in_ring } else { is_in_disc };
        draw_picture(canvas, place, place.width, brush, style, |x, y| shape((x, y), place.width));
    }
    let is_on_ink = place.height >= 3 && !is_ring && brush == Brush::Blocks;
    let style = if is_on_ink { style.reversed() } else { style };
    put_in_middle(canvas, place, seat.letter(), style);
    if has_won {
        flank(canvas, centred(place, 3, place.height), ['*', '*'], style);
    }
}
