//! The invitation to an online game: its link, as text and as a QR code. It fills the screen while a
//! seat is free, and whenever it is asked for.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Text};
use ratatui::widgets::{Paragraph, Wrap};
use tui_input::InputRequest;

use crate::session::Revision;
use crate::table::{Headline, Invite, TableView};
use crate::text::{fit, qr};
use crate::tui::keymap::Role;
use crate::tui::widgets::{KeyHint, Notice, draw_keys, draw_title};
use crate::tui::{Canvas, Direction, Effect, Key, Styles, centred, cyclic_index};

/// The columns that the words need if they are to stand beside the QR code.
const MIN_WORDS_WIDTH: u16 = 34;
/// The columns between the code and the words.
const GAP: u16 = 3;

#[derive(Default)]
pub(super) struct InvitationPage {
    is_shown: bool,
    /// Whether a seat was free at the last update.
    has_free_seat: bool,
    /// The game's revision, which counts its changes, at the last update.
    revision: Option<Revision>,
    /// The index of the invite that is shown. A room has one for each address that reaches it.
    chosen: usize,
    is_copied: bool,
}

fn invites(view: &TableView) -> &[Invite] {
    view.status.online.as_ref().map_or(&[], |online| &online.invites)
}

impl InvitationPage {
    pub(super) fn is_shown(&self) -> bool {
        self.is_shown
    }

    pub(super) fn show(&mut self) {
        self.is_shown = true;
    }

    /// Shows the page when a seat becomes free, and hides it when the last seat is taken. With every
    /// seat taken, a change in the game or a question for the player hides it too.
    pub(super) fn follow(&mut self, view: &TableView) {
        let has_free_seat = view.status.online.as_ref().is_some_and(|online| online.has_free_seat);
        if has_free_seat != self.has_free_seat {
            self.has_free_seat = has_free_seat;
            self.is_shown = has_free_seat && view.has_own_seat();
        }
        let revision = view.snapshot.revision();
        let has_game_changed = self.revision.replace(revision) != Some(revision);
        if !has_free_seat && (has_game_changed || view.question().is_some()) {
            self.is_shown = false;
        }
    }

    /// The role of `symbol`, if it is one of the two keys that copy the link.
    pub(super) fn role_of(&self, symbol: char) -> Option<Role> {
        match symbol {
            _ if !self.is_shown => None,
            // As a command, `c` would change the theme and never reach this page.
            'c' | 'C' => Some(Role::Text),
            'i' => Some(Role::Command),
            _ => None,
        }
    }

    /// Returns whether the key was for the invitation. Any other key closes the invitation and is
    /// left for the game, so that a move can be typed straight away. A key that copies the link
    /// puts that request in `effect`.
    pub(super) fn on_key(
        &mut self,
        key: Key,
        view: &TableView,
        effect: &mut Option<Effect>,
    ) -> bool {
        let all = invites(view);
        if !self.is_shown {
            return false;
        }
        let Some(invite) = all.get(self.chosen) else { return false };
        self.is_copied = false;
        match key {
            Key::Move(Direction::Right | Direction::Down) => {
                self.chosen = cyclic_index::next(self.chosen, all.len())
            }
            Key::Move(Direction::Left | Direction::Up) => {
                self.chosen = cyclic_index::previous(self.chosen, all.len())
            }
            Key::Letter('i') | Key::Edit(InputRequest::InsertChar('c' | 'C')) => {
                *effect = Some(Effect::Copy(invite.link.clone()));
                self.is_copied = true;
            }
            // A click may be the start of selecting the link, so it leaves the page open.
            Key::Click(_) => {}
            // While players are awaited, the menu or the help opens, and this page stays under it.
            Key::Back | Key::Help if self.has_free_seat => return false,
            Key::Back | Key::Confirm => self.is_shown = false,
            _ => {
                self.is_shown = false;
                return false;
            }
        }
        true
    }

    pub(super) fn draw(&self, view: &TableView, canvas: &mut Canvas) {
        let Some(invite) = invites(view).get(self.chosen) else { return };
        let rows = Layout::vertical([Length(1), Length(1), Fill(1), Length(1), Length(1)]);
        let [title, heading, body, message, keys] = canvas.area().layout(&rows);
        draw_title(canvas, title, view.game().rules());
        let state = if self.has_free_seat {
            "Waiting for players"
        } else {
            "Every seat is taken; others can watch"
        };
        canvas.line(heading, Line::styled(state, canvas.styles.accent).centered());
        self.draw_code_and_words(canvas, body, invite, view);
        self.message(invite, view, message.width).draw(canvas, message);
        draw_keys(canvas, keys, &self.key_hints(view));
    }

    fn draw_code_and_words(
        &self,
        canvas: &mut Canvas,
        body: Rect,
        invite: &Invite,
        view: &TableView,
    ) {
        let styles = canvas.styles;
        let link = invite.link.as_str();
        let code = qr::rows(link).filter(|_| !styles.ascii);
        // A link that is too long to stand beside the code gets a row of its own, so that it can be
        // selected in one piece.
        let width_beside_code = code.as_ref().map_or(body.width, |code| {
            body.width.saturating_sub(code[0].chars().count() as u16 + GAP)
        });
        let has_own_row = link.len() > width_beside_code.into() && link.len() <= body.width.into();
        let [body, foot] = body.layout(&Layout::vertical([Fill(1), Length(has_own_row.into())]));
        canvas.line(foot, Line::styled(link, styles.accent).centered());
        let link = if has_own_row { "the link below" } else { link };

        let words_with = |lead_in| self.words(invite, link, lead_in, view, styles);
        let words = words_with("A friend scans the code, or opens");
        let area_left_by_code =
            code.and_then(|code| draw_code(canvas, body, &code, words.width() as u16));
        // If no code was drawn, the words must not speak of scanning one.
        let words = match area_left_by_code {
            Some(_) => words,
            None if styles.ascii => words_with("A friend opens"),
            None => words_with("A larger window shows a QR code. A friend opens"),
        };
        let area = area_left_by_code.unwrap_or(centred(body, words.width() as u16, body.height));
        let rows_for = |line: &Line| line.width().div_ceil(area.width.max(1).into()).max(1);
        let height: usize = words.lines.iter().map(rows_for).sum();
        let paragraph = Paragraph::new(words).wrap(Wrap { trim: false });
        canvas.render(centred(area, area.width, height as u16), paragraph);
    }

    /// The row above the keys, which is `width` columns wide.
    fn message(&self, invite: &Invite, view: &TableView, width: u16) -> Notice {
        if self.is_copied {
            Notice::Advice("Copied, if your terminal lets programs do that".into())
        } else if let Some(Headline::Words(words)) = &view.status.headline {
            Notice::Advice(words.clone().into())
        } else if invite.to_string().len() > width.into() {
            Notice::Report(invite.command.clone().into())
        } else {
            Notice::Report(invite.to_string().into())
        }
    }

    fn key_hints(&self, view: &TableView) -> Vec<KeyHint> {
        let mut hints = vec![("c", "copy the link")];
        if invites(view).len() > 1 {
            hints.push(("←→", "another address"));
        }
        if self.has_free_seat {
            hints.extend([("Enter", "the board"), ("Esc", "menu"), ("q", "quit")]);
        } else {
            hints.extend([("Esc", "back"), ("q", "quit")]);
        }
        hints
    }

    /// The text beside the code: who can use this address, the link, and who is here. `lead_in` is
    /// the line before the link.
    fn words(
        &self,
        invite: &Invite,
        link: &str,
        lead_in: &'static str,
        view: &TableView,
        styles: &Styles,
    ) -> Text<'static> {
        let count = invites(view).len();
        let numbering =
            if count > 1 { format!(" ({} of {count})", self.chosen + 1) } else { String::new() };
        let mut lines = vec![
            Line::styled(format!("{}{numbering}", invite.reach), styles.text.bold()),
            Line::default(),
            Line::styled(lead_in, styles.muted),
            Line::styled(link.to_string(), styles.accent),
        ];
        if let Some(online) = &view.status.online {
            let players = view.snapshot.players().iter().zip(&online.connected);
            let here: Vec<String> = players
                .filter(|&(_, &is_connected)| is_connected)
                .map(|(player, _)| fit(player.name(), 12).trim_end().to_string())
                .collect();
            let watching = match online.watchers {
                0 => String::new(),
                watchers => format!("; {watchers} watching"),
            };
            lines.extend([
                Line::default(),
                Line::styled(format!("Here: {}{watching}", here.join(", ")), styles.muted),
            ]);
        }
        Text::from(lines)
    }
}

/// Draws the QR code, if it fits with the words beside it or under it. Returns the area that is left
/// for the words, or `None` if the code doesn't fit.
fn draw_code(canvas: &mut Canvas, body: Rect, code: &[String], words_width: u16) -> Option<Rect> {
    const WORDS_HEIGHT: u16 = 4;
    let (width, height) = (code[0].chars().count() as u16, code.len() as u16);
    let [place, rest] = if body.width >= width + GAP + MIN_WORDS_WIDTH && body.height >= height {
        let both = centred(body, width + GAP + words_width, body.height);
        both.layout(&Layout::horizontal([Length(width), Fill(1)]).spacing(GAP))
    } else if body.width >= width && body.height >= height + WORDS_HEIGHT {
        body.layout(&Layout::vertical([Length(height), Fill(1)]))
    } else {
        return None;
    };
    // A scanner expects dark on light, whatever the theme. The characters draw the code's light
    // squares, so they are white (colour 231) on black (colour 16).
    let style = if canvas.styles.has_colour() {
        Style::new().fg(Color::Indexed(231)).bg(Color::Indexed(16))
    } else {
        Style::new()
    };
    for (row, text) in centred(place, width, height).rows().zip(code) {
        canvas.word(row.x, row.y, text, style);
    }
    Some(rest)
}
