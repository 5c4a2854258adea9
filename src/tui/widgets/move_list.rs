//! Draws a game's moves and variations, wrapped like text and scrolled to the current move.

use ratatui::layout::{Position, Rect};
use ratatui::style::Style;
use ratatui::text::Line;
use unicode_width::UnicodeWidthStr;

use crate::engine::Game;
use crate::files::move_tree::NodeId;
use crate::study::move_list::{Entry, Paragraph};
use crate::tui::Canvas;
use crate::tui::board::Look;

/// Variations that lie deeper than this are indented no further.
const DEEPEST_INDENT: usize = 4;

/// The layout of the moves. Drawing and clicking both use it, so they agree.
pub(crate) struct MoveList<'a> {
    area: Rect,
    places: Vec<PlacedMove<'a>>,
    current: NodeId,
    row_count: usize,
    first_visible_row: usize,
}

/// A move, and where it stands in the list.
struct PlacedMove<'a> {
    entry: &'a Entry,
    paragraph: &'a Paragraph,
    row: usize,
    /// The column where the move begins, with its number if it has one, counted from the list's
    /// left edge.
    column: usize,
    width: usize,
}

/// Every number is as wide as this, so that the moves stand in columns.
const NUMBER_WIDTH: usize = 3;

/// The columns that a move's number takes, with the space after it.
fn number_width(entry: &Entry) -> usize {
    entry.number.as_deref().map_or(0, |number| number.width().max(NUMBER_WIDTH) + 1)
}

/// The columns that a move takes, with its number and the space after it. The current move's
/// brackets are drawn over the spaces on either side. Short labels are padded.
fn width(entry: &Entry, game: &Game) -> usize {
    let usual_width = if game.rules().has_gravity() { 3 } else { 4 };
    number_width(entry) + (entry.label.width() + entry.sign.width()).max(usual_width) + 1
}

impl<'a> MoveList<'a> {
    pub(crate) fn new(
        area: Rect,
        paragraphs: &'a [Paragraph],
        current: NodeId,
        game: &Game,
    ) -> Self {
        let width = |entry| width(entry, game);
        let (mut places, mut row_count) = (Vec::new(), 0);
        for paragraph in paragraphs {
            let indent = 2 * paragraph.depth.min(DEEPEST_INDENT);
            // Pretending that the row is full makes the paragraph start on a new one.
            let mut column = usize::MAX;
            // A round is kept on one row if it fits.
            for round in paragraph.entries.chunk_by(|_, next| !next.begins_round) {
                for (index, entry) in round.iter().enumerate() {
                    let needed =
                        if index == 0 { round.iter().map(width).sum() } else { width(entry) };
                    let fits = column.saturating_add(needed) <= area.width.into();
                    let is_row_empty = column == indent;
                    if !fits && !is_row_empty {
                        row_count += 1;
                        // The rest of a round that was split is indented by one more column.
                        column = indent + usize::from(index > 0);
                    }
                    places.push(PlacedMove {
                        entry,
                        paragraph,
                        row: row_count - 1,
                        column,
                        width: width(entry),
                    });
                    column += width(entry);
                }
            }
        }
        let height = usize::from(area.height);
        let current_row =
            places.iter().find(|place| place.entry.node == current).map_or(0, |place| place.row);
        // The current move is kept in the middle, unless that would scroll past either end.
        let first_visible_row =
            current_row.saturating_sub(height / 2).min(row_count.saturating_sub(height));
        Self { area, places, current, row_count, first_visible_row }
    }

    /// The moves in view, each with its area on the screen.
    fn in_view(&self) -> impl Iterator<Item = (&PlacedMove<'a>, Rect)> {
        self.places.iter().filter_map(|place| {
            let row = place
                .row
                .checked_sub(self.first_visible_row)
                .filter(|&row| row < self.area.height.into())?;
            let (x, y) = (self.area.x + place.column as u16, self.area.y + row as u16);
            Some((place, Rect::new(x, y, place.width as u16, 1).intersection(self.area)))
        })
    }

    pub(crate) fn node_at(&self, position: Position) -> Option<NodeId> {
        Some(self.in_view().find(|(_, area)| area.contains(position))?.0.entry.node)
    }

    pub(crate) fn draw(&self, canvas: &mut Canvas, game: &Game) {
        let (styles, look) = (canvas.styles, Look::of(game));
        let mut current = None;
        for (place, area) in self.in_view() {
            let PlacedMove { entry, paragraph, .. } = place;
            if paragraph.is_variation && entry.node == paragraph.entries[0].node {
                canvas.put(area.x - 1, area.y, '└', styles.grid);
            }
            let number = entry.number.as_deref().unwrap_or_default();
            canvas.line(area, Line::styled(format!("{number:>NUMBER_WIDTH$}"), styles.muted));
            let x = area.x + number_width(entry) as u16;
            let label = look.listed_move(
                styles,
                game,
                entry.seat,
                &format!("{}{}", entry.label, entry.sign),
            );
            let text = label.content.clone();
            let label = match paragraph.depth {
                _ if entry.sign.starts_with('?') && look != Look::Rack => {
                    label.style(styles.warning)
                }
                0 => label.patch_style(Style::new().bold()),
                _ => label,
            };
            let label =
                if entry.has_words { label.patch_style(Style::new().underlined()) } else { label };
            canvas.line(Rect { x, ..area }.intersection(area), label);
            if entry.node == self.current {
                current = Some((x, area.y, text));
            }
        }
        // The current move is drawn last, so that its neighbours leave its brackets alone.
        if let Some((x, y, text)) = current {
            let width = text.width() as u16;
            if look != Look::Rack {
                canvas.tint(Rect::new(x, y, width, 1), styles.accent.reversed());
            }
            canvas.put(x - 1, y, '[', styles.accent.reversed());
            canvas.put(x + width, y, ']', styles.accent.reversed());
        }
        let has_more_below =
            self.row_count > self.first_visible_row + usize::from(self.area.height);
        if has_more_below && !self.area.is_empty() {
            canvas.put(self.area.right() - 1, self.area.bottom() - 1, '▼', styles.muted);
        }
    }
}
