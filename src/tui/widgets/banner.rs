//! The turn indicator, which becomes the win or draw banner.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::engine::{Game, Status};
use crate::player::Player;
use crate::text::words;
use crate::tui::board::Look;
use crate::tui::{Canvas, centred};

/// `activity` follows the name of the player to move: "is thinking…".
pub(crate) fn draw(
    canvas: &mut Canvas,
    area: Rect,
    game: &Game,
    players: &[Player],
    activity: &str,
) {
    let (styles, row, look) = (canvas.styles, centred(area, area.width, 1), Look::of(game));
    let status = words::status_in_full(game);
    let (text, colour) = match game.status() {
        Status::Turn(seat) => {
            let turn = Span::styled(format!(" {status} "), look.colour(styles, seat).chip());
            let who = format!(" {} {activity}", players[seat.index()].name());
            return canvas
                .line(row, Line::from(vec![turn, who.trim_end().to_string().into()]).centered());
        }
        Status::Won { seat, .. } => {
            let named = format!("★ {} · {status} ★", players[seat.index()].name());
            let fits = Line::from(named.as_str()).width() <= area.width.into();
            // A black bar would be lost on a dark page, and a white one on a light page.
            let is_plain = matches!(look, Look::Stones | Look::Chequered);
            (
                if fits { named } else { status },
                if is_plain { styles.palette.accent } else { look.colour(styles, seat) },
            )
        }
        Status::Drawn(_) => (status, styles.palette.text),
    };
    let bar = centred(row, Line::from(text.as_str()).width() as u16 + 8, 1);
    if area.height > 1 && !styles.ascii {
        canvas.fill(Rect { y: bar.y - 1, ..bar }, '▄', colour.ink());
        canvas.fill(Rect { y: bar.y + 1, ..bar }, '▀', colour.ink());
    }
    canvas.tint(bar, colour.chip());
    canvas.line(bar, Line::from(text).centered());
}
