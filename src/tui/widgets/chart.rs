//! Draws the chart of a game's review. Each position has a bar, which goes up if the first seat
//! leads and down if the second does. Proven bars are solid, and estimated ones shaded. Each
//! mistake is a `?` on the axis.

use ratatui::layout::Rect;

use crate::engine::{Game, Seat};
use crate::study::coach::{Judgement, Review};
use crate::tui::Canvas;
use crate::tui::board::Look;

/// The rows that a chart takes if its longest bar is `bar_rows` tall: bars on both sides, the axis,
/// and a row for the pointer.
pub(crate) const fn height(bar_rows: u16) -> u16 {
    2 * bar_rows + 2
}

/// Draws the chart, with a pointer under the position that follows the first `moves` moves.
pub(crate) fn draw(canvas: &mut Canvas, chart: Rect, review: &Review, game: &Game, moves: usize) {
    let (bar_rows, positions) = (chart.height.saturating_sub(2) / 2, game.plies() + 1);
    if bar_rows == 0 {
        return;
    }
    let (styles, axis) = (canvas.styles, chart.y + bar_rows);
    // The colours of stones and pieces, black and white, would not show on every background.
    let ink = |seat| match Look::of(game) {
        look @ Look::Rack => look.colour(styles, seat).ink(),
        _ => styles.seat(seat),
    };
    for (seat, y) in [(Seat::FIRST, chart.y), (Seat::SECOND, axis + bar_rows)] {
        let initial = game.rules().side_name(seat).chars().next().unwrap_or(' ');
        canvas.put(chart.x, y, initial, ink(seat).bold());
    }
    // The first two columns hold the seats' initials. If there is room, all positions get an equal
    // number of the rest.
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
        // Adding 0.2 rounds up a little, so that a small lead still shows.
        let length = (lead.abs() * f32::from(bar_rows) + 0.2).round().min(bar_rows.into()) as u16;
        for rows in 1..=length {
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
