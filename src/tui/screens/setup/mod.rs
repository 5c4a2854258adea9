//! The options screen, which sets up a game: the players, the series, the clock, the board
//! and the opening. [`form`] holds the choices, and this file draws them and
//! handles the keys.

mod form;

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Position, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::Row;

use super::help::Help;
use super::{Connecting, GameScreen, opponents};
use crate::engine::{Game, Rules};
use crate::files::home::Person;
use crate::net::{ConnectPlan, Hosting};
use crate::session::{PlayerKind, TimeControl};
use crate::table::{GameSetup, SeatChoice, name_players};
use crate::tui::key_lists::SETUP_KEYS;
use crate::tui::widgets::{ListArea, POINTER_WIDTH, TextField, draw_page, page_body};
use crate::tui::{
    Canvas, Context, Direction, Key, Navigation, Screen, Styles, centred, cyclic_index,
};
use form::{Form, SeatFields, Setting};

const WIDTH: u16 = 44;
const LABEL_WIDTH: u16 = 12;
/// How much Shift with an arrow changes a number.
const JUMP_STEPS: i8 = 5;

pub(super) struct Setup {
    form: Form,
    /// The selected row.
    row: Setting,
    /// The digit that was just typed. If another follows, the two make one number.
    first_digit: Option<u8>,
}

impl Setup {
    /// Opens the screen for `game`, with its options of last time, and the last players of any game.
    /// If whoever is playing has a name and is not among those, they take the first person's seat.
    pub(super) fn open(game: &Rules, context: &mut Context) -> Navigation {
        let mut form = Form::new(game, context.last_rules(game));
        for (seat, last) in form.seats.iter_mut().zip(context.last_seats()) {
            *seat = SeatFields { kind: last.kind, name: TextField::new(&last.name) };
        }
        let you = context.you();
        let is_you = |seat: &SeatChoice| {
            seat.kind == PlayerKind::Human && Person::called(&seat.name) == *you
        };
        if you.is_named()
            && !form.seat_choices().iter().any(is_you)
            && let Some(seat) = form.seats.iter_mut().find(|seat| seat.kind == PlayerKind::Human)
        {
            seat.name = TextField::new(you.given_name());
        }
        form.terms = context.last_terms(game);
        Navigation::push(Self { row: form.rows()[0], form, first_digit: None })
    }

    /// Keeps the choices for next time. Returns their rules, if they make a valid game.
    fn remember(&self, context: &mut Context) -> Option<Rules> {
        let rules = self.form.rules().ok();
        context.remember_set_up(
            &self.form.game,
            rules.as_ref(),
            &self.form.seat_choices(),
            self.form.terms,
        );
        rules
    }

    fn start(&self, context: &mut Context) -> Navigation {
        let Some(game) = self.remember(context).map(Game::new) else { return Navigation::Stay };
        let players = name_players(&self.form.seat_choices());
        let setup = GameSetup::new(game, players).on_terms(self.form.terms);
        match self.row == Setting::Host {
            true => Connecting::open(ConnectPlan::Host(Box::new(setup), Hosting::default())),
            false => GameScreen::open(setup, context),
        }
    }

    /// Up and down select another row. Left and right change the selected value by `steps`.
    fn on_arrow(&mut self, direction: Direction, steps: i8) {
        let rows = self.form.rows();
        let index = rows.iter().position(|&row| row == self.row).unwrap_or(0);
        match direction {
            Direction::Up => self.row = rows[cyclic_index::previous(index, rows.len())],
            Direction::Down => self.row = rows[cyclic_index::next(index, rows.len())],
            Direction::Left => self.form.step(self.row, -steps),
            Direction::Right => self.form.step(self.row, steps),
        }
    }

    /// The settings in order, with `None` for a blank line.
    fn lines(&self) -> Vec<Option<Setting>> {
        let mut lines = Vec::new();
        for row in self.form.rows() {
            let opens_a_group = matches!(row, Setting::Series | Setting::Width | Setting::Start);
            if opens_a_group {
                lines.push(None);
            }
            lines.push(Some(row));
        }
        lines
    }

    /// The areas of the list and of the warning under it.
    fn layout(&self, window: Rect) -> (ListArea, Rect) {
        let lines = self.lines();
        let body = centred(page_body(window), 72, lines.len().max(15) as u16 + 3);
        let warning_rows = if body.height > 6 { 2 } else { 0 };
        let [list, warning] = body.layout(&Layout::vertical([Fill(1), Length(warning_rows)]));
        let selected = lines.iter().position(|&line| line == Some(self.row));
        (ListArea { area: centred(list, WIDTH, list.height), rows: lines.len(), selected }, warning)
    }

    fn click(&mut self, position: Position, context: &mut Context) -> Navigation {
        let (list, _) = self.layout(context.window);
        match list.row_at(position).and_then(|index| self.lines()[index]) {
            Some(row @ (Setting::Start | Setting::Host)) => {
                self.row = row;
                return self.start(context);
            }
            Some(row) => {
                self.row = row;
                // A click on the value's left arrow lowers it, and one further right raises it.
                match (position.x - list.area.x).checked_sub(POINTER_WIDTH + LABEL_WIDTH + 1) {
                    Some(0..=2) => self.form.step(row, -1),
                    Some(_) => self.form.step(row, 1),
                    None => {}
                }
            }
            None => {}
        }
        Navigation::Stay
    }

    fn label_and_value(&self, row: Setting) -> (String, String) {
        let number = self.form.number(row).unwrap_or(0).to_string();
        match row {
            Setting::Width if !self.form.rows().contains(&Setting::Height) => {
                ("Board".into(), format!("{number}×{number}"))
            }
            Setting::Width => ("Width".into(), number),
            Setting::Height => ("Height".into(), number),
            Setting::InARow => ("In a row".into(), number),
            Setting::Exact => (
                "Longer lines".into(),
                if self.form.is_exact() { "don't count (exact)" } else { "win too" }.into(),
            ),
            Setting::Players => ("Players".into(), number),
            Setting::PlayerKind(seat) => {
                let rules = self.form.rules().unwrap_or_else(|_| self.form.base_rules.clone());
                let kind = self.form.seats[seat.index()]
                    .kind
                    .level()
                    .map_or("a person".into(), opponents::label);
                (format!("{} is", rules.side_name(seat)), kind)
            }
            Setting::Name(seat) => {
                let players = name_players(&self.form.seat_choices());
                ("  called".into(), players[seat.index()].name().into())
            }
            Setting::Opening if self.form.terms.wants_swap2 => {
                ("Opening".into(), "swap2 picks the sides".into())
            }
            Setting::Opening => ("Opening".into(), "plain".into()),
            Setting::Clock => {
                ("Clock".into(), self.form.terms.clock.map_or("none".into(), clock_in_words))
            }
            Setting::Series => (
                "Series".into(),
                self.form.terms.first_to.map_or("none".into(), |wins| format!("first to {wins}")),
            ),
            Setting::Start => ("Start".into(), String::new()),
            Setting::Host => ("Host online".into(), "the first person is you".into()),
        }
    }

    fn table_row(&self, row: Setting, styles: &Styles) -> Row<'static> {
        let ((label, value), plain) = (self.label_and_value(row), styles.text.not_bold());
        let arrows = if row == self.row { styles.accent } else { styles.grid };
        let value = match row {
            Setting::Start | Setting::Host => Line::styled(value, styles.muted.not_bold()),
            Setting::Name(seat) => match self.form.seats[seat.index()].name.text() {
                // With no name typed, the default name is shown faintly.
                "" => Line::styled(format!("  {value}"), styles.muted.not_bold()),
                // The field that is being edited is drawn over the row.
                _ if row == self.row => Line::default().style(plain),
                _ => Line::styled(format!("  {value}"), plain),
            },
            _ => Line::from(vec![
                Span::styled("‹ ", arrows),
                Span::styled(value, plain),
                Span::styled(" ›", arrows),
            ]),
        };
        let label = match row {
            Setting::PlayerKind(_) => Line::styled(label, styles.text.bold()),
            _ => Line::from(label),
        };
        Row::new([label, value])
    }
}

fn clock_in_words(control: TimeControl) -> String {
    match control {
        TimeControl::Game { base, increment } => {
            format!("{} min, +{} s a move", base.as_secs_f32() / 60.0, increment.as_secs_f32())
        }
        TimeControl::Move(time) => format!("{} s a move", time.as_secs_f32()),
    }
}

impl Screen for Setup {
    fn on_key(&mut self, key: Key, context: &mut Context) -> Navigation {
        let first_digit = self.first_digit.take();
        match (key, self.row) {
            (Key::Move(direction), _) => self.on_arrow(direction, 1),
            (Key::Jump(direction), _) => self.on_arrow(direction, JUMP_STEPS),
            (Key::Digit(digit), row) => match first_digit {
                // The number of players has only one digit.
                Some(tens) if row != Setting::Players => self.form.set(row, tens * 10 + digit),
                _ => {
                    self.form.set(row, digit);
                    self.first_digit = Some(digit);
                }
            },
            (Key::Edit(_), Setting::Name(seat)) => self.form.seats[seat.index()].name.on_key(key),
            (Key::Click(position), _) => return self.click(position, context),
            (Key::Confirm, Setting::Name(_)) => self.on_arrow(Direction::Down, 1),
            (Key::Confirm, _) => return self.start(context),
            (Key::Help, _) => {
                let rules = self.form.rules().unwrap_or_else(|_| self.form.base_rules.clone());
                return Help::open(&rules, SETUP_KEYS.to_vec());
            }
            (Key::Back, _) => {
                self.remember(context);
                return Navigation::Back;
            }
            _ => {}
        }
        Navigation::Stay
    }

    fn draw(&self, canvas: &mut Canvas) {
        let keys = match self.row {
            Setting::Name(_) => {
                [("↑↓", "choose"), ("type", "a name"), ("Enter", "next"), ("Esc", "back")]
            }
            _ => [("↑↓", "choose"), ("←→", "change"), ("Enter", "start"), ("Esc", "back")],
        };
        draw_page(canvas, &format!("Options: {}", self.form.base_rules.name()), &keys);
        let ((list, warning_area), lines, styles) =
            (self.layout(canvas.area()), self.lines(), canvas.styles);
        list.draw(canvas, [Length(LABEL_WIDTH), Fill(1)], |index| {
            lines[index].map_or(Row::new([""]), |row| self.table_row(row, styles))
        });
        if let Setting::Name(seat) = self.row {
            self.form.seats[seat.index()].name.draw(canvas, list.selected_place(LABEL_WIDTH + 4));
        }
        if let Some(warning) = self.form.warning() {
            canvas.paragraph(warning_area, &format!("! {warning}"), styles.warning);
        }
    }

    fn is_text(&self, _: char) -> bool {
        matches!(self.row, Setting::Name(_))
    }
}
