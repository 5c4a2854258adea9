//! Shares out the window between a board and what goes round it.
//!
//! As the window shrinks, the side panel goes first, then the cells get smaller, then the board
//! scrolls, and only then is more room asked for.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect, Size as Extent};

use super::bars::Notice;
use crate::engine::Rules;
use crate::tui::board::{Geometry, Scale, Viewport};
use crate::tui::{Canvas, centred};

const PANEL_WIDTH: u16 = 26;
const PANEL_GAP: u16 = 3;
const PANEL_LEAST_HEIGHT: u16 = 18;
const BANNER_LEAST_WIDTH: u16 = 36;
/// From this width on, the panel is worth smaller cells.
const ROOMY: u16 = 80;
/// Below this height, the title and the key bar make way for the board.
const LOW: u16 = 10;

pub(crate) struct GameLayout {
    pub(crate) title: Rect,
    /// One row, or three where there is room. It is never over the board.
    pub(crate) banner: Rect,
    pub(crate) board: Option<Geometry>,
    pub(crate) panel: Option<Rect>,
    pub(crate) message: Rect,
    pub(crate) keys: Rect,
}

impl GameLayout {
    pub(crate) fn new(window: Rect, rules: &Rules, viewport: Viewport) -> Self {
        let bar = u16::from(window.height >= LOW);
        let rows = [Length(bar), Fill(1), Length((window.height > 1).into()), Length(bar)];
        let [title, body, message, keys] = window.layout(&Layout::vertical(rows));

        let alone = Extent::new(body.width, body.height.saturating_sub(1));
        let beside = Extent::new(alone.width.saturating_sub(PANEL_GAP + PANEL_WIDTH), alone.height);
        let has_panel = match (Scale::fitting(rules, beside), Scale::fitting(rules, alone)) {
            (Some(with), without) => Some(with) == without || window.width >= ROOMY,
            (None, without) => without.is_none() && window.width >= ROOMY,
        };
        let room = if has_panel { beside } else { alone };
        let scale = Scale::fitting(rules, room).unwrap_or_else(|| Scale::smallest(rules));
        let Some(mut board) = Geometry::new(rules.size(), scale, room, viewport) else {
            let banner = Rect { height: body.height.min(1), ..body };
            return Self { title, banner, board: None, panel: None, message, keys };
        };

        let banner_rows = if room.height >= board.area.height + 2 { 3 } else { 1 };
        let left_width = board.area.width.max(BANNER_LEAST_WIDTH).min(room.width);
        let (width, height) = match has_panel {
            true => {
                (left_width + PANEL_GAP + PANEL_WIDTH, board.area.height.max(PANEL_LEAST_HEIGHT))
            }
            false => (left_width, board.area.height),
        };
        let [banner, group] = centred(body, width, banner_rows + height)
            .layout(&Layout::vertical([Length(banner_rows), Fill(1)]));
        board.area =
            centred(Rect { width: left_width, ..group }, board.area.width, board.area.height);
        let panel =
            has_panel.then(|| Rect { x: group.right() - PANEL_WIDTH, width: PANEL_WIDTH, ..group });
        let banner =
            if has_panel { banner } else { Rect { x: body.x, width: body.width, ..banner } };
        Self { title, banner, board: Some(board), panel, message, keys }
    }

    /// Where the board goes. If the window is too small for one, says so.
    pub(crate) fn board_or_too_small(&self, canvas: &mut Canvas) -> Option<&Geometry> {
        if self.board.is_none() {
            Notice::Problem("too small".into()).draw(canvas, self.message);
        }
        self.board.as_ref()
    }
}
