//! The `learn` command: lists the lessons, or opens one of them or a teacher's own study.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::Serialize;

use super::game_args::{GameArgs, RuleArgs};
use super::options::DisplayArgs;
use super::output::Output;
use super::people::{self, parse_person};
use super::{line_mode, puzzle, source, usage};
use crate::engine::{Rules, excerpt};
use crate::files::home::{Home, Person};
use crate::study::lesson::{COURSES, Lesson};
use crate::study::practice::{PuzzlePlan, PuzzleSource};
use crate::table::BotOptions;
use crate::text::fit;
use crate::tui::Start;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A lesson's id, or a study of your own: a file, or its id
    #[arg(value_name = "LESSON")]
    lesson: Option<PathBuf>,
    /// Whose lessons these are [default: the person who was last chosen]
    #[arg(long, value_parser = parse_person)]
    name: Option<Person>,
    /// List the lessons, each as an object on one line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleArgs,
}

/// A line of `learn --json`.
#[derive(Serialize)]
struct LessonJson<'a> {
    id: &'a str,
    /// A preset's name.
    game: Option<&'a str>,
    title: &'a str,
    idea: Option<String>,
    positions: usize,
    done: bool,
}

impl Args {
    pub(super) fn run(self, display: &DisplayArgs) -> Result<()> {
        let (out, home) = (display.output(), Home::locate());
        let lessons = match &self.lesson {
            Some(name) => vec![named(name, &self.rules, out)?],
            None => of_game(self.rules)?,
        };
        let person = match self.name {
            // A list changes nothing, and so chooses nobody.
            Some(person) if self.json => person,
            name => people::choose(name, out),
        };
        if self.lesson.is_some() && !self.json {
            let source = PuzzleSource::Lesson(lessons[0].clone());
            let plan = PuzzlePlan { person, source, count: None, today: puzzle::today() };
            return match display.is_full_screen() {
                true => display.open(Start::Puzzles(Box::new(plan)), BotOptions::default()),
                false => line_mode::solve(plan, home, out),
            };
        } else if display.is_full_screen() && !self.json {
            let course =
                COURSES.iter().find(|course| lessons.iter().all(|lesson| course.has(lesson)));
            return display.open(Start::Lessons(course), BotOptions::default());
        }
        let progress = home.progress(&person).map_err(|error| out.warn(format!("{error:#}")));
        let done = progress.unwrap_or_default().lessons_done;
        for lesson @ Lesson { id, title, idea, exercises } in &lessons {
            let (game, done) = (lesson.preset(), done.contains(id));
            if self.json {
                let (idea, positions) = (idea.map(|idea| idea.to_string()), exercises.len());
                Output::json(&LessonJson { id, game, title, idea, positions, done })?;
            } else {
                out.say(format!(
                    "{}{}: {title}{}",
                    fit(id, 22),
                    lesson.rules().name(),
                    if done { " (done)" } else { "" }
                ))?;
            }
        }
        if self.json {
            Ok(())
        } else {
            out.say(format!("\nTo open one: tictactoe learn {}", lessons[0].id))
        }
    }
}

/// The lessons on the game that the flags choose, or with no flags all of them.
fn of_game(flags: RuleArgs) -> Result<Vec<Lesson>> {
    let game = (flags != RuleArgs::default())
        .then(|| GameArgs { rules: flags, moves: None }.rules(None))
        .transpose()?;
    let is_wanted = |lesson: &&Lesson| {
        game.as_ref().is_none_or(|game: &Rules| game.plays_like(&lesson.rules()))
    };
    let lessons = Vec::from_iter(Lesson::all().filter(is_wanted).cloned());
    if lessons.is_empty() {
        bail!("that game has no lessons; classic, connect-four, gomoku and renju have");
    }
    Ok(lessons)
}

/// The lesson with this id, or else the one in the study of this name.
fn named(name: &Path, flags: &RuleArgs, out: Output) -> Result<Lesson> {
    if let Some(lesson) = Lesson::all().find(|lesson| name == Path::new(&lesson.id)) {
        return Ok(lesson.clone());
    }
    let id = name.to_string_lossy();
    if id == "-" {
        bail!(usage("a lesson reads your moves from standard input, so give it a file"));
    }
    let unknown = || format!("\"{}\" is no lesson that `learn` lists, and no study", excerpt(&id));
    let games = source::named(name, &flags.flags()?, out).with_context(unknown)?;
    Lesson::read(&id, games.map(|loaded| Ok(loaded?.record)))
        .with_context(|| format!("{id} can't be a lesson"))
}
