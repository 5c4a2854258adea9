//! The players with their scores: as rows of the panel, or as a card on each side of the board.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Row, Table};

use super::panel::section;
use crate::engine::{Game, Seat};
use crate::player::Player;
use crate::table::TableView;
use crate::text::fit;
use crate::tui::board::{Look, draw_number};
use crate::tui::{Canvas, Styles, centred};

/// A seat's name on the colour of its marks: " X ".
fn chip(styles: &Styles, game: &Game, seat: Seat) -> Span<'static> {
    let (name, look) = (game.rules().side_name(seat), Look::of(game));
    match look {
        Look::Stones if !styles.has_colour() && !styles.ascii => {
            format!("{} {name}", ['●', '○'][seat.index()]).into()
        }
        _ => Span::styled(format!(" {name} "), look.colour(styles, seat).chip()),
    }
}

fn pointer(game: &Game, seat: Seat) -> &'static str {
    if game.status().turn() == Some(seat) { "› " } else { "  " }
}

/// A player's name, after whether they are connected or out.
fn name(game: &Game, seat: Seat, player: &Player, view: Option<&TableView>) -> String {
    let online = view.and_then(|view| view.status.online.as_ref());
    let note = match online.and_then(|online| online.connected.get(seat.index())) {
        _ if !game.is_playing(seat) && !game.status().is_over() => "(out) ",
        Some(true) => "● ",
        Some(false) => "○ ",
        None => "",
    };
    format!("{note}{}", player.name())
}

/// "1 tied · 2 watching", as far as there is anything to say.
fn footnote(view: &TableView) -> String {
    let watchers = view.status.online.as_ref().map_or(0, |online| online.watchers);
    let counts = [(view.snapshot.draws() as usize, "tied"), (watchers, "watching")];
    let said = counts.into_iter().filter(|&(count, _)| count > 0);
    said.map(|(count, what)| format!("{count} {what}")).collect::<Vec<_>>().join(" · ")
}

/// Draws the players at the top of `area`, and returns the room below. With a table's `view`, it
/// adds their wins, and who is connected.
pub(crate) fn draw_rows(
    canvas: &mut Canvas,
    area: Rect,
    game: &Game,
    players: &[Player],
    view: Option<&TableView>,
) -> Rect {
    let styles = canvas.styles;
    let (heading, wins_width) = if view.is_some() { ("Score", 3) } else { ("Players", 0) };
    let row = |(seat, player): (Seat, &Player)| {
        let (pointer, chip) =
            (Span::styled(pointer(game, seat), styles.accent), chip(styles, game, seat));
        let room = usize::from(area.width - wins_width).saturating_sub(chip.width() + 3);
        let name = format!(" {}", fit(&name(game, seat, player, view), room));
        let wins =
            view.map(|view| Line::styled(view.snapshot.wins(seat).to_string(), styles.text.bold()));
        Row::new(
            [Line::from(vec![pointer, chip, name.into()])]
                .into_iter()
                .chain(wins.map(Line::right_aligned)),
        )
    };
    let mut rows: Vec<Row> = game.rules().seats().zip(players).map(row).collect();
    let footnote = view.map(footnote).filter(|footnote| !footnote.is_empty());
    rows.extend(footnote.map(|footnote| Row::new([format!("  {footnote}")]).style(styles.muted)));
    let (content, rest) = section(canvas, area, heading, rows.len() as u16);
    canvas.render(content, Table::new(rows, [Fill(1), Length(wins_width)]).column_spacing(0));
    rest
}

pub(crate) fn draw_cards(canvas: &mut Canvas, cards: [Rect; 2], view: &TableView) {
    let (styles, game) = (canvas.styles, view.game());
    let [_, foot] = cards[1].layout(&Layout::vertical([Fill(1), Length(2)]));
    canvas.paragraph(foot, &footnote(view), styles.muted);
    for ((seat, player), card) in game.rules().seats().zip(view.snapshot.players()).zip(cards) {
        let rows = Layout::vertical([Length(1), Length(2), Length(3)]);
        let [side, who, wins] = centred(card, card.width, 7).layout(&rows);
        let pointer = Span::styled(pointer(game, seat), styles.accent);
        canvas.line(
            side,
            Line::from(vec![pointer, chip(styles, game, seat), "  ".into()]).centered(),
        );
        canvas.line(who, Line::from(name(game, seat, player, Some(view))).centered());
        let count = view.snapshot.wins(seat);
        draw_number(canvas, wins, count, if count > 0 { styles.seat(seat) } else { styles.grid });
    }
}
