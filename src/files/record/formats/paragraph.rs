//! Fills lines with the pieces of a game's text. A piece is never broken, so a comment keeps its own
//! line breaks and gains none.

/// The longest line that PGN's export format allows. A longer piece gets a line to itself.
const LINE_WIDTH: usize = 79;

pub(super) struct Paragraph {
    text: String,
    /// What goes between two pieces on one line.
    separator: &'static str,
    /// The opening brackets that wait for the next piece.
    brackets: String,
}

impl Paragraph {
    pub(super) fn new(separator: &'static str) -> Self {
        Self { text: String::new(), separator, brackets: String::new() }
    }

    pub(super) fn push(&mut self, piece: &str) {
        let piece = std::mem::take(&mut self.brackets) + piece;
        let first_line = piece.lines().next().unwrap_or_default();
        match self.last_line().len() {
            0 => {}
            used if used + self.separator.len() + first_line.len() <= LINE_WIDTH => {
                self.text += self.separator
            }
            _ => self.text.push('\n'),
        }
        self.text += &piece;
    }

    pub(super) fn open_bracket(&mut self) {
        self.brackets.push('(');
    }

    pub(super) fn close_bracket(&mut self) {
        if self.last_line().len() >= LINE_WIDTH {
            self.text.push('\n');
        }
        self.text.push(')');
    }

    fn last_line(&self) -> &str {
        self.text.rsplit('\n').next().unwrap_or_default()
    }

    pub(super) fn into_text(self) -> String {
        self.text
    }
}
