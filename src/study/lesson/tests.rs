//! The courses as a whole, and a teacher's own study. `puzzle/script_tests.rs` proves the answers.

use super::*;
use crate::bot::StopSignal;
use crate::engine::Game;
use crate::study::puzzle::Ruling;

fn read(text: &'static str) -> Result<Lesson> {
    Lesson::read("own", record::read_any(text.as_bytes(), &RuleFlags::default())?)
}

#[test]
fn every_lesson_is_about_a_preset_and_opens_each_position_with_words() {
    assert_eq!(COURSES.each_ref().map(|course| course.lessons.len()), [6, 9, 11]);
    for lesson in Lesson::all() {
        assert!(lesson.preset().is_some() && lesson.exercises.len() >= 2, "{}", lesson.id);
        for exercise in &lesson.exercises {
            assert!(!exercise.script().unwrap().introduction.is_empty(), "{}", lesson.id);
        }
    }
}

#[test]
fn each_idea_of_a_courses_game_leads_to_a_lesson_in_that_game() {
    for preset in ["classic", "connect-four", "gomoku", "renju"] {
        let rules = Rules::preset(preset).unwrap();
        for idea in Idea::ALL.into_iter().filter(|idea| idea.occurs_in(&rules)) {
            let lesson = Lesson::on(idea, &rules).unwrap_or_else(|| panic!("{idea} in {preset}"));
            assert_eq!(lesson.rules().size(), rules.size(), "{idea} in {preset}");
        }
    }
}

#[test]
fn a_teachers_game_is_set_at_the_first_move_that_she_praises() {
    let lesson =
        read("(;GM[4]GN[Mine]N[fork]C[Watch.];B[hh];W[aa]C[Now?];B[hi]TE[1];W[bb])").unwrap();
    let (exercise, start): (_, &Game) = (&lesson.exercises[0], &lesson.exercises[0].game);
    assert_eq!((lesson.title.as_str(), lesson.idea), ("Mine", Some(Idea::Fork)));
    assert_eq!(
        (start.move_list(), exercise.solutions[0].to_string()),
        ("h8 a15".into(), "h7".into())
    );
    assert_eq!(exercise.script().unwrap().introduction, "Watch. Now?");
}

/// The ruling on `mv` in the first exercise of the lesson in `text`.
fn ruling(text: &'static str, mv: &str) -> Ruling {
    let exercise = read(text).unwrap().exercises.remove(0);
    let mut game = exercise.game.clone();
    game.play_list(mv).unwrap();
    exercise.judge(&game, &StopSignal::default()).unwrap()
}

#[test]
fn a_win_that_the_rival_gave_away_is_not_asked_for() {
    assert!(matches!(ruling("b2 b3 a3 a2 c1", "a1"), Ruling::Right { .. }));
}

#[cfg(feature = "chess")]
#[test]
fn a_draw_is_not_taken_to_be_as_good_as_an_unproven_answer() {
    let study = "[FEN \"7k/8/8/8/8/8/8/K5Q1 w - - 0 1\"]\n1. Qg2! *";
    assert!(!matches!(ruling(study, "Qg6"), Ruling::Right { .. }));
}

#[test]
fn a_study_without_a_move_to_find_is_refused_with_that_cause() {
    let error = read("(;GM[4]AB[hh]C[Only words])").unwrap_err();
    assert_eq!(error.to_string(), "it has no move for a learner to find");
}
