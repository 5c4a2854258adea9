//! On the way to an online table: typing where it is, and waiting to be let in.

use anyhow::Result;
use ratatui::layout::Rect;
use ratatui::text::Line;

use super::Play;
use crate::net::{Plan, RemoteTable};
use crate::player::PlayerKind;
use crate::table::{Job, News};
use crate::text::wrap;
use crate::tui::app::{Next, Screen};
use crate::tui::canvas::{Canvas, centred, take_top};
use crate::tui::context::Context;
use crate::tui::keymap::{Arrow, Input};
use crate::tui::widgets::bars::{draw_page, page_body};
use crate::tui::widgets::field::Field;

fn draw_paragraph(canvas: &mut Canvas, area: Rect, text: &str, is_trouble: bool) {
    let style = if is_trouble { canvas.look.warning() } else { canvas.look.muted() };
    canvas.lines(
        area,
        wrap(text, area.width).into_iter().map(|line| Line::styled(line, style).centered()),
    );
}

pub(crate) struct Connecting {
    job: Option<Job<Result<RemoteTable>>>,
    failure: Option<String>,
}

impl Connecting {
    pub(crate) fn new(plan: Plan, context: &Context) -> Self {
        let (home, venue, post) =
            (context.home.clone(), context.venue.clone(), context.post.clone());
        Self {
            job: Some(Job::spawn(&context.post, move |_| plan.connect(&home, &venue, post))),
            failure: None,
        }
    }

    pub(super) fn open(plan: Plan, context: &Context) -> Next {
        Next::Open(Box::new(Self::new(plan, context)))
    }
}

impl Screen for Connecting {
    fn input(&mut self, input: Input, _: &mut Context) -> Next {
        if input == Input::Back || (input == Input::Confirm && self.failure.is_some()) {
            Next::Back
        } else {
            Next::Stay
        }
    }

    fn hear(&mut self, _: &News) -> Next {
        match Job::finish(&mut self.job) {
            Some(Ok(table)) => return Next::Only(Box::new(Play::at(Box::new(table)))),
            Some(Err(error)) => self.failure = Some(format!("{error:#}")),
            None => {}
        }
        Next::Stay
    }

    fn draw(&self, canvas: &mut Canvas) {
        draw_page(canvas, "Online", &[("Esc", "back"), ("q", "quit")]);
        let text =
            self.failure.as_ref().map_or("Connecting…".to_string(), |why| format!("! {why}"));
        draw_paragraph(
            canvas,
            centred(page_body(canvas.area()), 64, 5),
            &text,
            self.failure.is_some(),
        );
    }

    fn failure(&self) -> Option<String> {
        self.failure.clone()
    }
}

pub(super) struct JoinForm {
    /// The address, and the name.
    fields: [Field; 2],
    /// One of those, or else the switch for watching.
    row: usize,
    watch: bool,
    problem: Option<String>,
}

impl JoinForm {
    pub(super) fn open(context: &Context) -> Next {
        let person = context.last_seats().into_iter().find(|seat| seat.kind == PlayerKind::Human);
        let fields =
            [Field::default(), Field::new(&person.map(|seat| seat.name).unwrap_or_default())];
        Next::Open(Box::new(Self { fields, row: 0, watch: false, problem: None }))
    }
}

impl Screen for JoinForm {
    fn input(&mut self, input: Input, context: &mut Context) -> Next {
        match input {
            Input::Go(Arrow::Down) => self.row = (self.row + 1) % 3,
            Input::Go(Arrow::Up) => self.row = (self.row + 2) % 3,
            Input::Go(_) => self.watch = !self.watch,
            Input::Edit(request) if self.is_typing() => self.fields[self.row].edit(request),
            Input::Confirm => match self.fields[0].text().parse() {
                Ok(invitation) => {
                    return Connecting::open(
                        Plan::Join {
                            invitation,
                            name: self.fields[1].text().into(),
                            watch: self.watch,
                        },
                        context,
                    );
                }
                Err(error) => self.problem = Some(format!("! {error}")),
            },
            Input::Back => return Next::Back,
            _ => {}
        }
        Next::Stay
    }

    fn draw(&self, canvas: &mut Canvas) {
        draw_page(canvas, "Join a game", &[("↑↓", "choose"), ("Enter", "join"), ("Esc", "back")]);
        let mut area = centred(page_body(canvas.area()), 60, 8);
        let switch = if self.watch { "‹ watch ›" } else { "‹ play ›" };
        for (row, label) in ["Address", "Your name", "You want to"].into_iter().enumerate() {
            let (place, field) = (take_top(&mut area, 1), self.fields.get(row));
            let value =
                field.map_or(switch, |field| if row == self.row { "" } else { field.text() });
            canvas.choice(place, &format!("{label:<13}{value}"), row == self.row);
            if let Some(field) = field.filter(|_| row == self.row) {
                field.draw(canvas, Rect { x: place.x + 15, ..place }.intersection(place));
            }
        }
        take_top(&mut area, 2);
        let advice = "Type or paste the line that the host's screen shows.";
        draw_paragraph(
            canvas,
            area,
            self.problem.as_deref().unwrap_or(advice),
            self.problem.is_some(),
        );
    }

    fn is_typing(&self) -> bool {
        self.row < self.fields.len()
    }
}
