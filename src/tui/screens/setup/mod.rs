//! The set-up screen: the board, K, and who sits where.

mod form;

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::help::Help;
use super::{Connecting, Play};
use crate::engine::{Game, Rules, Seat};
use crate::net::Plan;
use crate::player::PlayerKind;
use crate::table::{Sitting, lineup};
use crate::text::wrap;
use crate::tui::app::{Next, Screen};
use crate::tui::canvas::{Canvas, centred, first_visible, take_bottom};
use crate::tui::context::Context;
use crate::tui::keymap::{Arrow, GAME_KEYS, Input};
use crate::tui::widgets::bars::{draw_page, page_body};
use crate::tui::widgets::field::Field;
use form::{Form, Row};

const WIDTH: u16 = 44;
const LABEL_WIDTH: u16 = 14;

pub(super) struct Setup {
    form: Form,
    row: Row,
    /// The digit just typed, to which the next is added.
    tens: Option<u8>,
    /// Whether the other people will join over the network.
    is_online: bool,
}

impl Setup {
    /// Opens with `game` or the last one chosen, at the row that the player is most likely to change.
    pub(super) fn open(game: Option<Rules>, context: &Context) -> Next {
        Next::Open(Box::new(Self::new(game, context)))
    }

    pub(super) fn open_to_host(context: &Context) -> Next {
        let mut setup = Self { is_online: true, row: Row::Game, ..Self::new(None, context) };
        setup.form.seats.iter_mut().for_each(|(kind, _)| *kind = PlayerKind::Human);
        Next::Open(Box::new(setup))
    }

    fn new(game: Option<Rules>, context: &Context) -> Self {
        let games =
            context.home.catalog().into_iter().filter_map(|listing| listing.rules.ok()).collect();
        let row = if game.is_some() { Row::Kind(Seat::SECOND) } else { Row::Width };
        let mut form = Form::new(games, game.or_else(|| context.last_rules()).unwrap_or_default());
        for (seat, last) in form.seats.iter_mut().zip(context.last_seats()) {
            *seat = (last.kind, Field::new(&last.name));
        }
        Self { form, row, tens: None, is_online: false }
    }

    /// The rules, if the choices make a game. They are then kept for next time.
    fn remember(&self, context: &mut Context) -> Option<Rules> {
        self.form
            .rules()
            .ok()
            .inspect(|rules| context.remember_setup(rules, &self.form.seat_choices()))
    }

    fn start(&self, context: &mut Context) -> Next {
        let Some(game) = self.remember(context).map(Game::new) else { return Next::Stay };
        let seats = self.form.seat_choices();
        match self.is_online {
            true => Connecting::open(
                Plan::Host(Box::new(Sitting::new(game, lineup(&seats))), None),
                context,
            ),
            false => Play::start(game, &seats, context),
        }
    }

    fn go(&mut self, arrow: Arrow, steps: i8) {
        let rows = self.form.rows();
        let place = rows.iter().position(|&row| row == self.row).unwrap_or(0);
        match arrow {
            Arrow::Up => self.row = rows[(place + rows.len() - 1) % rows.len()],
            Arrow::Down => self.row = rows[(place + 1) % rows.len()],
            Arrow::Left => self.form.step(self.row, -steps),
            Arrow::Right => self.form.step(self.row, steps),
        }
    }

    /// The rows in view, each with its place, and the room for a warning.
    fn layout(&self, window: Rect) -> (Vec<(Row, Rect)>, Rect) {
        let mut lines: Vec<Option<Row>> = Vec::new();
        for row in self.form.rows() {
            if matches!(row, Row::Start) || matches!(row, Row::Kind(seat) if seat.index() == 0) {
                lines.push(None);
            }
            lines.push(Some(row));
        }
        let mut body = centred(page_body(window), 72, lines.len().max(13) as u16 + 3);
        let warning_rows = if body.height > 6 { 2 } else { 0 };
        let warning = take_bottom(&mut body, warning_rows);
        let area = centred(body, WIDTH, body.height);
        let selected = lines.iter().position(|&line| line == Some(self.row)).unwrap_or(0);
        let shown = lines.iter().skip(first_visible(selected, lines.len(), area.height));
        (shown.zip(area.rows()).filter_map(|(&row, place)| Some((row?, place))).collect(), warning)
    }

    fn label_and_value(&self, row: Row) -> (String, String) {
        let number = self.form.number(row).unwrap_or(0).to_string();
        match row {
            Row::Game => ("Game".into(), self.form.game().name().into()),
            Row::Width => ("Width".into(), number),
            Row::Height => ("Height".into(), number),
            Row::K => ("In a row".into(), number),
            Row::Players => ("Players".into(), number),
            Row::Kind(seat) => match self.form.seats[seat.index()].0 {
                PlayerKind::Bot(level) => {
                    (format!("{} is a", self.form.game().side_name(seat)), format!("bot, {level}"))
                }
                kind => (format!("{} is a", self.form.game().side_name(seat)), kind.to_string()),
            },
            Row::Name(seat) => {
                ("  called".into(), lineup(&self.form.seat_choices())[seat.index()].name().into())
            }
            Row::Start => ("Start".into(), String::new()),
        }
    }

    fn draw_row(&self, canvas: &mut Canvas, row: Row, place: Rect) {
        let (look, is_selected) = (canvas.look, row == self.row);
        let (label, value) = self.label_and_value(row);
        let style = match row {
            Row::Kind(seat) => look.seat(seat),
            _ if is_selected => look.accent(),
            _ => look.text(),
        };
        let (pointer, arrows) =
            if is_selected { ('›', look.accent()) } else { (' ', look.grid()) };
        if is_selected {
            canvas.tint(place, look.cursor());
        }
        let mut spans =
            vec![Span::styled(format!("{pointer} {label:<0$}", usize::from(LABEL_WIDTH)), style)];
        match row {
            Row::Start => {}
            Row::Name(seat) => {
                let name = &self.form.seats[seat.index()].1;
                if !is_selected || name.text().is_empty() {
                    let style = if name.text().is_empty() { look.muted() } else { look.text() };
                    spans.push(Span::styled(format!("  {value}"), style));
                }
            }
            _ => spans.extend([
                Span::styled("‹ ", arrows),
                Span::raw(value),
                Span::styled(" ›", arrows),
            ]),
        }
        canvas.line(place, spans);
        if let (Row::Name(seat), true) = (row, is_selected) {
            let field = Rect { x: place.x + LABEL_WIDTH + 4, ..place }.intersection(place);
            self.form.seats[seat.index()].1.draw(canvas, field);
        }
    }
}

impl Screen for Setup {
    fn input(&mut self, input: Input, context: &mut Context) -> Next {
        let tens = self.tens.take();
        match (input, self.row) {
            (Input::Go(arrow), _) => self.go(arrow, 1),
            (Input::Jump(arrow), _) => self.go(arrow, 5),
            (Input::Digit(digit), row) => {
                let tens = tens.filter(|_| row != Row::Players);
                self.form.set(row, tens.unwrap_or(0) * 10 + digit);
                self.tens = tens.is_none().then_some(digit);
            }
            (Input::Edit(request), Row::Name(seat)) => {
                self.form.seats[seat.index()].1.edit(request)
            }
            (Input::Click(position), _) => {
                let (rows, _) = self.layout(context.window);
                match rows.into_iter().find(|(_, place)| place.contains(position)) {
                    Some((Row::Start, _)) => return self.start(context),
                    Some((row, place)) => {
                        self.row = row;
                        match position.x - place.x {
                            ..=LABEL_WIDTH => {}
                            x => self.form.step(row, if x <= LABEL_WIDTH + 3 { -1 } else { 1 }),
                        }
                    }
                    None => {}
                }
            }
            (Input::Confirm, _) => return self.start(context),
            (Input::Help, _) => {
                return Help::open(
                    self.form.rules().unwrap_or_else(|_| self.form.game().clone()),
                    GAME_KEYS,
                );
            }
            (Input::Back, _) => {
                self.remember(context);
                return Next::Back;
            }
            _ => {}
        }
        Next::Stay
    }

    fn draw(&self, canvas: &mut Canvas) {
        let change = if self.is_typing() { ("type", "a name") } else { ("←→", "change") };
        draw_page(
            canvas,
            if self.is_online {
                "Host a game: the first human seat is yours"
            } else {
                "Set up a game"
            },
            &[("↑↓", "choose"), change, ("Enter", "start"), ("Esc", "back")],
        );
        let (rows, warning_area) = self.layout(canvas.area());
        for &(row, place) in &rows {
            self.draw_row(canvas, row, place);
        }
        if let Some((_, place)) = rows.last().filter(|(row, _)| *row != Row::Start) {
            canvas.put(place.right().saturating_sub(1), place.y, '▼', canvas.look.muted());
        }
        if let Some(warning) = self.form.warning() {
            let (lines, style) =
                (wrap(&format!("! {warning}"), warning_area.width), canvas.look.warning());
            canvas.lines(
                warning_area,
                lines.into_iter().map(|line| Line::styled(line, style).centered()),
            );
        }
    }

    fn is_typing(&self) -> bool {
        matches!(self.row, Row::Name(_))
    }
}
