//! Specialists: fast provers and players, each for one kind of game.
//!
//! A specialist has its own picture of the rules, so under a rule that it doesn't know it would
//! give false proofs. Each therefore takes [`GridRules`](crate::GridRules) apart with a pattern
//! that names every field. Never write `..` there: a new field must fail to compile until someone
//! has decided whether the specialist supports it.

pub(crate) mod connect_four;
pub(crate) mod gomoku;
pub(crate) mod long_turns;
pub(crate) mod network;
mod pace;
mod shared_table;
mod short_score;
pub(crate) mod small_board;
#[cfg(test)]
mod testing;
pub(crate) mod ultimate;
mod vanishing_marks;

use crate::bot::{Budget, Prover, Strategy};
use crate::engine::{Game, Kind, Line, Rules, WinCondition};
use short_score::Assessment;

/// The specialists that can prove something under `rules`, fastest first.
pub(crate) fn provers(rules: &Rules, memory: usize, uses_book: bool) -> Vec<Box<dyn Prover>> {
    // No rules suit two of them. All but the first leave memory for the general prover to follow up.
    let provers = [
        connect_four::prover(rules, memory, uses_book),
        gomoku::prover(rules, memory / 4),
        small_board::prover(rules, memory / 8 * 3),
        vanishing_marks::prover(rules, memory / 2),
    ];
    provers.into_iter().flatten().collect()
}

/// The specialist that plays `expert` under `rules`, if there is one.
pub(crate) fn player(rules: &Rules, seed: u64) -> Option<Box<dyn Strategy>> {
    connect_four::player(rules, seed)
        .or_else(|| gomoku::player(rules, seed))
        .or_else(|| ultimate::player(rules, seed))
}

/// Whether [`assess`] takes `rules`.
pub(crate) fn has_network(rules: &Rules) -> bool {
    gomoku::takes(rules) || rules.is_ultimate()
}

/// Who stands better in a game that is not over, if a specialist with a network takes its rules.
pub(crate) fn assess(game: &Game, budget: &Budget) -> Option<Assessment> {
    gomoku::assess(game, budget).or_else(|| ultimate::assess(game, budget))
}

/// The line, if a line is the only way to win.
pub(crate) fn only_line(win: &[WinCondition]) -> Option<Line> {
    let [WinCondition(kind)] = win else { return None };
    match kind {
        Kind::Line(line) => Some(*line),
        Kind::Shape(_) => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_specialist_takes_its_own_rules_and_no_others() {
        for (file, taker) in [
            ("size: 7x6, gravity: true, win: {line: 4}", "connect four"),
            ("size: 7x6, gravity: true, win: {line: 5}", ""),
            ("size: 7x6, gravity: true, win: {line: 4, exact: true}", ""),
            ("size: 7x6, gravity: true, win: [{line: 4}, {shape: [XX, XX]}]", ""),
            ("size: 7x6, gravity: true, misere: true, win: {line: 4}", ""),
            ("size: 7x6, gravity: true, players: 3, win: {line: 4}", ""),
            ("size: 9x7, gravity: true, win: {line: 4}", ""),
            ("size: 3x20, gravity: true, win: {line: 4}", ""),
            ("size: 9, win: {line: 5}", "gomoku"),
            ("size: 9, win: {line: 5, exact: true}", "gomoku"),
            ("size: 9, renju: true, win: {line: 5}", "gomoku"),
            ("size: 8, renju: true, win: {line: 5}", ""),
            ("size: 9, wrap: true, win: {line: 5}", ""),
            ("size: 9, blocked: [a1], win: {line: 5}", ""),
            ("size: 5x5x5, win: {line: 5}", ""),
            ("size: 9, win: {line: 6}", ""),
            ("size: 9, win: [{line: 5}, {shape: [XX, XX]}]", ""),
            ("size: 9, gravity: true, win: {line: 5}", ""),
            ("size: 9, misere: true, win: {line: 5}", ""),
            ("size: 9, players: 3, win: {line: 5}", ""),
            ("size: 8, win: {line: 5}", "small board"),
            ("size: 7x6, win: {line: 4}", "small board"),
            ("size: 4, players: 3, win: [{line: 4}, {shape: [XX, XX]}]", "small board"),
            ("size: 4x4x4, win: {line: 4}", "small board"),
            ("size: 5, wrap: true, blocked: [a1], win: {line: 4}", "small board"),
            ("size: 6, marks: any, breaker: true, win: {line: 5, exact: true}", "small board"),
            ("size: 4, marks: any, win: {line: 4}", ""),
            ("size: 4, marks: shared, win: {line: 4}", ""),
            ("size: 4, per_turn: 2, win: {line: 4}", ""),
            ("size: 4, keep: 4, win: {line: 4}", ""),
            ("size: 8, win: {line: 3}", ""),
            ("size: 4, win: [{shape: [XX, XX]}, {line: 3, exact: true}]", ""),
            ("size: 4, misere: true, win: {line: 3}", ""),
            ("family: ultimate", ""),
        ] {
            let rules = Rules::parse(format!("{{{file}}}")).unwrap();
            let takes = [
                connect_four::prover(&rules, 0, false).is_some(),
                gomoku::prover(&rules, 0).is_some(),
                small_board::prover(&rules, 0).is_some(),
            ];
            let expected = ["connect four", "gomoku", "small board"].map(|name| name == taker);
            assert_eq!(takes, expected, "{file}");
            assert_eq!(
                player(&rules, 0).is_some(),
                takes[0] || takes[1] || rules.is_ultimate(),
                "{file}"
            );
        }
    }
}
