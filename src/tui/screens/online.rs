//! The two screens before an online game: a form for its address, and the wait for the connection.

use anyhow::Result;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::Layout;
use ratatui::widgets::Row;

use super::GameScreen;
use crate::controller::TableSource;
use crate::files::home::Person;
use crate::net::{ConnectPlan, JoinedRoom};
use crate::session::printable;
use crate::table::worker::Job;
use crate::tui::widgets::{ListArea, TextField, draw_page, page_body};
use crate::tui::{Canvas, Context, Direction, Key, Navigation, Screen, centred, cyclic_index};

/// Waits for the connection, and then opens the game or says why it failed.
pub(crate) struct Connecting {
    job: Option<Job<Result<JoinedRoom>>>,
    failure: Option<String>,
}

impl Connecting {
    pub(crate) fn new(plan: ConnectPlan, context: &Context) -> Self {
        let (home, services) = (context.home.clone(), context.services.clone());
        let waker = context.events.waker();
        let job = Job::spawn(waker.clone(), move |_| plan.connect(&home, &services, waker));
        Self { job: Some(job), failure: None }
    }

    pub(super) fn open(plan: ConnectPlan) -> Navigation {
        Navigation::Connect(Box::new(plan))
    }
}

impl Screen for Connecting {
    fn on_key(&mut self, key: Key, _: &mut Context) -> Navigation {
        match key {
            Key::Back => Navigation::Back,
            Key::Confirm if self.failure.is_some() => Navigation::Back,
            _ => Navigation::Stay,
        }
    }

    fn poll(&mut self, context: &Context) -> Navigation {
        match Job::finish(&mut self.job) {
            Some(Ok(room)) => {
                return GameScreen::open(TableSource::Online(Box::new(room)), context);
            }
            Some(Err(error)) => self.failure = Some(printable(&format!("{error:#}"))),
            None => {}
        }
        Navigation::Stay
    }

    fn draw(&self, canvas: &mut Canvas) {
        draw_page(canvas, "Online", &[("Esc", "back"), ("q", "quit")]);
        let area = centred(page_body(canvas.area()), 64, 5);
        match &self.failure {
            Some(why) => canvas.paragraph(area, &format!("! {why}"), canvas.styles.warning),
            None => canvas.paragraph(area, "Connecting…", canvas.styles.muted),
        }
    }

    fn failure(&self) -> Option<String> {
        self.failure.clone()
    }
}

/// Asks for a game's address, the player's name, and whether to play or watch.
pub(super) struct JoinForm {
    /// The text fields, at the indices `ADDRESS` and `NAME`.
    fields: [TextField; 2],
    /// The selected row: an index in `fields`, or one more for the choice between playing and
    /// watching.
    row: usize,
    watch: bool,
    problem: Option<String>,
}

impl JoinForm {
    const LABELS: [&str; 3] = ["Address", "Your name", "You want to"];
    const LABEL_WIDTH: u16 = 11;
    const ADDRESS: usize = 0;
    const NAME: usize = 1;

    pub(super) fn open(context: &mut Context) -> Navigation {
        let name = TextField::new(context.you().given_name());
        // A friend's whole message may be pasted as the address.
        let fields = [TextField::for_a_record(), name];
        Navigation::push(Self { fields, row: 0, watch: false, problem: None })
    }
}

impl Screen for JoinForm {
    fn on_key(&mut self, key: Key, context: &mut Context) -> Navigation {
        match key {
            Key::Move(Direction::Down) => {
                self.row = cyclic_index::next(self.row, Self::LABELS.len())
            }
            Key::Move(Direction::Up) => {
                self.row = cyclic_index::previous(self.row, Self::LABELS.len())
            }
            // Left and right get here only on the last row. In a text field they are `Key::Edit`.
            Key::Move(_) => self.watch = !self.watch,
            Key::Edit(_) if self.row < self.fields.len() => self.fields[self.row].on_key(key),
            Key::Confirm => match self.fields[Self::ADDRESS].lines().parse() {
                Ok(invitation) => {
                    let (name, watch) = (self.fields[Self::NAME].text().into(), self.watch);
                    context.change_people(|people| {
                        people.choose(Person::called(self.fields[Self::NAME].text()))
                    });
                    let plan = ConnectPlan::Join { invitation, name, watch };
                    return Connecting::open(plan);
                }
                Err(error) => self.problem = Some(format!("! {error}")),
            },
            Key::Back => return Navigation::Back,
            _ => {}
        }
        Navigation::Stay
    }

    fn draw(&self, canvas: &mut Canvas) {
        draw_page(canvas, "Join a friend", &[("↑↓", "choose"), ("Enter", "join"), ("Esc", "back")]);
        let [area, _, advice] = centred(page_body(canvas.area()), 60, 8)
            .layout(&Layout::vertical([Length(3), Length(2), Fill(1)]));
        let list = ListArea { area, rows: Self::LABELS.len(), selected: Some(self.row) };
        list.draw(canvas, [Length(Self::LABEL_WIDTH), Fill(1)], |row| {
            let value = match self.fields.get(row) {
                // The field that is being edited is drawn over its row afterwards, with its caret.
                Some(_) if row == self.row => "",
                Some(field) => field.text(),
                None if self.watch => "‹ watch ›",
                None => "‹ play ›",
            };
            Row::new([Self::LABELS[row], value])
        });
        if let Some(field) = self.fields.get(self.row) {
            field.draw(canvas, list.selected_place(Self::LABEL_WIDTH + 2));
        }
        let how = "Type the link, or paste any message that has it.";
        match &self.problem {
            Some(problem) => canvas.paragraph(advice, problem, canvas.styles.warning),
            None => canvas.paragraph(advice, how, canvas.styles.muted),
        }
    }

    fn is_text(&self, _: char) -> bool {
        self.row < self.fields.len()
    }
}
