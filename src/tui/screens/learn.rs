//! The menus of the courses, and of each course's lessons.

use super::PuzzleScreen;
use super::menu::{Item, Menu};
use crate::engine::Game;
use crate::files::home::Progress;
use crate::study::lesson::{COURSES, Course, Lesson};
use crate::study::practice::PuzzleSource;
use crate::text::words;
use crate::tui::widgets::picture;
use crate::tui::{Context, Navigation};

pub(super) fn open_menu(context: &mut Context) -> Navigation {
    context.warning = context.home.progress(context.you()).err().map(|error| format!("{error:#}"));
    Navigation::push(Menu::for_whoever_plays(context, courses))
}

/// The menu with which `learn` opens: that of one course, or else the list of them.
pub(crate) fn first_menu(course: Option<&'static Course>, context: &Context) -> Menu {
    match course {
        Some(course) => lessons(course, context),
        None => Menu::for_whoever_plays(context, courses),
    }
}

fn progress(context: &Context) -> Progress {
    context.home.progress(context.you()).unwrap_or_default()
}

fn courses(context: &Context) -> Menu {
    let progress = progress(context);
    let item = |course: &'static Course| {
        let done = course
            .lessons
            .iter()
            .filter(|lesson| progress.lessons_done.contains(&lesson.id))
            .count();
        Item::new(course.title, course.about, move |context| {
            Navigation::push(lessons(course, context))
        })
        .with_note(format!("{done} of {}", course.lessons.len()))
        .showing(picture::sample(&course.lessons[0].rules()))
    };
    Menu::new("Learn", Game::default(), vec![COURSES.iter().map(item).collect()])
}

/// A course's menu, which starts at its first lesson that isn't done.
fn lessons(course: &'static Course, context: &Context) -> Menu {
    let make = move |context: &Context| {
        let done = progress(context).lessons_done;
        let item = |lesson: &'static Lesson| {
            let about =
                format!("{} to play out.", words::count(lesson.exercises.len(), "position"));
            Item::new(&lesson.title, about, move |context| {
                PuzzleScreen::open(PuzzleSource::Lesson(lesson.clone()), context)
            })
            .with_note(if done.contains(&lesson.id) { "done".into() } else { String::new() })
            .showing(lesson.exercises[0].game.clone())
        };
        Menu::new(course.title, Game::default(), vec![course.lessons.iter().map(item).collect()])
    };
    let done = progress(context).lessons_done;
    let next = course.lessons.iter().find(|lesson| !done.contains(&lesson.id));
    Menu::for_whoever_plays(context, make).selecting(next.map_or("", |lesson| &lesson.title))
}
