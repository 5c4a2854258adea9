//! A menu: columns of things to choose from, under the logo.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::Line;
use ratatui::widgets::Row;

use super::help::Help;
use crate::engine::{Rules, Seat};
use crate::text::fit;
use crate::tui::board::{Brush, draw_mark};
use crate::tui::keymap::GAME_KEYS;
use crate::tui::widgets::panel::section;
use crate::tui::widgets::{ListArea, POINTER_WIDTH, draw_keys};
use crate::tui::{Canvas, Context, Direction, Key, Navigation, Screen, centred};

const COLUMN_WIDTH: u16 = 30;
const COLUMN_GAP: u16 = 4;
const LOGO_ROWS: u16 = 5;

pub(crate) struct Item {
    label: String,
    /// Shown while the item is selected.
    about: String,
    choose: Box<dyn Fn(&Context) -> Navigation>,
}

impl Item {
    pub(super) fn new(
        label: impl Into<String>,
        about: impl Into<String>,
        choose: impl Fn(&Context) -> Navigation + 'static,
    ) -> Self {
        Self { label: label.into(), about: about.into(), choose: Box::new(choose) }
    }
}

pub(crate) struct Menu {
    /// Each has a heading and at least one item.
    columns: Vec<(&'static str, Vec<Item>)>,
    column: usize,
    row: usize,
}

struct MenuLayout {
    logo: Rect,
    name: Rect,
    /// The columns in view, each with its heading.
    columns: Vec<(usize, Rect)>,
    about: Rect,
    keys: Rect,
}

impl Menu {
    pub(super) fn new(columns: Vec<(&'static str, Vec<Item>)>) -> Self {
        Self { columns, column: 0, row: 0 }
    }

    pub(super) fn selecting(self, row: usize) -> Self {
        Self { row, ..self }
    }

    fn selected(&self) -> &Item {
        &self.columns[self.column].1[self.row]
    }

    fn go(&mut self, direction: Direction) {
        let (columns, rows) = (self.columns.len(), self.columns[self.column].1.len());
        let (before, after) = ((self.column + columns - 1) % columns, (self.column + 1) % columns);
        let (column, row) = match direction {
            Direction::Up if self.row == 0 => (before, usize::MAX),
            Direction::Up => (self.column, self.row - 1),
            Direction::Down if self.row + 1 == rows => (after, 0),
            Direction::Down => (self.column, self.row + 1),
            Direction::Left => (before, self.row),
            Direction::Right => (after, self.row),
        };
        (self.column, self.row) = (column, row.min(self.columns[column].1.len() - 1));
    }

    fn layout(&self, window: Rect) -> MenuLayout {
        let bar = u16::from(window.height > 4);
        let [body, keys] = window.layout(&Layout::vertical([Fill(1), Length(bar)]));
        let longest = self.columns.iter().map(|(_, items)| items.len()).max().unwrap_or(0);
        let rows = longest.clamp(9, 12) as u16 + 1;
        let has_logo = body.height >= LOGO_ROWS + rows + 6 && body.width >= 33;
        let logo_rows = if has_logo { LOGO_ROWS } else { 0 };
        let group = centred(body, 72, logo_rows + rows + 6);
        let gap = u16::from(group.height > 8);
        let parts = [Length(logo_rows), Length(bar + gap), Fill(1), Length(gap), Length(3 * gap)];
        let [logo, name, lists, _, about] = group.layout(&Layout::vertical(parts));

        let width_of = |count: usize| count as u16 * (COLUMN_WIDTH + COLUMN_GAP) - COLUMN_GAP;
        let all_fit = width_of(self.columns.len()) <= lists.width;
        let shown = if all_fit { 0..self.columns.len() } else { self.column..self.column + 1 };
        let areas = Layout::horizontal(vec![Length(COLUMN_WIDTH); shown.len()])
            .spacing(COLUMN_GAP)
            .split(centred(lists, width_of(shown.len()), lists.height));
        MenuLayout { logo, name, columns: shown.zip(areas.iter().copied()).collect(), about, keys }
    }

    /// A column's items, which are under its heading at the top of `area`.
    fn list(&self, column: usize, area: Rect) -> ListArea {
        ListArea {
            area: Rect { y: area.y + 1, ..area }.intersection(area),
            rows: self.columns[column].1.len(),
            selected: (column == self.column).then_some(self.row),
        }
    }
}

impl Screen for Menu {
    fn on_key(&mut self, key: Key, context: &mut Context) -> Navigation {
        match key {
            Key::Move(direction) | Key::Jump(direction) => self.go(direction),
            Key::Confirm => return (self.selected().choose)(context),
            Key::Click(position) => {
                for (column, area) in self.layout(context.window).columns {
                    if let Some(row) = self.list(column, area).row_at(position) {
                        (self.column, self.row) = (column, row);
                        return (self.selected().choose)(context);
                    }
                }
            }
            Key::Help => return Help::open(&Rules::default(), GAME_KEYS),
            Key::Back => return Navigation::Back,
            _ => {}
        }
        Navigation::Stay
    }

    fn draw(&self, canvas: &mut Canvas) {
        let (styles, layout) = (canvas.styles, self.layout(canvas.area()));
        if !layout.logo.is_empty() {
            let logo = centred(layout.logo, 33, LOGO_ROWS);
            for (seat, x) in
                [Seat::FIRST, Seat::SECOND, Seat::FIRST].into_iter().zip((logo.x..).step_by(11))
            {
                let brush = Brush::solid(canvas, seat.letter());
                draw_mark(canvas, Rect { x, width: 11, ..logo }, seat, brush, styles.seat(seat));
            }
        }
        canvas.line(layout.name, Line::styled("tic · tac · toe", styles.text.bold()).centered());
        for (column, area) in layout.columns {
            let (heading, items) = &self.columns[column];
            section(canvas, area, heading, 0);
            let width = area.width.saturating_sub(POINTER_WIDTH).into();
            let row = |row: usize| Row::new([fit(&items[row].label, width)]);
            self.list(column, area).draw(canvas, [Fill(1)], row);
        }
        canvas.paragraph(layout.about, &self.selected().about, styles.muted);
        let keys = [
            ("Enter", "choose"),
            ("arrows", "move"),
            ("c", "colours"),
            ("?", "help"),
            ("q", "quit"),
        ];
        draw_keys(canvas, layout.keys, &keys);
    }
}
