//! The menu that opens the analysis board: empty, or on pasted moves, a file or a saved study.

use std::fs::File;
use std::io::Cursor;
use std::path::PathBuf;

use anyhow::{Context as _, Result, bail};
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::widgets::Row;
use tui_input::InputRequest;

use super::AnalysisScreen;
use crate::engine::{Game, Rules};
use crate::files::home::{check_is_file, typed_path};
use crate::files::record;
use crate::files::record::{Record, RuleFlags, Studies, Summary};
use crate::study::{RecordFile, Seek};
use crate::table::Programs;
use crate::text::words;
use crate::tui::key_lists::ANALYSIS_MENU_KEYS;
use crate::tui::keymap::{self, HistoryKey};
use crate::tui::screens::help::Help;
use crate::tui::widgets::{KeyHint, ListArea, Notice, TextField, draw_page, page_body};
use crate::tui::{Canvas, Context, Direction, Key, Navigation, Screen, centred, cyclic_index};

const LABEL_WIDTH: u16 = 16;
/// The row in which the game for an empty board, or for a list of moves, is chosen.
const GAME_ROW: usize = 0;
/// The row in which moves or a file's name are typed.
const TEXT_ROW: usize = 1;
/// The row between those two and the studies. It can't be selected.
const BLANK_ROW: usize = 2;
const FIRST_STUDY_ROW: usize = 3;

pub(crate) struct AnalysisMenu {
    games: Vec<Rules>,
    /// The index of the chosen game in `games`.
    chosen_game: usize,
    text: TextField,
    studies: Vec<Summary>,
    /// The selected row.
    row: usize,
    /// Whether the player is asked "Delete this study? y/n".
    is_about_to_delete: bool,
    /// Whether the studies must be read again when this menu comes back into view.
    has_opened_a_board: bool,
    notice: Notice,
}

impl AnalysisMenu {
    pub(crate) fn open(context: &mut Context) -> Navigation {
        let games =
            context.home.catalog().into_iter().filter_map(|listing| listing.rules.ok()).collect();
        let (text, studies) = (TextField::for_a_record(), Vec::new());
        let mut menu = Self {
            games,
            chosen_game: 0,
            text,
            studies,
            row: GAME_ROW,
            is_about_to_delete: false,
            has_opened_a_board: false,
            notice: Notice::None,
        };
        menu.read_studies(context);
        Navigation::push(menu)
    }

    fn read_studies(&mut self, context: &Context) {
        let (studies, damaged) = Studies::of(&context.home).list();
        if !damaged.is_empty() {
            let files = words::count(damaged.len(), "file");
            self.notice = Notice::Problem(
                format!("{files} can't be read; `tictactoe games --studies` says why").into(),
            );
        }
        self.studies = studies;
        self.row = self.row.min(self.row_count() - 1);
    }

    fn row_count(&self) -> usize {
        if self.studies.is_empty() { TEXT_ROW + 1 } else { FIRST_STUDY_ROW + self.studies.len() }
    }

    fn study(&self, row: usize) -> Option<&Summary> {
        self.studies.get(row.checked_sub(FIRST_STUDY_ROW)?)
    }

    /// The list, and the rows for advice under it.
    fn layout(&self, window: Rect) -> (ListArea, Rect) {
        let body = centred(page_body(window), 72, (self.row_count() as u16).saturating_add(4));
        let [area, _, advice] = body.layout(&Layout::vertical([Fill(1), Length(1), Length(3)]));
        (ListArea { area, rows: self.row_count(), selected: Some(self.row) }, advice)
    }

    /// Moves the selection to a neighbouring row, and skips the blank one. `neighbour` takes the
    /// selected row and the number of rows, and returns the row above or below.
    fn move_selection(&mut self, neighbour: fn(usize, usize) -> usize) {
        self.row = neighbour(self.row, self.row_count());
        if self.row == BLANK_ROW {
            self.move_selection(neighbour);
        }
    }

    /// Opens the selected study, or else whatever is typed, or else an empty board.
    fn open_selected(&self, context: &Context) -> Result<AnalysisScreen> {
        let (rules, lines) = (&self.games[self.chosen_game], self.text.lines());
        let text = lines.trim();
        let record = match self.study(self.row) {
            Some(study) => Studies::of(&context.home).open(&study.path)?,
            None if text.is_empty() => Record::unnamed(Game::new(rules.clone())),
            None => return open_typed(text, rules, context),
        };
        // The moves after a set-up position are its solution, which is not given away.
        let start =
            if record.game.rules().starts_from_a_position() { Seek::To(0) } else { Seek::End };
        Ok(AnalysisScreen::of_file(RecordFile::of(record, start), context))
    }

    /// Opens or deletes what is selected. This menu shares the keys of the history screen, where
    /// the key that opens a game is called `Replay`.
    fn act(
        &mut self,
        key: HistoryKey,
        was_about_to_delete: bool,
        context: &Context,
    ) -> Result<Navigation> {
        match (key, self.study(self.row)) {
            (HistoryKey::Replay, _) => {
                self.has_opened_a_board = true;
                return Ok(Navigation::push(self.open_selected(context)?));
            }
            (HistoryKey::Yes, Some(study)) if was_about_to_delete => {
                Studies::of(&context.home).delete(&study.path)?;
                self.read_studies(context);
            }
            (HistoryKey::Delete, Some(_)) => self.is_about_to_delete = true,
            _ => {}
        }
        Ok(Navigation::Stay)
    }
}

/// Opens `text`, which is a file's name or the record of a game. A list of moves is played by
/// `rules`.
fn open_typed(text: &str, rules: &Rules, context: &Context) -> Result<AnalysisScreen> {
    let flags = RuleFlags { game: Some(rules.clone()), ..RuleFlags::default() };
    let mut records = match path_in(text) {
        Some(path) => {
            check_is_file(&path)?;
            let file =
                File::open(&path).with_context(|| format!("can't read {}", path.display()))?;
            record::read_any(file, &flags)?
        }
        None => record::read_any(Cursor::new(format!("{text}\n")), &flags)?,
    };
    let first = records.next().context("there is no game in that")??;
    // Any text is tried as a list of moves, so a bad move may really be a mistyped file name.
    if first.is_list
        && let Some(flaw) = &first.flaw
    {
        bail!("that is no file, nor a game of {}: {flaw}", rules.name());
    }
    let records = [Ok(first)].into_iter().chain(records);
    let file = RecordFile::read(records, Seek::End, Programs::default());
    Ok(AnalysisScreen::of_file(file.context("there is no game in that")?, context))
}

/// The file that `text` names, if it exists. When a file is dropped on a terminal, its name arrives
/// in quotes, or with a backslash before each space.
fn path_in(text: &str) -> Option<PathBuf> {
    let bare = text.trim_matches(['\'', '"']);
    [bare, &bare.replace("\\ ", " ")].into_iter().map(typed_path).find(|path| path.exists())
}

impl Screen for AnalysisMenu {
    fn on_key(&mut self, key: Key, context: &mut Context) -> Navigation {
        let was_about_to_delete = std::mem::take(&mut self.is_about_to_delete);
        let mut action = keymap::history(key);
        self.notice = Notice::None;
        match key {
            Key::Move(Direction::Down) => self.move_selection(cyclic_index::next),
            Key::Move(Direction::Up) => self.move_selection(cyclic_index::previous),
            Key::Edit(InputRequest::GoToNextChar) if self.row == GAME_ROW => {
                self.chosen_game = cyclic_index::next(self.chosen_game, self.games.len())
            }
            Key::Edit(InputRequest::GoToPrevChar) if self.row == GAME_ROW => {
                self.chosen_game = cyclic_index::previous(self.chosen_game, self.games.len())
            }
            // Typing in the row of the game goes to the text field too.
            Key::Edit(_) => {
                self.row = TEXT_ROW;
                self.text.on_key(key);
            }
            Key::Click(position)
                if let Some(row) = self.layout(context.window).0.row_at(position) =>
            {
                // A click on a study also opens it.
                action = self.study(row).is_some().then_some(HistoryKey::Replay);
                if row != BLANK_ROW {
                    self.row = row;
                }
            }
            Key::Help => return Help::open_keys("Analyse", ANALYSIS_MENU_KEYS),
            Key::Back if !was_about_to_delete => return Navigation::Back,
            _ => {}
        }
        let Some(action) = action else { return Navigation::Stay };
        self.act(action, was_about_to_delete, context).unwrap_or_else(|error| {
            self.notice = Notice::Problem(format!("{error:#}").into());
            Navigation::Stay
        })
    }

    /// Reads the studies again after a visit to the board, where the player may have made one.
    fn poll(&mut self, context: &Context) -> Navigation {
        if std::mem::take(&mut self.has_opened_a_board) {
            self.read_studies(context);
        }
        Navigation::Stay
    }

    fn draw(&self, canvas: &mut Canvas) {
        let (row_key, advice): (KeyHint, _) = match self.row {
            GAME_ROW => {
                (("←→", "another game"), "Enter opens an empty board, or what is typed below.")
            }
            TEXT_ROW => (
                ("Ctrl-U", "clear"),
                "Type or paste moves, a game in PGN or SGF, or a file's name.",
            ),
            _ => (
                ("d", "delete"),
                "A study is saved whenever you try a move or write on the analysis board.",
            ),
        };
        draw_page(
            canvas,
            "Analyse",
            &[("↑↓", "choose"), row_key, ("Enter", "open"), ("Esc", "back")],
        );
        let (list, below) = self.layout(canvas.area());
        list.draw(canvas, [Length(LABEL_WIDTH), Fill(1)], |row| match (row, self.study(row)) {
            (GAME_ROW, _) => {
                Row::new(["Game".into(), format!("‹ {} ›", self.games[self.chosen_game].name())])
            }
            // While this row is selected, the text field draws itself over it, further down.
            (TEXT_ROW, _) => Row::new(
                ["Moves or a file", if self.row == row { "" } else { self.text.text() }]
                    .map(String::from),
            ),
            (_, Some(study)) => Row::new([
                study.local_date(),
                match &study.title {
                    Some(title) => format!("{title} · {}", study.game),
                    None => format!(
                        "{} · {} · {}",
                        study.game,
                        words::count(study.plies, "move"),
                        study.id()
                    ),
                },
            ]),
            (_, None) => Row::new([""]),
        });
        if self.row == TEXT_ROW {
            self.text.draw(canvas, list.selected_place(LABEL_WIDTH + 2));
        }
        let (words, style) = match &self.notice {
            _ if self.is_about_to_delete => {
                ("Delete this study for good? y/n".into(), canvas.styles.accent)
            }
            Notice::Problem(problem) => (format!("! {problem}"), canvas.styles.warning),
            _ => (advice.into(), canvas.styles.muted),
        };
        canvas.paragraph(below, &words, style);
    }

    /// Above the studies, every letter is typed into the text field, and none is a command. No move
    /// or file's name begins with `?`, so that opens the help while the field is empty.
    fn is_text(&self, symbol: char) -> bool {
        self.row <= TEXT_ROW && !(symbol == '?' && self.text.text().is_empty())
    }
}
