//! Specialists: fast provers and players, each for one kind of game. This file is the one list of
//! them, and the bots, the solver and the coach reach them only through it.
//!
//! A specialist implements the rules for itself, so under a rule that it doesn't know it would give
//! false proofs. Each one therefore matches [`GridRules`](crate::GridRules) against a pattern that
//! names every field. Never write `..` there: a new field must fail to compile until someone has
//! decided whether the specialist supports it.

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

use crate::bot::interface::{BotRng, Budget, NoMove, Prover, Strategy};
use crate::engine::{Game, Kind, Line, Move, Rules, WinCondition};
use long_turns::TurnPlanner;
pub(crate) use network::ODDS;
use short_score::Assessment;
use small_board::cube::WinFinder;

/// With more free cells than this, the solver would not finish in the time of a move.
pub(crate) const SOLVABLE_CELLS: usize = 36;
/// The share of a move's time in which [`Player::Cube`] looks for a win. If it finds none, the
/// general search needs the rest.
const CUBE_TIME_SHARE: f64 = 0.6;

/// The specialists that can prove something under `rules`. `memory` is in bytes, and `uses_book`
/// says whether they may take verdicts from an opening book.
pub(crate) fn provers(rules: &Rules, memory: usize, uses_book: bool) -> Vec<Box<dyn Prover>> {
    // No rules suit two specialists, so they need not share the memory with each other. But the
    // general prover runs after the specialist, and needs some too. Only Connect Four's specialist
    // takes it all, because it leaves nothing for the general prover to do.
    let provers = [
        connect_four::prover(rules, memory, uses_book),
        gomoku::prover(rules, memory / 4),
        small_board::prover(rules, memory / 8 * 3),
        vanishing_marks::prover(rules, memory / 2),
    ];
    provers.into_iter().flatten().collect()
}

/// Whether a specialist can be expected to prove any position under `rules` within seconds.
pub(crate) fn solves_any_position(rules: &Rules) -> bool {
    connect_four::takes(rules)
}

/// A specialist that chooses moves for the `expert` level. It keeps its tables from move to move.
pub(crate) enum Player {
    /// Chooses every move of its game.
    Complete(Box<dyn Strategy>),
    /// On a board with layers, finds the moves that are proven to win.
    Cube(Box<WinFinder>),
    /// Where a turn has several marks, plans whole turns until the solver can take over.
    LongTurns(Box<TurnPlanner>),
}

impl Player {
    /// The specialist for `rules`, if there is one. `memory` is in bytes.
    pub(crate) fn for_rules(rules: &Rules, memory: usize, seed: u64) -> Option<Self> {
        connect_four::player(rules, memory, seed)
            .or_else(|| gomoku::player(rules, seed))
            .or_else(|| ultimate::player(rules, seed))
            .map(Self::Complete)
            .or_else(|| WinFinder::new(rules, memory).map(Box::new).map(Self::Cube))
            .or_else(|| TurnPlanner::new(rules, memory).map(Box::new).map(Self::LongTurns))
    }

    /// The specialist's move, or `None` if it leaves this position to the solver and the general
    /// search.
    pub(crate) fn choose(
        &mut self,
        game: &Game,
        budget: &Budget,
        rng: &mut BotRng,
    ) -> Result<Option<Move>, NoMove> {
        Ok(match self {
            Self::Complete(strategy) => Some(strategy.choose(game, budget)?),
            // The other two specialists can't keep to a cap on depth.
            _ if budget.depth().is_some() => None,
            Self::Cube(finder) => finder.winning_move(game, &budget.share(CUBE_TIME_SHARE), rng),
            Self::LongTurns(_) if free_cells(game) <= SOLVABLE_CELLS => None,
            Self::LongTurns(planner) => planner.next_move(game, budget, rng),
        })
    }
}

/// The number of cells that hold no mark.
pub(crate) fn free_cells(game: &Game) -> usize {
    game.rules().size().cells().filter(|&cell| game.mark(cell).is_none()).count()
}

/// Whether a specialist has a neural network for `rules`, so that [`assess`] gives an answer.
pub(crate) fn has_network(rules: &Rules) -> bool {
    gomoku::takes(rules) || rules.is_ultimate()
}

/// The score and the best move in a game that is not over, if a specialist has a network for it.
pub(crate) fn assess(game: &Game, budget: &Budget) -> Option<Assessment> {
    gomoku::assess(game, budget).or_else(|| ultimate::assess(game, budget))
}

/// The line that wins, if one kind of line is the only win condition.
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
        // The keys of a rule file, and the specialist that takes them, or "" if none of these does.
        for (file, specialist) in [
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
            let (memory, uses_book, seed) = (0, false, 0);
            let connect_four = connect_four::prover(&rules, memory, uses_book).is_some();
            let gomoku = gomoku::prover(&rules, memory).is_some();
            let small_board = small_board::prover(&rules, memory).is_some();
            let expected = ["connect four", "gomoku", "small board"].map(|name| name == specialist);
            assert_eq!([connect_four, gomoku, small_board], expected, "{file}");
            assert_eq!(
                matches!(Player::for_rules(&rules, memory, seed), Some(Player::Complete(_))),
                connect_four || gomoku || rules.is_ultimate(),
                "{file}"
            );
        }
    }
}
