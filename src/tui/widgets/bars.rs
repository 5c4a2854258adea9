//! The rows at a screen's edges: its title, its message and its keys.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::engine::Rules;
use crate::tui::canvas::{Canvas, take_bottom, take_top};

/// A key, and a word for what it does.
pub(crate) type KeyHint = (&'static str, &'static str);

pub(crate) fn draw_title(canvas: &mut Canvas, area: Rect, rules: &Rules) {
    let look = canvas.look;
    let name = Span::styled(format!("{} · ", rules.name()), look.text().bold());
    let size = Span::styled(format!("{} · ", rules.size()), look.muted());
    let mut line = Line::from(vec![name, size, Span::styled(rules.goal(), look.muted())]);
    // The goal matters most.
    while line.width() > area.width.into() && line.spans.len() > 1 {
        line.spans.remove(0);
    }
    canvas.line(area, line.centered());
}

/// Shows as many keys as fit. The last two always stay.
pub(crate) fn draw_keys(canvas: &mut Canvas, area: Rect, keys: &[KeyHint]) {
    let look = canvas.look;
    let line = |keys: &[KeyHint]| -> Line {
        let spans = |&(key, meaning): &KeyHint| {
            [
                Span::styled(format!(" {key} "), look.text().bold()),
                Span::styled(format!("{meaning} "), look.muted()),
            ]
        };
        keys.iter().flat_map(spans).collect()
    };
    let mut keys = keys.to_vec();
    while keys.len() > 2 && line(&keys).width() > area.width.into() {
        keys.remove(keys.len() - 3);
    }
    canvas.tint(area, look.cursor());
    canvas.line(area, line(&keys).centered());
}

/// A line for the player.
#[derive(Clone, Debug, Default)]
pub(crate) enum Notice {
    #[default]
    None,
    /// What has just happened.
    Report(String),
    Advice(String),
    Problem(String),
}

impl Notice {
    pub(crate) fn draw(&self, canvas: &mut Canvas, area: Rect) {
        let line = match self {
            Self::None => return,
            Self::Report(text) => Line::styled(text, canvas.look.muted()),
            Self::Advice(text) => Line::styled(text, canvas.look.accent()),
            Self::Problem(text) => Line::styled(format!("! {text}"), canvas.look.warning()),
        };
        canvas.line(area, line.centered());
    }
}

/// The room between a page's heading and its key bar.
pub(crate) fn page_body(mut window: Rect) -> Rect {
    take_top(&mut window, 2);
    take_bottom(&mut window, 1);
    window
}

/// Draws a page's heading and key bar.
pub(crate) fn draw_page(canvas: &mut Canvas, heading: &str, keys: &[KeyHint]) {
    let mut window = canvas.area();
    canvas.line(window, Line::styled(heading, canvas.look.accent()).centered());
    draw_keys(canvas, take_bottom(&mut window, 1), keys);
}
