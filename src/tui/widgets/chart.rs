//! The review's chart: a bar for each position, up for the first seat and down for the second.
//! Proven bars are solid, and estimated ones shaded.

use ratatui::layout::Constraint::{Fill, Length, Max};
use ratatui::layout::{Layout, Rect};
use ratatui::text::{Line, Text};

use super::panel::section;
use crate::bot::{Judgement, Review};
use crate::engine::{Game, Seat};
use crate::text::{coaching, wrap};
use crate::tui::Canvas;
use crate::tui::board::Look;

/// The rows of bars on either side of the axis.
const REACH: u16 = 2;

/// Draws the review at the top of `area`, marking the position `at`, and returns the room below.
pub(crate) fn draw(
    canvas: &mut Canvas,
    area: Rect,
    review: &Review,
    game: &Game,
    at: usize,
) -> Rect {
    let words = match review.is_finished {
        true => coaching::turning_point(review, game),
        false => "Thinking…".to_string(),
    };
    let words = Look::of(game).naming().apply(&words, game.rules().size());
    let words = Text::from_iter(wrap(&words, area.width));
    let (content, rest) = section(canvas, area, "Review", 2 * REACH + 3 + words.height() as u16);
    let [chart, legend, verdict] =
        content.layout(&Layout::vertical([Length(2 * REACH + 2), Max(1), Fill(1)]));
    if chart.height == 2 * REACH + 2 && !review.judgements.is_empty() {
        draw_bars(canvas, chart, review, game, at);
    }
    canvas.line(legend, Line::styled("  █ proven  ░ estimated", canvas.styles.muted));
    canvas.render(verdict, words);
    rest
}

fn draw_bars(canvas: &mut Canvas, chart: Rect, review: &Review, game: &Game, at: usize) {
    let (styles, axis, positions) = (canvas.styles, chart.y + REACH, review.judgements.len());
    for (seat, y) in [(Seat::FIRST, chart.y), (Seat::SECOND, axis + REACH)] {
        let initial = game.rules().side_name(seat).chars().next().unwrap_or(' ');
        canvas.put(chart.x, y, initial, styles.seat(seat));
    }
    let room = usize::from(chart.width.saturating_sub(2));
    let columns = if positions <= room { room / positions * positions } else { room };
    for (column, x) in (0..columns).zip(chart.x + 2..) {
        // A column shows the last position of those that it covers.
        let Some(judgement) = review.judgements[((column + 1) * positions - 1) / columns] else {
            continue;
        };
        let (lead, is_proven) = (judgement.lead(), matches!(judgement, Judgement::Proven(_)));
        let (symbol, style) = if is_proven { ('━', styles.text) } else { ('─', styles.grid) };
        canvas.put(x, axis, symbol, style);
        for rows in 1..=(lead.abs() * f32::from(REACH)).round() as u16 {
            let (seat, y) =
                if lead > 0.0 { (Seat::FIRST, axis - rows) } else { (Seat::SECOND, axis + rows) };
            canvas.put(x, y, if is_proven { '█' } else { '░' }, styles.seat(seat));
        }
    }
    let middle_of = |position: usize| {
        chart.x + 2 + ((2 * position.min(positions - 1) + 1) * columns / (2 * positions)) as u16
    };
    if let Some(mistake) = review.mistake {
        canvas.put(middle_of(mistake.after + 1), chart.bottom() - 1, '?', styles.warning);
    }
    canvas.put(middle_of(at), chart.bottom() - 1, '▲', styles.accent);
}
