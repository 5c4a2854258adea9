//! Checks the prover against plain minimax on the engine's own moves, draws by repetition included.

use rand::seq::IndexedRandom;

use super::*;
use crate::bot::seeded_rng;
use crate::bot::specialists::testing::{after, prove};
use crate::engine::{Seat, Status};
use crate::minimax::plies_to_win;

/// How many plies plain minimax looks ahead.
const HORIZON: u32 = 5;

/// The game's score for `me`: 100 less the plies to a win, the negative of that for a loss, and
/// otherwise 0. `unfinished` scores a game that isn't over, for its mover.
fn score(game: &mut Game, me: Seat, unfinished: &mut dyn FnMut(&mut Game) -> i32) -> i32 {
    match game.status() {
        Status::Turn(seat) => unfinished(game) * if seat == me { 1 } else { -1 },
        status => status.winner().map_or(0, |seat| if seat == me { 100 } else { -100 }),
    }
}

fn score_of_move(game: &mut Game, mv: Move, unfinished: &mut dyn FnMut(&mut Game) -> i32) -> i32 {
    let me = game.status().turn().unwrap();
    let score = after(game, mv, |game| score(game, me, unfinished));
    // The move itself puts the end one ply further off.
    score - score.signum()
}

fn best_score(game: &mut Game, unfinished: &mut dyn FnMut(&mut Game) -> i32) -> i32 {
    game.legal_moves().into_iter().map(|mv| score_of_move(game, mv, unfinished)).max().unwrap()
}

/// The score for the mover, by plain minimax. It is 0 unless a seat wins within [`HORIZON`] plies.
fn score_within_horizon(game: &mut Game) -> i32 {
    let mover = game.status().turn().unwrap();
    let score_if_won_by = |seat| {
        let score = 100 - plies_to_win(game, seat, HORIZON)? as i32;
        Some(if seat == mover { score } else { -score })
    };
    [Seat::FIRST, Seat::SECOND].into_iter().find_map(score_if_won_by).unwrap_or(0)
}

/// The score that `proof` gives the mover, on the scale of [`score`].
fn score_of(proof: Proof) -> i32 {
    let sign = match proof.verdict {
        Verdict::Win => 1,
        Verdict::Draw => 0,
        Verdict::Loss => -1,
    };
    proof.plies.map_or(0, |plies| (100 - plies as i32) * sign)
}

/// Checks each position of a game that begins at random and then repeats itself. Returns how many
/// positions have a different value from when they first occurred.
fn check_a_game(rules: &Rules, prover: &mut dyn Prover, seed: u64) -> usize {
    let (mut game, mut rng) = (Game::new(rules.clone()), seeded_rng(Some(seed)));
    let (mut first_values, mut changed) = (std::collections::HashMap::new(), 0);
    while !game.status().is_over() && game.plies() < 40 {
        let proof = prove(prover, &game, Aim::Distance).unwrap();
        let mut proven = |game: &mut Game| score_of(prove(prover, game, Aim::Distance).unwrap());
        let (value, context) = (score_of(proof), format!("{rules:?} after {}", game.move_list()));
        // A position's proven score must be that of its best move, by the proofs one ply later.
        assert_eq!(score_of_move(&mut game, proof.best, &mut proven), value, "{context}");
        assert_eq!(best_score(&mut game, &mut proven), value, "{context}");
        let ends_within_horizon = proof.plies.is_some_and(|plies| plies <= HORIZON);
        // Plain minimax is quick enough only where there are few moves.
        if game.legal_moves().len() <= 4 {
            let expected = if ends_within_horizon { value } else { 0 };
            assert_eq!(score_within_horizon(&mut game), expected, "{context}");
        }
        let first_value = *first_values.entry(game.position_hash()).or_insert(value);
        changed += usize::from(first_value != value);

        let (all, is_early) = (game.legal_moves(), game.plies() < 6);
        let goes_on = |mv: &Move| after(&mut game, *mv, |game| !game.status().is_over());
        let continuing: Vec<_> = all.iter().copied().filter(goes_on).collect();
        // Always taking the first move soon leads the game round in a circle.
        let mv = if is_early { continuing.choose(&mut rng) } else { continuing.first() };
        game.play(*mv.unwrap_or(&all[0])).unwrap();
    }
    changed
}

/// Checks `games` games under the rule file `keys`, and sums what [`check_a_game`] returns.
fn check(keys: &str, games: u64) -> usize {
    let rules = Rules::parse(format!("{{{keys}}}")).unwrap();
    let mut prover = prover(&rules, usize::MAX).unwrap();
    (0..games).map(|seed| check_a_game(&rules, prover.as_mut(), seed)).sum()
}

#[test]
fn the_values_in_the_preset_infinite_are_those_of_minimax() {
    check("size: 3, keep: 3, win: {line: 3}", 1);
}

#[test]
fn values_are_right_under_other_rules_and_where_a_repetition_changes_them() {
    // Blocking these six columns of a 3×3×3 cube leaves nine cells, few enough for the prover.
    let blocked =
        ["a1", "a2", "a3", "b1", "b3", "c1"].map(|cell| format!("{cell}/1, {cell}/2, {cell}/3"));
    let blocked = blocked.join(", ");
    let changed = [
        "size: 3, keep: 3, blocked: [a1, c2], win: {line: 3}",
        "size: 3, keep: 3, blocked: [a1, c3], misere: true, win: {line: 3}",
        "size: 3, keep: 2, misere: true, win: {line: 2}",
        "size: 3, blocked: [a1, b1, c1], keep: 3, win: {line: 3}",
        "size: 3, keep: 2, win: {shape: [X.X]}",
        "size: 3, blocked: [a1, b2], keep: 3, wrap: true, win: {line: 3}",
        "size: 3, blocked: [a1, c2], keep: 3, per_turn: 2, first_turn: 1, win: {line: 3}",
        &format!("size: 3x3x3, blocked: [{blocked}], keep: 2, win: {{line: 2}}"),
    ]
    .map(|keys| check(keys, 2));
    // At least one value must have changed, or the test hasn't covered repetitions.
    assert!(changed.iter().sum::<usize>() > 0);
}
