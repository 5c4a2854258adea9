//! The turn indicator, which becomes the win or draw banner.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::engine::{Game, Seat, Status};
use crate::player::Player;
use crate::text::words;
use crate::tui::canvas::{Canvas, centred};

/// `doing` says what the player to move is up to: "is thinking…".
pub(crate) fn draw(canvas: &mut Canvas, area: Rect, game: &Game, players: &[Player], doing: &str) {
    let (look, row) = (canvas.look, centred(area, area.width, 1));
    let status = words::status_in_full(game);
    let name = |seat: Seat| players[seat.index()].name();
    let (text, style) = match game.status() {
        Status::Turn(seat) => {
            let who = format!(" · {} {doing}", name(seat));
            let spans =
                vec![Span::styled(status, look.seat(seat)), Span::raw(who.trim_end().to_string())];
            return canvas.line(row, Line::from(spans).centered());
        }
        Status::Won { seat, .. } => {
            let named = format!("{} · {status}", name(seat));
            (
                if Line::from(named.as_str()).width() <= area.width.into() {
                    named
                } else {
                    status
                },
                look.seat(seat),
            )
        }
        Status::Drawn(_) => (status, look.accent()),
    };
    canvas.tint(row, style.reversed());
    canvas.line(row, Line::from(text).centered());
}
