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
    let look = Look::of(game);
    let ink = |seat| look.colour(styles, seat).ink();
    // Black and white don't both show on the page, so their bars stand on the board's wood.
    let is_on_wood = matches!(look, Look::Stones | Look::Chequered);
    if is_on_wood {
        canvas.tint(Rect { height: 2 * bar_rows + 1, ..chart }, styles.palette.wood.paper());
    }
    let (proven_axis, estimated_axis, mistake_sign) = match is_on_wood {
        true => (
            styles.palette.black.ink(),
            styles.palette.wood_lines.ink(),
            styles.palette.wood_signs.ink().bold(),
        ),
        false => (styles.text, styles.grid, styles.warning),
    };
    let mut label_width = 0;
    for (seat, y) in [(Seat::FIRST, chart.y), (Seat::SECOND, axis + bar_rows)] {
        let side = game.rules().side_name(seat);
        canvas.word(chart.x, y, &side, look.colour(styles, seat).chip());
        label_width = side.len() as u16 + 1;
    }
    // If there is room, every position gets the same number of columns. If not, several positions
    // share a column.
    let room = usize::from(chart.width.saturating_sub(label_width));
    let columns = if positions <= room { room / positions * positions } else { room };
    for (column, x) in (0..columns).zip(chart.x + label_width..) {
        // A column shows the last position of those that it covers.
        let position = ((column + 1) * positions - 1) / columns;
        let judgement = review.judgements.get(position).copied().flatten();
        let is_proven = matches!(judgement, Some(Judgement::Proven(_)));
        let (symbol, style) =
            if is_proven { ('━', proven_axis) } else { ('─', estimated_axis) };
        canvas.put(x, axis, symbol, style);
        // The lead is from −1 to 1, and is positive when the first seat is ahead.
        let lead = judgement.map_or(0.0, |judgement| judgement.shown_lead(game));
        // Adding 0.2 rounds up a little, so that a small lead still shows.
        let length = (lead.abs() * f32::from(bar_rows) + 0.2).round().min(bar_rows.into()) as u16;
        for rows in 1..=length {
            let (seat, y) =
                if lead > 0.0 { (Seat::FIRST, axis - rows) } else { (Seat::SECOND, axis + rows) };
            canvas.put(x, y, if is_proven { '█' } else { '▒' }, ink(seat));
        }
    }
    // The screen column at the middle of a position's bar.
    let middle_of = |position: usize| {
        chart.x
            + label_width
            + ((2 * position.min(positions - 1) + 1) * columns / (2 * positions)) as u16
    };
    for mistake in &review.mistakes {
        canvas.put(middle_of(mistake.moves_before + 1), axis, '?', mistake_sign);
    }
    canvas.put(middle_of(moves), chart.bottom() - 1, '▲', styles.accent);
}
