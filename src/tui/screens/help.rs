//! The rules of the game in hand, and the keys.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::engine::Rules;
use crate::text::wrap;
use crate::tui::app::{Next, Screen};
use crate::tui::canvas::{Canvas, centred};
use crate::tui::context::Context;
use crate::tui::keymap::{Arrow, Input};
use crate::tui::theme::Look;
use crate::tui::widgets::bars::{KeyHint, draw_page, page_body};

const WIDEST: u16 = 72;

pub(super) struct Help {
    rules: Rules,
    keys: &'static [KeyHint],
    scroll: usize,
}

impl Help {
    pub(super) fn open(rules: Rules, keys: &'static [KeyHint]) -> Next {
        Next::Open(Box::new(Self { rules, keys, scroll: 0 }))
    }

    fn lines(&self, body: Rect, look: &Look) -> Vec<Line<'static>> {
        let mut rules = wrap(&self.rules.explain().join(" "), body.width.min(WIDEST));
        for shape in self.rules.as_grid().into_iter().flat_map(|grid| grid.shapes()) {
            rules.push(String::new());
            rules.extend(shape.iter().map(|row| format!("   {}", row.replace("", " "))));
        }
        let key = |&(key, meaning): &KeyHint| {
            let keys = [key].into_iter().chain(std::iter::repeat(""));
            let lines = keys.zip(wrap(meaning, body.width.saturating_sub(14)));
            lines.map(|(key, words)| {
                Line::from(vec![Span::styled(format!("{key:<14}"), look.accent()), words.into()])
            })
        };
        rules
            .into_iter()
            .map(Line::from)
            .chain([Line::default()])
            .chain(self.keys.iter().flat_map(key))
            .collect()
    }
}

impl Screen for Help {
    fn input(&mut self, input: Input, context: &mut Context) -> Next {
        let body = page_body(context.window);
        let hidden = self.lines(body, &context.look).len().saturating_sub(body.height.into());
        match input {
            Input::Go(Arrow::Up) | Input::Jump(Arrow::Up) => {
                self.scroll = self.scroll.saturating_sub(1)
            }
            Input::Go(Arrow::Down) | Input::Jump(Arrow::Down) => {
                self.scroll = hidden.min(self.scroll + 1)
            }
            Input::Back | Input::Help | Input::Confirm | Input::Click(_) => return Next::Back,
            _ => {}
        }
        Next::Stay
    }

    fn draw(&self, canvas: &mut Canvas) {
        let body = page_body(canvas.area());
        let lines = self.lines(body, canvas.look);
        let hidden = lines.len().saturating_sub(body.height.into());
        let keys = [("↑↓", "scroll"), ("Esc", "back"), ("q", "quit")];
        draw_page(
            canvas,
            &format!("Help: {}", self.rules.name()),
            &keys[usize::from(hidden == 0)..],
        );
        let area = centred(body, WIDEST, lines.len() as u16);
        canvas.lines(area, lines.into_iter().skip(self.scroll.min(hidden)));
    }
}
