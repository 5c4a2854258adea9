//! The cursor, and what is done with it: moving it, choosing a cell, and choosing a promotion.

use ratatui::layout::Rect;
use tui_input::InputRequest;

use super::picker::{self, Pick, pick};
use super::{Mode, Play, view};
use crate::engine::{Cell, Move, Surface};
use crate::table::Request;
use crate::tui::board::cell_for_digit;
use crate::tui::keymap::{Arrow, Input};
use crate::tui::widgets::bars::Notice;

impl Play {
    pub(super) fn go(&mut self, arrow: Arrow, steps: u8) {
        let forwards = if self.is_turned() { -1 } else { 1 };
        let offset = match arrow {
            Arrow::Left => (-forwards, 0),
            Arrow::Right => (forwards, 0),
            Arrow::Up => (0, forwards),
            Arrow::Down => (0, -forwards),
        };
        for _ in 0..steps {
            self.cursor =
                self.game().rules().size().shift(self.cursor, offset).unwrap_or(self.cursor);
        }
    }

    pub(super) fn held(&self) -> Option<Cell> {
        match &self.mode {
            Mode::Holding(cell) => Some(*cell),
            Mode::Choosing(moves, _) => moves[0].origin(),
            _ => None,
        }
    }

    pub(super) fn choose(&mut self, cell: Cell) {
        self.cursor = cell;
        // Out of turn nothing is picked up, and the table says whose turn it is.
        match self
            .mover()
            .map_or(Pick::Move(Move::at(cell)), |_| pick(self.game(), self.held(), cell))
        {
            Pick::Move(mv) => {
                // Where play is confined to a region, a miss brings the cursor there.
                self.cursor = picker::nearest_in_region(self.game(), cell).unwrap_or(cell);
                self.table.submit(Request::Play(mv));
            }
            Pick::Several(moves) => self.mode = Mode::Choosing(moves, 0),
            Pick::Hold(held) => {
                (self.mode, self.notice) = (held.map_or(Mode::Moving, Mode::Holding), Notice::None)
            }
            Pick::Refused(reason) => self.notice = Notice::Problem(reason),
        }
    }

    /// Letters are text here, so that `q` is a queen and doesn't quit.
    pub(super) fn choose_among(&mut self, input: Input, window: Rect) {
        let row = self.stage(window).message;
        let Mode::Choosing(moves, at) = &mut self.mode else { return };
        let mut chosen = None;
        match input {
            Input::Edit(InputRequest::GoToPrevChar) => *at = (*at + moves.len() - 1) % moves.len(),
            Input::Edit(InputRequest::GoToNextChar) => *at = (*at + 1) % moves.len(),
            Input::Confirm | Input::Edit(InputRequest::InsertChar(' ')) => chosen = Some(*at),
            Input::Edit(InputRequest::InsertChar(letter)) => {
                chosen = moves.iter().position(|mv| {
                    mv.promotion().is_some_and(|piece| piece.letter().eq_ignore_ascii_case(&letter))
                });
            }
            Input::Click(position) => {
                chosen =
                    view::choice_places(row, moves.len()).position(|place| place.contains(position))
            }
            _ => {}
        }
        if let Some(index) = chosen {
            self.table.submit(Request::Play(moves[index]));
        }
    }

    pub(super) fn cell_for_digit(&self, digit: u8) -> Option<Cell> {
        let rules = self.game().rules();
        match rules.surface() {
            Surface::Rack => Some(Cell::new(digit.checked_sub(1)?, self.cursor.row()))
                .filter(|&cell| rules.size().contains(cell)),
            _ => cell_for_digit(rules, digit),
        }
    }
}
