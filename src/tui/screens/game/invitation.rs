//! The invitation to an online game: its link, as text and as a QR code. It fills the screen while a
//! seat is free, and whenever it is asked for.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Text};
use ratatui::widgets::{Paragraph, Wrap};
use tui_input::InputRequest;

use crate::controller::around;
use crate::session::Revision;
use crate::table::{Headline, Invite, TableView};
use crate::text::{fit, qr};
use crate::tui::widgets::{Notice, draw_keys, draw_title};
use crate::tui::{Canvas, Direction, Effect, Key, Styles, centred};

const COPY_KEY: char = 'c';
/// Beside the code, the words need this many columns.
const WORDS_WIDTH: u16 = 34;
const GAP: u16 = 3;

#[derive(Default)]
pub(super) struct InvitationPage {
    is_shown: bool,
    had_free_seat: bool,
    /// Of the game, when it was last seen.
    revision: Option<Revision>,
    /// Which of the room's invites is shown.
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

    /// It comes when a seat is free, and goes when the last is taken, or anything happens in the game.
    pub(super) fn follow(&mut self, view: &TableView) {
        let has_free_seat = view.status.online.as_ref().is_some_and(|online| online.has_free_seat);
        if std::mem::replace(&mut self.had_free_seat, has_free_seat) != has_free_seat {
            self.is_shown = has_free_seat && view.has_own_seat();
        }
        let has_changed =
            self.revision.replace(view.snapshot.revision()) != Some(view.snapshot.revision());
        self.is_shown &= has_free_seat || !(has_changed || view.status.question.is_some());
    }

    /// Elsewhere, that key changes the colours.
    pub(super) fn is_text(&self, symbol: char) -> bool {
        self.is_shown && symbol.eq_ignore_ascii_case(&COPY_KEY)
    }

    /// Returns whether the key was for the invitation. Any other puts that away, and is for the game, so
    /// that `i9` can still be typed as a move.
    pub(super) fn on_key(
        &mut self,
        key: Key,
        view: &TableView,
        effect: &mut Option<Effect>,
    ) -> bool {
        let all = invites(view);
        let Some(invite) = all.get(self.chosen).filter(|_| self.is_shown) else { return false };
        self.is_copied = false;
        match key {
            Key::Move(Direction::Right | Direction::Down) => {
                self.chosen = around::next(self.chosen, all.len())
            }
            Key::Move(Direction::Left | Direction::Up) => {
                self.chosen = around::previous(self.chosen, all.len())
            }
            Key::Letter('i') | Key::Edit(InputRequest::InsertChar('c' | 'C')) => {
                *effect = Some(Effect::Copy(invite.link.clone().unwrap_or(invite.command.clone())));
                self.is_copied = true;
            }
            // It may be the start of a selection.
            Key::Click(_) => {}
            Key::Back | Key::Help if self.had_free_seat => return false,
            Key::Back | Key::Confirm => self.is_shown = false,
            _ => {
                self.is_shown = false;
                return false;
            }
        }
        true
    }

    pub(super) fn draw(&self, view: &TableView, canvas: &mut Canvas) {
        let (styles, all) = (canvas.styles, invites(view));
        let Some(invite) = all.get(self.chosen) else { return };
        let rows = Layout::vertical([Length(1), Length(1), Fill(1), Length(1), Length(1)]);
        let [title, heading, body, message, keys] = canvas.area().layout(&rows);
        draw_title(canvas, title, view.game().rules());
        let state = if self.had_free_seat {
            "Waiting for players"
        } else {
            "Every seat is taken; others can watch"
        };
        canvas.line(heading, Line::styled(state, styles.accent).centered());

        let link = invite.link.as_deref().unwrap_or_default();
        let code = invite.link.as_deref().filter(|_| !styles.ascii).and_then(qr::rows);
        // A link that is too long to stand beside the code has a row of its own, to be selected in one piece.
        let beside = code.as_ref().map_or(body.width, |code| {
            body.width.saturating_sub(code[0].chars().count() as u16 + GAP)
        });
        let is_long = link.len() > beside.into() && link.len() <= body.width.into();
        let [body, foot] = body.layout(&Layout::vertical([Fill(1), Length(is_long.into())]));
        canvas.line(foot, Line::styled(link, styles.accent).centered());
        let link = if is_long { "the link below" } else { link };

        let words = self.words(invite, link, "A friend scans the code, or opens", view, styles);
        let rest = code.and_then(|code| draw_code(canvas, body, &code, words.width() as u16));
        let words = match rest {
            Some(_) => words,
            None if styles.ascii => self.words(invite, link, "A friend opens", view, styles),
            None => self.words(
                invite,
                link,
                "A larger window shows a QR code. A friend opens",
                view,
                styles,
            ),
        };
        let area = rest.unwrap_or(centred(body, words.width() as u16, body.height));
        let wrapped: usize = words
            .lines
            .iter()
            .map(|line| line.width().div_ceil(area.width.max(1).into()).max(1))
            .sum();
        canvas.render(
            centred(area, area.width, wrapped as u16),
            Paragraph::new(words).wrap(Wrap { trim: false }),
        );

        match &view.status.headline {
            _ if self.is_copied => {
                Notice::Advice("Copied, if your terminal lets programs do that".into())
            }
            Some(Headline::Words(words)) => Notice::Advice(words.clone()),
            _ if invite.to_string().len() > message.width.into() => {
                Notice::Report(invite.command.clone())
            }
            _ => Notice::Report(invite.to_string()),
        }
        .draw(canvas, message);
        let another = (all.len() > 1).then_some(("←→", "another address"));
        let leaving = match self.had_free_seat {
            true => vec![("Enter", "the board"), ("Esc", "menu"), ("q", "quit")],
            false => vec![("Esc", "back"), ("q", "quit")],
        };
        draw_keys(
            canvas,
            keys,
            &Vec::from_iter([("c", "copy the link")].into_iter().chain(another).chain(leaving)),
        );
    }

    /// `how` leads up to the `link`.
    fn words(
        &self,
        invite: &Invite,
        link: &str,
        how: &'static str,
        view: &TableView,
        styles: &Styles,
    ) -> Text<'static> {
        let count = invites(view).len();
        let place =
            if count > 1 { format!(" ({} of {count})", self.chosen + 1) } else { String::new() };
        let mut lines = vec![
            Line::styled(format!("{}{place}", invite.reach), styles.text.bold()),
            Line::default(),
        ];
        if invite.link.is_some() {
            lines.extend([
                Line::styled(how, styles.muted),
                Line::styled(link.to_string(), styles.accent),
            ]);
        }
        if let Some(online) = &view.status.online {
            let players = view.snapshot.players().iter().zip(&online.connected);
            let here = Vec::from_iter(
                players
                    .filter(|it| *it.1)
                    .map(|(player, _)| fit(player.name(), 12).trim_end().to_string()),
            );
            let watching = if online.watchers > 0 {
                format!("; {} watching", online.watchers)
            } else {
                String::new()
            };
            lines.extend([
                Line::default(),
                Line::styled(format!("Here: {}{watching}", here.join(", ")), styles.muted),
            ]);
        }
        Text::from(lines)
    }
}

/// Draws the code, if it fits with the words beside it or under it, and returns the room for those.
fn draw_code(canvas: &mut Canvas, body: Rect, code: &[String], words_width: u16) -> Option<Rect> {
    const WORDS_HEIGHT: u16 = 4;
    let (width, height) = (code[0].chars().count() as u16, code.len() as u16);
    let [place, rest] = if body.width >= width + GAP + WORDS_WIDTH && body.height >= height {
        let both = centred(body, width + GAP + words_width, body.height);
        both.layout(&Layout::horizontal([Length(width), Fill(1)]).spacing(GAP))
    } else if body.width >= width && body.height >= height + WORDS_HEIGHT {
        body.layout(&Layout::vertical([Length(height), Fill(1)]))
    } else {
        return None;
    };
    // A scanner expects dark on light, whatever the theme.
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
