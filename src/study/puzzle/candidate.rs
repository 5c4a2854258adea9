//! Tests whether one position makes a puzzle, and scores how good and how hard that puzzle is.
//!
//! A move is called obvious if a search of one ply picks it, as the `medium` bot would at a glance.
//! Where most of the obvious moves fail, the right move is called *hidden*. Hidden moves make a
//! puzzle better and harder.

use std::ops::RangeInclusive;

use super::effort::{StepCosts, UNITS_PER_MS};
use super::ply_limit::{PlyLimit, moves_per_turn};
use super::prover::PuzzleProver;
use super::{Goal, Puzzle};
use crate::bot::ideas::{self, Idea, Insight};
use crate::bot::search::alpha_beta::{SearchSettings, analyse};
use crate::bot::{Budget, Interrupted, StopSignal, Verdict};
use crate::engine::{Game, Move, Seat};

/// The rating of a win in one move.
pub(super) const LOWEST_RATING: u32 = 500;
/// The rating that each further turn adds.
pub(super) const RATING_PER_TURN: u32 = 250;
/// The rating that each hidden move adds.
const RATING_PER_HIDDEN_MOVE: u32 = 125;
/// The most solutions that a puzzle may have, for each move of a turn. A turn of several moves
/// allows more, because its moves can be made in any order.
const MAX_SOLUTIONS: usize = 3;
/// With fewer legal moves than this, a solution is easy to guess.
const MIN_MOVES_TO_CHOOSE_FROM: usize = 5;
/// The effort allowed for proving the result of the game after a defence.
const VERDICT_EFFORT: u64 = 30 * UNITS_PER_MS;
/// The effort allowed for [`quickest_win`].
const QUICKEST_WIN_EFFORT: u64 = 500 * UNITS_PER_MS;
/// The search that picks the obvious moves.
const ONE_PLY_SEARCH: SearchSettings =
    SearchSettings { depth: 1, follows_threats: false, finishes: false, ..SearchSettings::FULL };

/// What a position turns out to be.
pub(super) enum Assessment {
    /// No forced win is near.
    Quiet,
    /// A forced win is near, but the position makes no puzzle of the kind that is wanted.
    Unsuitable,
    Puzzle(Box<Candidate>),
}

pub(super) struct Candidate {
    pub(super) puzzle: Puzzle,
    /// How well worth solving the puzzle is, in points from 0 to [`Self::MAX_QUALITY`].
    pub(super) quality: u32,
}

impl Candidate {
    pub(super) const MAX_QUALITY: u32 = 4;
}

/// Tests for a win by the seat to move, whose number of moves lies in `lengths`.
pub(super) fn assess_win(
    prover: &mut PuzzleProver,
    game: &Game,
    lengths: RangeInclusive<u32>,
    idea: Option<Idea>,
) -> Result<Assessment, Interrupted> {
    let Some(player_seat) = game.status().turn() else { return Ok(Assessment::Quiet) };
    let plies_for = |moves| PlyLimit::for_own_win(game, moves).plies;
    let mut attack = prover.attack(game, player_seat)?;
    let Some(plies) = attack.distance(plies_for(*lengths.end()))? else {
        return Ok(Assessment::Quiet);
    };
    let (moves, legal) = (game.own_moves_among(plies), game.legal_moves());
    if moves < *lengths.start() {
        return Ok(Assessment::Unsuitable);
    }
    let solutions = attack.winning_among(&legal, plies_for(moves))?;
    let per_turn = moves_per_turn(game) as usize;
    let too_many = solutions.len() > (MAX_SOLUTIONS * per_turn).min(legal.len() / 2);
    // Where either seat's move can end the game, two wins in as many moves can differ by a ply.
    // All solutions must be equally quick.
    if too_many || attack.winning_among(&solutions, plies)? != solutions {
        return Ok(Assessment::Unsuitable);
    }

    let line = prover.winning_line(game, player_seat, plies)?.unwrap_or_default();
    let insight = ideas::of_win(game, player_seat, &line);
    if !is_about(idea, insight.as_ref()) {
        return Ok(Assessment::Unsuitable);
    }
    let hidden = hidden_moves(prover, game, player_seat, line)?;
    let hidden_count = hidden.iter().filter(|&&is_hidden| is_hidden).count();
    let starts_hidden = hidden.first() == Some(&true);
    let is_hard_to_guess = solutions.len() <= per_turn && legal.len() >= MIN_MOVES_TO_CHOOSE_FROM;
    let quality =
        2 * u32::from(starts_hidden) + u32::from(hidden_count > 0) + u32::from(is_hard_to_guess);
    let (goal, rating) = (Goal::Win { moves, plies }, rating(game, moves, hidden_count));
    let puzzle = Puzzle { game: game.clone(), player_seat, goal, solutions, rating, insight };
    Ok(Assessment::Puzzle(Box::new(Candidate { puzzle, quality })))
}

/// Whether a puzzle with this insight is about the idea that is `wanted`, if any is. A run must
/// begin with the first move.
fn is_about(wanted: Option<Idea>, insight: Option<&Insight>) -> bool {
    let insight = insight.filter(|insight| !insight.idea.is_a_run() || insight.shows_after == 0);
    wanted.is_none() || wanted == insight.map(|insight| insight.idea)
}

/// Says of each of the player's moves in the best `line` whether it is hidden.
fn hidden_moves(
    prover: &mut PuzzleProver,
    game: &Game,
    player_seat: Seat,
    line: Vec<Move>,
) -> Result<Vec<bool>, Interrupted> {
    let plies = line.len() as u32;
    let (mut game, mut hidden) = (game.clone(), Vec::new());
    for (mv, plies_left) in line.into_iter().zip((1..=plies).rev()) {
        if game.status().turn() == Some(player_seat) {
            let obvious = obvious_moves(prover, &game)?;
            let winning = prover.attack(&game, player_seat)?.winning_among(&obvious, plies_left)?;
            hidden.push(2 * winning.len() < obvious.len());
        }
        game.play(mv).map_err(|_| Interrupted)?;
    }
    Ok(hidden)
}

/// Tests whether exactly one move stops a win by the rival, whose number of moves lies in
/// `lengths`.
pub(super) fn assess_defence(
    prover: &mut PuzzleProver,
    game: &Game,
    lengths: RangeInclusive<u32>,
    idea: Option<Idea>,
) -> Result<Assessment, Interrupted> {
    let Some(player_seat) = game.status().turn() else { return Ok(Assessment::Quiet) };
    let plies_for = |moves| PlyLimit::for_rivals_win(game, moves).plies;
    let mut attack = prover.attack(game, game.rival_of(player_seat))?;
    let legal = attack.ordered_moves();
    // Finding two defences is enough to show that there is no only defence.
    let max_found = 2;
    // The rival is allowed ever more moves, until fewer than two defences are left.
    let mut moves = 1;
    let defence = loop {
        if moves > *lengths.end() {
            return Ok(Assessment::Quiet);
        }
        match attack.holding_among(&legal, plies_for(moves), max_found)?[..] {
            [_, _] => moves += 1,
            [only] if moves >= *lengths.start() && legal.len() > 2 => break only,
            _ => return Ok(Assessment::Unsuitable),
        }
    };
    let insight = ideas::of_defence(game, defence);
    // A move that only delays the loss by a turn is no defence.
    if !is_about(idea, insight.as_ref())
        || attack.wins_after(defence, plies_for(moves + moves_per_turn(game)))?
    {
        return Ok(Assessment::Unsuitable);
    }
    // Find the fewest plies within which every other move loses.
    let mut plies = plies_for(moves);
    while attack.holding_among(&legal, plies - 1, max_found)?.len() == 1 {
        plies -= 1;
    }

    let mut after = game.clone();
    after.play(defence).map_err(|_| Interrupted)?;
    let Some(next) = after.status().turn() else { return Ok(Assessment::Unsuitable) };
    let verdict = prover.solve(&after, VERDICT_EFFORT)?.map(|proof| proof.verdict());
    // The proof is for the seat that moves next, and the puzzle needs the player's verdict.
    let verdict = if next == player_seat { verdict } else { verdict.map(Verdict::reversed) };
    if verdict == Some(Verdict::Loss) {
        return Ok(Assessment::Unsuitable);
    }
    let is_hidden = obvious_moves(prover, game)? != [defence];
    let goal = Goal::Defend { moves, plies, verdict };
    let rating = rating(game, moves, is_hidden.into());
    let puzzle =
        Puzzle { game: game.clone(), player_seat, goal, solutions: vec![defence], rating, insight };
    let quality =
        2 * u32::from(!puzzle.is_trivial()) + u32::from(is_hidden) + u32::from(verdict.is_some());
    Ok(Assessment::Puzzle(Box::new(Candidate { puzzle, quality })))
}

/// The position as a "win in N" with any number of solutions, if a short search proves a win.
pub(super) fn quickest_win(game: &Game) -> Option<Puzzle> {
    let player_seat = game.status().turn()?;
    let mut prover = PuzzleProver::new(game.rules(), &StopSignal::default());
    prover.effort.allow(QUICKEST_WIN_EFFORT);
    let mut attack = prover.attack(game, player_seat).ok()?;
    let plies = attack.distance(game.rules().size().area() as u32).ok()??;
    let moves = game.own_moves_among(plies);
    let limit = PlyLimit::for_own_win(game, moves);
    let solutions = attack.winning_among(&game.legal_moves(), limit.plies).ok()?;
    let hidden_count = 0;
    let (goal, rating) = (Goal::Win { moves, plies }, rating(game, moves, hidden_count));
    let line = prover.winning_line(game, player_seat, plies).ok().flatten().unwrap_or_default();
    let insight = ideas::of_win(game, player_seat, &line);
    Some(Puzzle { game: game.clone(), player_seat, goal, solutions, rating, insight })
}

/// The moves that tie for best in a search of one ply.
fn obvious_moves(prover: &mut PuzzleProver, game: &Game) -> Result<Vec<Move>, Interrupted> {
    prover.effort.spend(StepCosts::of(game.rules()).bot_move)?;
    let analysis = analyse(game, ONE_PLY_SEARCH, &Budget::unlimited().with_depth(1));
    Ok(analysis.map(|analysis| analysis.best).unwrap_or_default())
}

/// The rating of a puzzle about a win in `moves` moves, of which `hidden_moves` are hidden.
fn rating(game: &Game, moves: u32, hidden_moves: usize) -> u32 {
    let for_length = RATING_PER_TURN * moves.saturating_sub(1) / moves_per_turn(game);
    LOWEST_RATING + for_length + RATING_PER_HIDDEN_MOVE * hidden_moves as u32
}
