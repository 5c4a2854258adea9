//! The screen that asks who is playing: one of the people, or someone new.

use anyhow::{Result, ensure};
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::widgets::Row;

use super::main_menu::RECENT_SAVES;
use crate::files::home::Person;
use crate::files::record::{Archive, LoadedGame};
use crate::text::fit;
use crate::tui::widgets::{KeyHint, ListArea, POINTER_WIDTH, TextField, draw_page, page_body};
use crate::tui::{Canvas, Context, Direction, Key, Navigation, Screen, centred, cyclic_index};

const LIST_WIDTH: u16 = 32;
const ADVICE_WIDTH: u16 = 60;
const ADVICE_ROWS: u16 = 3;

pub(super) struct PeopleScreen {
    /// The rows: those with names, and then the unnamed player. One more row adds a person.
    people: Vec<Person>,
    selected: usize,
    /// The name that is being typed: the selected person's new one, or a newcomer's.
    field: Option<TextField>,
    problem: Option<String>,
    /// The names in recent saves that aren't on the list.
    unlisted: Vec<String>,
}

impl PeopleScreen {
    pub(super) fn open(context: &Context) -> Navigation {
        let mut screen = Self::new(context);
        // Until somebody has a name, there is nobody else to choose.
        if screen.people.len() == 1 {
            screen.selected = 1;
        }
        Navigation::push(screen)
    }

    fn new(context: &Context) -> Self {
        let people =
            Vec::from_iter(context.people().named.iter().cloned().chain([Person::default()]));
        let selected = people.iter().position(|person| person == context.you()).unwrap_or(0);
        let mut unlisted = Vec::new();
        for LoadedGame { record, .. } in Archive::of(&context.home).recent(RECENT_SAVES).flatten() {
            for person in record.game.rules().seats().filter_map(|seat| record.person_in(seat)) {
                if !people.contains(&person) && !unlisted.contains(&person) {
                    unlisted.push(person);
                }
            }
        }
        let unlisted = unlisted.iter().map(Person::to_string).collect();
        Self { people, selected, field: None, problem: None, unlisted }
    }

    /// The person in the selected row, which is `None` in the row that adds one.
    fn person(&self) -> Option<&Person> {
        self.people.get(self.selected)
    }

    fn choose_selected(&mut self, context: &mut Context) -> Navigation {
        let Some(person) = self.person() else {
            self.field = Some(TextField::new(""));
            return Navigation::Stay;
        };
        context.change_people(|people| people.choose(person.clone()));
        Navigation::Back
    }

    /// Takes the typed name. A newcomer is playing from then on.
    fn accept(&self, named: &Person, context: &mut Context) -> Result<Navigation> {
        ensure!(named.is_named(), "type a name, or press Esc");
        let Some(person) = self.person() else {
            context.change_people(|people| people.choose(named.clone()));
            return Ok(Navigation::Back);
        };
        // The unnamed player may turn out to be someone on the list. Two names are two people.
        let is_taken = named != person && person.is_named() && self.people.contains(named);
        ensure!(!is_taken, "someone else is called {named}");
        context.rename(person, named)?;
        // A game that is open at this keyboard has the old name. It is closed, and resumes with the new.
        // An online game, during which the coach isn't allowed, stays open.
        Ok(match context.has_open_game && context.allows_coach {
            true => Navigation::ReplaceAll(Box::new(super::main_menu(context, None))),
            false => Navigation::Back,
        })
    }

    fn advice(&self) -> String {
        if self.person().is_none() && !self.unlisted.is_empty() {
            let names = self.unlisted.join(", ");
            return format!(
                "Add a name from earlier games, and its results come with it: {names}."
            );
        }
        let advice = match (self.person(), &self.field) {
            (None, _) => {
                "Each person has their own ratings, mistakes and results, and the adaptive bot learns to suit each."
            }
            (Some(person), None) if !person.is_named() => {
                "You can always play without a name. If the results so far are yours, r puts your name on them."
            }
            (Some(_), None) => "",
            (Some(_), Some(_)) => "The ratings, mistakes and results go along to the new name.",
        };
        advice.into()
    }

    /// The areas of the list and of the advice under it.
    fn layout(&self, window: Rect) -> (ListArea, Rect) {
        let rows = self.people.len() + 1;
        let body = centred(page_body(window), ADVICE_WIDTH, rows.min(99) as u16 + 1 + ADVICE_ROWS);
        let [list, advice] =
            body.layout(&Layout::vertical([Fill(1), Length(ADVICE_ROWS)]).spacing(1));
        (
            ListArea {
                area: centred(list, LIST_WIDTH, list.height),
                rows,
                selected: Some(self.selected),
            },
            advice,
        )
    }
}

impl Screen for PeopleScreen {
    fn on_key(&mut self, key: Key, context: &mut Context) -> Navigation {
        self.problem = None;
        let rows = self.people.len() + 1;
        match (self.field.as_ref(), key) {
            (Some(field), Key::Confirm) => {
                let named = Person::called(field.text());
                match self.accept(&named, context) {
                    Ok(navigation) => return navigation,
                    Err(error) => self.problem = Some(format!("! {error:#}")),
                }
            }
            (Some(_), Key::Back) => self.field = None,
            (Some(_), _) => self.field.iter_mut().for_each(|field| field.on_key(key)),
            (None, Key::Move(Direction::Down)) => {
                self.selected = cyclic_index::next(self.selected, rows)
            }
            (None, Key::Move(Direction::Up)) => {
                self.selected = cyclic_index::previous(self.selected, rows)
            }
            (None, Key::Confirm) => return self.choose_selected(context),
            (None, Key::Click(position))
                if let Some(row) = self.layout(context.window).0.row_at(position) =>
            {
                self.selected = row;
                return self.choose_selected(context);
            }
            (None, Key::Letter('r')) => {
                self.field = self.person().map(|person| TextField::new(person.given_name()))
            }
            (None, Key::Letter('d'))
                if let Some(person) = self.person().filter(|person| person.is_named()) =>
            {
                context.change_people(|people| people.remove(person));
                context.key_feedback =
                    Some("Taken off the list. Add the name again, and its results are back");
                *self = Self::new(context);
            }
            (None, Key::Back) => return Navigation::Back,
            _ => {}
        }
        Navigation::Stay
    }

    fn draw(&self, canvas: &mut Canvas) {
        let keys: &[KeyHint] = match (self.person(), &self.field) {
            (_, Some(_)) => &[("type", "a name"), ("Enter", "done"), ("Esc", "cancel")],
            (None, _) => &[("↑↓", "move"), ("Enter", "add"), ("Esc", "back")],
            (Some(person), _) if person.is_named() => &[
                ("↑↓", "move"),
                ("Enter", "choose"),
                ("r", "rename"),
                ("d", "remove"),
                ("Esc", "back"),
            ],
            (Some(_), _) => {
                &[("↑↓", "move"), ("Enter", "choose"), ("r", "give a name"), ("Esc", "back")]
            }
        };
        draw_page(canvas, "Who is playing?", keys);
        let (list, advice) = self.layout(canvas.area());
        list.draw(canvas, [Fill(1)], |row| {
            let label = match self.people.get(row) {
                // The field is drawn over its row afterwards.
                _ if row == self.selected && self.field.is_some() => String::new(),
                Some(person) if person.is_named() => person.to_string(),
                Some(unnamed) => format!("{unnamed} (no name)"),
                None => "Add a person".into(),
            };
            Row::new([fit(&label, list.area.width.saturating_sub(POINTER_WIDTH).into())])
        });
        if let Some(field) = &self.field {
            field.draw(canvas, list.selected_place(0));
        }
        match &self.problem {
            Some(problem) => canvas.paragraph(advice, problem, canvas.styles.warning),
            None => canvas.paragraph(advice, &self.advice(), canvas.styles.muted),
        }
    }

    fn is_text(&self, _: char) -> bool {
        self.field.is_some()
    }
}
