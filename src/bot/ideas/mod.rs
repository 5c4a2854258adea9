//! Recognises the ideas that players use, such as the fork, in a line of play.
//!
//! A *threat* is a free cell on which a side's mark would win. It is *playable* if a mark can be put
//! there now, which under gravity needs the cell below it to be full.
//!
//! Nothing here searches. The caller brings a line of play, usually from a proof. [`trap`] names the
//! position at its end, in which the loser has no move left that helps, and [`run`] looks back from
//! there for the threats that led to it. Each claim is checked on the engine's own board, so a game
//! from a rule file gets the same ideas as a preset.

mod idea;
mod run;
#[cfg(test)]
mod tests;
mod trap;

pub(crate) use idea::Idea;

use crate::engine::{Cell, Game, Move, Seat};

/// An idea, as it occurs in one position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Insight {
    pub(crate) idea: Idea,
    /// The side that gains by the idea.
    pub(crate) attacker: Seat,
    /// The cells that the idea is about. [`Idea`] says which those are.
    pub(crate) cells: Vec<Cell>,
    /// The play from the position, up to the move that cashes the idea in.
    pub(crate) line: Vec<Move>,
    /// After this many moves of `line`, the idea can be seen on the board.
    pub(crate) shows_after: usize,
    /// Whether the defender could play otherwise than in `line`, and lose to something else.
    pub(crate) needs_best_play: bool,
}

/// A person can be expected to see this many plies ahead: a move, and then a win in four.
pub(crate) const PLIES_IN_SIGHT: usize = 8;

impl Insight {
    /// Whether a person could have seen the whole line coming.
    pub(crate) fn is_within_sight(&self) -> bool {
        self.line.len() <= PLIES_IN_SIGHT
    }

    /// Whether the line simply ends in a winning move, which took no plan.
    pub(crate) fn is_a_slip(&self) -> bool {
        matches!(self.idea, Idea::Win | Idea::Block | Idea::UnderThreat)
            || (self.idea == Idea::Send && self.shows_after + 1 == self.line.len())
    }

    /// An idea that is on the board already, and is about the moves of `line`.
    fn at_a_glance(idea: Idea, attacker: Seat, line: &[Move]) -> Self {
        let cells = line.iter().map(|mv| mv.cell()).collect();
        Self { idea, attacker, cells, line: line.into(), shows_after: 0, needs_best_play: false }
    }
}

/// The idea by which `attacker` wins `game` in `line`. The line may stop once the defender is
/// trapped. That the defender had nothing better before then is for the caller to know.
pub(crate) fn of_win(game: &Game, attacker: Seat, line: &[Move]) -> Option<Insight> {
    let (start, mut position) = (game.history().len(), game.without_undone());
    line.iter().try_for_each(|&mv| position.play(mv).map(drop)).ok()?;
    let has_won = position.status().winner() == Some(attacker);
    let is_defenders_turn = |&played: &usize| {
        position.seek(start + played);
        position.status().turn().is_some_and(|seat| seat != attacker)
    };
    let Some(mut trapped_after) = (0..=line.len()).rev().find(is_defenders_turn) else {
        return (has_won && !line.is_empty())
            .then(|| Insight::at_a_glance(Idea::Win, attacker, line));
    };
    let mut trap = trap::find(&position, attacker, &line[trapped_after..])?;
    // The attacker may have let the trap stand for a while before it used it.
    while let Some(sooner) = trapped_after.checked_sub(2)
        && let Some(earlier) = trap::find(&position.cut_to(start + sooner), attacker, &[])
        && earlier.idea == trap.idea
    {
        (trap, trapped_after) = (earlier, sooner);
    }
    position.seek(start + trapped_after);
    let mut insight = Insight {
        idea: trap.idea,
        attacker,
        cells: trap.cells,
        line: [&line[..trapped_after], &trap.ending].concat(),
        shows_after: trapped_after,
        needs_best_play: false,
    };
    if insight.idea == Idea::Fork
        && let Some(run) = run::leading_to(&position, attacker, trapped_after)
    {
        insight.idea = run.idea;
        insight.shows_after -= run.plies;
        insight.cells = run.cells;
        insight.cells.extend(trap.ending.last().map(|five| five.cell()));
    }
    let before_it_shows = &position.history()[start..start + insight.shows_after];
    // A three, unlike a four, can be answered in several ways.
    insight.needs_best_play =
        insight.idea == Idea::Threats || before_it_shows.iter().any(|step| step.seat() != attacker);
    Some(insight)
}

/// The idea that punishes `played`, which `refutation` follows. The insight's line starts with `played`.
pub(crate) fn allowed_by(game: &Game, played: Move, refutation: &[Move]) -> Option<Insight> {
    let mut after = game.without_undone();
    after.play(played).ok()?;
    let attacker = game.rival_of(game.status().turn()?);
    let reply = *refutation.first()?;
    let takes_a_board = game.rules().is_ultimate()
        && after.status().turn() == Some(attacker)
        && after.threats().contains(&(attacker, reply.cell()));
    let mut insight = match takes_a_board {
        true => Insight::at_a_glance(Idea::Send, attacker, &[reply]),
        false => of_win(&after, attacker, refutation)?,
    };
    if insight.idea == Idea::Win
        && has_plain_threats(game)
        // A side that can win at once has no need to block.
        && winning_moves(game).is_empty()
        && game.threats().contains(&(attacker, reply.cell()))
    {
        if game.legal_moves().contains(&reply) {
            insight.idea = Idea::Block;
        } else if game.rules().has_gravity() {
            insight.idea = Idea::UnderThreat;
        }
    }
    insight.line.insert(0, played);
    insight.shows_after += 1;
    Some(insight)
}

/// The rival's idea that `mv` guards against: a threat that it blocks, or those that it avoids
/// playing under.
pub(crate) fn of_defence(game: &Game, mv: Move) -> Option<Insight> {
    if !has_plain_threats(game) {
        return None;
    }
    let attacker = game.rival_of(game.status().turn()?);
    let (threats, playable) = (threats_of(game, attacker), playable_threats(game, attacker));
    if playable.contains(&mv.cell()) {
        return Some(Insight::at_a_glance(Idea::Block, attacker, &[mv]));
    } else if !game.rules().has_gravity()
        || !playable.is_empty()
        || threats.contains(&above(mv.cell()))
    {
        return None;
    }
    let on_top = game.legal_moves().into_iter().map(|other| above(other.cell()));
    let cells = Vec::from_iter(on_top.filter(|cell| threats.contains(cell)));
    (!cells.is_empty())
        .then(|| Insight { cells, ..Insight::at_a_glance(Idea::UnderThreat, attacker, &[mv]) })
}

/// The moves by which the side to move wins at once.
pub(crate) fn winning_moves(game: &Game) -> Vec<Move> {
    let (mover, steps, mut trial) = (game.status().turn(), game.history().len(), game.clone());
    let wins = |&mv: &Move| {
        let has_won = trial.play(mv).is_ok() && trial.status().winner() == mover;
        trial.seek(steps);
        has_won
    };
    game.legal_moves().into_iter().filter(wins).collect()
}

fn has_plain_threats(game: &Game) -> bool {
    Idea::Block.occurs_in(game.rules())
}

fn threats_of(game: &Game, seat: Seat) -> Vec<Cell> {
    game.threats().into_iter().filter(|&(owner, _)| owner == seat).map(|(_, cell)| cell).collect()
}

fn playable_threats(game: &Game, seat: Seat) -> Vec<Cell> {
    let mut threats = threats_of(game, seat);
    if game.rules().has_gravity() {
        let legal = game.legal_moves();
        threats.retain(|&cell| legal.contains(&Move::at(cell)));
    }
    threats
}

fn above(cell: Cell) -> Cell {
    Cell::new(cell.column(), cell.row() + 1)
}
