//! The turn indicator, which becomes the win or draw banner.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::engine::{Game, Seat, Status};
use crate::player::Player;
use crate::text::words;
use crate::tui::{Canvas, centred};

/// `activity` follows the name of the player to move: "is thinking…".
pub(crate) fn draw(
    canvas: &mut Canvas,
    area: Rect,
    game: &Game,
    players: &[Player],
    activity: &str,
) {
    let (styles, row) = (canvas.styles, centred(area, area.width, 1));
    let status = words::status_in_full(game);
    let name = |seat: Seat| players[seat.index()].name();
    let (text, style) = match game.status() {
        Status::Turn(seat) => {
            let who = format!(" · {} {activity}", name(seat));
            let spans = vec![
                Span::styled(status, styles.seat(seat)),
                Span::raw(who.trim_end().to_string()),
            ];
            return canvas.line(row, Line::from(spans).centered());
        }
        Status::Won { seat, .. } => {
            let named = format!("{} · {status}", name(seat));
            let fits = Line::from(named.as_str()).width() <= area.width.into();
            (if fits { named } else { status }, styles.seat(seat))
        }
        Status::Drawn(_) => (status, styles.accent),
    };
    canvas.tint(row, style.reversed());
    canvas.line(row, Line::from(text).centered());
}
