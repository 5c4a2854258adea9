//! Draws the chart of a game's review. Each position has a bar, which goes up if the first seat
//! leads and down if the second does. Proven bars are solid, and estimated ones shaded. Each
//! mistake is a `?` on the axis.

use ratatui::layout::Rect;

use crate::engine::{Game, Seat};
use crate::study::coach::{Judgement, Review};
use crate::tui::Canvas;
use crate::tui::board::Look;

/// The columns on the left that hold the seats' initials.
const LABEL_WIDTH: u16 = 2;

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
    // A rack of discs, as in Connect Four, lends the bars its colours. Other games use the theme's
    // colours for the seats, since black and white would not show on every background.
    let ink = |seat| match Look::of(game) {
        look @ Look::Rack => look.colour(styles, seat).ink(),
        _ => styles.seat(seat),
    };
    for (seat, y) in [(Seat::FIRST, chart.y), (Seat::SECOND, axis + bar_rows)] {
        let initial = game.rules().side_name(seat).chars().next().unwrap_or(' ');
        canvas.put(chart.x, y, initial, ink(seat).bold());
    }
    // If there is room, every position gets the same number of columns. If not, several positions
    // share a column.
    let room = usize::from(chart.width.saturating_sub(LABEL_WIDTH));
    let columns = if positions <= room { room / positions * positions } else { room };
    for (column, x) in (0..columns).zip(chart.x + LABEL_WIDTH..) {
        // A column shows the last position of those that it covers.
        let position = ((column + 1) * positions - 1) / columns;
        let judgement = review.judgements.get(position).copied().flatten();
        let is_proven = matches!(judgement, Some(Judgement::Proven(_)));
        let (symbol, style) = if is_proven { ('━', styles.text) } else { ('─', styles.grid) };
        canvas.put(x, axis, symbol, style);
        // The lead is from −1 to 1, and is positive when the first seat is ahead.
        let lead = judgement.map_or(0.0, |judgement| judgement.shown_lead(game));
        // Adding 0.2 rounds up a little, so that a small lead still shows.
        let length = (lead.abs() * f32::from(bar_rows) + 0.2).round().min(bar_rows.into()) as u16;
        for rows in 1..=length {
            let (seat, y) =
                if lead > 0.0 { (Seat::FIRST, axis - rows) } else { (Seat::SECOND, axis + rows) };
            canvas.put(x, y, if is_proven { '█' } else { '░' }, ink(seat));
        }
    }
    // The screen column at the middle of a position's bar.
    let middle_of = |position: usize| {
        chart.x
            + LABEL_WIDTH
            + ((2 * position.min(positions - 1) + 1) * columns / (2 * positions)) as u16
    };
    for mistake in &review.mistakes {
        canvas.put(middle_of(mistake.moves_before + 1), axis, '?', styles.warning);
    }
    canvas.put(middle_of(moves), chart.bottom() - 1, '▲', styles.accent);
}
