//! The review's chart: a bar for each position, up for the first seat and down for the second.
//! Proven bars are solid, and estimated ones shaded. Each mistake is a `?` on the axis.

use ratatui::layout::Rect;

use crate::engine::{Game, Seat};
use crate::study::coach::{Judgement, Review};
use crate::tui::Canvas;
use crate::tui::board::Look;

/// The rows that a chart takes, whose bars `reach` so many rows from the axis.
pub(crate) const fn height(reach: u16) -> u16 {
    2 * reach + 2
}

/// Draws the chart, with a pointer under the position after so many `moves`.
pub(crate) fn draw(canvas: &mut Canvas, chart: Rect, review: &Review, game: &Game, moves: usize) {
    let (reach, positions) = (chart.height.saturating_sub(2) / 2, game.plies() + 1);
    if reach == 0 {
        return;
    }
    let (styles, axis) = (canvas.styles, chart.y + reach);
    // Black and white would not show on every page.
    let ink = |seat| match Look::of(game) {
        look @ Look::Rack => look.colour(styles, seat).ink(),
        _ => styles.seat(seat),
    };
    for (seat, y) in [(Seat::FIRST, chart.y), (Seat::SECOND, axis + reach)] {
        let initial = game.rules().side_name(seat).chars().next().unwrap_or(' ');
        canvas.put(chart.x, y, initial, ink(seat).bold());
    }
    let room = usize::from(chart.width.saturating_sub(2));
    let columns = if positions <= room { room / positions * positions } else { room };
    for (column, x) in (0..columns).zip(chart.x + 2..) {
        // A column shows the last position of those that it covers.
        let judgement =
            review.judgements.get(((column + 1) * positions - 1) / columns).copied().flatten();
        let is_proven = matches!(judgement, Some(Judgement::Proven(_)));
        let (symbol, style) = if is_proven { ('━', styles.text) } else { ('─', styles.grid) };
        canvas.put(x, axis, symbol, style);
        let lead = judgement.map_or(0.0, |judgement| judgement.shown_lead(game));
        for rows in 1..=(lead.abs() * f32::from(reach) + 0.2).round().min(reach.into()) as u16 {
            let (seat, y) =
                if lead > 0.0 { (Seat::FIRST, axis - rows) } else { (Seat::SECOND, axis + rows) };
            canvas.put(x, y, if is_proven { '█' } else { '░' }, ink(seat));
        }
    }
    let middle_of = |position: usize| {
        chart.x + 2 + ((2 * position.min(positions - 1) + 1) * columns / (2 * positions)) as u16
    };
    for mistake in &review.mistakes {
        canvas.put(middle_of(mistake.after + 1), axis, '?', styles.warning);
    }
    canvas.put(middle_of(moves), chart.bottom() - 1, '▲', styles.accent);
}
