//! The help screen: the rules of the current game, and the keys.

use ratatui::layout::{Constraint, Rect};
use ratatui::text::Span;
use ratatui::widgets::{Cell, Row, Table};

use crate::engine::Rules;
use crate::text::{wrap, wrap_prose};
use crate::tui::widgets::{KeyHint, draw_page, page_body};
use crate::tui::{Canvas, Context, Direction, Key, Navigation, Screen, Styles, centred};

const MAX_WIDTH: u16 = 72;
const KEY_WIDTH: u16 = 14;

#[derive(Default)]
pub(super) struct Help {
    title: String,
    /// The rules to explain, if the screen is about one game.
    rules: Option<Rules>,
    /// A study's notes, if those are what the screen shows.
    prose: String,
    keys: Vec<KeyHint>,
    /// The index of the first row in view.
    scroll: usize,
}

impl Help {
    pub(super) fn open(rules: &Rules, keys: Vec<KeyHint>) -> Navigation {
        let (title, rules) = (format!("Help: {}", rules.name()), Some(rules.clone()));
        Navigation::push(Self { title, rules, keys, ..Self::default() })
    }

    /// The help for a screen that is about no one game.
    pub(super) fn open_keys(title: &str, keys: &[KeyHint]) -> Navigation {
        Navigation::push(Self {
            title: format!("Help: {title}"),
            keys: keys.to_vec(),
            ..Self::default()
        })
    }

    /// A page for notes that are too long to stand beside the board.
    pub(super) fn open_notes(prose: String) -> Navigation {
        Navigation::push(Self { title: "Notes".into(), prose, ..Self::default() })
    }

    /// The rows of a table with two columns: the rules across both, and then each key beside its
    /// meaning.
    fn rows(&self, body: Rect, styles: &Styles) -> Vec<Row<'static>> {
        let width = body.width.min(MAX_WIDTH);
        let rules = self.rules.iter().flat_map(|rules| explanation(rules, width));
        // A long meaning wraps, and only its first row has the key.
        let key_rows = |&(key, meaning): &KeyHint| {
            let keys = [key].into_iter().chain(std::iter::repeat(""));
            let lines = keys.zip(wrap(meaning, width.saturating_sub(KEY_WIDTH)));
            lines.map(|(key, words)| Row::new([Span::styled(key, styles.accent), words.into()]))
        };
        let rules = rules
            .chain(wrap_prose(&self.prose, width))
            .map(|line| Row::new([Cell::new(line).column_span(2)]));
        rules.chain(self.keys.iter().flat_map(key_rows)).collect()
    }
}

/// The rules in lines of this width, with a blank line after them.
fn explanation(rules: &Rules, width: u16) -> Vec<String> {
    let mut lines = wrap(&rules.explain().join(" "), width);
    for shape in rules.as_grid().into_iter().flat_map(|grid| grid.shapes()) {
        lines.push(String::new());
        // A game may be won by a shape, which is drawn here. Replacing the empty string puts a
        // space round every character, so that the shape's cells look square.
        lines.extend(shape.iter().map(|row| format!("   {}", row.replace("", " "))));
    }
    lines.push(String::new());
    lines
}

impl Screen for Help {
    fn on_key(&mut self, key: Key, context: &mut Context) -> Navigation {
        let body = page_body(context.window);
        let max_scroll = self.rows(body, &context.styles).len().saturating_sub(body.height.into());
        match key {
            Key::Move(Direction::Up) | Key::Jump(Direction::Up) => {
                self.scroll = self.scroll.saturating_sub(1)
            }
            Key::Move(Direction::Down) | Key::Jump(Direction::Down) => {
                self.scroll = max_scroll.min(self.scroll + 1)
            }
            Key::Back | Key::Help | Key::Confirm | Key::Click(_) => return Navigation::Back,
            _ => {}
        }
        Navigation::Stay
    }

    fn draw(&self, canvas: &mut Canvas) {
        let body = page_body(canvas.area());
        let rows = self.rows(body, canvas.styles);
        let max_scroll = rows.len().saturating_sub(body.height.into());
        let mut keys = vec![("Esc", "back"), ("q", "quit")];
        if max_scroll > 0 {
            keys.insert(0, ("↑↓", "scroll"));
        }
        draw_page(canvas, &self.title, &keys);

        let area = centred(body, MAX_WIDTH, rows.len() as u16);
        let widths = [Constraint::Length(KEY_WIDTH), Constraint::Fill(1)];
        let rows = rows.into_iter().skip(self.scroll.min(max_scroll));
        canvas.render(area, Table::new(rows, widths).column_spacing(0));
    }
}
