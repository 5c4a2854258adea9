//! The editor, in which the analysis board's position is set up mark by mark.

use anyhow::Result;
use ratatui::layout::Constraint::Fill;
use ratatui::layout::{Position, Rect};
use ratatui::text::{Line, Text};
use ratatui::widgets::Row;
use tui_input::InputRequest;

use crate::engine::{BoardKind, Cell, Game, Mark, Rules};
use crate::study::Arrangement;
use crate::text::wrap;
use crate::tui::board::BoardWidget;
use crate::tui::keymap::{self, BoardKey, EditorKey};
use crate::tui::move_picker::MovePicker;
use crate::tui::widgets::{
    Beside, GameLayout, KeyHint, ListArea, Notice, TextField, banner, draw_keys, draw_title, panel,
};
use crate::tui::{Canvas, Key, cyclic_index};

pub(super) struct Editor {
    arrangement: Arrangement,
    /// The position as it was when the editor opened.
    unchanged: Arrangement,
    /// The position before each change, for undo.
    earlier: Vec<Arrangement>,
    /// The cells that are being typed.
    typing: Option<TextField>,
    /// What is wrong with what was typed last.
    typing_error: Option<String>,
    /// A game with this board and nothing to point out on it, over which the marks are drawn.
    backdrop: Game,
    /// This is used only for its cursor, and for scrolling.
    picker: MovePicker,
    /// The index, among the kinds of mark, of the one that Enter and a click place.
    chosen: usize,
    /// Whether Esc has been pressed once on a changed position. A second press drops the changes.
    is_about_to_leave: bool,
}

pub(super) enum Outcome {
    GoesOn,
    Cancelled,
    Help,
    Finished(Box<Game>),
}

impl Editor {
    pub(super) fn new(game: &Game) -> Result<Self> {
        let arrangement = Arrangement::of(game)?;
        let rules = match game.rules().board_kind() {
            BoardKind::Pieces => Rules::preset("chess").unwrap_or_default(),
            BoardKind::Cells | BoardKind::Columns => arrangement.rules().clone(),
        };
        let (backdrop, unchanged) = (Game::new(rules), arrangement.clone());
        let mut picker = MovePicker::new(&backdrop);
        if backdrop.rules().has_gravity() {
            picker.cursor = Cell::new(picker.cursor.column(), 0);
        }
        Ok(Self {
            arrangement,
            unchanged,
            earlier: Vec::new(),
            typing: None,
            typing_error: None,
            backdrop,
            picker,
            chosen: 0,
            is_about_to_leave: false,
        })
    }

    pub(super) fn is_text(&self, symbol: char) -> bool {
        self.typing.is_some() || self.kind_for(symbol).is_some()
    }

    /// The kind of mark that the key `symbol` places.
    fn kind_for(&self, symbol: char) -> Option<usize> {
        self.arrangement.kinds().into_iter().position(|mark| self.key_of(mark) == symbol)
    }

    /// A piece's key is its letter in FEN, and any other mark's is the first letter of its name.
    fn key_of(&self, mark: Mark) -> char {
        match mark.piece() {
            Some(_) => mark.letter(),
            None => {
                self.arrangement.name_of(mark).to_lowercase().chars().next().unwrap_or_default()
            }
        }
    }

    fn layout(&self, window: Rect) -> GameLayout {
        let viewport = self.picker.viewport(&self.backdrop, self.backdrop.rules().seats());
        GameLayout::new(window, &self.backdrop, viewport, Beside::Analysis)
    }

    /// The list of the kinds of mark, under the panel's heading.
    fn palette(&self, layout: &GameLayout) -> ListArea {
        let (panel, rows) = (layout.panel.unwrap_or_default(), self.arrangement.kinds().len());
        let area = Rect { y: panel.y + 1, height: rows as u16, ..panel }.intersection(panel);
        ListArea { area, rows, selected: Some(self.chosen) }
    }

    pub(super) fn on_key(&mut self, key: Key, window: Rect) -> Outcome {
        let (before, mut outcome) = (self.arrangement.clone(), Outcome::GoesOn);
        self.typing_error = None;
        match (self.typing.take(), key) {
            (None, _) if matches!(keymap::editor(key), Some(EditorKey::Undo)) => {
                self.arrangement = self.earlier.pop().unwrap_or(before);
                return outcome;
            }
            (None, _) => outcome = self.on_command_key(key, window),
            (Some(_), Key::Back) => {}
            (Some(field), Key::Confirm) => self.place_as_told(field.text()),
            (Some(mut field), _) => {
                field.on_key(key);
                self.typing = Some(field);
            }
        }
        if self.arrangement != before {
            self.earlier.push(before);
        }
        outcome
    }

    /// Puts the chosen mark on the cells in `words`, which may also say all that `setup` takes.
    fn place_as_told(&mut self, words: &str) {
        let mut changed = self.arrangement.clone();
        let mark = changed.name_of(changed.kinds()[self.chosen]);
        match changed.change_as_told(&format!("{mark} {words}")) {
            Ok(()) => self.arrangement = changed,
            Err(error) => self.typing_error = Some(format!("{error:#}")),
        }
    }

    fn on_command_key(&mut self, key: Key, window: Rect) -> Outcome {
        let (layout, kinds) = (self.layout(window), self.arrangement.kinds());
        let was_about_to_leave = std::mem::take(&mut self.is_about_to_leave);
        self.picker.anchor_scrolling(key, &layout);
        if let Key::Edit(InputRequest::InsertChar(symbol)) = key
            && let Some(kind) = self.kind_for(symbol)
        {
            self.chosen = kind;
            self.place();
        }
        match keymap::editor(key) {
            Some(EditorKey::MoveCursor(direction, cells)) => {
                self.picker.on_key(
                    BoardKey::MoveCursor(direction, cells),
                    &self.backdrop,
                    false,
                    &layout,
                );
            }
            Some(EditorKey::Place) => self.place(),
            Some(EditorKey::Click(position)) => self.click(position, &layout),
            Some(EditorKey::NextKind) => self.chosen = cyclic_index::next(self.chosen, kinds.len()),
            Some(EditorKey::PreviousKind) => {
                self.chosen = cyclic_index::previous(self.chosen, kinds.len())
            }
            Some(EditorKey::Remove) => drop(self.arrangement.marks.remove(&self.picker.cursor)),
            Some(EditorKey::Clear) => self.arrangement.marks.clear(),
            Some(EditorKey::Reset) => self.arrangement = self.unchanged.clone(),
            Some(EditorKey::Type) => self.typing = Some(TextField::new("")),
            Some(EditorKey::Drop(column)) if self.backdrop.rules().has_gravity() => {
                self.place_as_told(&column.to_string())
            }
            Some(EditorKey::Drop(_)) => {
                self.typing_error = Some("To name a cell, press : first".into())
            }
            Some(EditorKey::PassTheTurn) => self.arrangement.pass_the_turn(),
            // If the position can't be played, the screen says why already.
            Some(EditorKey::Finish) if let Ok(game) = self.arrangement.to_game() => {
                return Outcome::Finished(game.into());
            }
            Some(EditorKey::Back) if was_about_to_leave || self.arrangement == self.unchanged => {
                return Outcome::Cancelled;
            }
            Some(EditorKey::Back) => self.is_about_to_leave = true,
            Some(EditorKey::Help) => return Outcome::Help,
            Some(EditorKey::Finish | EditorKey::Undo) | None => {}
        }
        Outcome::GoesOn
    }

    fn place(&mut self) {
        self.arrangement.toggle(self.picker.cursor, self.arrangement.kinds()[self.chosen]);
    }

    fn click(&mut self, position: Position, layout: &GameLayout) {
        if let Some(cell) = layout.board.as_ref().and_then(|board| board.cell_at(position)) {
            self.picker.cursor = cell;
            self.place();
        } else if let Some(kind) = self.palette(layout).row_at(position) {
            self.chosen = kind;
        } else if layout.banner.contains(position) {
            self.arrangement.pass_the_turn();
        }
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) {
        let (layout, rules, kinds) =
            (self.layout(canvas.area()), self.arrangement.rules(), self.arrangement.kinds());
        draw_title(canvas, layout.title, rules);
        let turn = format!("Set up: {} to move", rules.side_name(self.arrangement.mover));
        banner::draw_bar(canvas, layout.banner, &turn, canvas.styles.palette.accent);
        let keys: [KeyHint; 7] = [
            ("Enter", "place"),
            ("[ ]", "mark"),
            ("u", "undo"),
            ("m", "who moves"),
            ("s", "start"),
            ("Esc", "cancel"),
            ("?", "help"),
        ];
        draw_keys(canvas, layout.keys, &keys);
        let problem = self.arrangement.to_game().err().map(|error| format!("{error:#}"));
        if let Some(area) = layout.panel {
            let (_, below) = panel::section(canvas, area, "Place", kinds.len() as u16);
            self.palette(&layout).draw(canvas, [Fill(1)], |row| {
                Row::new([Line::from(format!(
                    "{}  {}",
                    self.key_of(kinds[row]),
                    self.arrangement.name_of(kinds[row])
                ))])
            });
            let lines = wrap(problem.as_deref().unwrap_or_default(), below.width);
            canvas.render(below, Text::from_iter(lines).style(canvas.styles.warning.not_bold()));
        }
        let Some(geometry) = layout.board_or_too_small(canvas) else { return };
        let marks = Some(&self.arrangement.marks);
        BoardWidget {
            marks,
            cursor: Some(self.picker.cursor),
            has_labels: true,
            ..BoardWidget::of(&self.backdrop)
        }
        .draw(canvas, geometry);
        if let Some(field) = &self.typing {
            let label = format!(" {} on: ", self.arrangement.name_of(kinds[self.chosen]));
            return field.draw_labelled(canvas, layout.message, &label);
        }
        let message = match problem {
            _ if let Some(error) = &self.typing_error => Notice::Problem(error.clone().into()),
            _ if self.is_about_to_leave => {
                Notice::Advice("Press Esc again to drop this position, or s to keep it".into())
            }
            Some(_) if layout.panel.is_some() => Notice::Problem("This can't be played yet".into()),
            Some(problem) => Notice::Problem(problem.into()),
            None => Notice::Report(
                format!(
                    "Enter or a click places or removes: {}",
                    self.arrangement.name_of(kinds[self.chosen])
                )
                .into(),
            ),
        };
        message.draw(canvas, layout.message);
    }
}
