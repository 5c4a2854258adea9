//! Lessons, and the three courses that come with the program.
//!
//! A lesson is a file of annotated games, and no code. Each game is one exercise, which
//! [`Puzzle::of_study`] makes and `practice` sets. The first game's title is the lesson's, and the
//! name of its start may be that of an [`Idea`].

use std::sync::LazyLock;

use anyhow::{Result, bail, ensure};

use super::puzzle::Puzzle;
use crate::bot::ideas::Idea;
use crate::engine::Rules;
use crate::files::move_tree::MoveTree;
use crate::files::record::{self, Record, RuleFlags};

/// The most exercises in one lesson.
const MOST_EXERCISES: usize = 1_000;

#[derive(Clone, Debug)]
pub(crate) struct Lesson {
    /// The name under which `learn` opens it, and a person's progress lists it.
    pub(crate) id: String,
    pub(crate) title: String,
    /// What it teaches. Reviews lead to it by this, and it leads to puzzles on this.
    pub(crate) idea: Option<Idea>,
    /// There is at least one.
    pub(crate) exercises: Vec<Puzzle>,
}

pub(crate) struct Course {
    pub(crate) title: &'static str,
    pub(crate) about: &'static str,
    pub(crate) lessons: Vec<Lesson>,
}

impl Course {
    pub(crate) fn has(&self, lesson: &Lesson) -> bool {
        self.lessons.iter().any(|own| own.id == lesson.id)
    }
}

/// Reads the lessons with these ids from `assets/lessons`.
macro_rules! lessons {
    ($($id:literal)*) => {
        vec![$(Lesson::built_in($id, include_str!(concat!("../../../assets/lessons/", $id, ".sgf")))),*]
    };
}

pub(crate) static COURSES: LazyLock<[Course; 3]> = LazyLock::new(|| {
    [
        Course {
            title: "Tic-tac-toe",
            about: "Never lose at tic-tac-toe again.",
            lessons: lessons!("win" "block" "fork" "first-reply" "stop-the-fork" "punish"),
        },
        Course {
            title: "Connect Four",
            about: "From the first fork to odd and even threats.",
            lessons: lessons!(
                "c4-win" "c4-block" "c4-fork" "c4-under-threat" "c4-stacked" "c4-forcing" "c4-zugzwang" "c4-even" "c4-odd"
            ),
        },
        Course {
            title: "Gomoku",
            about: "From the open three to runs of threats, and renju's forbidden points.",
            lessons: lessons!(
                "gomoku-five" "gomoku-block" "gomoku-open-three" "gomoku-stop-three" "gomoku-double-four"
                "gomoku-four-three" "gomoku-double-three" "gomoku-vcf" "gomoku-vct" "renju-forbidden" "renju-trap"
            ),
        },
    ]
});

impl Lesson {
    /// Makes a lesson of a file's games. The words of a game with no moves open the next exercise.
    pub(crate) fn read(id: &str, records: impl Iterator<Item = Result<Record>>) -> Result<Self> {
        let mut lesson =
            Self { id: id.into(), title: id.into(), idea: None, exercises: Vec::new() };
        let mut preface = String::new();
        for (index, record) in records.enumerate() {
            let record = record?;
            if let Some(remark) = record.remark().filter(|_| record.flaw.is_some()) {
                bail!("in game {}, {remark}", index + 1);
            }
            ensure!(record.game.rules().players() == 2, "only a game for two can be a lesson");
            ensure!(index < MOST_EXERCISES, "a lesson can't have over {MOST_EXERCISES} games");
            let start = record.tree().note(MoveTree::ROOT).cloned().unwrap_or_default();
            if index == 0 {
                lesson.title = record.title().unwrap_or(id).into();
                lesson.idea = start.name.parse().ok();
            }
            match Puzzle::of_study(&record, &preface) {
                Some(exercise) => {
                    lesson.exercises.push(exercise);
                    preface.clear();
                }
                None => preface += &format!("{}\n", start.comments()),
            }
        }
        ensure!(!lesson.exercises.is_empty(), "it has no move for a learner to find");
        Ok(lesson)
    }

    fn built_in(id: &str, sgf: &'static str) -> Self {
        let records = record::read_any(sgf.as_bytes(), &RuleFlags::default());
        records.and_then(|records| Self::read(id, records)).expect("a test reads every lesson")
    }

    /// The lessons of all the courses, in order.
    pub(crate) fn all() -> impl Iterator<Item = &'static Self> {
        COURSES.iter().flat_map(|course| &course.lessons)
    }

    /// The first lesson on `idea`, from the course whose game is most like `rules`.
    pub(crate) fn on(idea: Idea, rules: &Rules) -> Option<&'static Self> {
        let differences = |lesson: &&Self| {
            let own = lesson.rules();
            (
                own.has_gravity() != rules.has_gravity(),
                own.five_rule().is_some() != rules.five_rule().is_some(),
            )
        };
        // Only grid games get lessons, and not chess or ultimate.
        rules.as_grid()?;
        Self::all().filter(|lesson| lesson.idea == Some(idea)).min_by_key(differences)
    }

    /// The lesson that follows this one in its course.
    pub(crate) fn next(&self) -> Option<&'static Self> {
        let mut pairs = COURSES.iter().flat_map(|course| course.lessons.windows(2));
        pairs.find(|pair| pair[0].id == self.id).map(|pair| &pair[1])
    }

    /// The game that it is about.
    pub(crate) fn rules(&self) -> Rules {
        self.exercises[0].game.rules().without_set_up()
    }

    /// The name of the preset that it is about, if there is one.
    pub(crate) fn preset(&self) -> Option<&'static str> {
        let rules = self.rules();
        Rules::preset_names()
            .find(|name| Rules::preset(name).is_some_and(|preset| preset.plays_like(&rules)))
    }

    /// The idea on which there are puzzles to go on with.
    pub(crate) fn idea_to_practise(&self) -> Option<Idea> {
        self.idea.filter(|idea| idea.occurs_in(&self.rules()))
    }
}

#[cfg(test)]
mod tests;
