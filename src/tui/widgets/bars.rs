//! The rows at a screen's edges: its title, its message and its keys.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::{Line, Span};

use crate::engine::Rules;
use crate::text::{Naming, Phrase};
use crate::tui::Canvas;

/// A key, and a word for what it does.
pub(crate) type KeyHint = (&'static str, &'static str);

pub(crate) fn draw_title(canvas: &mut Canvas, area: Rect, rules: &Rules) {
    let styles = canvas.styles;
    let name = Span::styled(format!("{} · ", rules.name()), styles.text.bold());
    let size = Span::styled(format!("{} · ", rules.size()), styles.muted);
    let mut line = Line::from(vec![name, size, Span::styled(rules.goal(), styles.muted)]);
    // In a narrow window, the name is dropped, and then the size. The goal always stays.
    while line.width() > area.width.into() && line.spans.len() > 1 {
        line.spans.remove(0);
    }
    canvas.line(area, line.centered());
}

/// Draws the key bar. If it is too long, keys are dropped from the right. The last two always stay,
/// because they are the way to the help or out of the screen.
pub(crate) fn draw_keys(canvas: &mut Canvas, area: Rect, keys: &[KeyHint]) {
    let styles = canvas.styles;
    let line = |keys: &[KeyHint]| -> Line {
        let spans = |&(key, meaning): &KeyHint| {
            [
                Span::styled(format!(" {key} "), styles.text.bold()),
                Span::styled(format!("{meaning} "), styles.muted),
            ]
        };
        keys.iter().flat_map(spans).collect()
    };
    let mut keys = keys.to_vec();
    while keys.len() > 2 && line(&keys).width() > area.width.into() {
        keys.remove(keys.len() - 3);
    }
    canvas.tint(area, styles.cursor);
    canvas.line(area, line(&keys).centered());
}

/// A one-line message for the player.
#[derive(Clone, Debug)]
pub(crate) enum Notice {
    None,
    /// What has just happened.
    Report(Phrase),
    /// What the player should notice or do next.
    Advice(Phrase),
    /// What has gone wrong.
    Problem(Phrase),
}

impl Notice {
    /// Draws the notice. Any cell that it mentions is called by its coordinates, such as "b2".
    pub(crate) fn draw(&self, canvas: &mut Canvas, area: Rect) {
        self.draw_named(canvas, area, Naming::Coordinates);
    }

    /// Draws the notice. `naming` says what a cell is called in it, such as "b2" or "the centre".
    pub(crate) fn draw_named(&self, canvas: &mut Canvas, area: Rect, naming: Naming) {
        let styles = canvas.styles;
        let (text, style) = match self {
            Self::None => return,
            Self::Report(phrase) => (phrase.words(naming), styles.muted),
            Self::Advice(phrase) => (phrase.words(naming), styles.accent),
            Self::Problem(phrase) => (format!("! {}", phrase.words(naming)), styles.warning),
        };
        canvas.line(area, Line::styled(text, style).centered());
    }
}

/// Splits the window of a page, which is any screen of text or lists, into its heading, body and
/// key bar.
fn page(window: Rect) -> [Rect; 3] {
    window.layout(&Layout::vertical([Length(2), Fill(1), Length(1)]))
}

pub(crate) fn page_body(window: Rect) -> Rect {
    page(window)[1]
}

/// Draws a page's heading and key bar.
pub(crate) fn draw_page(canvas: &mut Canvas, heading: &str, keys: &[KeyHint]) {
    let [top, _, bottom] = page(canvas.area());
    canvas.line(top, Line::styled(heading, canvas.styles.accent).centered());
    draw_keys(canvas, bottom, keys);
}
