//! The turn indicator, which becomes the win or draw banner.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::engine::Status;
use crate::session::{Snapshot, Stage};
use crate::text::{Commentary, bots, opening, words};
use crate::tui::board::Look;
use crate::tui::theme::Colour;
use crate::tui::{Canvas, centred};

/// Draws whose turn it is, or how the game has ended. `activity` follows the name of the player to
/// move, as in "is thinking…".
pub(crate) fn draw(canvas: &mut Canvas, area: Rect, commentary: Commentary, activity: &str) {
    let (Commentary { game, players, .. }, result) = (commentary, commentary.status());
    let (styles, row, look) = (canvas.styles, centred(area, area.width, 1), Look::of(game));
    let (text, colour) = match game.status() {
        Status::Turn(seat) => {
            let status = words::status_in_full(game);
            let turn = Span::styled(format!(" {status} "), look.colour(styles, seat).chip());
            let player = &players[seat.index()];
            let with_face = format!(" {} {activity}", bots::name_with_face(player));
            let fits = turn.width() + with_face.chars().count() <= area.width.into();
            let who = if fits { with_face } else { format!(" {} {activity}", player.name()) };
            return canvas
                .line(row, Line::from(vec![turn, who.trim_end().to_string().into()]).centered());
        }
        Status::Won { seat, .. } => {
            let named = match commentary.name(seat) {
                // The result names the winner already.
                Some(_) => format!("★ {result} ★"),
                None => format!("★ {} · {result} ★", players[seat.index()].name()),
            };
            let fits = Line::from(named.as_str()).width() <= area.width.into();
            // A black bar would be lost on a dark page, and a white one on a light page.
            let is_black_or_white = matches!(look, Look::Stones | Look::Chequered);
            (
                if fits { named } else { result },
                if is_black_or_white { styles.palette.accent } else { look.colour(styles, seat) },
            )
        }
        Status::Drawn(_) => (result, styles.palette.text),
    };
    draw_bar(canvas, area, &text, colour);
}

/// Draws the banner during a swap2 opening. There, one player places the first stones of both
/// sides and the other chooses a side, so the banner names the player's task as well as the turn.
pub(crate) fn draw_opening(canvas: &mut Canvas, area: Rect, snapshot: &Snapshot, activity: &str) {
    let (styles, game) = (canvas.styles, snapshot.game());
    let (chip, colour) = match (snapshot.stage(), game.status().turn()) {
        (Some(Stage::Place { .. }), Some(seat)) => {
            (words::status(game), Look::of(game).colour(styles, seat))
        }
        _ => ("Swap2".into(), styles.palette.accent),
    };
    // A verb needs "and" before it: "Ada places stone 1 of 3 and is away", but not "(you)".
    let separator = if activity.starts_with("is ") { " and " } else { " " };
    let task = format!(" {}{separator}{activity}", opening::task(snapshot).unwrap_or_default());
    let line = vec![Span::styled(format!(" {chip} "), colour.chip()), task.trim_end().into()];
    canvas.line(centred(area, area.width, 1), Line::from(line).centered());
}

/// Draws the banner after the last game of a series: the series' `result`, and then the game's.
pub(crate) fn draw_series(canvas: &mut Canvas, area: Rect, snapshot: &Snapshot, result: &str) {
    let in_full = format!("★ {result} · {} ★", Commentary::of(snapshot).status());
    let fits = Line::from(in_full.as_str()).width() <= area.width.into();
    let text =
        if fits { in_full } else { format!("{result} · {}", words::status(snapshot.game())) };
    draw_bar(canvas, area, &text, canvas.styles.palette.accent);
}

/// Draws `text` on a coloured bar, which is made half a row thicker on each side if there is room.
pub(crate) fn draw_bar(canvas: &mut Canvas, area: Rect, text: &str, colour: Colour) {
    let bar = centred(area, Line::from(text).width() as u16 + 8, 1);
    if area.height > 1 && !canvas.styles.ascii {
        canvas.fill(Rect { y: bar.y - 1, ..bar }, '▄', colour.ink());
        canvas.fill(Rect { y: bar.y + 1, ..bar }, '▀', colour.ink());
    }
    canvas.tint(bar, colour.chip());
    canvas.line(bar, Line::from(text).centered());
}
