//! A menu: a list of things to choose from, beside a picture of the one that is selected.

use std::rc::Rc;

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::Row;

use super::help::Help;
use super::opponents;
use super::people::PeopleScreen;
use crate::engine::{Game, Seat};
use crate::files::home::Person;
use crate::text::fit;
use crate::tui::board::draw_mark;
use crate::tui::key_lists::MENU_KEYS;
use crate::tui::keymap::{self, MenuKey};
use crate::tui::widgets::{ListArea, POINTER_WIDTH, draw_keys, picture};
use crate::tui::{Canvas, Context, Key, Navigation, Screen, centred, cyclic_index};

const LIST_WIDTH: u16 = 26;
const PICTURE_MIN_WIDTH: u16 = 24;
const MAX_WIDTH: u16 = 100;
const MAX_HEIGHT: u16 = 30;
const LOGO_ROWS: u16 = 3;
/// The width of each of the logo's three marks.
const LOGO_MARK_WIDTH: u16 = 7;
/// The rows for the selected item's goal and description.
const ABOUT_ROWS: u16 = 3;
/// A shorter list is placed as if it had this many rows, so that menus start at the same height.
const MIN_LIST_ROWS: u16 = 15;

pub(crate) struct Item {
    label: String,
    /// A word or a figure at the right end of the row, such as a rating.
    note: String,
    /// A description, shown while the item is selected.
    about: String,
    /// The game whose board is shown while the item is selected.
    picture: Option<Game>,
    /// What happens when the item is chosen. An item without it is dim, and only keeps its row.
    choose: Option<Action>,
}

type Action = Box<dyn Fn(&mut Context) -> Navigation>;
type MakeMenu = Rc<dyn Fn(&Context) -> Menu>;

impl Item {
    pub(super) fn new(
        label: impl Into<String>,
        about: impl Into<String>,
        choose: impl Fn(&mut Context) -> Navigation + 'static,
    ) -> Self {
        Self {
            label: label.into(),
            note: String::new(),
            about: about.into(),
            picture: None,
            choose: Some(Box::new(choose)),
        }
    }

    /// An item that can't be chosen just now.
    pub(super) fn unavailable(label: &str) -> Self {
        Self {
            label: label.into(),
            note: String::new(),
            about: String::new(),
            picture: None,
            choose: None,
        }
    }

    pub(super) fn label(&self) -> &str {
        &self.label
    }

    pub(super) fn with_note(self, note: String) -> Self {
        Self { note, ..self }
    }

    /// Gives the item a picture of this game.
    pub(super) fn showing(self, game: Game) -> Self {
        Self { picture: Some(game), ..self }
    }
}

pub(crate) struct Menu {
    heading: String,
    /// The list's lines, which hold at least one item. `None` is a blank line between two groups.
    lines: Vec<Option<Item>>,
    /// An index in `lines`.
    selected: usize,
    /// The picture for the items that have none of their own.
    picture: Game,
    /// Who is playing, in a menu that shows it.
    you: Option<Person>,
    /// Makes the menu afresh, if its items depend on who is playing or on their results.
    remake: Option<MakeMenu>,
    /// Whether another screen has been opened since the menu was made.
    is_stale: bool,
}

struct MenuLayout {
    logo: Rect,
    heading: Rect,
    you: Rect,
    list: ListArea,
    picture: Rect,
    about: Rect,
    keys: Rect,
}

impl Menu {
    pub(super) fn new(heading: &str, picture: Game, groups: Vec<Vec<Item>>) -> Self {
        // A blank line goes before each group but the first.
        let spaced = |items: Vec<Item>| [None].into_iter().chain(items.into_iter().map(Some));
        let lines = groups.into_iter().flat_map(spaced).skip(1).collect();
        Self {
            heading: heading.into(),
            lines,
            selected: 0,
            picture,
            you: None,
            remake: None,
            is_stale: false,
        }
    }

    /// The menu that `make` makes for whoever is playing. It shows who that is, and is made again
    /// whenever the player comes back to it.
    pub(super) fn for_whoever_plays(
        context: &Context,
        make: impl Fn(&Context) -> Self + 'static,
    ) -> Self {
        make(context).showing_who_plays(context).remade_by(make)
    }

    pub(super) fn showing_who_plays(self, context: &Context) -> Self {
        Self { you: Some(context.you().clone()), ..self }
    }

    pub(super) fn remade_by(self, make: impl Fn(&Context) -> Self + 'static) -> Self {
        Self { remake: Some(Rc::new(make)), ..self }
    }

    /// Starts at the item with this label, if there is one.
    pub(super) fn selecting(self, label: &str) -> Self {
        let found = self.items().find(|(_, item)| item.label == label);
        Self { selected: found.map_or(0, |(line, _)| line), ..self }
    }

    /// The items that can be chosen, each with its index in `lines`.
    fn items(&self) -> impl Iterator<Item = (usize, &Item)> {
        let items =
            self.lines.iter().enumerate().filter_map(|(line, item)| Some((line, item.as_ref()?)));
        items.filter(|(_, item)| item.choose.is_some())
    }

    /// The game in the picture.
    fn shown(&self) -> &Game {
        let own = self.lines[self.selected].as_ref().and_then(|item| item.picture.as_ref());
        own.unwrap_or(&self.picture)
    }

    fn choose(&mut self, line: usize, context: &mut Context) -> Navigation {
        let Some(Item { choose: Some(choose), .. }) = &self.lines[line] else {
            return Navigation::Stay;
        };
        (self.selected, self.is_stale) = (line, true);
        choose(context)
    }

    fn change_person(&mut self, context: &Context) -> Navigation {
        self.is_stale = true;
        if self.you.is_some() { PeopleScreen::open(context) } else { Navigation::Stay }
    }

    fn layout(&self, window: Rect) -> MenuLayout {
        // A very low window has no key bar and no margins.
        let margin = u16::from(window.height > 4);
        let [body, keys] = window.layout(&Layout::vertical([Fill(1), Length(margin)]));
        let body = centred(body, MAX_WIDTH.min(body.width.saturating_sub(2 * margin)), MAX_HEIGHT);
        let about_rows = if body.height > 8 { ABOUT_ROWS } else { 0 };
        let has_picture = body.width >= LIST_WIDTH + PICTURE_MIN_WIDTH;
        let (left, picture, about) = if has_picture {
            let [left, right] =
                body.layout(&Layout::horizontal([Length(LIST_WIDTH), Fill(1)]).spacing(2));
            let [_, picture, about] =
                right.layout(&Layout::vertical([Length(margin), Fill(1), Length(about_rows)]));
            (left, picture, about)
        } else {
            let [left, about] = body.layout(&Layout::vertical([Fill(1), Length(about_rows)]));
            (centred(left, LIST_WIDTH, left.height), Rect::ZERO, about)
        };

        let rows = self.lines.len() as u16;
        // The heading, who is playing, and a blank row.
        let heading_rows = 3 * margin;
        let has_logo = left.height > LOGO_ROWS + heading_rows + rows.max(MIN_LIST_ROWS);
        let logo_rows = if has_logo { LOGO_ROWS + 1 } else { 0 };
        let parts = Layout::vertical([
            Length(logo_rows),
            Length(margin),
            Length(margin),
            Length(margin),
            Fill(1),
        ]);
        let [logo, heading, you, _, list] =
            centred(left, left.width, logo_rows + heading_rows + rows.max(MIN_LIST_ROWS))
                .layout(&parts);
        let list = ListArea { area: list, rows: self.lines.len(), selected: Some(self.selected) };
        MenuLayout { logo, heading, you, list, picture, about, keys }
    }
}

impl Screen for Menu {
    fn on_key(&mut self, key: Key, context: &mut Context) -> Navigation {
        // The selection moves among the lines that hold items, and so skips the blank ones.
        let lines: Vec<usize> = self.items().map(|(line, _)| line).collect();
        let index = lines.partition_point(|&line| line < self.selected);
        match keymap::menu(key) {
            Some(MenuKey::Next) => self.selected = lines[cyclic_index::next(index, lines.len())],
            Some(MenuKey::Previous) => {
                self.selected = lines[cyclic_index::previous(index, lines.len())]
            }
            Some(MenuKey::First) => self.selected = lines[0],
            Some(MenuKey::Last) => self.selected = lines[lines.len() - 1],
            Some(MenuKey::ChooseSelected) => return self.choose(self.selected, context),
            Some(MenuKey::ChooseClicked(position))
                if self.layout(context.window).you.contains(position) =>
            {
                return self.change_person(context);
            }
            Some(MenuKey::ChangePerson) => return self.change_person(context),
            Some(MenuKey::ChooseClicked(position)) => {
                let line = self.layout(context.window).list.row_at(position);
                return line.map_or(Navigation::Stay, |line| self.choose(line, context));
            }
            Some(MenuKey::PlayNow) => return opponents::play_now(context),
            Some(MenuKey::ToggleMotion) => context.toggle_motion(),
            Some(MenuKey::Help) => return Help::open(self.shown().rules(), MENU_KEYS.to_vec()),
            Some(MenuKey::Back) => return Navigation::Back,
            None => {}
        }
        Navigation::Stay
    }

    fn poll(&mut self, context: &Context) -> Navigation {
        if std::mem::take(&mut self.is_stale) {
            if let (Some(remake), Some(item)) = (&self.remake, &self.lines[self.selected]) {
                // Someone else starts at the top, so that Enter never opens the last person's game.
                let label = if self.you.as_ref() == Some(context.you()) { &item.label } else { "" };
                let Self { lines, selected, .. } = remake(context).selecting(label);
                (self.lines, self.selected) = (lines, selected);
            }
            self.you = self.you.as_ref().map(|_| context.you().clone());
        }
        Navigation::Stay
    }

    fn draw(&self, canvas: &mut Canvas) {
        let (styles, layout) = (canvas.styles, self.layout(canvas.area()));
        if !layout.logo.is_empty() {
            let lefts = (layout.logo.x + 1..).step_by(LOGO_MARK_WIDTH.into());
            for (seat, x) in [Seat::FIRST, Seat::SECOND, Seat::FIRST].into_iter().zip(lefts) {
                let area = Rect::new(x, layout.logo.y, LOGO_MARK_WIDTH, LOGO_ROWS);
                draw_mark(canvas, area, seat, styles.seat(seat));
            }
        }
        let heading = Span::styled(&self.heading, styles.text.bold());
        canvas.line(layout.heading, Line::from(vec!["  ".into(), heading]));
        if let Some(you) = &self.you {
            let name = Span::styled(
                you.to_string(),
                if you.is_named() { styles.accent } else { styles.muted },
            );
            canvas
                .line(layout.you, Line::from(vec![Span::styled("  You are ", styles.muted), name]));
        }
        let width = layout.list.area.width.saturating_sub(POINTER_WIDTH).into();
        layout.list.draw(canvas, [Fill(1)], |line| {
            let Some(Item { label, note, choose, .. }) = &self.lines[line] else {
                return Row::new([""]);
            };
            let text = fit(label, usize::saturating_sub(width, note.len())) + note;
            Row::new([text]).style(if choose.is_some() { styles.text } else { styles.grid })
        });
        picture::draw(canvas, layout.picture, self.shown());
        if let Some(item) = &self.lines[self.selected] {
            let goal = item.picture.as_ref().map(|game| format!("To win: {}", game.rules().goal()));
            let [first, rest] =
                layout.about.layout(&Layout::vertical([Length(goal.is_some().into()), Fill(1)]));
            canvas
                .line(first, Line::styled(goal.unwrap_or_default(), styles.text.bold()).centered());
            canvas.paragraph(rest, &item.about, styles.muted);
        }
        let mut keys = vec![("Enter", "choose"), ("n", "new 3×3")];
        keys.extend(self.you.as_ref().map(|_| ("p", "who plays")));
        keys.extend([("↑↓", "move"), ("c", "colours"), ("?", "help"), ("q", "quit")]);
        draw_keys(canvas, layout.keys, &keys);
    }
}
