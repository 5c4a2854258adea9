//! Proves the lessons that come with the program: each move that a lesson accepts keeps the best
//! result, and no move is refused that is as good as its answer.

use super::prover::PuzzleProver;
use super::{Puzzle, Ruling};
use crate::bot::{Aim, Budget, Solver, StopSignal, Verdict};
use crate::engine::{Game, Move};
use crate::study::lesson::COURSES;

/// A win in up to this many plies has to be matched in speed.
const LONGEST_TIMED_WIN: u32 = 9;
/// No solver reaches the end of five in a row. There, a defence holds if it is safe for this many
/// plies, which covers an open three and a four before it.
const PLIES_OF_SAFETY: u32 = 5;

/// The moves in `game` that keep its result, and among those the ones that nothing betters.
fn sound_and_best(game: &Game, solver: &mut Solver) -> [Vec<Move>; 2] {
    let (legal, mover) = (game.legal_moves(), game.status().turn().unwrap());
    let mut prover = PuzzleProver::new(game.rules(), &StopSignal::default());
    let is_solvable = game.rules().five_rule().is_none();
    let quickest = {
        let mut attack = prover.attack(game, mover).unwrap();
        let distance = attack.distance(if is_solvable { LONGEST_TIMED_WIN } else { 7 }).unwrap();
        distance.map(|plies| attack.winning_among(&legal, plies).unwrap())
    };
    let sound = if is_solvable {
        let mut verdict = |&mv: &Move| {
            solver.solve_move(game, mv, Aim::Verdict, &Budget::unlimited()).unwrap().verdict
        };
        let verdicts = Vec::from_iter(legal.iter().map(&mut verdict));
        let best = *verdicts.iter().max().unwrap();
        assert_ne!(best, Verdict::Loss, "a lost position teaches nothing");
        legal
            .iter()
            .zip(verdicts)
            .filter(|&(_, verdict)| verdict == best)
            .map(|(&mv, _)| mv)
            .collect()
    } else if let Some(quickest) = &quickest {
        quickest.clone()
    } else {
        let mut attack = prover.attack(game, game.rival_of(mover)).unwrap();
        attack.holding_among(&legal, PLIES_OF_SAFETY, usize::MAX).unwrap()
    };
    [sound.clone(), quickest.unwrap_or(sound)]
}

/// Tries the moves in `game`, and goes on along the lesson's own. Adds what is wrong to `faults`.
fn try_moves(exercise: &Puzzle, game: &Game, solver: &mut Solver, faults: &mut Vec<String>) {
    let [sound, best] = sound_and_best(game, solver);
    for mv in game.legal_moves() {
        let mut after = game.clone();
        after.play(mv).unwrap();
        let is_written = exercise.script().unwrap().words_after(&after, 0).is_some();
        // On a large board, it would take minutes to have every bad move refuted.
        if !is_written && !best.contains(&mv) && game.rules().five_rule().is_some() {
            continue;
        }
        match exercise.judge(&after, &StopSignal::default()).unwrap() {
            Ruling::Right { .. } if !sound.contains(&mv) => {
                faults.push(format!("{} is accepted", after.move_list()))
            }
            Ruling::Right { replies, is_solved: false } if is_written => {
                assert!(replies.into_iter().all(|reply| after.play(reply).is_ok()));
                try_moves(exercise, &after, solver, faults);
            }
            Ruling::Right { .. } => {}
            _ if best.contains(&mv) => faults.push(format!("{} is refused", after.move_list())),
            _ => {}
        }
    }
}

fn prove_course(index: usize) {
    let (mut solver, mut report) = (Solver::new(), Vec::new());
    for lesson in &COURSES[index].lessons {
        for (number, exercise) in (1..).zip(&lesson.exercises) {
            let mut faults = Vec::new();
            try_moves(exercise, &exercise.game, &mut solver, &mut faults);
            report.extend(faults.iter().map(|fault| format!("{} {number}: {fault}", lesson.id)));
        }
    }
    assert!(report.is_empty(), "{}", report.join("\n"));
}

#[test]
fn the_course_on_tic_tac_toe_is_right() {
    prove_course(0);
}

#[test]
fn the_course_on_connect_four_is_right() {
    prove_course(1);
}

#[test]
fn the_course_on_gomoku_is_right() {
    prove_course(2);
}
