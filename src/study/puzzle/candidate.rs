//! Whether a position is a puzzle, and how good and how hard a one.

use super::effort::{Costs, MILLI};
use super::ply_limit::{Deadline, per_turn};
use super::prover::Prover;
use super::{Goal, Puzzle};
use crate::bot::search::alpha_beta::{SearchSettings, analyse};
use crate::bot::{Budget, Interrupted, StopSignal, Verdict};
use crate::engine::{Game, Move, Seat};

/// The rating of a win in one turn.
pub(super) const EASIEST: u32 = 500;
/// What each further turn adds.
pub(super) const RATING_PER_TURN: u32 = 250;
/// What each move adds that isn't obvious.
const RATING_PER_SURPRISE: u32 = 125;
/// For each move of a turn, since a turn's moves can be made in any order.
const MOST_SOLUTIONS: usize = 3;
/// Among fewer moves than this, a solution may as well be guessed.
const WIDE_CHOICE: usize = 5;
/// For the proof that a defence holds for good.
const VERDICT_WORK: u64 = 30 * MILLI;
/// The obvious move is the one that looks best at once, as it does to the `medium` level.
const AT_A_GLANCE: SearchSettings =
    SearchSettings { depth: 1, follows_threats: false, finishes: false, ..SearchSettings::FULL };

/// What a position turns out to be.
pub(super) enum Finding {
    /// Nothing is forced here.
    Quiet,
    /// Something is forced, but it makes no puzzle of the kind that is wanted.
    Sharp,
    Puzzle(Box<Candidate>),
}

pub(super) struct Candidate {
    pub(super) puzzle: Puzzle,
    /// How well worth solving it is, from 0 to [`Self::FLAWLESS`].
    pub(super) merit: u32,
}

impl Candidate {
    pub(super) const FLAWLESS: u32 = 4;
}

/// A win in at least `least` and at most `most` moves of the mover's.
pub(super) fn win(
    prover: &mut Prover,
    game: &Game,
    (least, most): (u32, u32),
) -> Result<Finding, Interrupted> {
    let Some(solver) = game.status().turn() else { return Ok(Finding::Quiet) };
    let mut attack = prover.about(game, solver)?;
    let Some(plies) = attack.distance(Deadline::after_moves(game, true, most).plies)? else {
        return Ok(Finding::Quiet);
    };
    let (moves, legal) = (game.own_moves_among(plies), game.legal_moves());
    if moves < least {
        return Ok(Finding::Sharp);
    }
    let solutions = attack.winning_among(&legal, Deadline::after_moves(game, true, moves).plies)?;
    let each = per_turn(game) as usize;
    let are_few = solutions.len() <= (MOST_SOLUTIONS * each).min(legal.len() / 2);
    // Where either seat's move can end the game, as many moves may still be a ply slower.
    if !are_few || attack.winning_among(&solutions, plies)? != solutions {
        return Ok(Finding::Sharp);
    }

    let surprises = surprises(prover, game, solver, plies)?;
    let merit = 2 * u32::from(surprises.first() == Some(&true))
        + u32::from(surprises.contains(&true))
        + u32::from(solutions.len() <= each && legal.len() >= WIDE_CHOICE);
    let rating = rating(game, moves, surprises.iter().filter(|&&is_one| is_one).count());
    let goal = Goal::Win { moves, plies };
    let puzzle = Puzzle { game: game.clone(), solver, goal, solutions, rating };
    Ok(Finding::Puzzle(Box::new(Candidate { puzzle, merit })))
}

/// For each of the solver's moves in the best line, whether the obvious move would fail there.
fn surprises(
    prover: &mut Prover,
    game: &Game,
    solver: Seat,
    plies: u32,
) -> Result<Vec<bool>, Interrupted> {
    let line = prover.line(game, solver, plies)?.unwrap_or_default();
    let (mut game, mut surprises) = (game.clone(), Vec::new());
    for (mv, left) in line.into_iter().zip((1..=plies).rev()) {
        if game.status().turn() == Some(solver) {
            let obvious = obvious_moves(prover, &game)?;
            let winning = prover.about(&game, solver)?.winning_among(&obvious, left)?;
            surprises.push(2 * winning.len() < obvious.len());
        }
        game.play(mv).map_err(|_| Interrupted)?;
    }
    Ok(surprises)
}

/// The only defence, against a win in at least `least` and at most `most` moves of the rival's.
pub(super) fn defence(
    prover: &mut Prover,
    game: &Game,
    (least, most): (u32, u32),
) -> Result<Finding, Interrupted> {
    let Some(solver) = game.status().turn() else { return Ok(Finding::Quiet) };
    let rival = game.standing().playing.after(solver);
    let mut attack = prover.about(game, rival)?;
    let (legal, plies_for) = (attack.moves(), |moves| Deadline::after_moves(game, false, moves));
    let mut only = None;
    for moves in 1..=most {
        match attack.holding_among(&legal, plies_for(moves).plies, 2)?[..] {
            [_, _, ..] => continue,
            [defence] if moves >= least && legal.len() > 2 => only = Some((defence, moves)),
            _ => {}
        }
        if only.is_none() {
            return Ok(Finding::Sharp);
        }
        break;
    }
    let Some((defence, moves)) = only else { return Ok(Finding::Quiet) };
    if attack.wins_after(defence, plies_for(moves + per_turn(game)).plies)? {
        return Ok(Finding::Sharp);
    }
    let mut plies = plies_for(moves).plies;
    while attack.holding_among(&legal, plies - 1, 2)?.len() == 1 {
        plies -= 1;
    }

    let mut after = game.clone();
    after.play(defence).map_err(|_| Interrupted)?;
    let Some(next) = after.status().turn() else { return Ok(Finding::Sharp) };
    let verdict = prover.solve(&after, VERDICT_WORK)?.map(|proof| proof.verdict());
    let verdict = if next == solver { verdict } else { verdict.map(Verdict::reversed) };
    if verdict == Some(Verdict::Loss) {
        return Ok(Finding::Sharp);
    }
    let is_surprise = obvious_moves(prover, game)? != [defence];
    let (goal, rating) =
        (Goal::Defend { moves, plies, verdict }, rating(game, moves, is_surprise.into()));
    let puzzle = Puzzle { game: game.clone(), solver, goal, solutions: vec![defence], rating };
    let merit =
        2 * u32::from(!puzzle.is_plain()) + u32::from(is_surprise) + u32::from(verdict.is_some());
    Ok(Finding::Puzzle(Box::new(Candidate { puzzle, merit })))
}

/// The position as a "win in N", however many solutions that has, if a moment's work proves one.
pub(super) fn quickest_win(game: &Game) -> Option<Puzzle> {
    let (solver, mut prover) =
        (game.status().turn()?, Prover::new(game.rules(), &StopSignal::default()));
    prover.work.allow(500 * MILLI);
    let mut attack = prover.about(game, solver).ok()?;
    let plies = attack.distance(game.rules().size().area() as u32).ok()??;
    let moves = game.own_moves_among(plies);
    let deadline = Deadline::after_moves(game, true, moves);
    let solutions = attack.winning_among(&game.legal_moves(), deadline.plies).ok()?;
    let (goal, rating) = (Goal::Win { moves, plies }, rating(game, moves, 0));
    Some(Puzzle { game: game.clone(), solver, goal, solutions, rating })
}

fn obvious_moves(prover: &mut Prover, game: &Game) -> Result<Vec<Move>, Interrupted> {
    prover.work.spend(Costs::of(game.rules()).choice)?;
    let glance = analyse(game, AT_A_GLANCE, &Budget::unlimited().with_depth(1));
    Ok(glance.map(|found| found.best).unwrap_or_default())
}

fn rating(game: &Game, moves: u32, surprises: usize) -> u32 {
    let further_turns = RATING_PER_TURN * moves.saturating_sub(1) / per_turn(game);
    EASIEST + further_turns + RATING_PER_SURPRISE * surprises as u32
}
