//! Draws the players with their scores and clocks, in one of four layouts: as rows of the side
//! panel, as a card on each side of the board, as a strip of one row under the board, or as the
//! clocks alone where even the strip has no room.

use std::time::Duration;

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::{Line, Span, Text};

use super::panel::section;
use crate::engine::{Game, Seat};
use crate::table::TableView;
use crate::text::{bots, fit, words};
use crate::tui::board::{Look, draw_number};
use crate::tui::{Canvas, Styles};

/// A series that takes more wins than this shows its score as a number, and not as stars.
const MAX_STARS: u32 = 5;
/// A running clock with no more than this left shows a warning.
const SHORT_OF_TIME: Duration = Duration::from_secs(10);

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

/// The seats in the order of their players' places, which is the same in every game of a match.
fn seats_by_place(view: &TableView) -> Vec<Seat> {
    let rules = view.game().rules();
    let mut seats = Vec::from_iter(rules.seats());
    seats.sort_by_key(|&seat| view.snapshot.match_state().place_of(seat, rules));
    seats
}

/// An arrow for the seat that is to act, and spaces of the same width for the others.
fn pointer(view: &TableView, seat: Seat) -> &'static str {
    if view.snapshot.actor() == Some(seat) { "› " } else { "  " }
}

/// A player's name, with "(out)" before it if they are out of the game. Otherwise, in an online
/// game, a dot comes before it, which is solid while they are connected.
fn name(view: &TableView, seat: Seat) -> String {
    let (game, online) = (view.game(), view.status.online.as_ref());
    let note = match online.and_then(|online| online.connected.get(seat.index())) {
        _ if !game.is_playing(seat) && !game.status().is_over() => "(out) ",
        Some(true) => "● ",
        Some(false) => "○ ",
        None => "",
    };
    format!("{note}{}", view.snapshot.players()[seat.index()].name())
}

/// The notes that follow the players' wins: "1 tied", "2 watching", and how the adaptive bot plays.
fn footnotes(view: &TableView) -> Vec<String> {
    let watchers = view.status.online.as_ref().map_or(0, |online| online.watchers);
    let counts = [(view.snapshot.draws() as usize, "tied"), (watchers, "watching")];
    let counts = counts.into_iter().filter(|&(count, _)| count > 0);
    let rung = view.snapshot.next_rung().map(|rung| format!("bot: {}", bots::strength(rung)));
    counts.map(|(count, what)| format!("{count} {what}")).chain(rung).collect()
}

/// A seat's score in a short series: a solid star for each win, and a hollow one for each win that
/// it still needs.
fn stars(view: &TableView, seat: Seat) -> Option<String> {
    let needed = view.snapshot.match_state().first_to?.get();
    let star = |number| if number < view.snapshot.wins(seat) { '★' } else { '☆' };
    (needed <= MAX_STARS).then(|| (0..needed).map(star).collect())
}

/// A seat's clock, if the game has clocks. A running clock is in reverse video, and gets a `!` when
/// time is short.
fn clock(styles: &Styles, view: &TableView, seat: Seat) -> Option<Span<'static>> {
    let left = *view.status.clocks.get(seat.index())?;
    let is_running = view.status.is_clock_running && view.game().status().turn() == Some(seat);
    let (sign, style) = match (is_running, left <= SHORT_OF_TIME) {
        (true, true) => ('!', styles.warning.reversed()),
        (true, false) => (' ', styles.text.bold().reversed()),
        (false, _) => (' ', styles.muted),
    };
    Some(Span::styled(format!("{sign}{} ", words::time(left)), style))
}

fn heading(view: &TableView) -> Option<String> {
    view.snapshot.match_state().first_to.map(|wins| format!("First to {wins}"))
}

/// Draws the players at the top of `area`, and returns the room below.
pub(crate) fn draw_rows(canvas: &mut Canvas, area: Rect, view: &TableView) -> Rect {
    let (styles, game, mut rows) = (canvas.styles, view.game(), Vec::new());
    for seat in seats_by_place(view) {
        let wins = stars(view, seat).unwrap_or(view.snapshot.wins(seat).to_string());
        let wins = Span::styled(wins, styles.text.bold());
        let (pointer, chip) =
            (Span::styled(pointer(view, seat), styles.accent), chip(styles, game, seat));
        let indent = Span::raw(" ".repeat(chip.width() + 2));
        let room = usize::from(area.width).saturating_sub(indent.width() + wins.width() + 2);
        let name = format!(" {} ", fit(&name(view, seat), room));
        rows.push(Line::from(vec![pointer, chip, name.into(), wins]));
        rows.extend(clock(styles, view, seat).map(|clock| Line::from(vec![indent, clock])));
    }
    let footnotes = footnotes(view).into_iter();
    rows.extend(footnotes.map(|footnote| Line::styled(format!("  {footnote}"), styles.muted)));
    let heading = heading(view).unwrap_or("Score".into());
    let (content, rest) = section(canvas, area, &heading, rows.len() as u16);
    canvas.render(content, Text::from(rows));
    rest
}

/// Draws a card for each of two players. The series' length goes at the foot of the first, and the
/// footnotes at the foot of the second.
pub(crate) fn draw_cards(canvas: &mut Canvas, cards: [Rect; 2], view: &TableView) {
    let (styles, game) = (canvas.styles, view.game());
    let footnotes = [Vec::from_iter(heading(view)), footnotes(view)];
    for ((seat, card), footnotes) in seats_by_place(view).into_iter().zip(cards).zip(footnotes) {
        let rows = Layout::vertical([
            Fill(2),
            Length(1),
            Length(3),
            Length(3),
            Length(2),
            Length(1),
            Fill(3),
        ]);
        let [_, side, who, wins, series, time, rest] = card.layout(&rows);
        let pointer = Span::styled(pointer(view, seat), styles.accent);
        canvas.line(
            side,
            Line::from(vec![pointer, chip(styles, game, seat), "  ".into()]).centered(),
        );
        canvas.line(who, Line::from(name(view, seat)).centered());
        if let (Some(level), Some(row)) =
            (view.snapshot.players()[seat.index()].kind().level(), who.rows().nth(1))
        {
            canvas.line(row, Line::styled(bots::face(level), styles.seat(seat)).centered());
        }
        let count = view.snapshot.wins(seat);
        draw_number(canvas, wins, count, if count > 0 { styles.seat(seat) } else { styles.grid });
        canvas.line(
            series,
            Line::styled(stars(view, seat).unwrap_or_default(), styles.accent).centered(),
        );
        canvas.line(time, Line::from_iter(clock(styles, view, seat)).centered());
        for (row, footnote) in rest.rows().rev().zip(footnotes) {
            canvas.line(row, Line::styled(footnote, styles.muted).centered());
        }
    }
}

/// Draws the players, their wins and their clocks in one row.
pub(crate) fn draw_strip(canvas: &mut Canvas, row: Rect, view: &TableView) {
    /// The columns that one player's mark, wins and clock take.
    const WIDTH_WITHOUT_NAME: usize = 20;
    let (styles, game, players) = (canvas.styles, view.game(), view.snapshot.players());
    let name_width = (usize::from(row.width) / players.len()).saturating_sub(WIDTH_WITHOUT_NAME);
    let spans = |seat| {
        let name = fit(&name(view, seat), name_width.max(1));
        let wins = stars(view, seat).unwrap_or(view.snapshot.wins(seat).to_string());
        let words = [
            chip(styles, game, seat),
            format!(" {} ", name.trim_end()).into(),
            Span::styled(wins + " ", styles.text.bold()),
        ];
        words.into_iter().chain(clock(styles, view, seat)).chain(["  ".into()])
    };
    let mut line = Line::from_iter(seats_by_place(view).into_iter().flat_map(spans));
    line.push_span(Span::styled(footnotes(view).join(", "), styles.muted));
    canvas.line(row, line.centered());
}

/// Draws the clocks alone in one row, for a window with no room for more.
pub(crate) fn draw_clocks(canvas: &mut Canvas, row: Rect, view: &TableView) {
    let (styles, game) = (canvas.styles, view.game());
    let spans = |seat| [chip(styles, game, seat)].into_iter().chain(clock(styles, view, seat));
    canvas.line(row, Line::from_iter(seats_by_place(view).into_iter().flat_map(spans)).centered());
}
