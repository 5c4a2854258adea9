//! A menu: columns of things to choose from, under the logo.

use ratatui::layout::Rect;
use ratatui::text::Line;

use super::help::Help;
use crate::engine::{Rules, Seat};
use crate::text::wrap;
use crate::tui::app::{Next, Screen};
use crate::tui::board::{Pen, draw_mark};
use crate::tui::canvas::{Canvas, centred, first_visible, take_bottom, take_top};
use crate::tui::context::Context;
use crate::tui::keymap::{Arrow, GAME_KEYS, Input};
use crate::tui::widgets::bars::draw_keys;
use crate::tui::widgets::panel::draw_heading;

const COLUMN_WIDTH: u16 = 30;
const COLUMN_GAP: u16 = 4;
const LOGO_ROWS: u16 = 5;

pub(crate) struct Item {
    label: String,
    /// Shown while the item is selected.
    about: String,
    choose: Box<dyn Fn(&mut Context) -> Next>,
}

impl Item {
    pub(super) fn new(
        label: impl Into<String>,
        about: impl Into<String>,
        choose: impl Fn(&mut Context) -> Next + 'static,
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

struct Layout {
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

    fn go(&mut self, arrow: Arrow) {
        let (columns, rows) = (self.columns.len(), self.columns[self.column].1.len());
        let (before, after) = ((self.column + columns - 1) % columns, (self.column + 1) % columns);
        let (column, row) = match arrow {
            Arrow::Up if self.row == 0 => (before, usize::MAX),
            Arrow::Up => (self.column, self.row - 1),
            Arrow::Down if self.row + 1 == rows => (after, 0),
            Arrow::Down => (self.column, self.row + 1),
            Arrow::Left => (before, self.row),
            Arrow::Right => (after, self.row),
        };
        (self.column, self.row) = (column, row.min(self.columns[column].1.len() - 1));
    }

    fn layout(&self, mut window: Rect) -> Layout {
        let bar = u16::from(window.height > 4);
        let keys = take_bottom(&mut window, bar);
        let rows = self.columns.iter().map(|(_, items)| items.len()).max().unwrap_or(0).clamp(9, 12)
            as u16
            + 1;
        let has_logo = window.height >= LOGO_ROWS + rows + 6 && window.width >= 33;
        let logo_rows = if has_logo { LOGO_ROWS } else { 0 };
        let mut group = centred(window, 72, logo_rows + rows + 6);
        let roomy = u16::from(group.height > 8);
        let (logo, name) = (take_top(&mut group, logo_rows), take_top(&mut group, bar + roomy));
        let about = take_bottom(&mut group, 3 * roomy);
        take_bottom(&mut group, roomy);

        let width_of = |count: usize| count as u16 * (COLUMN_WIDTH + COLUMN_GAP) - COLUMN_GAP;
        let all_fit = width_of(self.columns.len()) <= group.width;
        let shown = if all_fit { 0..self.columns.len() } else { self.column..self.column + 1 };
        let list = centred(group, width_of(shown.len()), group.height);
        let lefts = (list.x..).step_by((COLUMN_WIDTH + COLUMN_GAP).into());
        let columns = shown
            .zip(lefts)
            .map(|(column, x)| (column, Rect { x, width: COLUMN_WIDTH.min(list.width), ..list }));
        Layout { logo, name, columns: columns.collect(), about, keys }
    }

    /// The rows of a column that are in view, each with its place.
    fn rows(&self, column: usize, mut area: Rect) -> impl Iterator<Item = (usize, Rect)> {
        take_top(&mut area, 1);
        let items = self.columns[column].1.len();
        let first =
            if column == self.column { first_visible(self.row, items, area.height) } else { 0 };
        (first..items).zip(area.rows())
    }
}

impl Screen for Menu {
    fn input(&mut self, input: Input, context: &mut Context) -> Next {
        match input {
            Input::Go(arrow) | Input::Jump(arrow) => self.go(arrow),
            Input::Confirm => return (self.selected().choose)(context),
            Input::Click(position) => {
                for (column, area) in self.layout(context.window).columns {
                    let clicked =
                        self.rows(column, area).find(|(_, place)| place.contains(position));
                    if let Some((row, _)) = clicked {
                        (self.column, self.row) = (column, row);
                        return (self.selected().choose)(context);
                    }
                }
            }
            Input::Help => return Help::open(Rules::default(), GAME_KEYS),
            Input::Back => return Next::Back,
            _ => {}
        }
        Next::Stay
    }

    fn draw(&self, canvas: &mut Canvas) {
        let (look, layout) = (canvas.look, self.layout(canvas.area()));
        if !layout.logo.is_empty() {
            let logo = centred(layout.logo, 33, LOGO_ROWS);
            for (seat, x) in
                [Seat::FIRST, Seat::SECOND, Seat::FIRST].into_iter().zip((logo.x..).step_by(11))
            {
                let pen = Pen::solid(canvas, seat.letter());
                draw_mark(canvas, Rect { x, width: 11, ..logo }, seat, pen, look.seat(seat));
            }
        }
        canvas.line(layout.name, Line::styled("tic · tac · toe", look.text().bold()).centered());
        for (column, area) in layout.columns {
            let (heading, items) = &self.columns[column];
            draw_heading(canvas, Rect { height: area.height.min(1), ..area }, heading);
            for (row, place) in self.rows(column, area) {
                canvas.choice(place, &items[row].label, (column, row) == (self.column, self.row));
                if place.bottom() == area.bottom() && row + 1 < items.len() {
                    canvas.put(place.right() - 1, place.y, '▼', look.muted());
                }
            }
        }
        let about = wrap(&self.selected().about, layout.about.width);
        canvas.lines(
            layout.about,
            about.into_iter().map(|line| Line::styled(line, look.muted()).centered()),
        );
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
