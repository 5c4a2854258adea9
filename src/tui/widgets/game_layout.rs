//! Divides the window between a board and what surrounds it.
//!
//! As the window shrinks, the panel beside the board is dropped first. Then the cells get smaller,
//! then the title is dropped, and then the board scrolls. Only after that is the window called too
//! small. All sizes are in characters.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect, Size as Extent};

use super::bars::Notice;
use crate::engine::Game;
use crate::tui::board::{Geometry, Scale, Viewport};
use crate::tui::{Canvas, centred};

const PANEL_WIDTH: u16 = 26;
const PANEL_GAP: u16 = 3;
const PANEL_MIN_HEIGHT: u16 = 18;
const ANALYSIS_MIN_WIDTH: u16 = 27;
const ANALYSIS_MAX_WIDTH: u16 = 48;
/// The height of the analysis panel, unless the board is taller or the window shorter.
const ANALYSIS_HEIGHT: u16 = 36;
const CARD_WIDTH: u16 = 18;
const BANNER_MIN_WIDTH: u16 = 36;
/// In a window at least this wide, the cells shrink to make room for what goes beside the board.
const WIDE_WINDOW: u16 = 80;
/// Below this height, the title and the key bar make way for the board.
const MIN_HEIGHT_FOR_BARS: u16 = 10;

/// What a screen would like to have beside its board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Beside {
    /// A panel on the right, for the players and the moves.
    Panel,
    /// A player's card on each side, in a game for two.
    Cards,
    /// A panel on the right, as large as there is room for. The cells shrink for it even in a
    /// fairly narrow window.
    Analysis,
}

/// Where each part of a screen with a board goes.
pub(crate) struct GameLayout {
    /// The title's row, which is empty if the board needs the room.
    pub(crate) title: Rect,
    /// The turn indicator or result: one row, or three if there is room. It never covers the board.
    pub(crate) banner: Rect,
    /// `None` if the window is too small.
    pub(crate) board: Option<Geometry>,
    /// Whether the board is seen from the far side.
    pub(crate) is_turned: bool,
    pub(crate) panel: Option<Rect>,
    pub(crate) cards: Option<[Rect; 2]>,
    /// One row for the score and the clocks, used when nothing fits beside the board.
    pub(crate) strip: Option<Rect>,
    pub(crate) message: Rect,
    pub(crate) keys: Rect,
}

impl GameLayout {
    pub(crate) fn new(window: Rect, game: &Game, viewport: Viewport, beside: Beside) -> Self {
        let [titled, untitled] =
            [true, false].map(|has_title| Rows::new(window, has_title).fit(game, beside));
        // The title gives up its row if that lets a board of small cells be drawn larger.
        let needs_the_row =
            titled.scale != untitled.scale && !titled.scale.is_some_and(Scale::is_large);
        let BoardFit { rows, room, scale, has_panel_or_cards } =
            if needs_the_row { untitled } else { titled };
        let Rows { title, body, message, keys } = rows;
        let banner = Rect { height: body.height.min(1), ..body };
        let mut layout = Self {
            title,
            banner,
            board: None,
            is_turned: viewport.is_turned,
            panel: None,
            cards: None,
            strip: None,
            message,
            keys,
        };

        let scale = scale.unwrap_or_else(|| Scale::smallest(game));
        let Some(mut board) = Geometry::new(game.rules().size(), scale, room, viewport) else {
            return layout;
        };
        let banner_rows = if room.height >= board.area.height + 2 { 3 } else { 1 };
        let body = Body { area: body, banner_rows, board_room: room };
        match beside {
            Beside::Analysis if has_panel_or_cards => layout.place_analysis(body, &mut board),
            Beside::Panel if has_panel_or_cards => layout.place_panel(body, &mut board, game),
            _ => layout.place_centred(body, &mut board, has_panel_or_cards),
        }
        Self { board: Some(board), ..layout }
    }

    /// Puts the banner and the board on the left, and the analysis panel on the right.
    fn place_analysis(&mut self, body: Body, board: &mut Geometry) {
        let Extent { width, height } = board.area.as_size();
        let left_width = body.left_width(board);
        let panel_width = (body.area.width - left_width - PANEL_GAP)
            .saturating_sub(1)
            .clamp(ANALYSIS_MIN_WIDTH, ANALYSIS_MAX_WIDTH);
        let whole_height = ANALYSIS_HEIGHT.max(body.banner_rows + height);
        let whole = centred(body.area, left_width + PANEL_GAP + panel_width, whole_height);
        let [left, _, panel] =
            whole.layout(&Layout::horizontal([Length(left_width), Fill(1), Length(panel_width)]));
        let [banner, below] = Body { area: left, ..body }.banner_above(left_width, height);
        board.area = centred(below, width, height);
        (self.banner, self.panel) = (banner, Some(panel));
    }

    /// Puts the board on the left and the panel on the right, with the banner above both.
    fn place_panel(&mut self, body: Body, board: &mut Geometry, game: &Game) {
        let Extent { width, height } = board.area.as_size();
        let left_width = body.left_width(board);
        let [banner, below] =
            body.banner_above(left_width + PANEL_GAP + PANEL_WIDTH, height.max(PANEL_MIN_HEIGHT));
        board.area = centred(Rect { width: left_width, ..below }, width, height);
        let x = below.right() - PANEL_WIDTH;
        // A disc that waits above its column would touch a banner of one row, so the banner moves
        // over the panel.
        let is_tight =
            body.banner_rows == 1 && game.rules().has_gravity() && !game.status().is_over();
        let over_panel = Rect { x: x - 1, width: body.area.right() - x + 1, ..banner };
        self.banner = if is_tight { over_panel } else { banner };
        self.panel = Some(Rect { x, width: PANEL_WIDTH, ..below });
    }

    /// Puts the board in the middle, with a card on each side or else the strip under it.
    fn place_centred(&mut self, body: Body, board: &mut Geometry, has_cards: bool) {
        let Extent { width, height } = board.area.as_size();
        let [banner, below] = body.banner_above(body.area.width, height);
        // The rows' names are on the left only. The same width is added on the right before
        // centring, so that the cells themselves end up in the middle.
        let balanced = centred(below, width + board.label_width(), height);
        board.area = Rect { width, ..balanced };
        self.banner = banner;
        if has_cards {
            let columns = Layout::horizontal([Length(CARD_WIDTH), Fill(1), Length(CARD_WIDTH)]);
            let [left, _, right] =
                centred(below, balanced.width + 2 * CARD_WIDTH, height).layout(&columns);
            self.cards = Some([left, right]);
        } else {
            let row = Rect { y: below.bottom() + 1, height: 1, ..body.area };
            self.strip = (row.bottom() <= body.area.bottom()).then_some(row);
        }
    }

    /// Returns where the board goes. If the window is too small for a board, draws a message that
    /// says so.
    pub(crate) fn board_or_too_small(&self, canvas: &mut Canvas) -> Option<&Geometry> {
        if self.board.is_none() {
            Notice::Problem("too small".into()).draw(canvas, self.message);
        }
        self.board.as_ref()
    }
}

/// The part of the window that the banner, the board and what is beside it share.
#[derive(Clone, Copy)]
struct Body {
    area: Rect,
    banner_rows: u16,
    /// The most room that the board may take.
    board_room: Extent,
}

impl Body {
    /// The width of the left part, which holds the board, when a panel is on the right.
    fn left_width(self, board: &Geometry) -> u16 {
        board.area.width.max(BANNER_MIN_WIDTH).min(self.board_room.width)
    }

    /// Centres a block of this size with the banner above it. Returns the banner and the block.
    fn banner_above(self, width: u16, height: u16) -> [Rect; 2] {
        centred(self.area, width, self.banner_rows + height)
            .layout(&Layout::vertical([Length(self.banner_rows), Fill(1)]))
    }
}

/// The window, divided from top to bottom.
#[derive(Clone, Copy)]
struct Rows {
    title: Rect,
    /// The area of the [`Body`].
    body: Rect,
    message: Rect,
    keys: Rect,
}

/// How a board fits into [`Rows`].
struct BoardFit {
    rows: Rows,
    /// The most room that the board may take.
    room: Extent,
    /// `None` if the board must scroll.
    scale: Option<Scale>,
    /// Whether the panel or the cards are shown.
    has_panel_or_cards: bool,
}

impl Rows {
    fn new(window: Rect, has_title: bool) -> Self {
        let has_bars = window.height >= MIN_HEIGHT_FOR_BARS;
        let row_if = |is_shown: bool| Length(is_shown.into());
        let (title, keys) = (row_if(has_bars && has_title), row_if(has_bars));
        let message = row_if(window.height > 1);
        let [title, body, message, keys] =
            window.layout(&Layout::vertical([title, Fill(1), message, keys]));
        Self { title, body, message, keys }
    }

    /// Chooses the board's scale, and whether what was asked for `beside` it is shown.
    fn fit(self, game: &Game, beside: Beside) -> BoardFit {
        let width_beside = match beside {
            Beside::Panel => PANEL_GAP + PANEL_WIDTH,
            Beside::Analysis => PANEL_GAP + ANALYSIS_MIN_WIDTH,
            Beside::Cards => 2 * CARD_WIDTH + PANEL_GAP,
        };
        // The board's room when it is alone, and when it shares the width. The banner takes a row.
        let alone = Extent::new(self.body.width, self.body.height.saturating_sub(1));
        let shared = Extent::new(alone.width.saturating_sub(width_beside), alone.height);
        let (shared_scale, alone_scale) =
            (Scale::fitting(game, shared), Scale::fitting(game, alone));
        // In a wide window, the panel or the cards are worth smaller cells. Outside the analysis
        // board, that isn't so for a cube, whose layers need the width more.
        let is_wide = match beside {
            Beside::Analysis => self.body.width >= 2 * width_beside,
            _ => self.body.width >= WIDE_WINDOW && !game.rules().size().is_layered(),
        };
        // They are shown if they cost the board nothing, or in a wide window. They are never shown
        // if they would make a board scroll that fits without them.
        let has_panel_or_cards = match shared_scale {
            Some(_) => shared_scale == alone_scale || is_wide,
            None => alone_scale.is_none() && is_wide,
        };
        let (room, scale) =
            if has_panel_or_cards { (shared, shared_scale) } else { (alone, alone_scale) };
        BoardFit { rows: self, room, scale, has_panel_or_cards }
    }
}
